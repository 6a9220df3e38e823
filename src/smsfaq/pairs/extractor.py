"""Turns texts into rows of named features."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Self

import numpy as np
import regex

from smsfaq.errors import InputError
from smsfaq.indexing.analysers import Analyser
from smsfaq.indexing.fields import BLANK, Field, Texts
from smsfaq.pairs.measures import LEARNT, measures
from smsfaq.pairs.records import Pair
from smsfaq.pairs.resources import REPRESENTATIONS, Resources
from smsfaq.ragged import Floats
from smsfaq.reranker.features.comparison import Comparison, MessageUnits
from smsfaq.text.normalizer import Reading
from smsfaq.text.tokens import tokenize

Splitter = Callable[[str], list[str]]

_SPLITTERS: dict[str, Splitter] = {
    "written": str.split,
    "marked": regex.compile(r"\d+(?:[.,:]\d+)+|\w+|\S").findall,
}
_BOTH_WAYS = {"low": np.minimum, "high": np.maximum}
# A training pair's own two texts are among those counted, and a new pair's are not. Raising
# every count to at least two gives a rare word the same IDF in both cases.
_FEWEST_TEXTS = 2


@dataclass(frozen=True, slots=True)
class DocumentFrequencies:
    """How many training texts have each unit of one representation."""

    texts: int
    mean_length: float
    texts_with: Mapping[str, int]

    @classmethod
    def count(cls, texts: Sequence[list[str]], analyser: Analyser) -> Self:
        """Count the units of tokenised texts."""
        analysed = [[unit for word in text for unit in analyser(word)] for text in texts]
        counts = Counter(unit for text in analysed for unit in dict.fromkeys(text))
        common = {unit: count for unit, count in counts.items() if count > _FEWEST_TEXTS}
        return cls(len(texts), sum(map(len, analysed)) / len(texts), common)

    def weigh(self, field: Field) -> Field:
        """Return the field with the training texts' IDF in place of that of its own few texts."""
        units = field.units
        counts = np.array([self.texts_with.get(name, _FEWEST_TEXTS) for name in units.names])
        unseen = float(np.log(self.texts + _FEWEST_TEXTS) + 1)
        idf = (unseen - np.log(counts + 1)).astype(np.float32)
        weights = np.square(idf / unseen)
        return replace(field, units=replace(units, idf=idf, unseen_idf=unseen, weights=weights))


class Extractor:
    """A feature is `measure:representation`, with the first text as the message.

    With `:low` or `:high` after it, it is the lower or higher value of the two directions.
    """

    def __init__(
        self,
        names: Sequence[str],
        resources: Resources,
        frequencies: Mapping[str, DocumentFrequencies],
    ) -> None:
        self.names = tuple(names)
        self.resources = resources
        self._features = [_parse(name) for name in names]
        self.frequencies = {name: frequencies[name] for _, name, _ in self._features}
        self._analysers = {name: resources.analyser(name) for name in self.frequencies}
        self._measures = {
            name: measures(resources, counted.mean_length)
            for name, counted in self.frequencies.items()
        }

    @classmethod
    def fit(cls, names: Sequence[str], resources: Resources, texts: Iterable[str]) -> Self:
        """Count document frequencies in `texts`."""
        distinct = list(dict.fromkeys(texts))
        split = cache(lambda splitter: [_words(text, splitter) for text in distinct])
        frequencies = {
            name: DocumentFrequencies.count(split(_splitter(name)), resources.analyser(name))
            for name in dict.fromkeys([_parse(feature)[1] for feature in names])
        }
        return cls(names, resources, frequencies)

    def stems(self, text: str) -> list[str]:
        """Return the stems of a text, as the `LEARNT` feature splits it."""
        return [unit for word in _words(text, tokenize) for unit in self._analysers["stems"](word)]

    def rows(self, pairs: Iterable[Pair]) -> Floats:
        """Return a row of features for each pair."""
        return np.concatenate([self.compare(pair.first, [pair.second]) for pair in pairs])

    def compare(self, message: str, texts: Sequence[str]) -> Floats:
        """Return a row of features for `message` beside each text. No row depends on another."""
        language, rows = self.resources.language, np.arange(len(texts) + 1)

        @cache
        def split(splitter: Splitter) -> tuple[list[list[str]], Texts]:
            words = [_words(text, splitter) for text in (message, *texts)]
            return words, Texts(words, language, self._analysers)

        @cache
        def field(name: str) -> Field:
            return self.frequencies[name].weigh(split(_splitter(name))[1].field(name))

        @cache
        def comparison(name: str, row: int) -> Comparison:
            reading = Reading.literal(split(_splitter(name))[0][row])
            others = rows[:1] if row else rows[1:]
            return Comparison(MessageUnits(reading, field(name).units), field(name), others)

        @cache
        def values(measure: str, name: str, row: int) -> Floats:
            return self._measures[name][measure](comparison(name, row))

        columns = np.empty((len(self.names), len(texts)), np.float32)
        for column, (measure, name, way) in zip(columns, self._features, strict=True):
            column[:] = values(measure, name, 0)
            if way:
                backward = [values(measure, name, row)[0] for row in range(1, len(rows))]
                column[:] = _BOTH_WAYS[way](column, backward)
        return columns.T


def _splitter(representation: str) -> Splitter:
    return _SPLITTERS.get(representation, tokenize)


def _words(text: str, splitter: Splitter) -> list[str]:
    return splitter(text) or text.split() or [BLANK]


def _parse(name: str) -> tuple[str, str, str]:
    measure, _, rest = name.partition(":")
    representation, _, way = rest.partition(":")
    if (
        measure in _measure_names()
        and representation in REPRESENTATIONS
        and way in ("", *_BOTH_WAYS)
        and (measure != "learnt" or name == LEARNT)
    ):
        return measure, representation, way
    raise InputError(
        f"'{name}' is not a feature. Give --features default, rich, amaral or loukachevitch, "
        "or names such as cosine:stems,bleu3:tokens."
    )


@cache
def _measure_names() -> frozenset[str]:
    return frozenset(measures(Resources()))
