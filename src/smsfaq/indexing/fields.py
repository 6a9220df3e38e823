"""A collection of texts under each analyser, as arrays."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple, Self

import numpy as np

from smsfaq.indexing.analysers import Analyser
from smsfaq.ragged import Floats, Ints, Spans, number_items
from smsfaq.text.language import Language

BLANK = "_"
"""Stands in for a text with no words. It matches nothing, since no word is written so."""


class Unit(NamedTuple):
    """One unit of a word, and what a collection knows of it."""

    name: str
    number: int
    """-1 if no text has it."""
    idf: float
    weight: float


@dataclass(frozen=True)
class Units:
    """The units that one analyser found in a collection, and how rare each is."""

    analyser: Analyser
    language: Language
    numbers: dict[str, int]
    names: list[str]
    idf: Floats
    unseen_idf: float
    weights: Floats
    """How much each unit says, from 0 to 1, by its rarity in the language and in the collection."""

    @cached_property
    def of(self) -> Callable[[str], list[Unit]]:
        """Looks up the units of any word."""
        return lru_cache(maxsize=10_000)(self._look_up)

    def _look_up(self, word: str) -> list[Unit]:
        return [
            Unit(name, number, self.idf.item(number), self.weights.item(number))
            if (number := self.numbers.get(name, -1)) >= 0
            else Unit(name, number, self.unseen_idf, self.language.information(word))
            for name in self.analyser(word)
        ]


@dataclass(frozen=True)
class Bags:
    """Each text's distinct units."""

    units: Ints
    counts: Floats
    spans: Spans

    @classmethod
    def count(cls, units: Ints, spans: Spans) -> Self:
        """Count the units within each span."""
        base = int(units.max()) + 1
        keys, counts = np.unique(spans.row_numbers() * base + units, return_counts=True)
        rows, distinct = np.divmod(keys, base)
        return cls(distinct, counts.astype(np.float32), Spans.from_lengths(np.bincount(rows)))


@dataclass(frozen=True, eq=False)
class Field:
    """Texts as sequences and as bags of one analyser's units."""

    units: Units
    sequence: Ints
    spans: Spans
    bags: Bags

    @cached_property
    def tfidf(self) -> Floats:
        """The weight of each item of `bags`, scaled so that every text has length 1."""
        weights = np.sqrt(self.bags.counts) * self.units.idf[self.bags.units]
        norms = np.sqrt(self.bags.spans.sums(weights * weights))
        scaled: Floats = weights / norms.repeat(self.bags.spans.lengths)
        return scaled

    @cached_property
    def text_weights(self) -> Floats:
        """The sum of the weights of each text's distinct units."""
        return self.bags.spans.sums(self.units.weights[self.bags.units])

    def text(self, row: int) -> list[str]:
        """Return one text's units in order."""
        start = self.spans.starts[row]
        numbers = self.sequence[start : start + self.spans.lengths[row]]
        return [self.units.names[number] for number in numbers.tolist()]


class Texts:
    """Tokenised texts in groups, such as wordings in entries. Rarity is counted over groups."""

    def __init__(
        self,
        texts: Sequence[Sequence[str]],
        language: Language,
        analysers: Mapping[str, Analyser],
        groups: Spans | None = None,
    ) -> None:
        self._words, self._flat, self._spans = number_items(text or [BLANK] for text in texts)
        self.language = language
        self._information = np.array(list(map(language.information, self._words)), np.float32)
        self._analysers = analysers
        self._groups = groups if groups and len(groups.starts) < len(texts) else None
        self._fields: dict[str, tuple[Field, Field]] = {}

    def field(self, name: str, *, grouped: bool = False) -> Field:
        """Return a field with a row for each text or, if `grouped`, for each group."""
        if name not in self._fields:
            self._fields[name] = self._analyse(self._analysers[name])
        return self._fields[name][grouped]

    def _analyse(self, analyser: Analyser) -> tuple[Field, Field]:
        numbers, units_of_words, word_spans = number_items(map(analyser, self._words))
        positions, occurrences = word_spans.select(self._flat)
        sequence = units_of_words[positions]
        spans = Spans.from_lengths(np.add.reduceat(occurrences.lengths, self._spans.starts))
        bags = Bags.count(sequence, spans)
        group_spans, group_bags = spans, bags
        if self._groups is not None:
            group_spans = Spans.from_lengths(np.add.reduceat(spans.lengths, self._groups.starts))
            group_bags = Bags.count(sequence, group_spans)

        unseen_idf = float(np.log(len(group_spans.starts) + 1) + 1)
        idf = (unseen_idf - np.log(np.bincount(group_bags.units) + 1)).astype(np.float32)
        information = np.ones(len(numbers), np.float32)
        np.minimum.at(information, units_of_words, self._information.repeat(word_spans.lengths))
        weights = information * np.sqrt(idf / unseen_idf)
        units = Units(analyser, self.language, numbers, list(numbers), idf, unseen_idf, weights)
        field = Field(units, sequence, spans, bags)
        if self._groups is None:
            return field, field
        return field, Field(units, sequence, group_spans, group_bags)
