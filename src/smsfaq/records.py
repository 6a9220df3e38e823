"""The plain values that users give to smsfaq, and those that asking returns."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

Decision = Literal["answer", "clarify", "reject"]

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
    urgent: bool = field(default=False, kw_only=True)
    """Whether a message that asks this is an emergency."""
    menu_title: str = field(default="", kw_only=True)
    """A short name to show in a menu instead of the question."""


@dataclass(frozen=True, slots=True)
class LabelledMessage:
    """A message and the ids of the entries that answer it; none if the FAQ has no answer."""

    id: str
    text: str
    matches: tuple[str, ...] = ()
    urgent: bool | None = None
    """Whether the message is an emergency, or None if the label does not say."""


@dataclass(frozen=True, slots=True)
class Match:
    """An entry, with the probability that it answers the message."""

    id: str
    question: str
    """The entry's wording that is closest to the message."""
    answer: str
    score: float
    domain: str


@dataclass(frozen=True, slots=True)
class Explanation:
    """How a message was read, and what spoke for each match."""

    readings: tuple[tuple[str, tuple[str, ...]], ...]
    """Each word of the best reading, with what else it could be."""
    evidence: dict[str, dict[str, float]]
    """By entry id, some measures from 0 to 1."""
    missing: dict[str, tuple[str, ...]]
    """By entry id, the message's content words that none of the entry's wordings has."""
    threshold: float
    reason: str


@dataclass(frozen=True, slots=True)
class Outcome:
    """The result for one message."""

    text: str
    normalized: str
    decision: Decision
    matches: tuple[Match, ...] = ()
    """The best five entries, whatever the decision."""
    offered: int = 0
    """How many of the first matches to give the sender: 1 to answer, 2 or 3 to clarify."""
    error: str | None = None
    explanation: Explanation | None = None
    suggested: int = 0
    """For a rejection, how many of the first matches are worth a "did you mean": 0 to 3."""
    urgent: bool = False
    """Whether the message may be an emergency, whatever the decision."""
    urgent_match: Match | None = None
    """For an urgent message, the entry to send, if one is clear."""

    def to_json(self) -> dict[str, Any]:
        """Return the object that `ask --json` prints."""
        fields = {name: getattr(self, name) for name in self.__slots__}
        fields["matches"] = [{n: getattr(m, n) for n in m.__slots__} for m in self.matches]
        fields["urgent_match"] = self.urgent_match and asdict(self.urgent_match)
        fields["explanation"] = self.explanation and asdict(self.explanation)
        return {key: value for key, value in fields.items() if value is not None}
