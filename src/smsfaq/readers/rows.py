"""The one shape that every format is brought to: sheets of rows of text."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from smsfaq.errors import InputError

logger = logging.getLogger(__name__)

ITEM_SEPARATOR = "\0"
"""Joins a list, such as several wordings, into one cell. No text that is read can hold it."""
SAMPLE_ROWS = 200
"""How many rows are looked at to recognise a layout. Set by hand."""

_YES = frozenset("yes y true 1 x urgent oui ja sí si sim ✓ ✔".split())
_NO = frozenset(["", *"no n false 0 - none routine non nein não".split()])


class Row(NamedTuple):
    """Cells without the space around them, and their place, such as `faq.csv, row 7`."""

    source: str
    cells: list[str]


@dataclass(frozen=True, slots=True)
class LazyRows:
    """Rows that are parsed again on each pass, because a list takes ten times the file's size."""

    make: Callable[[], Iterator[Row]]

    def __iter__(self) -> Iterator[Row]:
        return self.make()


@dataclass(frozen=True, slots=True)
class Sheet:
    """Rows that are not empty. Where the format itself names the columns, `header` is set."""

    rows: Iterable[Row]
    header: Row | None = None
    name: str = ""
    delimited: bool = False


def name_key(name: str) -> str:
    """A column name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", name.casefold()) or name


def single(cell: str, kind: str, source: str) -> str:
    """Return the cell, or refuse it if it holds a list."""
    if ITEM_SEPARATOR in cell:
        raise InputError(f"{source} has several {kind}s. Keep one.")
    return cell


def is_marked(cell: str, kind: str, source: str) -> bool:
    """Read a cell that says yes or no. Anything else is refused, since a guess could be wrong."""
    if (mark := cell.casefold().removesuffix(".0")) not in _YES and mark not in _NO:
        raise InputError(f"{source}: '{kind}' is {quoted(cell)}. Write yes, or no, or nothing.")
    return mark in _YES


def quoted(text: str) -> str:
    """The start of a value, fit for a one-line message."""
    return repr(text if len(text) <= 40 else text[:40] + "…")


def warn_about(sources: Sequence[str], problem: str) -> None:
    """Give one warning for all the rows that share a problem."""
    if sources:
        others = f" (and {len(sources) - 1} more)" if len(sources) > 1 else ""
        logger.warning("%s%s: %s", sources[0], others, problem)
