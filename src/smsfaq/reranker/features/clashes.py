"""Measures of small differences that change the meaning. Each is 0, or below 0 for a clash."""

from functools import cache

import numpy as np

from smsfaq.indexing.ragged import Floats
from smsfaq.reranker.features.comparison import Comparison
from smsfaq.text import english
from smsfaq.text.language import Language


def numbers(c: Comparison) -> Floats:
    """Each side has a number that the other lacks."""
    slots = [slot for slot, unit in enumerate(c.message.units) if unit[0].isdigit()]
    if not slots:
        return _none(c)
    names = c.field.units.names
    is_number = np.array([names[unit][0].isdigit() for unit in c.text_units.tolist()])
    clash: Floats = -np.sign(
        c.message_gaps[slots].max(axis=0) * c.spans.maxima(c.text_gaps * is_number)
    )
    return clash


def negation(c: Comparison) -> Floats:
    """Only one side is negative."""
    negations = _stems(c.message.language, english.NEGATIONS)
    return -np.abs(_has_any(c, negations) - (not negations.isdisjoint(c.message.units)))


def question_word(c: Comparison) -> Floats:
    """Both sides have a question word, but not the same one."""
    question_words = _stems(c.message.language, english.QUESTION_WORDS)
    asked = question_words.intersection(c.message.units)
    return _has_any(c, asked) - _has_any(c, question_words) if asked else _none(c)


def opposites(c: Comparison) -> Floats:
    """The text has the opposite of a word of the message, and not the word itself."""
    clash = _none(c)
    known, units = c.field.units.numbers, c.message.units
    listed = _opposites(c.message.language)
    for slot, unit in enumerate(units):
        candidates = list(listed.get(unit, ()))
        if len(unit) > 3 and listed:
            for prefix in english.OPPOSITE_PREFIXES:
                candidates += [prefix + unit, unit.removeprefix(prefix)]
        if found := {o for o in candidates if o in known and len(o) > 1 and o not in units}:
            clash = np.minimum(clash, -_has_any(c, found) * np.sign(c.message_gaps[slot]))
    return clash


def _none(c: Comparison) -> Floats:
    return np.zeros(len(c.rows), np.float32)


def _has_any(c: Comparison, units: frozenset[str] | set[str]) -> Floats:
    known = c.field.units.numbers
    marks = np.zeros(len(known), np.bool_)
    marks[[known[unit] for unit in units if unit in known]] = True
    return c.spans.maxima(marks[c.text_units].astype(np.float32))


@cache
def _stems(language: Language, words: frozenset[str]) -> frozenset[str]:
    return frozenset(language.stems(word)[0] for word in words if language.is_english)


@cache
def _opposites(language: Language) -> dict[str, list[str]]:
    table: dict[str, list[str]] = {}
    for pair in english.OPPOSITES if language.is_english else []:
        one, other = (language.stems(word)[0] for word in pair)
        table.setdefault(one, []).append(other)
        table.setdefault(other, []).append(one)
    return table
