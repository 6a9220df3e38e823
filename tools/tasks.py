"""Draw FAQs of many shapes, with labelled messages, from the topics that the encoder never saw."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from smsfaq import Entry, LabelledMessage
from smsfaq.text.language import load_language
from smsfaq.text.tokens import tokenize

from .noise import as_recalled, as_sms, gibberish
from .topics import Intent, Topic, off_topic_messages, read_topics

_DRAWS = {"formal": 5, "chat": 8, "clinc": 8, "banking": 12, "intents": 8}
_CONTRAST_DRAWS = 200
_LARGE_SIZES = (300, 600, 1000, 2000, 3000, 4000)
_MOST_ANSWERABLE = 70
# The written messages avoid their entry's words far more often than real ones do.
_KEPT_IF_NO_WORD_SHARED = 0.3
_ENGLISH = load_language("en")
_SMALL_TALK = (
    "hi|hello there|good morning|good evening|ok|thanks|thank you so much|yes|no|what|why|how|"
    "can i|is it|what is the|how do i|i want to|please|are you there|who is this|see you later|"
    "i am on my way|happy birthday|call me when you get home|wrong number|test|hmm|and then"
).split("|")

type _Asked = list[tuple[str, tuple[str, ...]]]


@dataclass(frozen=True)
class Task:
    """An FAQ, what else its index knows, and the messages to ask it."""

    kind: str
    topic: str
    entries: list[Entry]
    messages: list[LabelledMessage]
    written: list[LabelledMessage] = field(default_factory=list)
    examples: list[LabelledMessage] = field(default_factory=list)


def draw_tasks(data: Path, seed: int) -> Iterator[Task]:
    """Draw all the reranker's training tasks."""
    rng, off_topic, topics = random.Random(seed), off_topic_messages(data), read_topics(data)
    held_out = defaultdict(list)
    for topic in topics:
        if topic.is_held_out:
            held_out[topic.kind].append(topic)
    debris = [text for topic in held_out["chat"] for text in topic.unanswered[-16:]] * 4
    for kind, draws in _DRAWS.items():
        for topic in held_out[kind] * draws:
            yield _draw(topic, off_topic + debris, rng)
    for _ in range(_CONTRAST_DRAWS):
        yield _contrasts(held_out["contrast"], rng.choice(held_out["formal"]), rng)
    crowd = [t for topic in topics for i in topic.intents for t in i.wordings[:20] if " " in t]
    for size in _LARGE_SIZES:
        yield _large(held_out, rng.sample(crowd, size), off_topic, rng)


