"""Reads a file as rows with known columns, and refuses one whose columns are ambiguous."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from smsfaq.errors import InputError
from smsfaq.readers.formats import read_sheets
from smsfaq.readers.header import (
    Columns,
    column_error,
    find_header,
    header_columns,
    looks_like_names,
    missing_column,
    numbered_columns,
)
from smsfaq.readers.names import Column
from smsfaq.readers.options import ReadOptions
from smsfaq.readers.rows import ITEM_SEPARATOR, SAMPLE_ROWS, LazyRows, Row, Sheet, warn_about


@dataclass(frozen=True, slots=True)
class Layout:
    """The columns of one kind of file."""

    fields: tuple[Column, ...]
    guess: Callable[[list[list[str]]], tuple[Column, ...]]
    """Given the columns of a file with no header, their fields; none if that is unclear."""
    advice: str
    """What the error tells the user to do when the columns cannot be recognised."""
    required: int = 1
    """How many of the first fields a file must have."""


@dataclass(frozen=True, slots=True)
class Table:
    """The data of a file, and where each field was found."""

    rows: Iterable[Row]
    """Each has a cell for each field of the layout; an empty one if the file lacks the field."""
    columns: Columns
    header: Row | None
    delimited: bool


def read_table(path: Path, layout: Layout, options: ReadOptions) -> Table:
    """Read a file in any format and find the layout's fields in it."""
    sheets = read_sheets(path, options, layout.fields[0].keys(options))
    sheet = _choose_sheet(sheets, path, layout, options)
    header, rows = _header_and_data(sheet, layout, options)
    if (first := next(iter(rows), None)) is None:
        raise InputError(f"{path} has a header and nothing under it. Add at least one row.")
    top = header or first
    if header:
        columns = header_columns(header, layout.fields, options)
    else:
        columns = _columns_without_header(rows, layout, options)
    if not all(field.name in columns for field in layout.fields[: layout.required]):
        raise column_error(top, "cannot tell which column is which", layout.advice)
    places = [columns.get(field.name, []) for field in layout.fields]
    for field, positions in zip(layout.fields, places, strict=True):
        last = max(positions, default=0)
        if all(len(row.cells) <= last for row in chain([top], rows)):
            raise missing_column(top, field, f"there is no column {last + 1}")
    if sheet.delimited:
        _check_widths(rows, header)
    picked = LazyRows(lambda: _pick(rows, places))
    return Table(picked, columns, header, sheet.delimited)


def is_prose(column: list[str]) -> bool:
    """Whether most cells of a column read as sentences, which ids and labels do not."""
    cells = [cell.replace(", ", ",") for cell in column if cell]
    sentences = sum(" " in cell or cell.endswith("?") or not cell.isascii() for cell in cells)
    return 2 * sentences >= len(cells) > 0


def _pick(rows: Iterable[Row], places: list[list[int]]) -> Iterator[Row]:
    """Give each row one cell for each list of positions, by joining the cells at them."""
    for source, cells in rows:
        groups = ([cells[at] for at in positions if at < len(cells)] for positions in places)
        yield Row(source, [ITEM_SEPARATOR.join(filter(None, group)) for group in groups])


def _choose_sheet(sheets: list[Sheet], path: Path, layout: Layout, options: ReadOptions) -> Sheet:
    if len(sheets) == 1:
        return sheets[0]
    headed = [s for s in sheets if find_header(s.rows, layout.fields, options) is not None]
    if len(headed) != 1:
        names = ", ".join(sheet.name for sheet in headed or sheets)
        raise InputError(f"{path} has several sheets: {names}. Choose one with --sheet.")
    warn_about([str(path)], f"only the sheet {headed[0].name} is read; --sheet picks another.")
    return headed[0]


def _header_and_data(
    sheet: Sheet, layout: Layout, options: ReadOptions
) -> tuple[Row | None, Iterable[Row]]:
    if sheet.header:
        return sheet.header, sheet.rows
    sample = list(islice(sheet.rows, SAMPLE_ROWS))
    if (position := find_header(sample, layout.fields, options)) is not None:
        header, start = sample[position], position + 1
        warn_about([row.source for row in sample[:position]], "skipped, as it is above the header.")
        # Files that were pasted together repeat their header.
        return header, LazyRows(
            lambda: (row for row in islice(sheet.rows, start, None) if row.cells != header.cells)
        )
    filled = [sum(map(bool, row.cells)) for row in sample]
    if filled[0] == 1 and min(filled[1:], default=0) > 1 and "?" not in "".join(sample[0].cells):
        warn_about([sample[0].source], "skipped, as it looks like a title.")
        return None, LazyRows(lambda: islice(sheet.rows, 1, None))
    return None, sheet.rows


def _columns_without_header(rows: Iterable[Row], layout: Layout, options: ReadOptions) -> Columns:
    first = next(iter(rows))
    if any(field.chosen(options) for field in layout.fields):
        numbered = numbered_columns(layout.fields, options)
        if numbered and looks_like_names(first):
            warn_about([first.source], "read as data. If it is a header, give columns by name.")
        # A name that no row holds is reported as it would be for a header.
        header_columns(first, layout.fields, options)
        if numbered:
            return numbered
    filled = sorted({position for row in rows for position, cell in enumerate(row.cells) if cell})
    sample = [row.cells for row in _pick(islice(rows, SAMPLE_ROWS), [[p] for p in filled])]
    fields = layout.guess([list(column) for column in zip(*sample, strict=True)])
    return {
        field.name: [position]
        for field, position in zip(fields, filled, strict=False)
        if not field.chosen(options)
    }


def _check_widths(rows: Iterable[Row], header: Row | None) -> None:
    """A separator or line break outside quotation marks shows as a row of another width."""
    usual = Counter(len(row.cells) for row in islice(rows, SAMPLE_ROWS)).most_common(1)[0][0]
    width = max(end for end, name in enumerate(header.cells, 1) if name) if header else usual
    padded = max(usual, len(header.cells) if header else 0)
    shortest, short = min(width, max(usual, 2)), []
    for source, cells in rows:
        # Even an empty last cell may have been pushed out by a comma further left.
        if any(cells[width:]) or (len(cells) > padded and cells[width - 1]):
            raise InputError(
                f"{source} has {len(cells)} cells where {width} are expected. Put quotation "
                "marks around text that holds the separator, or name every column in a header."
            )
        if len(cells) < shortest:
            short.append(source)
    warn_about(
        short,
        "has fewer cells than expected. If it continues the row above, put that text in quotes.",
    )
