"""Reads FAQ files."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from smsfaq.errors import InputError
from smsfaq.readers import names
from smsfaq.readers.entries import FaqRow, merge_rows
from smsfaq.readers.header import looks_like_names, missing_column
from smsfaq.readers.limits import MAX_ANSWER_CHARACTERS, MAX_WORDING_CHARACTERS
from smsfaq.readers.names import ANSWER, DOMAIN, ENTRY_ID, MENU_TITLE, QUESTION, URGENT, Column
from smsfaq.readers.options import DEFAULT_OPTIONS, ReadOptions
from smsfaq.readers.rows import ITEM_SEPARATOR, Row, is_marked, name_key, single, warn_about
from smsfaq.readers.table import Layout, Table, is_prose, read_table
from smsfaq.records import Entry

_LINK = re.compile(r"(?:\w+://|www\.)\S+")
_FALSE = ("", "false", "no", "0")


def read_faq(paths: Sequence[Path], options: ReadOptions = DEFAULT_OPTIONS) -> list[Entry]:
    """The entries of one or more files, in the order in which they first appear."""
    rows = [row for path in paths for row in _read_file(Path(path), options)]
    # One restricted row withholds its whole entry.
    withheld = {row.id for row in rows if row.id and not row.public}
    warn_about(
        [row.source for row in rows if not row.public],
        "skipped, as it has an access list or is context-only, and so is not for everyone.",
    )
    entries = merge_rows([row for row in rows if row.public and row.id not in withheld])
    if not entries:
        files = ", ".join(map(str, paths)) or "No FAQ file was given"
        raise InputError(f"{files}: there is no question to publish. Add at least one.")
    return entries


def _guess_fields(columns: list[list[str]]) -> tuple[Column, ...]:
    """Recognise a question and an answer, with an optional id before them and links after."""
    if looks_like_names(Row("", [column[0] for column in columns])):
        return ()
    ids = () if is_prose(columns[0]) else (ENTRY_ID,)
    questions, *others = columns[len(ids) :] or [[]]
    asked = [sum(cell.endswith("?") for cell in column) for column in [questions, *others]]
    if not is_prose(questions) or asked[0] < max(asked):
        return ()
    if not all(_LINK.fullmatch(cell) for column in others[1:] for cell in column if cell):
        return ()
    # "Hours,When do you open?" has an id; "hours,We open at 8." has none.
    return (*ids, QUESTION, ANSWER) if asked[0] or not ids else ()


_LAYOUT = Layout(
    (QUESTION, ANSWER, ENTRY_ID, DOMAIN, names.ACCESS_LIST, names.CONTEXT_ONLY, URGENT, MENU_TITLE),
    _guess_fields,
    "Name them question and answer in a header, or give --question-column and --answer-column.",
)


def _read_file(path: Path, options: ReadOptions) -> Iterator[FaqRow]:
    table = read_table(path, _LAYOUT, options)
    _check_answers_found(table, options)
    for source, (question, answer, entry_id, domain, access, context, urgent, title) in table.rows:
        wordings = tuple(question.split(ITEM_SEPARATOR)) if question else ()
        if len(question) > MAX_WORDING_CHARACTERS:
            _check_length(max(wordings, key=len), "question", MAX_WORDING_CHARACTERS, source)
        _check_length(answer, "answer", MAX_ANSWER_CHARACTERS, source)
        _check_length(title, MENU_TITLE.name, MAX_WORDING_CHARACTERS, source)
        yield FaqRow(
            source,
            single(entry_id, "id", source),
            wordings,
            answer.replace(ITEM_SEPARATOR, "\n"),
            domain.replace(ITEM_SEPARATOR, ", "),
            not access and context.lower() in _FALSE,
            is_marked(urgent, URGENT.name, source),
            " ".join(single(title, MENU_TITLE.name, source).split()),
        )


def _check_answers_found(table: Table, options: ReadOptions) -> None:
    """An FAQ may have no answers, but an unrecognised column might hold them, so refuse that."""
    if not table.header or ANSWER.name in table.columns or ANSWER.chosen(options):
        return
    used = {position for positions in table.columns.values() for position in positions}
    for position, name in enumerate(table.header.cells):
        if position not in used and not names.NON_ANSWER_NAMES.fullmatch(name_key(name)):
            advice = f", or '{ANSWER.flag} none' if there are no answers"
            raise missing_column(table.header, ANSWER, "no answer column was found", advice)


def _check_length(text: str, kind: str, limit: int, source: str) -> None:
    if len(text) > limit:
        raise InputError(
            f"{source}: the {kind} has {len(text):,} characters, over the limit of {limit:,}. "
            "Shorten it."
        )
