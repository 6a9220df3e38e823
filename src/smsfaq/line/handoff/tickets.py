"""Tickets and their table. Field names are part of the stored format."""

import hashlib
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Literal, Self

from smsfaq.errors import InputError
from smsfaq.indexing.stores.tables.storage import Record, Schema, Storage
from smsfaq.line.log.records import HOUR, Reason
from smsfaq.text.masking import mask

HANDOFF = Schema("handoff", "tickets and alerts", ("tickets", "senders", "alerts"))

TicketState = Literal["open", "closed", "expired"]


class NoSuchTicketError(InputError):
    """A ticket or a reply that is not in the store."""


@dataclass(frozen=True)
class OperatorReply:
    """What an operator wrote. The outbox knows how the last attempt to send it ended."""

    id: str
    text: str
    by: str
    at: float
    sent_at: float | None = None
    retries: Sequence[tuple[str, float]] = ()
    """Who tried again, and when."""


@dataclass(frozen=True)
class Ticket:
    """A conversation that needs a person. A sender has one open ticket at most."""

    id: str
    sender: str
    """A keyed hash."""
    channel: str
    opened_at: float
    active_at: float
    """When it last got a reason or a reply."""
    hours_to_live: float
    state: TicketState = "open"
    reasons: Sequence[Reason] = ()
    address: str = ""
    """Encrypted, and empty once the ticket has ended."""
    has_gateway: bool = False
    """If not, the sender came by /chat, whose client collects the replies."""
    messages: Sequence[str] = ()
    """Ids in the message log."""
    replies: Sequence[OperatorReply] = ()
    waiting_since: float | None = None
    """When the sender began to wait for a person. None once a person has replied."""
    called_by: str = ""
    """The id of the message with which that wait began."""
    uncollected: Sequence[str] = ()
    """The sender's earlier tickets whose replies /chat had yet to collect when this opened."""
    closed_at: float | None = None
    closed_by: str = ""

    @property
    def is_open(self) -> bool:
        """A ticket past its time has ended, even before any process has marked it."""
        return self.state == "open" and time.time() < self.active_at + HOUR * self.hours_to_live

    @property
    def is_urgent(self) -> bool:
        """Whether any of its messages was urgent."""
        return "urgent" in self.reasons

    def reply(self, id: str) -> OperatorReply | None:
        """Return one of the operators' replies."""
        return next((reply for reply in self.replies if reply.id == id), None)

    def with_reply(self, id: str, change: Callable[[OperatorReply], OperatorReply]) -> Self:
        """Return the ticket with one reply changed."""
        return replace(self, replies=[change(one) if one.id == id else one for one in self.replies])

    def ended(self, state: TicketState, by: str = "") -> Self:
        """Drop the address, and mask every reply but those that /chat has yet to collect."""
        if self.state != "open":
            return self
        replies = [
            replace(reply, text=mask(reply.text)) if reply.sent_at or self.has_gateway else reply
            for reply in self.replies
        ]
        return replace(
            self, state=state, address="", replies=replies, closed_at=time.time(), closed_by=by
        )


def short_id(*parts: str) -> str:
    """Return an id that every process derives alike, and that an operator can type."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


class Tickets:
    """Every change is a compare-and-swap, so threads and processes can share the table."""

    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self._purged_at = 0.0

    def get(self, id: str) -> Ticket:
        """Return a ticket, or raise `NoSuchTicketError`."""
        return self._read(id)[0]

    def latest(self, sender: str) -> Ticket | None:
        """Return a sender's last ticket, open or not."""
        return self._latest(sender)[0]

    def with_uncollected(self, latest: Ticket) -> list[Ticket]:
        """Return those of a sender's tickets that have a reply not yet sent, the oldest first."""
        found = (self._storage.get("tickets", id) for id in latest.uncollected)
        tickets = [*(_ticket(one[0]) for one in found if one), latest]
        return [one for one in tickets if not all(reply.sent_at for reply in one.replies)]

    def open(self, new: Ticket) -> Ticket:
        """Return the sender's open ticket, which is `new` unless they have one already."""
        while True:
            latest, revision = self._latest(new.sender)
            if latest and (latest.is_open or latest.id == new.id):
                return latest
            if latest and not latest.has_gateway:
                earlier = self.with_uncollected(latest)
                new = replace(new, uncollected=[ticket.id for ticket in earlier])
            # The ticket comes first, so that a crash between the two writes cannot hide it.
            if not self._storage.swap("tickets", _record(new), None):
                new = self.get(new.id)
            pointer = Record(new.sender, time.time(), "", {"ticket": new.id})
            if not new.is_open or self._storage.swap("senders", pointer, revision):
                return new
            if (rival := self.latest(new.sender)) and rival.is_open and rival.id != new.id:
                self._storage.delete("tickets", [new.id])

    def update(self, id: str, change: Callable[[Ticket], Ticket]) -> tuple[Ticket, bool]:
        """Return the ticket after a change, and whether this call was the one that made it."""
        while True:
            before, revision = self._read(id)
            if (after := change(before)) == before:
                return before, False
            if self._storage.swap("tickets", _record(after), revision):
                return after, True

    def listed(self, *, is_open: bool, most: int | None = None) -> list[Ticket]:
        """Return the open tickets, urgent and oldest first, or the others, last ended first."""
        if not is_open:
            return list(map(_ticket, self._storage.newest("tickets", ["closed", "expired"], most)))
        tickets = map(_ticket, self._storage.newest("tickets", ["open"], None))
        return sorted(tickets, key=lambda ticket: (not ticket.is_urgent, ticket.opened_at))[:most]

    def expire(self, forget_before: float) -> None:
        """End the tickets that are past their time, forget old ones, and erase what ended."""
        started, oldest_needed = time.time(), forget_before
        for ticket in self.listed(is_open=True):
            if ticket.is_open:
                oldest_needed = min(oldest_needed, ticket.opened_at)
            else:
                self.update(ticket.id, lambda now: now if now.is_open else now.ended("expired"))
        last_ended = self._storage.newest("tickets", ["closed", "expired"], 1)
        self._storage.expire("senders", oldest_needed)
        self._storage.expire("tickets", oldest_needed)
        if last_ended and last_ended[0].at >= self._purged_at and self._storage.purge("tickets"):
            self._purged_at = started

    def _read(self, id: str) -> tuple[Ticket, object]:
        if not (id.isascii() and id.isalnum() and (found := self._storage.get("tickets", id))):
            raise NoSuchTicketError("There is no such ticket.")
        return _ticket(found[0]), found[1]

    def _latest(self, sender: str) -> tuple[Ticket | None, object]:
        if not (pointer := self._storage.get("senders", sender)):
            return None, None
        found = self._storage.get("tickets", pointer[0].body["ticket"])
        return _ticket(found[0]) if found else None, pointer[1]


def _record(ticket: Ticket) -> Record:
    body = vars(ticket) | {"replies": list(map(asdict, ticket.replies))}
    return Record(ticket.id, ticket.closed_at or ticket.opened_at, ticket.state, body)


def _ticket(record: Record) -> Ticket:
    replies = [OperatorReply(**reply) for reply in record.body["replies"]]
    return Ticket(**{**record.body, "replies": replies})
