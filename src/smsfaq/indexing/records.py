"""What users give to smsfaq: FAQ entries and labelled messages."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Entry:
    """One answer and the ways to ask for it."""

    id: str
    wordings: tuple[str, ...]
    answer: str = ""
    domain: str = ""
    source: str = field(default="", compare=False)
    """Where it was read, such as `faq.csv, row 7`, for messages to the user."""


@dataclass(frozen=True, slots=True)
class LabelledMessage:
    """A message and the ids of the entries that answer it; none if the FAQ has no answer."""

    id: str
    text: str
    matches: tuple[str, ...] = ()
