"""Measures of small differences that change the meaning. Each is 0, or -1 for a clash."""

from collections.abc import Callable
from functools import cache, lru_cache
from itertools import pairwise
from weakref import WeakKeyDictionary

import numpy as np
import regex

from smsfaq.indexing.fields import Field
from smsfaq.ragged import Floats, Ints
from smsfaq.reranker.features.comparison import Comparison
from smsfaq.text import english
from smsfaq.text.language import Language

# A text's marks are bits: one for a negation, and one for each question word.
_NEGATION = 1
_CODE = regex.compile(r"[b-hj-z]|i{2,3}|iv|vi{1,3}|ix|[a-z]{1,2}[+#-]+|\p{Sc}")
# These are codes only in a place where the other text has one, as in `hepatitis a`.
_WORDS_OR_CODES = ("a", "i")
_marks_by_field: WeakKeyDictionary[Field, Ints] = WeakKeyDictionary()


def numbers(c: Comparison) -> Floats:
    """Each side has a number, code, day or month that the other lacks."""
    is_code, clash = _code_test(c.message.language), _none(c)
    ours = c.message.units
    if not any(is_code(unit) or unit in _WORDS_OR_CODES for unit in ours[1:]) and not is_code(
        ours[0]
    ):
        return clash
    for place, theirs in enumerate(c.texts):
        own, other = _codes(ours, theirs, is_code), _codes(theirs, ours, is_code)
        clash[place] = -bool(own - other and other - own)
    return clash


def _codes(units: list[str], others: list[str], is_code: Callable[[str], bool]) -> set[str]:
    before_codes = {before for before, unit in pairwise(others) if is_code(unit)}
    doubtful = (
        u for before, u in pairwise(units) if u in _WORDS_OR_CODES and before in before_codes
    )
    return {*filter(is_code, units), *doubtful}


def negation(c: Comparison) -> Floats:
    """Only one side is negative."""
    message, texts = _marks(c)
    return -((texts ^ message) & _NEGATION).astype(np.float32)


def polarity(c: Comparison) -> Floats:
    """`negation`, or both sides are negative but deny different things that both mention."""
    clash, language = negation(c), c.message.language
    if _marks(c)[0] & _NEGATION:
        ours = c.message.units
        for place in (clash == 0).nonzero()[0].tolist():
            theirs = c.texts[place]
            own, other = _denied(ours, language), _denied(theirs, language)
            only_own, only_other = (own - other) & {*theirs}, (other - own) & {*ours}
            is_moved = only_own and only_other if len(own) == len(other) else only_own or only_other
            clash[place] = -bool(is_moved)
    return clash


def _denied(units: list[str], language: Language) -> set[str]:
    """Return the first content word after each negation."""
    marks = _marks_by_stem(language)
    after = (units[at + 1 :] for at, unit in enumerate(units) if marks.get(unit) == _NEGATION)
    content = {unit for unit in units if unit not in marks and language.is_content_word(unit)}
    return {next(filter(content.__contains__, rest), "") for rest in after}


def reason(c: Comparison) -> Floats:
    """One side asks why, and the other has another question word."""
    message, texts = _marks(c)
    if message <= _NEGATION:
        return _none(c)
    phrases = _why_phrases(c.message.language)

    def asks_why(units: list[str]) -> bool:
        text = f" {' '.join(units)} "
        return any(phrase in text for phrase in phrases)

    differs = np.array(list(map(asks_why, c.texts))) != asks_why(c.message.units)
    clash: Floats = -(differs & (texts > _NEGATION)).astype(np.float32)
    return clash


@cache
def _why_phrases(language: Language) -> list[str]:
    stems = ([language.stems(word)[0] for word in phrase] for phrase in language.lists.why)
    return [f" {' '.join(phrase)} " for phrase in stems]


def question_word(c: Comparison) -> Floats:
    """Both sides have a question word, but not the same one."""
    message, texts = _marks(c)
    if not (asked := message & ~_NEGATION):
        return _none(c)
    clash: Floats = -((texts > _NEGATION) & (texts & asked == 0)).astype(np.float32)
    return clash


