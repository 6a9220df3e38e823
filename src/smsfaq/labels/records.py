"""A label as it is stored, and as users see it."""

import hashlib
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from smsfaq.text.masking import mask
from smsfaq.text.tokens import tokenize

Origin = Literal["file", "console", "command", "python", "index"]
"""`index` marks a label that was taken over from an index's training."""
State = Literal["learnt", "not yet learnt", "entry gone", "overruled"]


@dataclass(frozen=True, slots=True)
class Label:
    """A masked message and the ids of the entries that answer it; none if there is no answer."""

    id: str
    text: str
    matches: tuple[str, ...]
    origin: Origin
    at: datetime
    state: State
    """A "no answer" label is `overruled` while an entry that came later answers its message."""
    urgent: bool | None = None
    """Whether the message is an emergency, if the label says. This holds in every state."""

    @property
    def is_in_force(self) -> bool:
        """Tell whether training uses it."""
        return self.state in ("learnt", "not yet learnt")


@dataclass(frozen=True)
class StoredLabel:
    """Its text is masked as it is made. Field names are part of the stored format."""

    text: str
    keys: tuple[str, ...]
    origin: Origin
    at: float
    overruled_by: str = ""
    """An entry's key."""
    urgent: bool | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "text", mask(self.text))
        object.__setattr__(self, "keys", tuple(dict.fromkeys(self.keys)))

    @property
    def id(self) -> str:
        """One wording has one label."""
        return wording_key(self.text)


def wording_key(text: str) -> str:
    """Return what messages share if they differ only in case and punctuation."""
    return hashlib.sha256(" ".join(tokenize(text)).encode()).hexdigest()[:16]


def label_id(text: str) -> str:
    """Return the id that a label of this message has."""
    return wording_key(mask(text))
