"""Draw FAQs of many shapes, with labelled messages, from the sets that a shipped model may use."""

import csv
import json
import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from smsfaq.records import Entry, LabelledMessage

from .contrasts import contrast_questions
from .noise import as_recalled, as_sms, gibberish

_OWN_FAQS = Path(__file__).parent / "data" / "faqs"
_SMALL_TALK = (
    "hi|hello there|good morning|good evening|ok|thanks|thank you so much|yes|no|what|why|how|"
    "can i|is it|what is the|how do i|i want to|please|are you there|who is this|see you later|"
    "i am on my way|happy birthday|call me when you get home|wrong number|test|hmm|and then"
).split("|")


@dataclass(frozen=True)
class Intent:
    """One meaning: how an FAQ may word it, and how people ask it."""

    id: str
    wordings: list[str]
    messages: list[str]
    answer: str = ""


@dataclass(frozen=True)
class Topic:
    """Intents that belong in one FAQ, and messages on its subject that none of them answers."""

    kind: str
    name: str
    intents: list[Intent]
    unanswered: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Task:
    """An FAQ and its labelled messages."""

    kind: str
    topic: str
    entries: list[Entry]
    messages: list[LabelledMessage]


def draw_tasks(data: Path, seed: int) -> Iterator[Task]:
    """Draw all the training tasks. `data` holds the folders clinc150 and banking77."""
    rng = random.Random(seed)
    clinc, off_topic = _clinc(data / "clinc150")
    banking = _banking(data / "banking77")
    contrasts = [
        Topic("contrast", f"contrast-{n}", [Intent(ways[0], ways[:1], ways) for ways in questions])
        for n, questions in enumerate(contrast_questions())
    ]
    own = own_topics()
    for topics, draws in [(clinc, 5), (banking, 6), (own, 4), (contrasts, 6)]:
        for topic in topics:
            for draw in range(draws):
                yield _draw(topic, draw, off_topic, rng)
    for size in (300, 600, 1000, 2000, 3000, 4000):
        yield _large(clinc + banking + own + contrasts, off_topic, size, rng)


