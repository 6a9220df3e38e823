"""Finds a sheet's header row and the column of each field."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice

from smsfaq.errors import InputError
from smsfaq.readers.names import Column
from smsfaq.readers.options import ReadOptions
from smsfaq.readers.rows import Row, name_key, quoted

type Columns = dict[str, list[int]]
"""The positions, from 0, of each field that was found."""

_MAX_TITLE_ROWS = 20  # Set by hand.
_MAX_NAME_WORDS = 4  # Set by hand.


def find_header(rows: Iterable[Row], fields: Sequence[Column], options: ReadOptions) -> int | None:
    """The position of the header: among the first rows, the one that names most fields."""
    best, most = None, 0
    widest_above = 0
    for position, row in enumerate(islice(rows, _MAX_TITLE_ROWS + 1)):
        count = len(_named_columns(row.cells, fields, options))
        if count > most and _can_be_header(row, count, widest_above, fields, options):
            best, most = position, count
        widest_above = max(widest_above, sum(map(bool, row.cells)))
    return best


def _can_be_header(
    row: Row, named: int, widest_above: int, fields: Sequence[Column], options: ReadOptions
) -> bool:
    """One known name is not enough, because data can hold one too, such as the answer "A"."""
    keys = [name_key(cell) for cell in row.cells if cell]
    sure = [field for field in fields if not field.keys(options).isdisjoint(keys)]
    if len(sure) > 1 or keys == [fields[0].name]:
        return True
    if len(keys) <= widest_above:
        return False
    return fields[0] in sure or (named > 1 and looks_like_names(row))


def looks_like_names(row: Row) -> bool:
    """Whether every cell could be the name of a column."""
    return all(map(_could_be_name, row.cells))


def header_columns(header: Row, fields: Sequence[Column], options: ReadOptions) -> Columns:
    """The columns that the header or the options name."""
    columns = _named_columns(header.cells, fields, options, numbered_columns(fields, options))
    for field in fields:
        found, chosen = columns.get(field.name, []), field.chosen(options)
        if chosen and not found and chosen.casefold() != "none":
            raise missing_column(header, field, f"no column is called {chosen!r}")
        if len(found) > 1 and not field.further:
            raise missing_column(header, field, f"several columns could hold the {field.name}")
    return columns


def numbered_columns(fields: Sequence[Column], options: ReadOptions) -> Columns:
    """The columns that the options give by number."""
    chosen = {field.name: field.chosen(options) or "" for field in fields}
    return {
        name: [int(column) - 1]
        for name, column in chosen.items()
        if re.fullmatch(r"[1-9]\d{0,5}", column)
    }


def missing_column(row: Row, field: Column, problem: str, advice: str = "") -> InputError:
    """An error that shows the columns and the option that picks one."""
    how = f"Give the column's name or number with {field.flag}{advice}."
    return column_error(row, problem, how if field.has_option else "Keep one such column.")


def column_error(row: Row, problem: str, advice: str) -> InputError:
    """An error that shows the row that was taken for the header."""
    shown = ", ".join(quoted(cell) for cell in row.cells[:12])
    return InputError(f"{row.source}: {problem} among {shown}. {advice}")


def _could_be_name(cell: str) -> bool:
    return (
        len(cell) < 60 and len(cell.split()) <= _MAX_NAME_WORDS and not re.search("[?？؟!]", cell)
    )


def _named_columns(
    cells: list[str], fields: Sequence[Column], options: ReadOptions, given: Columns | None = None
) -> Columns:
    """Match columns to fields by the user's options, then by exact, longer and vague names."""
    columns = dict(given or {})
    taken = {position for positions in columns.values() for position in positions}
    free = {
        position: name_key(cell) for position, cell in enumerate(cells) if position not in taken
    }

    def claim(field: Column, names: Sequence[str]) -> None:
        present = set(free.values())
        best = next((key for key in map(name_key, names) if key in present), None)
        if best and field.name not in columns:
            take(field, [position for position, key in free.items() if key == best])

    def take(field: Column, positions: list[int]) -> None:
        for position in positions:
            columns.setdefault(field.name, []).append(position)
            del free[position]

    for field in fields:
        claim(field, [field.chosen(options) or ""])
    unchosen = [field for field in fields if not field.chosen(options) or field.name in columns]
    for field in unchosen:
        claim(field, field.names.split())
        if field.further and not field.chosen(options):
            take(field, [p for p, key in free.items() if field.further.fullmatch(key)])
    for field in unchosen:
        if field in fields[:2] and field.name not in columns:
            longer = [free[p] for p in free if _mentions(cells[p], field.name)]
            claim(field, longer if len(longer) == 1 else [])
        claim(field, field.vague_names.split())
    return columns


def _mentions(cell: str, word: str) -> bool:
    """Whether a name such as `Answer (English)` or `customer_question` holds the word."""
    words = set(re.split(r"[\W_]+", cell.casefold()))
    is_about_it = words & {"id", "no", "number", "type", "date", "count"}
    return _could_be_name(cell) and bool(words & {word, word + "s"}) and not is_about_it
