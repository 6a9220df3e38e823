"""Write results to standard output."""

import json
import logging
import os
import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TextIO

# Control characters, and the marks that reverse the direction of the rest of a line.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class PrintableFormatter(logging.Formatter):
    """Cleans warnings and errors, which may quote an FAQ or a message."""

    def format(self, record: logging.LogRecord) -> str:
        """Return the record's text with no control character."""
        return printable(super().format(record))


def printable(text: str) -> str:
    """Drop the characters with which an FAQ or a message could drive the terminal."""
    return _CONTROL.sub("", text)


def open_output() -> TextIO:
    """Open standard output with a buffer: without one, a full disk can cut a write short unseen."""
    if sys.stdout is None:
        return Path(os.devnull).open("w")
    descriptor, encoding = sys.stdout.fileno(), sys.stdout.encoding
    return os.fdopen(descriptor, "w", encoding=encoding, errors="backslashreplace")


def say(text: str = "") -> None:
    """Print text without its control characters."""
    print(printable(text))


def say_json(value: object) -> None:
    """Print one line of JSON."""
    print(json.dumps(value))


def say_table(rows: Iterable[Sequence[object]]) -> None:
    """Print rows in aligned columns, with three decimals for fractions."""
    cells = [[f"{c:.3f}" if isinstance(c, float) else str(c) for c in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        say("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())
