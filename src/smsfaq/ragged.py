"""Rows of different lengths, kept in one flat array."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.intp]
Floats = NDArray[np.floating[Any]]


@dataclass(frozen=True, slots=True)
class Spans:
    """Where each row lies in the flat array."""

    starts: Ints
    lengths: Ints

    @classmethod
    def from_lengths(cls, lengths: Ints) -> Self:
        """Lay rows end to end."""
        return cls(lengths.cumsum() - lengths, lengths)

    def select(self, rows: Ints) -> tuple[Ints, Spans]:
        """Return the flat positions of `rows`, and where each row lies among those positions."""
        lengths = self.lengths.take(rows)
        starts = np.add.accumulate(lengths) - lengths
        positions = (self.starts.take(rows) - starts).repeat(lengths)
        positions += np.arange(len(positions))
        return positions, Spans(starts, lengths)

    def row_numbers(self) -> Ints:
        """Return the row of each flat position."""
        return np.arange(len(self.lengths)).repeat(self.lengths)

    def sums(self, values: Floats) -> Floats:
        """Add up each row along the last axis. No row may be empty."""
        if values.shape[-1] == len(self.starts):
            return values
        return np.add.reduceat(values, self.starts, axis=-1)

    def maxima(self, values: Floats) -> Floats:
        """Take each row's largest value along the last axis. No row may be empty."""
        if values.shape[-1] == len(self.starts):
            return values
        return np.maximum.reduceat(values, self.starts, axis=-1)


def number_items(rows: Iterable[Sequence[str]]) -> tuple[dict[str, int], Ints, Spans]:
    """Number the distinct items, and return the rows as those numbers."""
    rows = list(rows)
    items = list(chain.from_iterable(rows))
    numbers = {item: number for number, item in enumerate(dict.fromkeys(items))}
    flat = np.fromiter(map(numbers.__getitem__, items), np.intp, len(items))
    return numbers, flat, Spans.from_lengths(np.fromiter(map(len, rows), np.intp, len(rows)))
