"""Write results to standard output."""

import json
import os
import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TextIO

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def open_output() -> TextIO:
    """Open standard output with a buffer: without one, a full disk can cut a write short unseen."""
    if sys.stdout is None:
        return Path(os.devnull).open("w")
    descriptor, encoding = sys.stdout.fileno(), sys.stdout.encoding
    return os.fdopen(descriptor, "w", encoding=encoding, errors="backslashreplace")


def say(text: str = "") -> None:
    """Print text. Control characters in an FAQ or a message never reach the terminal."""
    print(_CONTROL.sub("", text))


def say_json(value: object) -> None:
    """Print one line of JSON."""
    print(json.dumps(value))


def say_table(rows: Iterable[Sequence[object]]) -> None:
    """Print rows in aligned columns, with three decimals for fractions."""
    cells = [[f"{c:.3f}" if isinstance(c, float) else str(c) for c in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        say("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())
