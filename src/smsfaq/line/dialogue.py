"""Read a message in the light of the conversation so far. Nothing here writes to the log."""

import textwrap
from collections.abc import Callable
from dataclasses import replace

from smsfaq.index import Index
from smsfaq.line.follow_ups import FollowUps
from smsfaq.line.log.records import Message
from smsfaq.line.menus import NONE_OF_THESE, Choices
from smsfaq.line.replies import answered, with_answer
from smsfaq.line.segments import as_sms
from smsfaq.line.settings import LineSettings
from smsfaq.line.small_talk import SmallTalk
from smsfaq.records import Outcome
from smsfaq.snapshot import Snapshot
from smsfaq.text.tokens import LONGEST_MESSAGE, tokenize

_MOST_PARTS = 5  # set by hand; WhatsApp's longest message has three


def ask_whole(ask: Callable[[str], Outcome], text: str) -> Outcome:
    """Ask the FAQ. A message that is too long to answer is still searched for an emergency."""
    outcome = ask(text)
    if len(text) <= LONGEST_MESSAGE:
        return outcome
    # Each part starts with the end of the one before, so that no sign is cut in two.
    pieces = textwrap.wrap(text[: _MOST_PARTS * LONGEST_MESSAGE], LONGEST_MESSAGE - 201)
    parts = (f"{before[-200:]} {own}" for before, own in zip(["", *pieces], pieces, strict=False))
    if urgent := next((found for found in map(ask, parts) if found.urgent), None):
        return replace(outcome, urgent=True, urgent_match=urgent.urgent_match)
    return outcome


class Dialogue:
    """Works out replies from one version of the index."""

    def __init__(self, index: Index, snapshot: Snapshot, settings: LineSettings) -> None:
        self.snapshot = snapshot
        self._index = index
        self._settings = settings
        language = snapshot.corpus.language
        self._choices = Choices(language, settings)
        self._small_talk = SmallTalk(language, settings)
        self._follow_ups = FollowUps(language, settings)

    def ask(self, text: str) -> Outcome:
        """Raise `RebuiltError` if another version answered, since its ids may differ."""
        outcome = ask_whole(self._index.ask, text)
        if self._index.loaded is not self.snapshot:
            raise RebuiltError
        return outcome

    def respond(self, outcome: Outcome, menu: Message | None, last: Message | None) -> Message:
        """Take a message as a choice, small talk, a follow-up or else a question."""
        text = outcome.text
        # A number with polite words tells of no emergency, whatever the index makes of it.
        if menu and (number := self._choices.by_number(text, menu.menu_size)) is not None:
            return self._pick(text, number, menu)
        asked = answered(outcome, self.snapshot, self._settings)
        if asked.urgent or outcome.error:
            return asked
        if (reply := self._small_talk_reply(outcome)) is not None:
            return Message(text, "small_talk", reply=as_sms(reply).text)
        if menu and (number := self._named_choice(outcome, menu)):
            return self._pick(text, number, menu)
        return (last and self._follow_up(outcome, last)) or asked

    def _small_talk_reply(self, outcome: Outcome) -> str | None:
        """An FAQ that has its own entry for a greeting answers it."""
        question = outcome.matches[0].question if outcome.decision == "answer" else ""
        if _is_stored(outcome) or self._small_talk.reply(question) is not None:
            return None
        reply = self._small_talk.reply(outcome.text)
        if reply is None and outcome.decision == "reject":  # perhaps in SMS spelling
            return self._small_talk.reply(outcome.normalized)
        return reply

    def _named_choice(self, outcome: Outcome, menu: Message) -> int | None:
        if menu.status == "picked" or tokenize(outcome.text) == tokenize(menu.text):
            return None
        readings = (outcome.text, outcome.normalized)
        number = next(filter(None, (self._choices.by_words(r, menu.choices) for r in readings)), 0)
        is_other = number and _is_stored(outcome)
        return (
            None if is_other and outcome.matches[0].id != menu.candidates[number - 1][0] else number
        )

    def _pick(self, text: str, number: int, menu: Message) -> Message:
        choice = Message(text, "choice", follows=menu.id)
        if number > menu.menu_size:
            return replace(choice, reply=menu.reply, kind="menu", choices=menu.choices)
        if number == NONE_OF_THESE:
            if menu.urgent:  # the fallback is no reply to an emergency
                reply = as_sms(self._settings.urgent_text).text
                return replace(choice, reply=reply, kind="urgent", urgent=True, declines=True)
            return with_answer(replace(choice, declines=True), None, self._settings)
        chosen = menu.candidates[number - 1][0]
        # A rebuild may have renumbered or removed it. An older smsfaq logged no keys.
        if menu.menu_keys:
            entry = self.snapshot.entries_by_key.get(menu.menu_keys[number - 1])
        else:
            entry = self.snapshot.entries.get(chosen)
        chosen, key = (entry.id, entry.key) if entry else (chosen, "")
        return with_answer(replace(choice, chosen=chosen, chosen_key=key), entry, self._settings)

    def _follow_up(self, alone: Outcome, last: Message) -> Message | None:
        is_number = not any(map(str.isalpha, alone.text))  # `1` would be read as the pronoun `one`
        if is_number or _is_stored(alone) or not self._follow_ups.read(alone.normalized, last.text):
            return None
        # A question that got a menu is about the entry that the sender picked.
        picked = self.snapshot.entries_by_key.get(last.chosen_key)
        question = picked.wordings[0] if picked else self._index.normalize(last.text)
        follow_up = self._follow_ups.read(alone.normalized, question)
        if not follow_up or (follow_up.may_stand_alone and alone.decision == "answer"):
            return None
        sent = last.chosen or last.entry
        outcomes = [self.ask(reading) for reading in follow_up.readings]
        for place, outcome in enumerate(outcomes):
            # The last question's words alone would find its entry again, whatever was added.
            is_repeat = outcome.decision == "answer" and outcome.matches[0].id == sent
            if is_repeat and not self._follow_ups.is_covered(
                follow_up, self.snapshot.entries[sent]
            ):
                outcomes[place] = replace(outcome, decision="reject", offered=0, suggested=1)
        best = max(
            outcomes, key=lambda o: (o.urgent, o.offered == 1, o.offered > 1, o.suggested > 0)
        )
        finds_entry = alone.offered or alone.suggested
        if follow_up.may_stand_alone and finds_entry and not (best.offered or best.urgent):
            return None
        message = answered(best, self.snapshot, self._settings)
        return replace(message, text=alone.text, read_as=best.text, follows=last.id)


class RebuiltError(Exception):
    """The index changed while a reply was being worked out."""


def _is_stored(outcome: Outcome) -> bool:
    """Tell whether the message is one of an entry's own wordings, or has a label."""
    return outcome.decision == "answer" and outcome.matches[0].score == 1
