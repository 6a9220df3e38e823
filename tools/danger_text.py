"""The clauses that teach the general model of danger."""

import csv
import random
from dataclasses import dataclass
from pathlib import Path

from smsfaq.decision.urgency.clauses import clauses
from smsfaq.text.language import load_language
from smsfaq.text.normalizer import normalize
from smsfaq.text.padding import Padding
from smsfaq.text.tokens import join_words, tokenize

from .noise import as_sms
from .topics import danger_signs, own_faqs

_LOOKALIKES = Path(__file__).parent / "data" / "danger-lookalikes.csv"
_ENGLISH = load_language("en")
_PADDING = Padding(_ENGLISH)
# These keep the command within a few minutes.
_MESSAGES_PER_ENTRY = 3
_JOINED = 2500
_NOISY_SHARE = 0.4


@dataclass(frozen=True)
class Examples:
    """Texts as the encoder reads them."""

    urgent: list[str]
    routine: list[str]
    unchecked: list[list[str]]
    """The messages of each FAQ entry. Most entries are routine, but some are emergencies."""


def examples(rng: random.Random) -> Examples:
    """Return the written messages, with noisy copies and with copies among other talk."""
    signs = danger_signs()
    with _LOOKALIKES.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    extra = {
        kind: [text for row in rows for text in row[kind].split("|") if text]
        for kind in ("urgent", "routine")
    }
    urgent = [text for sign, _ in signs for text in sign.messages + sign.wordings] + 2 * extra[
        "urgent"
    ]
    routine = [text for _, texts in signs for text in texts] + 2 * extra["routine"]
    stories = rows[-1]["routine"].split("|")

    def varied(texts: list[str]) -> list[str]:
        noisy = [normalize(as_sms(text, rng)) for text in texts if rng.random() < _NOISY_SHARE]
        joined = [
            _among(text, *(rng.choice(rng.choice([stories, routine])) for _ in "ab"), rng)
            for text in rng.choices(texts, k=_JOINED)
        ]
        return list(map(_as_encoded, texts + noisy + joined))

    unchecked = [
        [_as_encoded(text) for text in _some(intent.messages, rng)]
        for topic in own_faqs()
        for intent in topic.intents
        if intent.messages
    ]
    return Examples(varied(urgent), varied(routine), unchecked)


def _some(messages: list[str], rng: random.Random) -> list[str]:
    return rng.sample(messages, min(len(messages), _MESSAGES_PER_ENTRY))


def _among(text: str, before: str, after: str, rng: random.Random) -> str:
    """Return the text as a clause of a long message holds it, with some words on either side."""
    room = max(18 - len(text.split()), 0)
    lead = rng.choice([0, room, rng.randint(0, room)])
    joint = rng.choice(["", "", "and", "and", "but", "also", "because", "and now"])
    opening = [*before.split(), joint][-lead:] if lead else []
    return " ".join([*opening, text, *after.split()[: room - lead]])


def _as_encoded(text: str) -> str:
    words = tokenize(text)
    return join_words([words[place] for place in _PADDING.kept_places(words)])
