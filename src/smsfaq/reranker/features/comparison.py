"""One message beside some texts, in one representation. Measures share what is worked out here."""

import math
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import LCSseq

from smsfaq.indexing.fields import Field, Units
from smsfaq.ragged import Floats, Ints
from smsfaq.text.normalizer import Reading

# A rival reading counts for more than its odds: that a candidate has the word is evidence too.
_RIVAL_POWER = 0.3
SYNONYM = 0.75
_SPELT_ALIKE = 0.9
_CONTAINED = 0.7


class MessageUnits:
    """A reading in the units of one representation."""

    def __init__(self, reading: Reading, units: Units) -> None:
        self.reading = reading
        self.language = units.language
        self.known = units
        self._units = [unit for word in reading.words for unit in units.of(word)]

    @cached_property
    def units(self) -> list[str]:
        """The best reading's units in order."""
        return [unit.name for unit in self._units]

    @cached_property
    def weights(self) -> Floats:
        """How much each of `units` says."""
        return np.array([unit.weight for unit in self._units], np.float32)

    @cached_property
    def sureness(self) -> Floats:
        """For each of `units`: 1 if it is a known word or a number as typed, and otherwise 0.5."""
        listed, typed = self.language.frequencies, self.reading.typed
        return np.array(
            [
                1 if word in typed and (word in listed or not listed or not word.isalpha()) else 0.5
                for word in self.reading.words
                for _ in self.known.of(word)
            ]
        )

    @cached_property
    def weight(self) -> float:
        """The sum of `weights`."""
        return sum([unit.weight for unit in self._units])

    @cached_property
    def tfidf(self) -> Floats:
        """The message as a dense vector of length 1 over the known units."""
        # Adding squares gives each count its square root. Unknown units share the last place.
        squares: dict[int, float] = {}
        for _, number, idf, _ in self._units:
            squares[number] = squares.get(number, 0.0) + idf * idf
        length = sum(squares.values())
        vector = np.zeros(len(self.known.names) + 1, np.float32)
        vector[list(squares)] = [math.sqrt(square / length) for square in squares.values()]
        return vector

    @cached_property
    def options(self) -> list[dict[int, float]]:
        """For each of `units`, the known units that it may be, with a likeness from 0 to 1."""
        options, look_up = [], self.known.of
        for word, rivals in zip(self.reading.words, self.reading.alternatives, strict=True):
            others = {
                unit.number: rivals[rival] ** _RIVAL_POWER
                for rival in sorted(rivals, key=rivals.__getitem__)
                for unit in look_up(rival)
            }
            for unit in look_up(word):
                synonyms = self.language.synonyms(unit.name)
                alike = {self.known.numbers.get(synonym, -1): SYNONYM for synonym in synonyms}
                options.append(others | alike | {unit.number: 1.0})
        for own in options:
            own.pop(-1, None)
        return options

    def likeness(self, units: Ints) -> Floats:
        """Return the likeness of each of the message's units (rows) to each of `units`."""
        table, column_of = self._likeness_table
        return table.take(column_of.take(units), axis=1)

    @cached_property
    def _likeness_table(self) -> tuple[Floats, NDArray[np.int16]]:
        numbers = list({number for own in self.options for number in own})
        columns = {number: column for column, number in enumerate(numbers, start=1)}
        table = np.zeros((len(self.options), len(numbers) + 1), np.float32)
        for row, own in enumerate(self.options):
            for number, likeness in own.items():
                table[row, columns[number]] = likeness
        column_of = np.zeros(len(self.known.names), np.int16)
        column_of[numbers] = list(columns.values())
        return table, column_of


class Comparison:
    """Arrays named for the texts run over all their distinct units, text after text."""

    def __init__(self, message: MessageUnits, field: Field, rows: Ints) -> None:
        self.message = message
        self.field = field
        self.rows = rows
        self.positions, self.spans = field.bags.spans.select(rows)
        self.text_units = field.bags.units.take(self.positions)

    @cached_property
    def texts(self) -> list[list[str]]:
        """Each text's units in order."""
        return [self.field.text(row) for row in self.rows.tolist()]

    @cached_property
    def text_unit_names(self) -> list[str]:
        """The names of `text_units`."""
        return list(map(self.field.units.names.__getitem__, self.text_units.tolist()))

    @cached_property
    def likeness(self) -> Floats:
        """From 0 to 1, for each unit of the message (rows) and of the texts (columns)."""
        return self.message.likeness(self.text_units)

    @cached_property
    def message_gaps(self) -> Floats:
        """The weight of each unit of the message (rows) that each text (columns) leaves out."""
        gaps: Floats = (1 - self.spans.maxima(self.likeness)) * self.message.weights[:, None]
        return gaps

    @cached_property
    def text_gaps(self) -> Floats:
        """The weight of each unit of the texts that the message leaves out."""
        weights = self.field.units.weights.take(self.text_units)
        gaps: Floats = (1 - np.maximum.reduce(self.likeness)) * weights
        return gaps

    @cached_property
    def text_weights(self) -> Floats:
        """The weight of each text."""
        return self.field.text_weights.take(self.rows)

    @cached_property
    def shared_weights(self) -> Floats:
        """The weight of each text that the message has too."""
        return self.text_weights - self.spans.sums(self.text_gaps)


class LooseComparison(Comparison):
    """Units are alike too if they share most letters, or one has all of the other's."""

    @cached_property
    def likeness(self) -> Floats:
        """From 0 to 1, for each unit of the message (rows) and of the texts (columns)."""
        ours, theirs = self.message.units, self.text_unit_names
        common = process.cdist(ours, theirs, scorer=LCSseq.similarity, dtype=np.float32)
        own = np.array([0 if unit[0].isdigit() else len(unit) for unit in ours])[:, None]
        other = np.array(list(map(len, theirs)))
        shorter = np.minimum(own, other)
        spelt_alike = np.minimum((2 * common / (own + other) - 0.6) / 0.3, _SPELT_ALIKE)
        contained = _CONTAINED * ((common == shorter) & (shorter > 4))
        loose = np.maximum(spelt_alike, contained) * (shorter > 2)
        likeness: Floats = np.maximum(self.message.likeness(self.text_units), loose)
        return likeness
