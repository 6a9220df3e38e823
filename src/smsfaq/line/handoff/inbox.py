"""What operators do with tickets: read, reply, retry and close."""

import time
from collections.abc import Mapping
from dataclasses import replace

from smsfaq.errors import InputError
from smsfaq.line.handoff.addresses import AddressCipher
from smsfaq.line.handoff.settings import KEY_VARIABLE
from smsfaq.line.handoff.tickets import NoSuchTicketError, OperatorReply, Ticket, Tickets, short_id
from smsfaq.line.handoff.views import TicketView, Turn, moment
from smsfaq.line.log.message_log import MessageLog
from smsfaq.line.outbox import Delivery, Outbox
from smsfaq.line.segments import as_sms
from smsfaq.line.sending import Channel
from smsfaq.text.masking import mask

LONGEST_REPLY = 4000  # characters, set by hand
_FAILED = ("retry", "final", "unknown", "opted_out")


class CannotReplyError(InputError):
    """The ticket's state forbids a reply. Nothing was sent."""


class _Collector(list[str]):
    """The channel of a sender whose client fetches their replies."""

    def parts(self, text: str) -> list[str]:
        return [text]

    def send(self, address: str, text: str) -> None:
        self.append(text)


class Inbox:
    """Any number of processes can work the same tickets."""

    def __init__(
        self,
        tickets: Tickets,
        log: MessageLog,
        outbox: Outbox,
        channels: Mapping[str, Channel],
        cipher: AddressCipher,
    ) -> None:
        self._tickets = tickets
        self._log = log
        self._outbox = outbox
        self._channels = channels
        self._cipher = cipher

    def listed(self, *, is_open: bool, most: int) -> list[TicketView]:
        """Return open tickets, urgent and oldest first, or ended ones, the latest first."""
        tickets = self._tickets.listed(is_open=is_open, most=most)
        return [self._view(ticket, is_whole=False) for ticket in tickets]

    def show(self, id: str) -> TicketView:
        """Return a ticket with its conversation."""
        return self._view(self._tickets.get(id), is_whole=True)

    def reply(self, id: str, text: str, by: str, key: str | None = None) -> Turn:
        """Store a reply and send it. One with the same key is stored and sent once.

        With no key, the same text is the same reply until the sender writes again.
        """
        if not 0 < len(text := as_sms(text.strip()).text) <= LONGEST_REPLY:
            raise InputError(f"A reply needs 1 to {LONGEST_REPLY:,} characters.")
        ticket = self._tickets.get(id)
        address = self._address(ticket)
        reply_id = short_id(id, key) if key else short_id(id, text, *ticket.messages[-1:])
        new = OperatorReply(reply_id, text, by, time.time())

        def add(now: Ticket) -> Ticket:
            _require_open(now)
            if (stored := now.reply(reply_id)) and stored.text != text:
                raise CannotReplyError("Another reply to this ticket has that id.")
            return now if stored else replace(now, replies=[*now.replies, new], active_at=new.at)

        return self._send(self._tickets.update(id, add)[0], reply_id, address, again=False)

    def retry(self, id: str, reply_id: str, by: str) -> Turn:
        """Try a failed reply again. One that was sent is not."""
        ticket = self._tickets.get(id)
        if not (reply := ticket.reply(reply_id)):
            raise NoSuchTicketError("This ticket has no such reply.")
        if reply.sent_at:
            return self._turn(ticket, reply)
        address = self._address(ticket)

        def note(now: Ticket) -> Ticket:
            _require_open(now)
            retry = (by, time.time())
            return now.with_reply(reply_id, lambda r: replace(r, retries=[*r.retries, retry]))

        return self._send(self._tickets.update(id, note)[0], reply_id, address, again=True)

    def close(self, id: str, by: str) -> TicketView:
        """End a ticket, erase its address and give the conversation back to the line."""
        ticket, _ = self._tickets.update(id, lambda now: now.ended("closed", by))
        return self._view(ticket, is_whole=True)

    def collect(self, sender: str) -> list[str]:
        """Hand over, once, the replies that wait for a sender who has no gateway."""
        latest, texts = self._tickets.latest(sender), _Collector()
        if not latest or latest.has_gateway or self._log.opted_out_with(sender):
            return []
        for ticket in self._tickets.with_uncollected(latest):
            for reply in ticket.replies:
                if not reply.sent_at:
                    self._settle(ticket, self._outbox.send(reply.id, texts, "", reply.text))
        return texts

    def _address(self, ticket: Ticket) -> str:
        _require_open(ticket)
        if self._log.opted_out_with(ticket.sender):
            raise CannotReplyError("The sender has opted out, so nothing may be sent.")
        if not ticket.has_gateway:
            return ""
        if ticket.channel not in self._channels:
            raise CannotReplyError(f"Set the variables of the gateway {ticket.channel} to reply.")
        if (address := self._cipher.decrypt(ticket.channel, ticket.address)) is None:
            raise CannotReplyError(
                f"The sender's number cannot be decrypted. Set {KEY_VARIABLE} and the gateway's "
                "secret as they were when the ticket opened."
            )
        return address

    def _send(self, ticket: Ticket, reply_id: str, address: str, *, again: bool) -> Turn:
        [reply] = [one for one in ticket.replies if one.id == reply_id]
        if address and not reply.sent_at:
            channel = self._channels[ticket.channel]
            started = time.time()
            delivery = self._outbox.send(reply.id, channel, address, reply.text, again=again)
            if delivery.status == "opted_out" and delivery.at >= started:  # not an old refusal
                self._log.opt_out(ticket.sender, "carrier")
            self._settle(ticket, delivery)
        return self._turn(ticket, reply)

    def _settle(self, ticket: Ticket, delivery: Delivery) -> None:
        def mark_sent(now: Ticket) -> Ticket:
            now = now.with_reply(delivery.id, lambda r: replace(r, sent_at=delivery.at))
            if now.state != "open":
                return now.with_reply(delivery.id, lambda r: replace(r, text=mask(r.text)))
            # A message that came while this was being sent is still unanswered.
            is_answered = now.messages[-1:] == ticket.messages[-1:]
            return replace(now, waiting_since=None if is_answered else delivery.at)

        if delivery.status == "sent":
            self._tickets.update(ticket.id, mark_sent)

    def _turn(self, ticket: Ticket, reply: OperatorReply) -> Turn:
        turn = Turn(reply.id, moment(reply.at), "operator", reply.text, by=reply.by, status="sent")
        if reply.sent_at:
            return turn
        if delivery := self._outbox.delivery(reply.id):
            return replace(turn, status=delivery.status, error=delivery.error)
        return replace(turn, status="retry" if ticket.has_gateway else "waiting")

    def _view(self, ticket: Ticket, *, is_whole: bool) -> TicketView:
        replies = [self._turn(ticket, reply) for reply in ticket.replies]
        turns = list(replies) if is_whole else []
        for id in ticket.messages if is_whole else ticket.messages[-1:]:
            if message := self._log.message(id):
                at = moment(message.at)
                turns.append(Turn(id, at, "sender", message.text, urgent=message.urgent))
                if is_whole and message.reply:
                    turns.append(Turn(id, at, "line", message.reply))
        is_overdue = ticket.state == "open" and not ticket.is_open
        return TicketView(
            id=ticket.id,
            state="expired" if is_overdue else ticket.state,
            urgent=ticket.is_urgent,
            reasons=list(ticket.reasons),
            channel=ticket.channel,
            opened_at=moment(ticket.opened_at),
            waiting_since=moment(ticket.waiting_since) if ticket.waiting_since else None,
            opted_out=bool(self._log.opted_out_with(ticket.sender)),
            failed_replies=sum(reply.status in _FAILED for reply in replies),
            closed_at=moment(ticket.closed_at) if ticket.closed_at else None,
            closed_by=ticket.closed_by,
            conversation=sorted(turns, key=lambda turn: turn.at),
        )


def _require_open(ticket: Ticket) -> None:
    if not ticket.is_open:
        raise CannotReplyError("The ticket has ended, and the sender's number is erased.")
