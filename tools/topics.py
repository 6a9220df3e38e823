"""The training text, as topics: groups of meanings that could share one FAQ."""

import csv
import json
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import permutations
from pathlib import Path

import pandas as pd

OWN_DATA = Path(__file__).parent / "data"
# The encoder never sees these, so the reranker learns how far to trust it on a new subject.
# FAQs with written wordings are held out too.
_HELD_OUT = {
    *"travel work auto_and_commute banking-0 dstc11-insurance nlupp-hotels".split(),
    *"measles-outbreak hepatitis food-safety tenant-rights voting floods legal-aid".split(),
    *"printer game-console database-server chat-footwear chat-taxi chat-herbal-store".split(),
    *"chat-cookware chat-watches chat-plants".split(),
}
_FEWEST_TEXTS = 3
_MOST_TEXTS = 150


@dataclass(frozen=True)
class Intent:
    """One meaning: how an FAQ may word it, and how people ask it."""

    id: str
    wordings: list[str]
    messages: list[str]
    answer: str = ""
    written: list[str] = field(default_factory=list)
    """Wordings that a language model wrote from the FAQ alone."""


@dataclass(frozen=True)
class Topic:
    """Intents that belong in one FAQ, and messages on its subject that none of them answers."""

    kind: str
    name: str
    intents: list[Intent]
    unanswered: list[str] = field(default_factory=list)
    decoys: list[str] = field(default_factory=list)

    @property
    def is_held_out(self) -> bool:
        """Whether it trains the reranker and not the encoder."""
        if self.kind == "contrast":
            return zlib.crc32(self.name.encode()) % 3 == 0
        return bool(self.decoys) or self.name in _HELD_OUT


def read_topics(data: Path) -> list[Topic]:
    """Read the project's own text and the public sets in `data`."""
    return [*own_faqs(), *contrasts(), *_clinc(data), *_banking(data), *_intent_sets(data)]


def off_topic_messages(data: Path) -> list[str]:
    """Return CLINC150's out-of-scope questions."""
    splits = json.loads((data / "clinc150/data_full.json").read_bytes())
    return [text for name, rows in splits.items() if "oos" in name for text, _ in rows]


def health_questions(data: Path) -> list[Intent]:
    """Return MeQSum's long questions, each with its short form as the wording."""
    table = pd.read_excel(data / "meqsum/meqsum.xlsx")
    return [
        Intent(short, [short], [long.replace("SUBJECT:", "").replace("MESSAGE:", "")])
        for long, short in zip(table["CHQ"], table["Summary"], strict=True)
    ]


def reordered_pairs(data: Path) -> list[tuple[str, str, bool]]:
    """Return PAWS's shorter pairs, which have the same words and may not mean the same."""
    rows = read_rows(data / "paws/pairs.csv")
    return [(r["first"], r["second"], r["same"] == "1") for r in rows if len(r["first"]) < 80]


def own_faqs() -> Iterator[Topic]:
    """Yield the model-written FAQs."""
    for path in sorted((OWN_DATA / "faqs").glob("*.csv")):
        rows, written_path = read_rows(path), OWN_DATA / "written" / path.name
        messages = _by_id(rows, "messages")
        written = _by_id(read_rows(written_path) if written_path.exists() else [], "wordings")
        intents = [
            Intent(id, row["question"].split("|"), messages[id], row["answer"], written[id])
            for row in rows
            if (id := row["id"])
        ]
        kind = "chat" if path.stem.startswith("chat-") else "formal"
        yield Topic(kind, path.stem, intents, messages[""], written[""])


def contrasts() -> Iterator[Topic]:
    """Yield families of entries that differ in one slot of a frame."""
    for row in read_rows(OWN_DATA / "contrasts.csv"):
        frames = row["frames"].split("|")
        values = [value.split("=") for value in row["fillers"].split("|")]
        intents = []
        for slots in permutations(values, 2 if row["kind"] == "direction" else 1):
            question = frames[0].format(*(names[0] for names in slots))
            messages = [
                frame.format(*(names[turn % len(names)] for names in slots))
                for turn in range(max(map(len, slots)))
                for frame in frames
            ]
            intents.append(Intent(question, [question], messages[1:]))
        yield Topic("contrast", f"{row['kind']}: {frames[0]}", intents)


def danger_signs() -> list[tuple[Intent, list[str]]]:
    """Return each sign with the messages that report it, and routine ones in the same words."""
    return [
        (Intent(row["sign"], [row["sign"]], row["urgent"].split("|")), row["routine"].split("|"))
        for row in read_rows(OWN_DATA / "danger.csv")
    ]


def _clinc(data: Path) -> Iterator[Topic]:
    splits = json.loads((data / "clinc150/data_full.json").read_bytes())
    intents = _intents(splits["train"] + splits["val"] + splits["test"])
    for domain, names in json.loads((data / "clinc150/domains.json").read_bytes()).items():
        # Chat with an assistant would contradict the small talk that stands for "no answer".
        if domain not in ("small_talk", "meta"):
            yield Topic("clinc", domain, [intents[name] for name in names])


def _banking(data: Path) -> Iterator[Topic]:
    rows = [*read_rows(data / "banking77/train.csv"), *read_rows(data / "banking77/test.csv")]
    intents = list(_intents(row.values() for row in rows).values())
    for part in range(3):
        yield Topic("banking", f"banking-{part}", intents[part::3])


def _intent_sets(data: Path) -> Iterator[Topic]:
    for path in sorted((data / "intents").glob("*.csv")):
        intents = _intents(row.values() for row in read_rows(path) if row["intent"])
        yield Topic("intents", path.stem, list(intents.values()))


def _intents(rows: Iterable[Iterable[str]]) -> dict[str, Intent]:
    texts = defaultdict(list)
    for text, name in rows:
        texts[name].append(text)
    return {
        name: Intent(
            name, own[:_MOST_TEXTS:3], [text for at, text in enumerate(own[:_MOST_TEXTS]) if at % 3]
        )
        for name, own in texts.items()
        if len(own) >= _FEWEST_TEXTS
    }


def _by_id(rows: list[dict[str, str]], column: str) -> dict[str, list[str]]:
    texts = defaultdict(list)
    for row in rows:
        texts[row["id"]] += filter(None, row[column].split("|"))
    return texts


def read_rows(path: Path) -> list[dict[str, str]]:
    """Return a CSV file's rows by column name."""
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
