"""Measures of small differences that change the meaning. Each is 0, or -1 for a clash."""

from collections.abc import Callable
from functools import cache, lru_cache
from weakref import WeakKeyDictionary

import numpy as np
import regex

from smsfaq.indexing.fields import Field
from smsfaq.ragged import Floats, Ints
from smsfaq.reranker.features.comparison import SYNONYM, Comparison
from smsfaq.text import english
from smsfaq.text.language import Language

# A text's marks are bits: one for a negation, and one for each question word.
_NEGATION = 1
_CODE = regex.compile(r"[bcdek]|[a-z]{1,2}[+#-]+|\p{Sc}")
_marks_by_field: WeakKeyDictionary[Field, Ints] = WeakKeyDictionary()


def numbers(c: Comparison) -> Floats:
    """Each side has a number, code, day or month that the other lacks."""
    is_label = _label_test(c.message.language)
    slots = [slot for slot, unit in enumerate(c.message.units) if is_label(unit)]
    if not slots:
        return _none(c)
    labels = np.array(list(map(is_label, c.text_unit_names)))
    # Any likeness of a synonym's strength counts, as between `96` and `1996`.
    is_alike = c.likeness >= SYNONYM
    ours = ~np.logical_or.reduceat(is_alike[slots], c.spans.starts, axis=1).all(axis=0)
    theirs = np.logical_or.reduceat(labels & ~is_alike.any(axis=0), c.spans.starts)
    clash: Floats = -(ours & theirs).astype(np.float32)
    return clash


def negation(c: Comparison) -> Floats:
    """Only one side is negative."""
    message, texts = _marks(c)
    return -((texts ^ message) & _NEGATION).astype(np.float32)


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
    """The message goes from one thing to another, and the text the other way."""
    clash, units, weights = _none(c), c.message.units, c.message.weights
    for at in range(1, len(units) - 1):
        if units[at] == "to" and min(weights[at - 1], weights[at + 1]) > 0.35:
            reverse = f" {units[at + 1]} to {units[at - 1]} "
            same = f" {units[at - 1]} to {units[at + 1]} "
            texts = (f" {' '.join(text)} " for text in c.texts)
            clash[[reverse in text and same not in text for text in texts]] = -1
    return clash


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
def _label_test(language: Language) -> Callable[[str], bool]:
    calendar = {language.stems(word)[0] for word in language.lists.calendar}

    @lru_cache(maxsize=10_000)
    def is_label(unit: str) -> bool:
        return unit[0].isdigit() or unit in calendar or _CODE.fullmatch(unit) is not None

    return is_label


@cache
def _pairs(language: Language) -> list[tuple[str, str]]:
    return [
        (language.stems(one)[0], language.stems(other)[0])
        for one, other in language.lists.opposites
    ]
