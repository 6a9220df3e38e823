"""Reads danger signs."""

from collections.abc import Collection
from pathlib import Path

from smsfaq.errors import InputError
from smsfaq.readers.files import read_text
from smsfaq.readers.messages import split_labels
from smsfaq.readers.names import MATCHES, SIGN, Column
from smsfaq.readers.options import ReadOptions
from smsfaq.readers.rows import ITEM_SEPARATOR, name_key
from smsfaq.readers.table import Layout, is_prose, read_table
from smsfaq.records import LabelledMessage


def read_signs(path: Path, options: ReadOptions, ids: Collection[str]) -> list[LabelledMessage]:
    """Each sign, with the ids of any entries to send for it."""
    signs = _from_list(path, options) or _from_table(path, options, ids)
    if not signs:
        raise InputError(f"{path} has no danger sign. Write one in each row, under 'text'.")
    return signs


def _from_list(path: Path, options: ReadOptions) -> list[LabelledMessage]:
    """In a text file with no header, a comma belongs to the sign."""
    if path.suffix.lower() != ".txt":
        return []
    lines = [line.strip() for line in read_text(path, options.encoding).splitlines()]
    lines = list(filter(None, lines))
    if not lines or name_key(lines[0].replace("\t", ",").partition(",")[0]) in SIGN.keys(options):
        return []
    return [LabelledMessage("", line) for line in lines]


def _from_table(path: Path, options: ReadOptions, ids: Collection[str]) -> list[LabelledMessage]:
    layout = Layout((SIGN, MATCHES), _guess_fields, "Name them text and matches in a header.")
    signs = []
    for source, (text, matches) in read_table(path, layout, options).rows:
        if matches and not text:
            raise InputError(f"{source} has an entry and no sign. Add it, or delete the row.")
        texts = filter(None, text.split(ITEM_SEPARATOR))
        signs += [LabelledMessage("", one, split_labels(matches, ids)) for one in texts]
    return signs


def _guess_fields(columns: list[list[str]]) -> tuple[Column, ...]:
    has_ids = len(columns) == 2 and not is_prose(columns[1])
    return (SIGN, MATCHES) if len(columns) == 1 or has_ids else ()
