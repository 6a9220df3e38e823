"""A ticket as an operator sees it. It never shows the sender's address."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

from smsfaq.line.handoff.tickets import TicketState
from smsfaq.line.log.records import Reason
from smsfaq.line.outbox import DeliveryStatus

ReplyStatus = DeliveryStatus | Literal["waiting"]


@dataclass(frozen=True, slots=True)
class Turn:
    """One text of a conversation."""

    id: str
    at: datetime
    author: Literal["sender", "line", "operator"]
    text: str
    urgent: bool = False
    by: str = ""
    """The operator's name."""
    status: ReplyStatus | None = None
    """For an operator's reply. `retry`, `final` and `unknown` are failures that can be retried."""
    error: str = ""


@dataclass(frozen=True, slots=True)
class TicketView:
    """A ticket, with its conversation or, in a list, with only the last message."""

    id: str
    state: TicketState
    urgent: bool
    reasons: list[Reason]
    channel: str
    opened_at: datetime
    waiting_since: datetime | None
    """Null if an operator wrote last."""
    opted_out: bool
    failed_replies: int
    closed_at: datetime | None
    closed_by: str
    conversation: list[Turn]


def moment(seconds: float) -> datetime:
    """Return a stored time in UTC."""
    return datetime.fromtimestamp(seconds, UTC)
