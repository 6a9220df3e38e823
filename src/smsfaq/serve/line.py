"""An SMS line: what to reply to a message, whichever gateway brought it."""

import re
import threading
import time
from dataclasses import dataclass, replace

from smsfaq.index import Index
from smsfaq.serve.faults import report
from smsfaq.serve.log.book import MessageLog
from smsfaq.serve.log.records import Conversation, Message
from smsfaq.serve.replies import answer_or_fallback, reply_to
from smsfaq.serve.segments import as_sms
from smsfaq.serve.settings import Settings

_CARRIER_WORD = re.compile(
    r"\W*(stop( ?all)?|unsubscribe|cancel|end|quit|revoke|opt[ -]?out|start|yes|unstop|help|info)"
    r"\W*",
    re.IGNORECASE,
)
_MENU_NUMBER = re.compile(r"\W*(\d)\W*")
_LOCKS = 64
_MOST_APOLOGISED_TO = 10_000


@dataclass(frozen=True, slots=True)
class Incoming:
    """A message from a gateway. The id and the sender are keyed hashes already."""

    channel: str
    id: str
    sender: str
    text: str
    is_for_carrier: bool = False


class Line:
    """All that it knows of a sender is in the log, so several processes act as one."""

    def __init__(self, index: Index, log: MessageLog, settings: Settings) -> None:
        self._index = index
        self._log = log
        self._settings = settings
        self._sender_locks = [threading.Lock() for _ in range(_LOCKS)]
        self._apologies: dict[str, Conversation] = {}

    def receive(self, incoming: Incoming) -> str:
        """Return the text to send, once the message is in the log. An empty one sends nothing."""
        with self._sender_locks[hash(incoming.sender) % _LOCKS]:
            try:
                message = self._log.message(incoming.id) or self._handle(incoming)
                # Also for a retry: the first attempt may have been cut off before this step.
                if message.reply:
                    self._log.remember(message)
                return message.reply
            except Exception as error:  # a gateway would send nothing, or its own error text
                report(error)
                return self._apologise(incoming)

    def _handle(self, incoming: Incoming) -> Message:
        conversation, text = self._log.conversation(incoming.sender), incoming.text
        if _is_for_carrier(incoming):
            message = Message(text, "carrier")
        elif self._is_over_limit(conversation):
            message = Message(text, "limited")
        elif (number := _MENU_NUMBER.fullmatch(text)) and (menu := self._open_menu(conversation)):
            message = self._pick(text, int(number[1]), menu)
        else:
            message = self._ask(text)
        return self._log.save_once(
            replace(message, id=incoming.id, channel=incoming.channel, sender=incoming.sender)
        )

    def _ask(self, text: str) -> Message:
        outcome = self._index.ask(text)
        message = Message.from_outcome(outcome, self._index.threshold)
        if outcome.decision == "answer" and not outcome.matches[0].answer.strip():
            message = replace(message, status="empty")
        return replace(message, reply=reply_to(outcome, self._settings).text)

    def _open_menu(self, conversation: Conversation) -> Message | None:
        menu = self._log.message(conversation.menu) if conversation.menu else None
        return menu if menu and time.time() < menu.at + 60 * self._settings.menu_minutes else None

    def _pick(self, text: str, number: int, menu: Message) -> Message:
        if not 1 <= number <= menu.offered:
            return Message(text, "choice", reply=menu.reply)
        chosen = menu.candidates[number - 1][0]
        entry = self._index.entries.get(chosen)  # a rebuild may have removed it
        answer = entry.answer if entry else ""
        self._log.save([replace(menu, status="picked" if answer else "empty", chosen=chosen)])
        reply = answer_or_fallback(answer, self._settings).text
        return Message(text, "choice", chosen=chosen, reply=reply)

    def _is_over_limit(self, conversation: Conversation) -> bool:
        return conversation.replies_in_last_hour() >= self._settings.replies_per_hour

    def _apologise(self, incoming: Incoming) -> str:
        """Count apologies in memory, since a loop must end while the log is down too."""
        conversation = self._apologies.get(incoming.sender, Conversation())
        if _is_for_carrier(incoming) or self._is_over_limit(conversation):
            return ""
        if len(self._apologies) >= _MOST_APOLOGISED_TO:
            self._apologies.clear()
        self._apologies[incoming.sender] = conversation.after(Message("", "reject"))
        return as_sms(self._settings.apology_text).text


def _is_for_carrier(incoming: Incoming) -> bool:
    return incoming.is_for_carrier or bool(_CARRIER_WORD.fullmatch(incoming.text))
