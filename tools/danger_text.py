"""The clauses that teach the general model of danger."""

import random
from dataclasses import dataclass

from smsfaq.text.normalizer import normalize

from .batches import as_encoded
from .noise import as_sms
from .topics import OWN_DATA, read_rows

_STORIES = "everyday stories"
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
    signs, lookalikes = (
        read_rows(OWN_DATA / "danger.csv"),
        read_rows(OWN_DATA / "danger-lookalikes.csv"),
    )
    # The encoder was not tuned on the lookalikes, so they count twice.
    rows = signs + 2 * lookalikes
    urgent, routine = _texts(rows, "urgent") + _texts(signs, "sign"), _texts(rows, "routine")
    stories = _texts([row for row in lookalikes if row["subject"] == _STORIES], "routine")

    def varied(texts: list[str]) -> list[str]:
        noisy = [normalize(as_sms(text, rng)) for text in texts if rng.random() < _NOISY_SHARE]
        joined = [
            _among(text, *(rng.choice(rng.choice([stories, routine])) for _ in "ab"), rng)
            for text in rng.choices(texts, k=_JOINED)
        ]
        return list(map(as_encoded, texts + noisy + joined))

    unchecked = [
        [as_encoded(text) for text in _some(messages, rng)]
        for path in sorted((OWN_DATA / "faqs").glob("*.csv"))
        for row in read_rows(path)
        if row["id"] and (messages := _texts([row], "messages"))
    ]
    return Examples(varied(urgent), varied(routine), unchecked)


def _texts(rows: list[dict[str, str]], column: str) -> list[str]:
    return [text for row in rows for text in row[column].split("|") if text]


def _some(messages: list[str], rng: random.Random) -> list[str]:
    return rng.sample(messages, min(len(messages), _MESSAGES_PER_ENTRY))


def _among(text: str, before: str, after: str, rng: random.Random) -> str:
    """Return the text as a clause of a long message holds it, with some words on either side."""
    room = max(18 - len(text.split()), 0)
    lead = rng.choice([0, room, rng.randint(0, room)])
    joint = rng.choice(["", "", "and", "and", "but", "also", "because", "and now"])
    opening = [*before.split(), joint][-lead:] if lead else []
    return " ".join([*opening, text, *after.split()[: room - lead]])
