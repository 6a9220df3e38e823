"""A line: what to reply to a message, whichever channel brought it."""

import asyncio
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

from smsfaq.errors import StoreError
from smsfaq.index import Index
from smsfaq.line.dialogue import Dialogue, RebuiltError
from smsfaq.line.faults import report
from smsfaq.line.handoff.handoff import Handoff
from smsfaq.line.incoming import Incoming
from smsfaq.line.keywords import Keywords
from smsfaq.line.limits import within_limit
from smsfaq.line.log.message_log import MessageLog
from smsfaq.line.log.records import Message
from smsfaq.line.outage import Outage
from smsfaq.line.replies import answered
from smsfaq.line.reply import Reply
from smsfaq.line.segments import as_sms
from smsfaq.line.settings import LineSettings
from smsfaq.text.tokens import whole_characters

SECONDS_TO_REPLY = 8.0
"""Twilio waits 15 seconds, and a cluster that is down takes longer than that to fail."""

# Set by hand. The threads mostly wait for the log, and senders share the locks by hash.
_LOCKS = 64
_THREADS = 40


class Line:
    """Replies to senders. Their state is in the log, so several processes can serve one line."""

    def __init__(
        self, index: Index, log: MessageLog, settings: LineSettings, handoff: Handoff | None = None
    ) -> None:
        self._index = index
        self._log = log
        self._settings = settings
        self._handoff = handoff
        self._keywords = Keywords(index, log, settings)
        self._dialogue = Dialogue(index, index.loaded, settings)
        self._outage = Outage(index, settings)
        self._threads = ThreadPoolExecutor(_THREADS)
        self._sender_locks = [threading.Lock() for _ in range(_LOCKS)]

    async def receive(self, incoming: Incoming) -> Reply:
        """Return what to send, once the message is in the log."""
        incoming = replace(incoming, text=whole_characters(incoming.text))
        work = self._threads.submit(self._reply, incoming, time.monotonic() + SECONDS_TO_REPLY)
        try:
            return await asyncio.wait_for(asyncio.wrap_future(work), SECONDS_TO_REPLY)
        except TimeoutError:
            report(StoreError("A reply took too long. Check the index's store, and the load."))
        except Exception as error:  # a gateway would send nothing, or its own error text
            report(error)
        message = await self._outage.respond(incoming)
        if self._handoff and message.urgent:
            self._handoff.alert_unstored(incoming, message)
        return message.as_reply()

    def close(self) -> None:
        """Take no more messages."""
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._outage.close()

    def _reply(self, incoming: Incoming, deadline: float) -> Reply:
        with self._sender_locks[hash(incoming.sender) % _LOCKS]:
            if not (message := self._log.message(incoming.id)):
                message = self._handle(incoming)
                if message.reply and not message.urgent and time.monotonic() > deadline:
                    message = self._outage.apology(message.text)  # it has gone out already
                message = replace(message, channel=incoming.channel, sender=incoming.sender)
                self._note_choice(message)
                message = self._log.save_once(replace(message, id=incoming.id))
            # A retry does this too, since the first attempt may have been cut off before it.
            if self._handoff:
                self._handoff.record(incoming, message)
            if message.reply:
                self._log.remember(message)
            return message.as_reply()

    def _handle(self, incoming: Incoming) -> Message:
        if incoming.content in ("binary", "notice"):
            return Message(incoming.text, incoming.content)
        while True:
            if (snapshot := self._index.current()) is not self._dialogue.snapshot:
                self._dialogue = Dialogue(self._index, snapshot, self._settings)
            with suppress(RebuiltError):
                return self._respond(incoming, self._dialogue)

    def _respond(self, incoming: Incoming, dialogue: Dialogue) -> Message:
        settings, outcome = self._settings, dialogue.ask(incoming.text)
        opted_out_with = self._log.opted_out_with(incoming.sender)
        is_stopped = opted_out_with == "line"
        asked = answered(outcome, dialogue.snapshot, settings, may_offer_menu=not is_stopped)
        # An emergency outranks a keyword, and an opt-out too: the sender has asked us something.
        message = None
        if not asked.urgent or self._keywords.is_consent(incoming):
            message = self._keywords.handle(incoming, asked, opted_out_with)
        elif is_stopped:
            message = asked
        if message and message.status in ("carrier", "stopped"):
            return message  # the hourly limit must not keep anyone from opting out
        conversation = self._log.conversation(incoming.sender)
        if not message and incoming.content == "media":
            message = Message(incoming.text, "media", reply=as_sms(settings.media_text).text)
        if not message:
            menu, last = self._recent(conversation.menu), self._recent(conversation.question)
            message = dialogue.respond(outcome, menu, last)
        message = within_limit(message, conversation, settings)
        if self._handoff:
            return self._handoff.steer(incoming, message, conversation, outcome.normalized)
        return message

    def _recent(self, id: str) -> Message | None:
        found = self._log.message(id) if id else None
        is_recent = found and time.time() < found.at + 60 * self._settings.menu_minutes
        return found if is_recent else None

    def _note_choice(self, choice: Message) -> None:
        """Record a choice on its question, where a reviewer finds it as a proposed label."""
        if (choice.chosen or choice.declines) and (menu := self._log.message(choice.follows)):
            menu = replace(menu, chosen=choice.chosen, chosen_key=choice.chosen_key)
            if choice.declines:
                self._log.save([replace(menu, status="declined")])
            else:
                self._log.save([replace(menu, status="picked" if choice.entry else "empty")])
