"""STOP, START and HELP: who opted out, and when the FAQ answers the word instead."""

from smsfaq.index import Index
from smsfaq.line.incoming import AMBIGUOUS_STOPS, Incoming, Keyword
from smsfaq.line.log.message_log import MessageLog
from smsfaq.line.log.records import Message, OptOutList
from smsfaq.line.segments import as_sms
from smsfaq.line.settings import LineSettings
from smsfaq.text.tokens import tokenize

_ANSWERED = ("answer", "unsure")


class Keywords:
    """Keeps the opt-out list where the carrier does not."""

    def __init__(self, index: Index, log: MessageLog, settings: LineSettings) -> None:
        self._index = index
        self._log = log
        self._settings = settings
        lists: dict[Keyword, tuple[str, ...]] = {
            "help": settings.help_words,
            "start": settings.start_words,
            "stop": settings.stop_words,
        }
        self._own = {tuple(tokenize(w)): keyword for keyword, words in lists.items() for w in words}
        self._own.pop((), None)

    def keyword(self, incoming: Incoming) -> Keyword | None:
        """Return what a standard keyword, or one of the line's own, asks for."""
        return incoming.keyword or self._own.get(tuple(tokenize(incoming.text)))

    def is_consent(self, incoming: Incoming) -> bool:
        """Tell whether a message can only be opting out or in, however alarming its word looks."""
        if incoming.is_for_carrier:
            return incoming.keyword != "help"
        return self.keyword(incoming) in ("stop", "start") and incoming.word not in AMBIGUOUS_STOPS

    def handle(
        self, incoming: Incoming, asked: Message, opted_out_with: OptOutList | None
    ) -> Message | None:
        """Handle a keyword, or any message after STOP. Return None for an ordinary question.

        `asked` is what the FAQ would reply.
        """
        keyword = self.keyword(incoming)
        answer = asked if asked.status in _ANSWERED else None
        if keyword == "start":
            return self._start(incoming, answer, was_opted_out=bool(opted_out_with))
        if incoming.is_for_carrier:
            if incoming.keyword == "stop" and not opted_out_with:
                self._log.opt_out(incoming.sender, "carrier")
            return Message(incoming.text, "carrier")
        if keyword == "help":
            answer = None if opted_out_with == "line" else answer
            return answer or _keyword(incoming, self._settings.help_text)
        # The carrier enforces its own list. If the line did too, a lost START would block a sender.
        if opted_out_with == "line":
            return Message(incoming.text, "stopped")
        return self._stop(incoming, asked) if keyword == "stop" else None

    def _stop(self, incoming: Incoming, asked: Message) -> Message:
        if incoming.word in AMBIGUOUS_STOPS and self._is_about_an_entry(incoming, asked):
            return asked
        self._log.opt_out(incoming.sender, "line")
        return Message(incoming.text, "stopped", reply=as_sms(self._settings.stop_text).text)

    def _is_about_an_entry(self, incoming: Incoming, asked: Message) -> bool:
        """Only a label, or an offered entry that has the word, outranks an opt-out."""
        snapshot = self._index.current()
        stems = snapshot.corpus.language.stems
        for id, score in asked.candidates[: asked.offered]:
            wordings = snapshot.entries[id].wordings if id in snapshot.entries else ()
            if score == 1 or stems(incoming.word) in map(stems, tokenize(" ".join(wordings))):
                return True
        return False

    def _start(
        self, incoming: Incoming, answer: Message | None, *, was_opted_out: bool
    ) -> Message | None:
        if was_opted_out:
            self._log.opt_in(incoming.sender)
        elif not incoming.carrier_keyword:  # nothing was stopped, so the word may be a question
            if incoming.word == "yes":
                return None
            if answer:
                return answer
        if incoming.is_for_carrier:
            return Message(incoming.text, "carrier")
        return _keyword(incoming, self._settings.start_text)


def _keyword(incoming: Incoming, reply: str) -> Message:
    return Message(incoming.text, "keyword", reply=as_sms(reply).text)
