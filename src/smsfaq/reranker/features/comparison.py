"""One message beside some texts, in one representation. Measures share what is worked out here."""

from collections import Counter
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from smsfaq.indexing.fields import Field, Units
from smsfaq.indexing.ragged import Floats, Ints, Spans
from smsfaq.text.language import Language
from smsfaq.text.normalizer import Reading

# A rival reading counts for more than its odds: that a candidate has the word is evidence too.
_RIVAL_POWER = 0.3


class Message:
    """A reading in the units of one representation."""

    def __init__(self, reading: Reading, units: Units, language: Language) -> None:
        self.reading = reading
        self.language = language
        self.known = units
        self.units = [unit for word in reading.words for unit in units.analyser(word)]

    @cached_property
    def tfidf(self) -> Floats:
        """The message as a dense vector of length 1 over the known units."""
        known, counts = self.known, Counter(self.units)
        numbers = np.array([known.numbers.get(unit, -1) for unit in counts], np.intp)
        idf = np.where(numbers < 0, known.unseen_idf, known.idf[numbers])
        weights = np.sqrt(np.array(list(counts.values()), np.float32)) * idf
        # The extra last place takes the unknown units, which count only towards the length.
        vector = np.zeros(len(known.names) + 1, np.float32)
        vector[numbers] = weights / np.sqrt(weights @ weights)
        return vector

    @cached_property
    def slots(self) -> tuple[Floats, Floats, NDArray[np.int16]]:
        """Each unit's weight; its likeness to some known units; each known unit's column there."""
        known = self.known
        weights, columns, cells = [], {-1: 0}, []
        for word, rivals in zip(self.reading.words, self.reading.alternatives, strict=True):
            others = [
                (known.numbers[unit], odds**_RIVAL_POWER)
                for rival, odds in rivals.items()
                for unit in known.analyser(rival)
                if unit in known.numbers
            ]
            for unit in known.analyser(word):
                number = known.numbers.get(unit)
                likenesses = sorted(others, key=lambda other: other[1])
                if number is None:
                    weights.append(self.language.information(word))
                else:
                    weights.append(known.weights[number])
                    likenesses.append((number, 1.0))
                cells += [
                    (len(weights) - 1, columns.setdefault(other, len(columns)), likeness)
                    for other, likeness in likenesses
                ]
        table = np.zeros((len(weights), len(columns)), np.float32)
        for slot, column, likeness in cells:
            table[slot, column] = likeness
        column_of = np.zeros(len(known.names) + 1, np.int16)
        column_of[list(columns)] = range(len(columns))
        return np.array(weights, np.float32), table, column_of


class Comparison:
    """Arrays named for the texts run over all their distinct units, text after text."""

    def __init__(self, message: Message, field: Field, rows: Ints) -> None:
        self.message = message
        self.field = field
        self.rows = rows
        self.positions, self.spans = field.bags.spans.select(rows)
        self.text_units = field.bags.units[self.positions]

    @cached_property
    def texts(self) -> list[list[str]]:
        """Each text's units in order."""
        return [self.field.text(row) for row in self.rows.tolist()]

    @cached_property
    def likeness(self) -> Floats:
        """From 0 to 1, for each unit of the message (rows) and of the texts (columns)."""
        _, table, column_of = self.message.slots
        return table.take(column_of[self.text_units], axis=1)

    @cached_property
    def message_gaps(self) -> Floats:
        """The weight of each unit of the message (rows) that each text (columns) leaves out."""
        gaps: Floats = (1 - self.spans.maxima(self.likeness)) * self.message.slots[0][:, None]
        return gaps

    @cached_property
    def text_weights(self) -> Floats:
        return self.field.units.weights[self.text_units]

    @cached_property
    def text_gaps(self) -> Floats:
        """The weight of each unit of the texts that the message leaves out."""
        gaps: Floats = (1 - self.likeness.max(axis=0)) * self.text_weights
        return gaps

    def in_order(self) -> tuple[Floats, Spans]:
        """Return `likeness` with the texts' units in their order, repeats included."""
        positions, spans = self.field.spans.select(self.rows)
        _, table, column_of = self.message.slots
        return table.take(column_of[self.field.sequence[positions]], axis=1), spans
