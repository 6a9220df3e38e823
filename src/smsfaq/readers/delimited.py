"""CSV, TSV and their relatives.

pandas is not used here. Its read_csv gives the same row for `a,` and `a`, so a stray line break
would pass unnoticed, and it does not report the line on which a row began.
"""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from smsfaq.errors import InputError
from smsfaq.readers.files import lines_of
from smsfaq.readers.limits import MAX_COLUMNS
from smsfaq.readers.rows import SAMPLE_ROWS, LazyRows, Row, Sheet, warn_about

_SEPARATOR_LINE = re.compile(r'\A"?sep=([^\n" ])"?[,;\t ]*(?=\n)', re.IGNORECASE)
_SAMPLE_CHARACTERS = 100_000  # Set by hand, as enough to find the separator.


def parse_delimited(text: str, path: Path) -> Sheet:
    """Split text into rows. A broken quote is an error, since it would swallow rows."""
    if declared := _SEPARATOR_LINE.match(text):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = _find_separator(text, ",\t;|" if path.suffix.lower() == ".csv" else "\t,;|")
    quoting = separator != "\t" or _has_quoting(text, path)
    return Sheet(LazyRows(lambda: _rows(text, path, separator, quoting=quoting)), delimited=True)


def _find_separator(text: str, candidates: str) -> str:
    """The candidate that splits most rows evenly, or the first if none splits half the rows."""
    sample = text[:_SAMPLE_CHARACTERS]

    def fitness(separator: str) -> tuple[float, int, float]:
        reader = csv.reader(lines_of(sample), delimiter=separator, skipinitialspace=True)
        widths = [len(cells) for cells in islice(filter(any, reader), SAMPLE_ROWS)]
        split = Counter(width for width in widths if width > 1)
        if not split or 2 * split.total() < len(widths):
            return 0, 0, 0
        # A mark with a space after it is more likely punctuation.
        spaced = sample.count(separator + " ") / sample.count(separator)
        return split.total() / len(widths), -round(spaced), max(split.values()) / len(widths)

    return max(candidates, key=fitness)


def _has_quoting(text: str, path: Path) -> bool:
    """Programs often write tab-separated text with no quoting at all."""
    try:
        deque(_rows(text, path, "\t", quoting=True), maxlen=0)
    except InputError:
        if len({line.count("\t") for line in lines_of(text) if line.strip()}) > 1:
            raise
        warn_about([str(path)], "its quotation marks do not enclose cells, so they are kept.")
        return False
    return True


def _rows(text: str, path: Path, separator: str, *, quoting: bool) -> Iterator[Row]:
    reader = csv.reader(
        lines_of(text),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoting else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    name, number, line = str(path), 1, 1

    def source() -> str:
        # After a cell with line breaks, a spreadsheet and a text editor count differently.
        return f"{name}, row {number}" + ("" if line == number else f" (line {line})")

    try:
        for raw_cells in reader:
            cells = [cell.strip() for cell in raw_cells]
            if any(cells[MAX_COLUMNS:]):
                raise InputError(f"{source()} has over {MAX_COLUMNS:,} cells. Split it into rows.")
            if any(cells):
                yield Row(source(), cells)
            number, line = number + 1, reader.line_num + 1
    except csv.Error as error:
        if "limit" in str(error):
            raise InputError(
                f"{source()}: a cell has over {csv.field_size_limit():,} characters. "
                "Shorten it, or close the quotation mark that opens it."
            ) from error
        raise InputError(
            f"{source()}: a quotation mark opens a cell and is not closed at the cell's end. "
            'Enclose the whole cell in quotation marks and double ("") any inside it.'
        ) from error