def opposites(c: Comparison) -> Floats:
    """The text has the opposite of a word of the message, and not the word itself."""
    clash, units, present = _none(c), c.message.units, set(c.text_unit_names)
    for slot, unit in enumerate(units):
        for opposite in present.intersection(_opposites_of(unit, c.message.language)):
            if opposite not in units:
                is_opposite = c.text_units == c.field.units.numbers[opposite]
                has_it = np.logical_or.reduceat(is_opposite, c.spans.starts)
                # With one negation more, as in `cannot read` and `unreadable`, the two agree.
                clash[has_it & (c.message_gaps[slot] > 0) & (negation(c) == 0)] = -1
    return clash


def direction(c: Comparison) -> Floats:
    """Something is where the message goes to and the text comes from, or the other way round."""
    clash, language = _none(c), c.message.language
    origins, goals = _ends(c.message.units, language)
    for place, text in enumerate(c.texts if origins or goals else ()):
        their_origins, their_goals = _ends(text, language)
        crossed = len(origins & their_goals) + len(goals & their_origins)
        clash[place] = -(crossed > len(origins & their_origins) + len(goals & their_goals))
    return clash


def _ends(units: list[str], language: Language) -> tuple[set[str], set[str]]:
    """Return the content words that an English text names as origins, and as goals."""
    origins, goals, run, role = set[str](), set[str](), list[str](), None
    for unit in units if "to" in units or "from" in units or "into" in units else ():
        if unit in ("to", "into"):
            # In `savings to checking`, no word marks the origin.
            origins.update(run[-1:] if role is None else ())
            role, run = goals, []
        elif unit == "from":
            role, run = origins, []
        elif language.is_content_word(unit):
            run.append(unit)
            if role is not None:
                role.add(unit)
        elif run:
            role, run = None, []
    return origins - goals, goals - origins


def _none(c: Comparison) -> Floats:
    return np.zeros(len(c.rows), np.float32)


def _marks(c: Comparison) -> tuple[int, Ints]:
    """Return the marks of the message, and those of each text."""
    marks, field = _marks_by_stem(c.message.language), c.field
    if field not in _marks_by_field:
        by_unit = np.array([marks.get(name, 0) for name in field.units.names])
        _marks_by_field[field] = np.bitwise_or.reduceat(by_unit[field.sequence], field.spans.starts)
    message = sum({marks[unit] for unit in c.message.units if unit in marks})
    return message, _marks_by_field[field].take(c.rows)


@cache
def _marks_by_stem(language: Language) -> dict[str, int]:
    lists = language.lists
    marks = {words[0]: 2 << bit for bit, words in enumerate(lists.question_words)}
    marks |= dict.fromkeys(lists.negations, _NEGATION)
    return {language.stems(word)[0]: mark for word, mark in marks.items()}


@lru_cache(maxsize=10_000)
def _opposites_of(stem: str, language: Language) -> list[str]:
    listed = [
        one if other == stem else other for one, other in _pairs(language) if stem in (one, other)
    ]
    if not language.is_english:
        return listed
    prefixed = [prefix + stem for prefix in english.OPPOSITE_PREFIXES if len(stem) > 3]
    bare = [stem.removeprefix(prefix) for prefix in english.OPPOSITE_PREFIXES]
    for pair in english.OPPOSED_PREFIXES:
        for one, other in (pair, pair[::-1]):
            prefixed += [other + stem.removeprefix(one)] * stem.startswith(one)
    return listed + prefixed + [rest for rest in bare if 3 < len(rest) < len(stem)]


@cache
def _code_test(language: Language) -> Callable[[str], bool]:
    calendar = {language.stems(word)[0] for word in language.lists.calendar}

    @lru_cache(maxsize=10_000)
    def is_code(unit: str) -> bool:
        return unit[0].isdigit() or unit in calendar or _CODE.fullmatch(unit) is not None

    return is_code


@cache
def _pairs(language: Language) -> list[tuple[str, str]]:
    return [
        (language.stems(one)[0], language.stems(other)[0])
        for one, other in language.lists.opposites
    ]
