"""Draw the encoder's batches. A batch is a small FAQ with messages, so its negatives are hard."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from smsfaq import normalize
from smsfaq.text.language import load_language
from smsfaq.text.padding import Padding
from smsfaq.text.tokens import join_words, tokenize

from .noise import as_sms
from .topics import Intent, Topic, danger_signs, health_questions, read_topics, reordered_pairs

# The share of batches from each source.
MIX = {
    "formal": 36,
    "chat": 22,
    "contrast": 12,
    "clinc": 7,
    "banking": 7,
    "intents": 9,
    "health": 5,
    "danger": 8,
    "reordered": 2,
}
_INTENTS = 18
_UNANSWERED = 8
_NOISY_SHARE = 0.3
_PADDING = Padding(load_language("en"))


@dataclass
class Batch:
    """Texts with the same meaning have the same number."""

    texts: list[str] = field(default_factory=list)
    clean: list[str] = field(default_factory=list)
    """The texts without SMS noise."""
    meanings: list[int] = field(default_factory=list)
    is_asked: list[bool] = field(default_factory=list)
    routine: list[str] = field(default_factory=list)
    """If there are any, the other messages are urgent."""

    def add(self, asked: Sequence[str], shown: Sequence[str], rng: random.Random) -> None:
        """Add messages and the FAQ's texts that share one meaning."""
        self.meanings += [len(self.texts)] * (len(asked) + len(shown))
        self.is_asked += [True] * len(asked) + [False] * len(shown)
        self.texts += map(as_encoded, [*(_as_typed(text, rng) for text in asked), *shown])
        self.clean += map(as_encoded, [*asked, *shown])


@cache
def as_encoded(text: str) -> str:
    """Return a text as the product hands it to the encoder."""
    words = tokenize(text)
    return join_words([words[place] for place in _PADDING.kept_places(words)])


def draw_batches(data: Path, seed: int) -> Iterator[Batch]:
    """Yield batches without end, from the topics that are not held out."""
    rng = random.Random(seed)
    by_kind = defaultdict(list)
    for topic in read_topics(data):
        if not topic.is_held_out:
            by_kind[topic.kind].append(topic)
    by_kind["health"] = [Topic("health", "meqsum", health_questions(data))]
    pairs, signs = reordered_pairs(data), danger_signs()
    while True:
        [kind], batch = rng.choices(list(MIX), list(MIX.values())), Batch()
        if kind == "reordered":
            for first, second, is_same in rng.sample(pairs, _INTENTS):
                batch.add([first], [second if is_same else first], rng)
                batch.add([], [] if is_same else [second], rng)
        elif kind == "danger":
            for sign, routine in rng.sample(signs, _INTENTS):
                batch.add(rng.sample(sign.messages, 2), sign.wordings, rng)
                batch.routine += [as_encoded(_as_typed(t, rng)) for t in rng.sample(routine, 2)]
        elif kind == "contrast":
            for topic in rng.sample(by_kind[kind], 5):
                _add_topic(batch, topic, 4, rng)
        else:
            _add_topic(batch, rng.choice(by_kind[kind]), _INTENTS, rng)
        yield batch


def _add_topic(batch: Batch, topic: Topic, most: int, rng: random.Random) -> None:
    # An FAQ's near misses are neighbours, so a run of entries keeps them together.
    start = rng.randrange(len(topic.intents))
    run = (topic.intents[start:] + topic.intents[:start])[:most]
    for intent in run if topic.kind != "health" else rng.sample(topic.intents, most):
        batch.add(_some(intent.messages, 2, rng), _shown(intent, rng), rng)
    for text in _some(topic.unanswered, _UNANSWERED, rng):
        batch.add([text], [], rng)


def _shown(intent: Intent, rng: random.Random) -> list[str]:
    has_answer = bool(intent.answer) and rng.random() < 0.25
    return [rng.choice(intent.wordings), *[intent.answer] * has_answer]


def _as_typed(text: str, rng: random.Random) -> str:
    return normalize(as_sms(text[:400], rng)) if rng.random() < _NOISY_SHARE else text


def _some(texts: Sequence[str], most: int, rng: random.Random) -> list[str]:
    return rng.sample(texts, min(most, len(texts)))
