"""From a file to rows with known columns, or an error where they would have to be guessed."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from smsfaq.errors import InputError
from smsfaq.indexing.readers.formats import only_sheet, read_sheets
from smsfaq.indexing.readers.header import (
    Columns,
    column_error,
    find_header,
    header_columns,
    looks_like_names,
    missing_column,
    numbered_columns,
)
from smsfaq.indexing.readers.names import Field
from smsfaq.indexing.readers.options import ReadOptions
from smsfaq.indexing.readers.rows import Row, Sheet, warn_about

_SAMPLE_ROWS = 200


@dataclass(frozen=True, slots=True)
class Layout:
    """The columns of one kind of file."""

    fields: tuple[Field, ...]
    guess: Callable[[list[list[str]]], tuple[Field, ...]]
    """Given the columns of a file with no header, their fields; none if that is unclear."""
    unclear: str
    """The mend for a file whose columns cannot be told."""
    required: int = 1
    """How many of the first fields a file must have."""


@dataclass(frozen=True, slots=True)
class Table:
    """Rows of data and the place of each field in them."""

    rows: list[Row]
    columns: Columns
    header: Row | None
    delimited: bool

    def values(self, field: Field, separator: str = "") -> list[str]:
        """The field's text in each row, its columns joined; empty where it has none."""
        columns = [_column(self.rows, position) for position in self.columns.get(field.name, [])]
        if len(columns) > 1:
            return [separator.join(filter(None, cells)) for cells in zip(*columns, strict=True)]
        return columns[0] if columns else [""] * len(self.rows)


def read_table(path: Path, layout: Layout, options: ReadOptions) -> Table:
    """Read a file in any format and find the layout's fields in it."""
    main = layout.fields[0]
    sheet = _choose_sheet(read_sheets(path, options, main.keys(options)), path, layout, options)
    header, rows = sheet.header, sheet.rows
    if header is None and (position := find_header(rows, layout.fields, options)) is not None:
        header = rows[position]
        warn_about([row.source for row in rows[:position]], "skipped, as it is above the header.")
        # Files that were pasted together repeat their header.
        rows = [row for row in rows[position + 1 :] if row.cells != header.cells]
    if not rows:
        raise InputError(f"{path} has a header and nothing under it. Add at least one row.")
    if header:
        columns = header_columns(header, layout.fields, options)
    else:
        rows = _without_title(rows)
        columns = _headless_columns(rows, layout, options)
    if not all(field.name in columns for field in layout.fields[: layout.required]):
        raise column_error(header or rows[0], "cannot tell which column is which", layout.unclear)
    width = max(len(row.cells) for row in [header or rows[0], *rows])
    for field in layout.fields:
        if (last := max(columns.get(field.name, [0]))) >= width:
            raise missing_column(header or rows[0], field, f"there is no column {last + 1}")
    if sheet.delimited:
        _check_widths(rows, header)
    return Table(rows, columns, header, sheet.delimited)


def is_prose(column: list[str]) -> bool:
    """Whether most cells of a column read as sentences, which ids and labels do not."""
    cells = [cell.replace(", ", ",") for cell in column if cell]
    sentences = sum(" " in cell or cell.endswith("?") or not cell.isascii() for cell in cells)
    return 2 * sentences >= len(cells) > 0


def _column(rows: list[Row], position: int) -> list[str]:
    return [cells[position] if position < len(cells) else "" for _, cells in rows]


def _choose_sheet(sheets: list[Sheet], path: Path, layout: Layout, options: ReadOptions) -> Sheet:
    if len(sheets) == 1:
        return sheets[0]
    headed = [s for s in sheets if find_header(s.rows, layout.fields, options) is not None]
    chosen = only_sheet(headed or sheets, path)
    warn_about([str(path)], f"only the sheet {chosen.name} is read; --sheet picks another.")
    return chosen


def _without_title(rows: list[Row]) -> list[Row]:
    """Drop a first row of one cell that asks nothing, if all the rows under it have more."""
    filled = [sum(map(bool, row.cells)) for row in rows[:_SAMPLE_ROWS]]
    if filled[0] == 1 and min(filled[1:], default=0) > 1 and "?" not in "".join(rows[0].cells):
        warn_about([rows[0].source], "skipped, as it looks like a title.")
        return rows[1:]
    return rows


def _headless_columns(rows: list[Row], layout: Layout, options: ReadOptions) -> Columns:
    if any(field.chosen(options) for field in layout.fields):
        numbered = numbered_columns(layout.fields, options)
        if numbered and looks_like_names(rows[0]):
            warn_about([rows[0].source], "read as data. If it is a header, give columns by name.")
        # A name that no row holds is reported as it would be for a header.
        header_columns(rows[0], layout.fields, options)
        if numbered:
            return numbered
    filled = sorted({position for row in rows for position, cell in enumerate(row.cells) if cell})
    fields = layout.guess([_column(rows[:_SAMPLE_ROWS], position) for position in filled])
    return {
        field.name: [position]
        for field, position in zip(fields, filled, strict=False)
        if not field.chosen(options)
    }


def _check_widths(rows: list[Row], header: Row | None) -> None:
    """A separator or line break outside quotation marks shows as a row of another width."""
    usual = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    width = max(end for end, name in enumerate(header.cells, 1) if name) if header else usual
    padded = max(usual, len(header.cells) if header else 0)
    for source, cells in rows:
        # Even an empty last cell may have been pushed out by a comma further left.
        if any(cells[width:]) or (len(cells) > padded and cells[width - 1]):
            raise InputError(
                f"{source} has {len(cells)} cells where {width} are expected. Put quotation "
                "marks around text that holds the separator, or name every column in a header."
            )
    shortest = min(width, max(usual, 2))
    warn_about(
        [source for source, cells in rows if len(cells) < shortest],
        "has fewer cells than expected. If it continues the row above, put that text in quotes.",
    )