def _draw(topic: Topic, draw: int, off_topic: list[str], rng: random.Random) -> Task:
    intents = rng.sample(topic.intents, len(topic.intents))
    size = round(len(intents) * rng.uniform(0.55, 0.9))
    if draw >= 3 and topic.kind == "contrast":
        size = rng.randint(4, 30)
    elif draw == 3 and rng.random() < 0.5:
        size = rng.randint(1, 5)
    most = rng.choice([1, 1, 2, 4, 12, 25, 50]) if topic.kind != "chat" or draw > 1 else 50
    with_answers = rng.random() < 0.6
    repeats = rng.choice([0, 0, 0.3]) if most <= 2 else 0
    entries, asked = [], []
    for intent in intents[:size]:
        count = min(len(intent.wordings), rng.randint(1 + most // 6, most))
        wordings = rng.sample(intent.wordings, count)
        own = [Entry(intent.id, tuple(wordings), intent.answer * with_answers)]
        messages = list(intent.messages)
        if rng.random() < repeats:
            own.append(_repeat(intent.id, messages))
        entries += own
        texts = [*messages, as_recalled(rng.choice(wordings), rng)]
        asked += [(text, tuple(entry.id for entry in own)) for text in texts]
    asked = rng.sample(asked, min(len(asked), 80))
    near = [text for intent in intents[size:] for text in intent.messages] + topic.unanswered
    unanswered = rng.sample(near, min(len(near), len(asked) // 2))
    unanswered += _strays(off_topic, len(asked) // 6, rng)
    return Task(topic.kind, topic.name, entries, _label(asked, unanswered, rng))


def _repeat(name: str, messages: list[str]) -> Entry:
    """Make a second entry for one meaning out of a message, as FAQs that grew over time have."""
    return Entry(f"{name} again", (messages.pop(0),))


def _large(topics: list[Topic], off_topic: list[str], size: int, rng: random.Random) -> Task:
    """Draw a long list on many subjects, with one wording an entry."""
    by_kind = defaultdict(list)
    for topic in topics:
        by_kind[topic.kind] += topic.intents
    intents = by_kind["clinc"] + by_kind["banking"]
    formal, framed = by_kind["formal"], by_kind["contrast"]
    for pool in (intents, formal, framed):
        rng.shuffle(pool)
    trivia = rng.sample(off_topic, len(off_topic))

    # Some entries are asked in people's own words; the crowded rest is only half remembered.
    single = intents[:40] + formal[: min(size // 3, 280)] + framed[: size // 8]
    withheld = intents[40:90] + formal[280:] + framed[-100:]
    crowd = [text for i in intents[90:] for text in rng.choices(i.wordings, k=1 + size // 150)]
    crowd = sorted({*crowd, *trivia[: size // 4]} - {intent.wordings[0] for intent in single})
    entries = [Entry(text, (text,)) for text in sorted({*crowd, *(i.wordings[0] for i in single)})]
    asked = [(as_recalled(text, rng), (text,)) for text in rng.choices(crowd, k=150)]
    paraphrased: list[tuple[str, tuple[str, ...]]] = []
    for intent in {intent.wordings[0]: intent for intent in single}.values():
        messages, ids = list(intent.messages), [intent.wordings[0]]
        if rng.random() < 0.2:
            entries.append(_repeat(ids[0], messages))
            ids.append(entries[-1].id)
        paraphrased += [(text, tuple(ids)) for text in messages[:4]]
    asked += rng.sample(paraphrased, 350)
    unanswered = [rng.choice(intent.messages) for intent in rng.choices(withheld, k=150)]
    unanswered += _strays(trivia[size // 4 :], 150, rng)
    return Task("large", f"large-{size}", entries, _label(asked, unanswered, rng))


def _strays(off_topic: list[str], count: int, rng: random.Random) -> list[str]:
    sources = rng.choices([off_topic, _SMALL_TALK, []], [7, 2, 1], k=count)
    return [rng.choice(source) if source else gibberish(rng) for source in sources]


def _label(
    asked: list[tuple[str, tuple[str, ...]]], unanswered: list[str], rng: random.Random
) -> list[LabelledMessage]:
    labelled = asked + [(text, ()) for text in unanswered]
    return [
        LabelledMessage(str(number), as_sms(text, rng), matches)
        for number, (text, matches) in enumerate(labelled)
    ]


def _intents(rows: list[list[str]]) -> dict[str, Intent]:
    texts = defaultdict(list)
    for text, name in rows:
        texts[name].append(text)
    return {name: Intent(name, own[::3][:50], own[1::3]) for name, own in texts.items()}


def _clinc(folder: Path) -> tuple[list[Topic], list[str]]:
    splits = json.loads((folder / "data_full.json").read_text(encoding="utf-8"))
    domains = json.loads((folder / "domains.json").read_text(encoding="utf-8"))
    intents = _intents(splits["train"] + splits["val"] + splits["test"])
    off_topic = [text for name, rows in splits.items() if "oos" in name for text, _ in rows]
    topics = [
        Topic("clinc", domain, [intents[name] for name in names])
        for domain, names in domains.items()
        # Chat with an assistant would contradict the small talk that stands for "no answer".
        if domain not in ("small_talk", "meta")
    ]
    return topics, off_topic


def _banking(folder: Path) -> list[Topic]:
    with (folder / "train.csv").open(encoding="utf-8", newline="") as file:
        intents = list(_intents(list(csv.reader(file))[1:]).values())
    return [Topic("banking", f"banking-{part}", intents[part::3]) for part in range(3)]


def own_topics() -> list[Topic]:
    topics = []
    for path in sorted(_OWN_FAQS.glob("*.csv")):
        with path.open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file))
        intents = [
            Intent(row["id"], row["question"].split("|"), row["messages"].split("|"), row["answer"])
            for row in rows
            if row["id"]
        ]
        unanswered = [text for row in rows if not row["id"] for text in row["messages"].split("|")]
        kind = "chat" if path.stem.startswith("chat-") else "formal"
        topics.append(Topic(kind, path.stem, intents, unanswered))
    return topics
