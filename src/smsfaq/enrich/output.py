"""Write `text,matches`, keeping what the user added, changed or deleted since the last run."""

from collections.abc import Sequence
from pathlib import Path

from smsfaq.atomic import replacing
from smsfaq.enrich.state import Row, State
from smsfaq.errors import InputError
from smsfaq.indexing.identity import with_keys
from smsfaq.readers.delimited import parse_delimited
from smsfaq.readers.entries import comparable
from smsfaq.readers.files import read_text
from smsfaq.records import Entry
from smsfaq.safe_csv import one_line, safe_csv, without_formula_guard

_HEADER = ("text", "matches")


def read_rows(out: Path) -> list[Row] | None:
    """Return the output's rows as the user left them, or None if there is no such file."""
    if not out.exists() or not out.stat().st_size:
        return None
    sheet = parse_delimited(read_text(out), out)
    table = [[without_formula_guard(one_line(cell)) for cell in row.cells] for row in sheet.rows]
    table = [[*cells, ""] for cells in table if any(cells)]
    has_header = table and tuple(cell.lower() for cell in table[0][:2]) == _HEADER
    if not has_header or any(any(cells[2:]) for cells in table):
        raise InputError(
            f"{out} must have just the columns text and matches, or rewriting it would lose "
            "something. Mend it, or give another --out."
        )
    return [(cells[0], cells[1]) for cells in table[1:]]


def write_rows(out: Path, rows: Sequence[Row], entries: Sequence[Entry], state: State) -> list[Row]:
    """Write the model's rows, less those that the user deleted, then the user's. Return all."""
    own: list[Row] = []
    if (present := read_rows(out)) is not None:
        known = {*state.rows, *state.unsure_rows}
        own = [row for row in present if row not in known]
        gone = {comparable(text) for text, _ in set(state.rows) - set(present)}
        state.deleted = sorted(gone.union(state.deleted))
    ids = _new_ids(state.entries, entries)
    own = [(text, _renamed(matches, ids)) for text, matches in own]
    barred = {*state.deleted, *(comparable(text) for text, _ in own)}
    rows = [(text, one_line(id)) for text, id in rows if comparable(text) not in barred]
    if present is None and not rows:
        return []
    # Two files cannot be replaced at once, so the state first allows for either output.
    before = set(state.rows if present is not None else ())
    state.unsure_rows = sorted(before.union(rows, state.unsure_rows))
    state.rows = sorted(before.intersection(rows))
    state.save()
    with replacing(out) as file:
        # Without a byte order mark, Excel misreads UTF-8.
        text = safe_csv(_HEADER, [*rows, *own])
        file.write(text.encode("utf-8" if text.isascii() else "utf-8-sig"))
    state.rows, state.unsure_rows, state.entries = rows, [], list(entries)
    state.save()
    return [*rows, *own]


def _new_ids(before: Sequence[Entry], entries: Sequence[Entry]) -> dict[str, str]:
    keyed = with_keys(before)
    old_ids = {entry.key: entry.id for entry in keyed}
    pairs = zip(with_keys(entries, keyed), entries, strict=True)
    return {old_ids[paired.key]: entry.id for paired, entry in pairs if paired.key in old_ids}


def _renamed(matches: str, ids: dict[str, str]) -> str:
    return ids.get(matches) or ",".join(ids.get(id.strip(), id) for id in matches.split(","))
