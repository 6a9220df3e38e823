"""Reads labelled messages."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from smsfaq.errors import InputError
from smsfaq.indexing.readers.fire import LANGUAGE_TAGS
from smsfaq.indexing.readers.header import looks_like_names
from smsfaq.indexing.readers.names import MATCHES, MESSAGE_ID, TEXT, Field
from smsfaq.indexing.readers.options import DEFAULT_OPTIONS, ReadOptions
from smsfaq.indexing.readers.rows import ITEM_SEPARATOR, Row, single, warn_about
from smsfaq.indexing.readers.table import Layout, is_prose, read_table
from smsfaq.indexing.records import LabelledMessage

# A CSV export puts an apostrophe before what a spreadsheet would run as a formula.
_FORMULA_GUARD = re.compile(r"\A'(?='*[=+\-@\t\n])")
_LABEL_SEPARATOR = re.compile(f"[,\n{ITEM_SEPARATOR}]")


class MessageFile:
    """A file's messages, in order. Of a CSV or TSV file, only the text is held in memory."""

    def __init__(
        self, path: Path, language: str = "en", options: ReadOptions = DEFAULT_OPTIONS
    ) -> None:
        """Read and check the whole file. `language`, the FAQ's, picks among FIRE's labels."""
        tag = LANGUAGE_TAGS.get(re.split("[-_]", language.lower())[0], "")
        layout = Layout(
            (TEXT, replace(MATCHES, names=f"matches.{tag} {MATCHES.names}"), MESSAGE_ID),
            _guess_fields,
            "Name them text and matches in a header, or give --text-column and --matches-column.",
            required=2,
        )
        self._table = read_table(Path(path), layout, options)
        self._length, blank = 0, []
        for source, (text, labels, message_id) in self._table.rows:
            single(message_id, "id", source)
            if text:
                self._length += 1
            elif _split_labels(labels):
                raise InputError(f"{source} has a label and no text. Add it, or delete the row.")
            else:
                blank.append(source)
        if not self._length:
            raise InputError(f"{path}: no row has any text. Fill it in, or give --text-column.")
        warn_about(blank, "skipped: it has no text.")

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[LabelledMessage]:
        for number, (_, cells) in enumerate(self._table.rows, 1):
            if self._table.delimited:
                cells = [_FORMULA_GUARD.sub("", cell) for cell in cells]
            text, labels, message_id = cells
            if text := text.replace(ITEM_SEPARATOR, "\n"):
                yield LabelledMessage(message_id or str(number), text, _split_labels(labels))

    def __contains__(self, message: object) -> bool:
        return any(message == own for own in self)


def read_messages(
    path: Path, language: str = "en", options: ReadOptions = DEFAULT_OPTIONS
) -> list[LabelledMessage]:
    """The messages of a file, all at once."""
    return list(MessageFile(path, language, options))


def _guess_fields(columns: list[list[str]]) -> tuple[Field, ...]:
    first_row = Row("", [column[0] for column in columns])
    if looks_like_names(first_row) and not any(" " in cell for cell in first_row.cells):
        return ()
    shapes: dict[tuple[bool, ...], tuple[Field, ...]] = {
        (True, False): (TEXT, MATCHES),
        (False, True, False): (MESSAGE_ID, TEXT, MATCHES),
    }
    return shapes.get(tuple(map(is_prose, columns)), ())


def _split_labels(labels: str) -> tuple[str, ...]:
    ids = (label.strip() for label in _LABEL_SEPARATOR.split(labels))
    return tuple(dict.fromkeys(label for label in ids if label and label.upper() != "NONE"))
