"""What speaks for each candidate, as the table that the trees read."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from smsfaq.ragged import Floats, Ints
from smsfaq.text.normalizer import Reading

MARGIN = "margin."
"""Before a feature's name: its lead over the best entry that asks something else."""
WORDING = "wording."
"""Starts the names of features of the closest own wording, which no other wording can outweigh."""
CONTEXT = "context."
"""Starts the names of features that describe the situation and favour no entry."""


@dataclass(frozen=True)
class Evidence:
    """Every array has one item for each of `entries`."""

    reading: Reading
    entries: Ints
    wordings: Ints
    """The closest of the entry's own wordings."""
    known: list[int] | None
    """The places of the right entries, if the message is a stored question or was labelled."""
    duplicates: Ints
    features: dict[str, Floats]

    @property
    def is_known(self) -> bool:
        """Whether the message is one of the FAQ's own wordings, or has a label."""
        return self.known is not None

    def names(self) -> list[str]:
        """Return the name of every column of `table`."""
        compared = [name for name in self.features if not name.startswith((CONTEXT, WORDING))]
        return [*self.features, *(MARGIN + name for name in compared)]

    def table(self, names: Sequence[str]) -> Floats:
        """Return a row for each entry and a column for each name. Margins must come last."""
        plain, first_margin = _parse(tuple(names))
        table = np.array([self.features[name] for name in plain], np.float32)
        values = table[first_margin:]
        is_leader = self.duplicates == self.duplicates.take(values.argmax(axis=1))[:, None]
        # An entry with no rival at all leads by its whole value.
        rest = np.where(is_leader, np.minimum(values, 0), values)
        best, second = values.max(axis=1, keepdims=True), rest.max(axis=1, keepdims=True)
        values -= np.where(is_leader, second, best)
        return table.T


@cache
def _parse(names: tuple[str, ...]) -> tuple[list[str], int]:
    return [n.removeprefix(MARGIN) for n in names], sum(not n.startswith(MARGIN) for n in names)
