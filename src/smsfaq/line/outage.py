"""What the line replies while its store is down or too slow."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

from smsfaq.index import Index
from smsfaq.indexing.bm25 import Bm25
from smsfaq.line.dialogue import ask_whole
from smsfaq.line.faults import report
from smsfaq.line.incoming import Incoming
from smsfaq.line.limits import within_limit
from smsfaq.line.log.records import Conversation, Message
from smsfaq.line.replies import answered
from smsfaq.line.segments import as_sms
from smsfaq.line.settings import LineSettings
from smsfaq.pipeline import Pipeline
from smsfaq.retrieval.candidates import search

# Set by hand. With the time already spent, this stays within Twilio's 15 seconds.
_SECONDS_TO_JUDGE = 5.0
_MOST_SENDERS = 10_000


class Outage:
    """Apologises, unless the index in memory finds the message urgent."""

    def __init__(self, index: Index, settings: LineSettings) -> None:
        self._index = index
        self._settings = settings
        self._thread = ThreadPoolExecutor(1)  # the line's own threads may all be waiting
        self._pipelines: dict[str, Pipeline] = {}
        self._conversations: dict[str, Conversation] = {}

    def apology(self, text: str) -> Message:
        """Return a message with the apology as its reply."""
        return Message(text, "late", reply=as_sms(self._settings.apology_text).text)

    async def respond(self, incoming: Incoming) -> Message:
        """Count replies in memory, so that the hourly limit holds while the log is down."""
        is_bare_yes = incoming.word == "yes" and not incoming.carrier_keyword
        is_answered = incoming.is_for_carrier and not is_bare_yes
        if is_answered or incoming.content in ("binary", "notice"):
            return Message("", "late")
        message = self.apology(incoming.text)
        try:
            work = asyncio.wrap_future(self._thread.submit(self._if_urgent, incoming.text))
            urgent = await asyncio.wait_for(work, _SECONDS_TO_JUDGE)
            message = urgent or message
        except Exception as error:  # the apology must still go out
            report(error)
        conversation = self._conversations.get(incoming.sender, Conversation())
        message = within_limit(message, conversation, self._settings)
        if len(self._conversations) >= _MOST_SENDERS:
            self._conversations.clear()
        self._conversations[incoming.sender] = conversation.after(message)
        return message

    def close(self) -> None:
        """Take no more messages."""
        self._thread.shutdown(wait=False, cancel_futures=True)

    def _if_urgent(self, text: str) -> Message | None:
        snapshot = self._index.loaded
        if not (pipeline := self._pipelines.get(snapshot.version)):
            in_memory = partial(search, snapshot.corpus, Bm25(snapshot.corpus))
            pipeline = replace(snapshot.pipeline, search=in_memory)
            self._pipelines = {snapshot.version: pipeline}
        outcome = ask_whole(lambda part: pipeline.answer([part])[0], text)
        message = answered(outcome, snapshot, self._settings, may_offer_menu=False)
        return message if message.urgent else None
