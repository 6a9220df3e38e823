"""When a message needs a person, when the line keeps quiet, and when the staff are told."""

import time
from collections.abc import Sequence
from dataclasses import replace

from smsfaq.errors import StoreError
from smsfaq.line.faults import report
from smsfaq.line.handoff.addresses import AddressCipher
from smsfaq.line.handoff.alerts import Alert, AlertQueue
from smsfaq.line.handoff.requests import asks_for_person
from smsfaq.line.handoff.tickets import Ticket, Tickets, short_id
from smsfaq.line.incoming import Incoming
from smsfaq.line.log.message_log import MessageLog
from smsfaq.line.log.records import Conversation, Message, Reason
from smsfaq.line.segments import as_sms
from smsfaq.line.settings import LineSettings

_MOST_MESSAGES = 200  # in one ticket, set by hand
_NOT_FOR_A_PERSON = ("carrier", "keyword", "stopped", "binary", "notice")
_TITLES = {
    "urgent": "Urgent message",
    "person": "A sender asks for a person",
    "declined": "A sender chose none of the entries offered",
    "fallbacks": "A sender got no answer twice",
    None: "A sender wrote back",
}


class Handoff:
    """With no `tickets`, it only raises alerts on urgent messages."""

    def __init__(
        self,
        settings: LineSettings,
        log: MessageLog,
        queues: Sequence[AlertQueue],
        tickets: Tickets | None,
        cipher: AddressCipher,
    ) -> None:
        self._settings = settings
        self._log = log
        self._queues = queues
        self._tickets = tickets
        self._cipher = cipher

    def steer(
        self, incoming: Incoming, message: Message, conversation: Conversation, normalized: str
    ) -> Message:
        """Change what the line would say, if a person should have the conversation."""
        if not self._tickets:
            return message
        if message.urgent:
            return replace(message, handoff="urgent")
        if message.status in _NOT_FOR_A_PERSON:
            return message
        if self._is_quiet(self._tickets.latest(incoming.sender), message):
            return Message(message.text, "quiet", candidates=message.candidates)
        if not (reason := self._reason(message, conversation, incoming.text, normalized)):
            return message
        if message.status == "limited":
            return replace(message, handoff=reason)
        if reason == "person":
            message = Message(message.text, "person")
        reply = as_sms(self._settings.handoff_text).text
        return replace(message, reply=reply, kind="handoff", handoff=reason)

    def record(self, incoming: Incoming, message: Message) -> None:
        """Store a message's ticket and alerts. Doing so twice changes nothing."""
        try:
            ticket = self._file(incoming, message)
            asks_again = message.status == "person" and not self._is_quiet(ticket, message)
            if message.urgent or asks_again or (ticket and ticket.called_by == message.id):
                for queue in self._queues:
                    queue.add(_alert(message, ticket))
        except StoreError as error:
            if not message.urgent:
                raise
            report(error)  # the sender must still get the urgent reply
            self.alert_unstored(incoming, message)

    def alert_unstored(self, incoming: Incoming, message: Message) -> None:
        """Tell the staff of an urgent message that the store could not take."""
        message = replace(message, channel=incoming.channel, sender=incoming.sender)
        for queue in self._queues:
            queue.add_unstored(_alert(message, None))

    def _is_quiet(self, ticket: Ticket | None, message: Message) -> bool:
        if not (ticket and ticket.is_open):
            return False
        if message.status == "choice" and message.chosen and not ticket.replies:
            return False  # the line offered that menu, and no person has written since
        since = ticket.waiting_since
        return since is None or time.time() < since + 60 * self._settings.wait_minutes

    def _reason(
        self, message: Message, conversation: Conversation, *readings: str
    ) -> Reason | None:
        is_pick = message.status == "choice" and message.chosen
        phrases = self._settings.person_words
        if not is_pick and any(asks_for_person(text, phrases) for text in readings):
            return "person"
        if message.declines:
            return "declined"
        return "fallbacks" if message.is_unanswered and conversation.was_unanswered else None

    def _file(self, incoming: Incoming, message: Message) -> Ticket | None:
        """Add a message to its sender's ticket, opening one if it gives a reason."""
        if not self._tickets or message.status in ("binary", "notice"):
            return None
        ticket = self._tickets.latest(message.sender)
        if ticket and message.id in ticket.messages:
            return ticket
        if not (ticket and ticket.is_open):
            if not message.handoff and message.status != "quiet":
                return None
            ticket = self._tickets.open(self._new_ticket(incoming, message))
        if message.id not in ticket.messages:
            ticket, _ = self._tickets.update(ticket.id, lambda now: _with(now, message))
        # An operator closed it just now, unless this is a late retry of its first message.
        if message.id not in ticket.messages and ticket.id != short_id(message.id):
            return self._file(incoming, message)
        return ticket

    def _new_ticket(self, incoming: Incoming, message: Message) -> Ticket:
        earlier = self._log.conversation(message.sender).recent
        address = self._cipher.encrypt(incoming.channel, incoming.address)
        ticket = Ticket(
            id=short_id(message.id),
            sender=message.sender,
            channel=message.channel,
            opened_at=time.time(),
            active_at=time.time(),
            hours_to_live=self._settings.ticket_hours,
            address=address,
            has_gateway=bool(address),
            messages=[id for id in earlier if id != message.id],
        )
        return _with(ticket, message)


def _with(ticket: Ticket, message: Message) -> Ticket:
    if not ticket.is_open or message.id in ticket.messages:
        return ticket
    messages = [*ticket.messages, message.id]
    if len(messages) > _MOST_MESSAGES:  # the start says why the ticket is open
        del messages[_MOST_MESSAGES // 2]
    ticket = replace(ticket, messages=messages)
    if message.handoff:
        reasons = list(dict.fromkeys([*ticket.reasons, message.handoff]))
        ticket = replace(ticket, reasons=reasons, active_at=time.time())
    if ticket.waiting_since is None and (message.handoff or message.status == "quiet"):
        ticket = replace(ticket, waiting_since=time.time(), called_by=message.id)
    return ticket


def _alert(message: Message, ticket: Ticket | None) -> Alert:
    when = time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(message.at))
    place = f"Ticket {ticket.id}" if ticket else f"No ticket, sender {message.sender[:8]}"
    title = _TITLES["urgent" if message.urgent else message.handoff]
    body = f"{place}, {message.channel}, {when}:\n{message.text}"
    return Alert(message.id, f"smsfaq: {title}", body, message.urgent)
