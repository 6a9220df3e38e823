"""Complete a message that means nothing alone with the sender's last question."""

from collections.abc import Sequence
from dataclasses import dataclass

from smsfaq.line.settings import LineSettings
from smsfaq.records import Entry
from smsfaq.text.language import Language
from smsfaq.text.tokens import MASK, join_words, tokenize

_OPENERS = ("and what about", "and how about", "what about", "how about", "what if", "and", "also")
_PRONOUNS = ("it", "that", "this", "them", "they", "those", "these", "one")
# These words say what is asked, and not what it is asked about.
_GENERAL = frozenset(tokenize("much many long often soon far cost price take get need about"))
_MOST_OWN_WORDS = 2  # set by hand; a message with more has a subject of its own


@dataclass(frozen=True, slots=True)
class FollowUp:
    """A message that leans on the last question."""

    readings: tuple[str, ...]
    """The whole questions that it may stand for."""
    content_words: tuple[str, ...]
    may_stand_alone: bool
    """Whether it names a subject, so that an answer to the message alone is to be trusted."""


class FollowUps:
    """Knows English and the line's own words."""

    def __init__(self, language: Language, settings: LineSettings) -> None:
        self._language = language
        openers = filter(None, map(tokenize, (*_OPENERS, *settings.follow_up_words)))
        self._openers = sorted(openers, key=len, reverse=True)
        self._pronouns = set(tokenize(" ".join((*_PRONOUNS, *settings.pronoun_words))))

    def read(self, text: str, last_question: str) -> FollowUp | None:
        """Take both in standard words. Return None for a message that is whole."""
        words, last = tokenize(text), [word for word in tokenize(last_question) if word != MASK]
        opener = next((start for start in self._openers if words[: len(start)] == start), [])
        words = words[len(opener) :]
        own, subject = self._subject(words), self._subject(last)
        if not words or not subject or len(own) > _MOST_OWN_WORDS:
            return None
        asks = not self._language.lists.asking.isdisjoint(words)
        pronoun = next((at for at, word in enumerate(words) if word in self._pronouns), None)
        if pronoun is not None:  # how much is it
            readings = [[*words[:pronoun], *subject, *words[pronoun + 1 :]]]
        elif asks and not own:  # how much?
            readings = [[*words, *subject]]
        elif not asks and (opener or (own and set(own) <= set(self._language.lists.calendar))):
            # `and on saturday` adds to the question, while `and a scan` replaces its subject.
            readings = [[*last, *words], [*last[: last.index(subject[0])], *words]]
        else:
            return None
        content = [w for w in words if self._is_telling(w) and w not in self._pronouns]
        may_stand_alone = len(own) > (pronoun is not None)
        return FollowUp(tuple(map(join_words, readings)), tuple(content), may_stand_alone)

    def is_covered(self, follow_up: FollowUp, entry: Entry) -> bool:
        """Tell whether an entry speaks of what the follow-up adds. Any day stands for another."""
        language = self._language
        words = tokenize(" ".join((*entry.wordings, entry.answer)))
        if not set(language.lists.calendar).isdisjoint(words):
            words += language.lists.calendar
        stems = {stem for word in words for stem in language.stems(word)}
        added = [stem for word in follow_up.content_words for stem in language.stems(word)]
        return bool(added) and stems.issuperset(added)

    def _subject(self, words: Sequence[str]) -> list[str]:
        vague = _GENERAL | self._pronouns | self._language.lists.asking
        return [w for w in words if self._is_telling(w) and w not in vague]

    def _is_telling(self, word: str) -> bool:
        """`on` is a content word for the sake of `turn on`, but is too common to be a subject."""
        return self._language.is_content_word(word) and self._language.information(word) > 0.1
