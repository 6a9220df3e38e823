"""What the log holds. Field names are part of the stored format."""

import secrets
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, Self

from smsfaq.line.reply import Kind, Reply
from smsfaq.records import Outcome
from smsfaq.text.masking import mask
from smsfaq.text.tokens import LONGEST_MESSAGE

HOUR = 3600
_RECENT_MESSAGES = 10  # set by hand

Status = Literal[
    "answer",
    "unsure",  # answered, with a score nearer to the threshold than to 1
    "clarify",
    "picked",  # the sender then chose from the menu or the suggestions
    "declined",  # the sender then chose none of them
    "reject",
    "empty",  # the entry has no answer text, so the fallback was sent
    "choice",  # a reply to a menu
    "carrier",  # a keyword that the carrier answered
    "keyword",  # START or HELP, answered by the line
    "stopped",  # STOP, or a message from a sender who had opted out
    "small_talk",
    "person",  # a request for a person
    "quiet",  # left to the person who has the conversation
    "limited",
    "late",  # the apology was sent, since the reply was not ready in time
    "media",
    "binary",
    "notice",
]
Reason = Literal["urgent", "person", "declined", "fallbacks"]
OptOutList = Literal["line", "carrier"]
DOUBTFUL: tuple[Status, ...] = ("unsure", "clarify", "picked", "declined", "reject")
_KINDS: dict[Status, Kind] = {
    "answer": "answer",
    "unsure": "answer",
    "clarify": "menu",
    "keyword": "keyword",
    "stopped": "keyword",
    "small_talk": "small_talk",
}
_ASIDES: tuple[Status, ...] = ("choice", "keyword", "small_talk", "media")
"""These leave the open menu and the last question as they are."""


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
    kind: Kind | None = None
    """None where the status tells it, and in the rows of an older release."""
    entry: str = ""
    """The id of the entry whose answer was sent."""
    urgent: bool = False
    choices: Sequence[str] = ()
    """The titles in the menu that was sent, before any was shortened."""
    follows: str = ""
    """The id of the question that a choice or a follow-up belongs to."""
    read_as: str = ""
    """A follow-up, completed with that question."""
    chosen_key: str = ""
    """The key of the entry in `chosen`."""
    declines: bool = False
    """Whether a choice was "none of these"."""
    handoff: Reason | None = None
    """Why the message needs a ticket, if handoff is on."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "text", mask(self.text)[:LONGEST_MESSAGE])
        if self.read_as:
            object.__setattr__(self, "read_as", mask(self.read_as)[:LONGEST_MESSAGE])

    @property
    def question(self) -> str:
        """The text that the FAQ was asked."""
        return self.read_as or self.text

    def as_reply(self) -> Reply:
        """Return what the sender gets."""
        kind = self.kind or _KINDS.get(self.status, "fallback")
        kind = kind if self.reply else "silent"
        return Reply(self.reply, kind, self.entry or None, self.urgent, tuple(self.choices))

    @property
    def is_unanswered(self) -> bool:
        """Whether the FAQ had nothing to offer. An apology or the limit's notice does not count."""
        is_fallback = self.kind == "fallback" and self.status in ("reject", "empty", "choice")
        return is_fallback or self.handoff in ("declined", "fallbacks")

    @property
    def menu_size(self) -> int:
        """How many entries the sender could pick from, or 0 if there was no menu."""
        if self.kind:
            return len(self.menu_keys)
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
            urgent=outcome.urgent,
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
    question: str = ""
    """The id of the sender's last whole question, for reading a follow-up."""
    urgent_at: Sequence[float] = ()
    """Those of `replied_at` that were urgent."""
    recent: Sequence[str] = ()
    """The ids of the last messages that got a reply, with which a ticket starts."""
    was_unanswered: bool = False
    """Whether the last question got the fallback."""

    def replies_in_last_hour(self) -> int:
        """Count the replies that the limit applies to."""
        since = time.time() - HOUR
        return sum(at > since for at in self.replied_at)

    def urgent_in_last_hour(self) -> int:
        """Count the replies to urgent messages."""
        since = time.time() - HOUR
        return sum(at > since for at in self.urgent_at)

    def after(self, message: Message) -> Self:
        """Return the conversation after a reply. Applying one message twice changes nothing."""
        if message.status == "limited":
            is_newest = message.at >= max(self.replied_at, default=0)
            return replace(self, knows_of_limit=self.knows_of_limit or is_newest)
        times = sorted({*self.replied_at, message.at})
        menu, question = self.menu, self.question
        if message.at == times[-1] and message.status not in _ASIDES:
            menu = message.id if message.menu_size else ""
            question = message.follows or (message.id if message.decision else "")
        recent, was_unanswered = self.recent, self.was_unanswered
        if message.id not in recent and message.at not in self.replied_at:
            recent = [*recent, message.id][-_RECENT_MESSAGES:]
            if message.status == "choice" or message.status not in _ASIDES:
                was_unanswered = message.is_unanswered
        times = [at for at in times if at > times[-1] - HOUR]
        urgent = {*self.urgent_at, *[message.at] * message.urgent}
        return replace(
            self,
            replied_at=times,
            menu=menu,
            recent=recent,
            was_unanswered=was_unanswered,
            knows_of_limit=self.knows_of_limit and message.at in self.replied_at,
            question=question,
            urgent_at=[at for at in times if at in urgent],
        )
