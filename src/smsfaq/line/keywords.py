"""STOP, START and HELP: who opted out, and when the FAQ answers the word instead."""

from collections.abc import Callable

from smsfaq.index import Index
from smsfaq.line.incoming import AMBIGUOUS_STOPS, Incoming
from smsfaq.line.log.message_log import MessageLog
from smsfaq.line.log.records import Message
from smsfaq.line.segments import as_sms
from smsfaq.line.settings import LineSettings
from smsfaq.text.tokens import tokenize

_ANSWERED = ("answer", "unsure")


class Keywords:
    """Keeps the opt-out list where the carrier does not."""

    def __init__(
        self, index: Index, log: MessageLog, settings: LineSettings, ask: Callable[[str], Message]
    ) -> None:
        self._index = index
        self._log = log
        self._settings = settings
        self._ask = ask

    def handle(self, incoming: Incoming) -> Message | None:
        """Handle a keyword, or any message after STOP. Return None for an ordinary question."""
        opted_out_with = self._log.opted_out_with(incoming.sender)
        if incoming.keyword == "start":
            return self._start(incoming, was_opted_out=bool(opted_out_with))
        if incoming.is_for_carrier:
            if incoming.keyword == "stop" and not opted_out_with:
                self._log.opt_out(incoming.sender, "carrier")
            return Message(incoming.text, "carrier")
        if incoming.keyword == "help":
            answer = None if opted_out_with == "line" else self._answer(incoming)
            return answer or _keyword(incoming, self._settings.help_text)
        # The carrier enforces its own list. If the line did too, a lost START would block a sender.
        if opted_out_with == "line":
            return Message(incoming.text, "stopped")
        return self._stop(incoming) if incoming.keyword == "stop" else None

    def _stop(self, incoming: Incoming) -> Message:
        if incoming.word in AMBIGUOUS_STOPS and (asked := self._entries_about(incoming)):
            return asked
        self._log.opt_out(incoming.sender, "line")
        return Message(incoming.text, "stopped", reply=as_sms(self._settings.stop_text).text)

    def _entries_about(self, incoming: Incoming) -> Message | None:
        """Ask the FAQ. Only a label, or an offered entry that has the word, outranks an opt-out."""
        asked, snapshot = self._ask(incoming.text), self._index.current()
        stems = snapshot.corpus.language.stems
        for id, score in asked.candidates[: asked.offered]:
            wordings = snapshot.entries[id].wordings if id in snapshot.entries else ()
            if score == 1 or stems(incoming.word) in map(stems, tokenize(" ".join(wordings))):
                return asked
        return None

    def _start(self, incoming: Incoming, *, was_opted_out: bool) -> Message | None:
        if was_opted_out:
            self._log.opt_in(incoming.sender)
        elif not incoming.carrier_keyword:  # nothing was stopped, so the word may be a question
            if incoming.word == "yes":
                return None
            if answer := self._answer(incoming):
                return answer
        if incoming.is_for_carrier:
            return Message(incoming.text, "carrier")
        return _keyword(incoming, self._settings.start_text)

    def _answer(self, incoming: Incoming) -> Message | None:
        asked = self._ask(incoming.text)
        return asked if asked.status in _ANSWERED else None


def _keyword(incoming: Incoming, reply: str) -> Message:
    return Message(incoming.text, "keyword", reply=as_sms(reply).text)