def _draw(topic: Topic, off_topic: list[str], rng: random.Random) -> Task:
    intents = rng.sample(topic.intents, len(topic.intents))
    size = round(len(intents) * rng.uniform(0.6, 0.95))
    if rng.random() < 0.1:
        size = rng.randint(1, 5)
    most = rng.choice([1, 1, 2, 4, 12, 25, 50] if topic.kind != "chat" else [2, 4, 12, 12, 25])
    has_answers, has_written = rng.random() < 0.5, rng.random() < 0.4
    repeats = rng.choice([0, 0, 0.3]) if most <= 2 and not has_written else 0
    entries, written, asked = [], [], []
    for intent in intents[:size]:
        messages = rng.sample(intent.messages, len(intent.messages))
        count = rng.randint(1 + most // 6, most)
        wordings = rng.sample(intent.wordings, min(len(intent.wordings), count))
        if topic.kind == "chat":  # those who build chatbots paste in real messages too
            wordings += [
                messages.pop() for _ in range(min(count - len(wordings), len(messages) // 2))
            ]
        own = [Entry(intent.id, tuple(wordings), intent.answer * has_answers)]
        if rng.random() < repeats:
            own.append(Entry(f"{intent.id} again", (messages.pop(),)))
        entries += own
        written += [(text, (intent.id,)) for text in intent.written]
        stems = _content_stems(" ".join(wordings))
        texts = [
            text
            for text in (*messages[:12], as_recalled(rng.choice(wordings), rng))
            if stems & _content_stems(text) or rng.random() < _KEPT_IF_NO_WORD_SHARED
        ]
        asked += [(text, tuple(entry.id for entry in own)) for text in texts]
    near = [text for intent in intents[size:] for text in intent.messages[:12]] + topic.unanswered
    rng.shuffle(asked)
    rng.shuffle(near)
    examples: _Asked = []
    if rng.random() < 0.25:
        count = rng.randint(0, min(len(asked) // 2, 120))
        examples = [asked.pop() for _ in range(count)]
        examples += [(near.pop(), ()) for _ in range(min(count, len(near) // 2))]
    asked = asked[:_MOST_ANSWERABLE]
    unanswered = near[: len(asked) * 3 // 5] + _strays(off_topic, len(asked) // 4, rng)
    written += [(text, ()) for text in topic.decoys]
    return Task(
        topic.kind,
        topic.name,
        entries,
        _as_texted(asked, unanswered, rng),
        _labelled(written) if has_written else [],
        _labelled(examples),
    )


def _content_stems(text: str) -> set[str]:
    return {_ENGLISH.stems(word)[0] for word in filter(_ENGLISH.is_content_word, tokenize(text))}


def _contrasts(families: Sequence[Topic], other: Topic, rng: random.Random) -> Task:
    """Draw entries that are one slot apart, and ask for those left out too."""
    chosen = rng.sample(families, rng.choice([1, 3, 8, 8, 12]))
    others = rng.sample(other.intents, rng.choice([2, 5, 15, 20]))
    entries = [Entry(i.id, tuple(i.wordings[:1])) for i in others]
    most = rng.choice([1, 1, 1, 3, 6])
    asked, unanswered = [], []
    for family in chosen:
        intents = rng.sample(family.intents, len(family.intents))
        size = rng.choice([1, rng.randint(1, min(len(intents), 6))])
        for intent in intents[:size]:
            messages = rng.sample(intent.messages, len(intent.messages))
            further = [messages.pop() for _ in range(min(most - 1, len(messages) - 2))]
            entries.append(Entry(intent.id, (intent.id, *further)))
            asked += [(text, (intent.id,)) for text in (*messages[:2], as_recalled(intent.id, rng))]
        for intent in intents[size : size + 2]:
            unanswered += [rng.choice(intent.messages), as_recalled(intent.id, rng)]
    entries = list({entry.id: entry for entry in entries}.values())
    return Task("contrast", chosen[0].name, entries, _as_texted(asked, unanswered, rng))


def _large(
    by_kind: dict[str, list[Topic]], crowd: list[str], off_topic: list[str], rng: random.Random
) -> Task:
    """Draw a long list on many subjects, with one wording an entry."""
    size, single, withheld = len(crowd), list[Intent](), list[Intent]()
    for kind, count in [("clinc", 15), ("formal", min(size // 3, 300)), ("contrast", size // 8)]:
        pool = [intent for topic in by_kind[kind] for intent in topic.intents]
        rng.shuffle(pool)
        single += pool[:count]
        withheld += pool[count:][:100]
    trivia = rng.sample(off_topic, len(off_topic))

    # Some entries are asked in people's own words; the crowded rest is only half remembered.
    crowd = sorted({*crowd, *trivia[: size // 4]} - {i.wordings[0] for i in withheld})
    entries = [Entry(text, (text,)) for text in sorted({*crowd, *(i.wordings[0] for i in single)})]
    recalled = rng.choices([*crowd, *(intent.wordings[0] for intent in single)], k=250)
    asked: _Asked = [(as_recalled(text, rng), (text,)) for text in recalled]
    for intent in rng.choices(single, k=250):
        asked.append((rng.choice(intent.messages[:3]), (intent.wordings[0],)))
    unanswered = [rng.choice(intent.messages) for intent in rng.choices(withheld, k=200)]
    unanswered += _strays(trivia[size // 4 :], 200, rng)
    return Task("large", f"large-{size}", entries, _as_texted(asked, unanswered, rng))


def _strays(off_topic: list[str], count: int, rng: random.Random) -> list[str]:
    sources = rng.choices([off_topic, _SMALL_TALK, []], [6, 2, 2], k=count)
    return [rng.choice(source) if source else gibberish(rng) for source in sources]


def _as_texted(asked: _Asked, unanswered: list[str], rng: random.Random) -> list[LabelledMessage]:
    messages = _labelled(asked + [(text, ()) for text in unanswered])
    return [replace(message, text=as_sms(message.text, rng)) for message in messages]


def _labelled(asked: _Asked) -> list[LabelledMessage]:
    return [LabelledMessage(str(n), text, matches) for n, (text, matches) in enumerate(asked)]
