"""CSV that a spreadsheet does not run."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

# Cells that a spreadsheet would run get an apostrophe, which readers remove again.
_FORMULA = re.compile(r"\A(?='*[=+\-@])")
_FORMULA_GUARD = re.compile(r"\A'(?='*[=+\-@\t\n])")
_SPACE_OR_CONTROL = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")


def safe_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Return a table with one line for each row."""
    # Quoting every cell stops a spreadsheet that splits at semicolons from finding a formula.
    writer = csv.writer(text := io.StringIO(), quoting=csv.QUOTE_ALL, lineterminator="\n")
    writer.writerows([_FORMULA.sub("'", one_line(str(value))) for value in row] for row in rows)
    return f"{','.join(header)}\n{text.getvalue()}"


def one_line(text: str) -> str:
    """Turn each run of spaces and control characters into one space."""
    return _SPACE_OR_CONTROL.sub(" ", text).strip()


def without_formula_guard(cell: str) -> str:
    """Take off the apostrophe that `safe_csv` put before a formula."""
    return _FORMULA_GUARD.sub("", cell)
