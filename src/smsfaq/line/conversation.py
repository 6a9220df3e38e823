"""An SMS line: what to reply to a message, whichever gateway brought it."""

import asyncio
import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from smsfaq.errors import StoreError
from smsfaq.index import Index
from smsfaq.line.faults import report
from smsfaq.line.incoming import Incoming
from smsfaq.line.keywords import Keywords
from smsfaq.line.log.message_log import MessageLog
from smsfaq.line.log.records import Conversation, Message
from smsfaq.line.replies import answer_or_fallback, menu_of, reply_to
from smsfaq.line.segments import as_sms
from smsfaq.line.settings import LineSettings

SECONDS_TO_REPLY = 8.0
"""Twilio waits 15 seconds, and a cluster that is down takes longer than that to fail."""

_MENU_NUMBER = re.compile(r"\W*+(\d)\W*+")
_YES_OR_NO = {"yes": 1, "no": 0}
# Set by hand. The threads mostly wait for the log, and senders share the locks by hash.
_LOCKS = 64
_THREADS = 40
_MOST_APOLOGISED_TO = 10_000


class Line:
    """Replies to senders. Their state is in the log, so several processes can serve one line."""

    def __init__(self, index: Index, log: MessageLog, settings: LineSettings) -> None:
        self._index = index
        self._log = log
        self._settings = settings
        self._keywords = Keywords(index, log, settings, self._ask)
        self._threads = ThreadPoolExecutor(_THREADS)
        self._sender_locks = [threading.Lock() for _ in range(_LOCKS)]
        self._apologies: dict[str, Conversation] = {}

    async def receive(self, incoming: Incoming) -> str:
        """Return the text to send, once the message is in the log. An empty one sends nothing."""
        work = self._threads.submit(self._reply, incoming, time.monotonic() + SECONDS_TO_REPLY)
        try:
            return await asyncio.wait_for(asyncio.wrap_future(work), SECONDS_TO_REPLY)
        except TimeoutError:
            report(StoreError("A reply took too long. Check the index's store, and the load."))
        except Exception as error:  # a gateway would send nothing, or its own error text
            report(error)
        return self._apologise(incoming)

    def close(self) -> None:
        """Take no more messages."""
        self._threads.shutdown(wait=False, cancel_futures=True)

    def _reply(self, incoming: Incoming, deadline: float) -> str:
        with self._sender_locks[hash(incoming.sender) % _LOCKS]:
            if not (message := self._log.message(incoming.id)):
                message = self._handle(incoming)
                if message.reply and time.monotonic() > deadline:  # the apology has gone out
                    message = Message(message.text, "late", reply=self._apology())
                message = replace(message, channel=incoming.channel, sender=incoming.sender)
                message = self._log.save_once(replace(message, id=incoming.id))
            # A retry does this too, since the first attempt may have been cut off before it.
            if message.reply:
                self._log.remember(message)
            return message.reply

    def _handle(self, incoming: Incoming) -> Message:
        text = incoming.text
        if incoming.content in ("binary", "notice"):
            return Message(text, incoming.content)
        # Keywords come before the hourly limit, which must not keep anyone from opting out.
        keyword = self._keywords.handle(incoming)
        if keyword and keyword.status in ("carrier", "stopped"):
            return keyword
        conversation = self._log.conversation(incoming.sender)
        if limited := self._limited(text, conversation):
            return limited
        if keyword:
            return keyword
        if incoming.content == "media":
            return Message(text, "media", reply=as_sms(self._settings.media_text).text)
        number = _MENU_NUMBER.fullmatch(text)
        if (number or incoming.word in _YES_OR_NO) and (menu := self._open_menu(conversation)):
            if number:
                return self._pick(text, int(number[1]), menu)
            if menu.menu_size == 1 and menu.status == "reject":  # still waiting for a choice
                return self._pick(text, _YES_OR_NO[incoming.word], menu)
        return self._ask(text)

    def _ask(self, text: str) -> Message:
        snapshot, outcome = self._index.current(), self._index.ask(text)
        if self._index.current() is not snapshot:  # a rebuild may have changed the ids
            return self._ask(text)
        message = Message.from_outcome(outcome, snapshot.reranker.threshold)
        keys = [snapshot.entries[match.id].key for match in menu_of(outcome, self._settings)]
        message = replace(message, menu_keys=keys, suggested=outcome.suggested if keys else 0)
        if outcome.decision == "answer" and not outcome.matches[0].answer.strip():
            message = replace(message, status="empty")
        return replace(message, reply=reply_to(outcome, self._settings).text)

    def _open_menu(self, conversation: Conversation) -> Message | None:
        menu = self._log.message(conversation.menu) if conversation.menu else None
        return menu if menu and time.time() < menu.at + 60 * self._settings.menu_minutes else None

    def _pick(self, text: str, number: int, menu: Message) -> Message:
        if number == 0:
            self._log.save([replace(menu, status="declined", chosen="")])
            return Message(text, "choice", reply=as_sms(self._settings.fallback_text).text)
        if number > menu.menu_size:
            return Message(text, "choice", reply=menu.reply)
        snapshot, chosen = self._index.current(), menu.candidates[number - 1][0]
        # A rebuild may have renumbered or removed it. An older smsfaq logged no keys.
        if menu.menu_keys:
            entry = snapshot.entries_by_key.get(menu.menu_keys[number - 1])
        else:
            entry = snapshot.entries.get(chosen)
        chosen = entry.id if entry else chosen
        answer = entry.answer if entry else ""
        self._log.save([replace(menu, status="picked" if answer else "empty", chosen=chosen)])
        reply = answer_or_fallback(answer, self._settings).text
        return Message(text, "choice", chosen=chosen, reply=reply)

    def _limited(self, text: str, conversation: Conversation) -> Message | None:
        """Say once that the limit is reached. Silence then ends any loop with an auto-responder."""
        if conversation.replies_in_last_hour() < self._settings.replies_per_hour:
            return None
        notice = "" if conversation.knows_of_limit else self._settings.limit_text
        return Message(text, "limited", reply=as_sms(notice).text)

    def _apologise(self, incoming: Incoming) -> str:
        """Count apologies in memory, so that the hourly limit holds while the log is down."""
        is_bare_yes = incoming.word == "yes" and not incoming.carrier_keyword
        is_answered = incoming.is_for_carrier and not is_bare_yes
        if is_answered or incoming.content in ("binary", "notice"):
            return ""
        conversation = self._apologies.get(incoming.sender, Conversation())
        message = self._limited("", conversation) or Message("", "late", reply=self._apology())
        if len(self._apologies) >= _MOST_APOLOGISED_TO:
            self._apologies.clear()
        self._apologies[incoming.sender] = conversation.after(message)
        return message.reply

    def _apology(self) -> str:
        return as_sms(self._settings.apology_text).text
