"""What users give to smsfaq: FAQ entries and labelled messages."""

from dataclasses import dataclass, field

# What the `matches` of a file of labelled messages may hold instead of ids.
NO_ANSWER = "NONE"
NOT_LABELLED = "?"


@dataclass(frozen=True, slots=True)
class Entry:
    """One answer and the ways to ask for it."""

    id: str
    wordings: tuple[str, ...]
    answer: str = ""
    domain: str = ""
    source: str = field(default="", compare=False)
    """Where it was read, such as `faq.csv, row 7`, for messages to the user."""
    key: str = field(default="", compare=False, kw_only=True)
    """Set by an index. It stays the same across builds, whatever becomes of the id."""
    has_generated_id: bool = field(default=False, compare=False, kw_only=True)


@dataclass(frozen=True, slots=True)
class LabelledMessage:
    """A message and the ids of the entries that answer it; none if the FAQ has no answer."""

    id: str
    text: str
    matches: tuple[str, ...] = ()
