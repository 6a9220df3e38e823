"""What the log holds. Field names are part of the stored format."""

import secrets
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, Self

from smsfaq.records import Outcome
from smsfaq.text.masking import mask
from smsfaq.text.tokens import LONGEST_MESSAGE

HOUR = 3600

Status = Literal[
    "answer",
    "unsure",  # answered, with a score nearer to the threshold than to 1
    "clarify",
    "picked",  # the sender then chose from the menu or the suggestions
    "declined",  # the sender then chose none of them
    "reject",
    "empty",  # the entry has no answer text, so the fallback was sent
    "choice",  # a number sent in reply to a menu
    "carrier",  # a keyword that the carrier answered
    "keyword",  # START or HELP, answered by the line
    "stopped",  # STOP, or a message from a sender who had opted out
    "limited",
    "late",  # the apology was sent, since the reply was not ready in time
    "media",
    "binary",
    "notice",
]
OptOutList = Literal["line", "carrier"]
DOUBTFUL: tuple[Status, ...] = ("unsure", "clarify", "picked", "declined", "reject")


def _new_id() -> str:
    # Ids sort by time, so the database only ever appends to its index.
    return f"{time.time_ns():x}{secrets.token_hex(4)}"


@dataclass(frozen=True)
class Message:
    """One message that arrived. Its text is masked as it is made."""

    text: str
    status: Status
    channel: str = "api"
    id: str = field(default_factory=_new_id)
    at: float = field(default_factory=time.time)
    sender: str = ""
    """A keyed hash."""
    decision: str = ""
    candidates: Sequence[tuple[str, float]] = ()
    offered: int = 0
    suggested: int = 0
    menu_keys: Sequence[str] = ()
    """The keys of a menu's entries, whose ids may change before the sender picks."""
    chosen: str = ""
    """The entry picked from a menu, on both the question and the number."""
    reply: str = ""
    """What a gateway was told to send, kept so that a retry gets the same."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "text", mask(self.text)[:LONGEST_MESSAGE])

    @property
    def menu_size(self) -> int:
        """How many entries the sender could pick from, or 0 if there was no menu."""
        return self.offered if self.offered > 1 else self.suggested

    @classmethod
    def from_outcome(cls, outcome: Outcome, threshold: float) -> Self:
        """Describe a question and what the index made of it."""
        return cls(
            outcome.text,
            status_of(outcome, threshold),
            decision=outcome.decision,
            candidates=[(match.id, match.score) for match in outcome.matches],
            offered=outcome.offered,
            suggested=outcome.suggested,
        )


def status_of(outcome: Outcome, threshold: float) -> Status:
    """Return the decision, or `unsure` for an answer whose score is close to the threshold."""
    if outcome.decision == "answer" and outcome.matches[0].score < (1 + threshold) / 2:
        return "unsure"
    return outcome.decision


@dataclass(frozen=True)
class Conversation:
    """What is remembered of one sender."""

    replied_at: Sequence[float] = ()
    menu: str = ""
    """The id of the sender's last question, if it got a menu."""
    knows_of_limit: bool = False
    """Whether the last reply said that the hourly limit is reached."""

    def replies_in_last_hour(self) -> int:
        """Count the replies that the limit applies to."""
        since = time.time() - HOUR
        return sum(at > since for at in self.replied_at)

    def after(self, message: Message) -> Self:
        """Return the conversation after a reply. Applying one message twice changes nothing."""
        if message.status == "limited":
            is_newest = message.at >= max(self.replied_at, default=0)
            return replace(self, knows_of_limit=self.knows_of_limit or is_newest)
        times = sorted({*self.replied_at, message.at})
        menu = self.menu
        if message.at == times[-1] and message.status not in ("choice", "keyword"):
            menu = message.id if message.menu_size else ""
        knows_of_limit = self.knows_of_limit and message.at in self.replied_at
        return type(self)([at for at in times if at > times[-1] - HOUR], menu, knows_of_limit)
