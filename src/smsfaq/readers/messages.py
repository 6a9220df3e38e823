"""Reads labelled messages."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

from smsfaq.errors import InputError
from smsfaq.readers.fire import LANGUAGE_TAGS
from smsfaq.readers.header import looks_like_names
from smsfaq.readers.names import MATCHES, MESSAGE_ID, TEXT, URGENT, Column
from smsfaq.readers.options import DEFAULT_OPTIONS, ReadOptions
from smsfaq.readers.rows import ITEM_SEPARATOR, Row, is_marked, single, warn_about
from smsfaq.readers.table import Layout, is_prose, read_table
from smsfaq.records import NO_ANSWER, NOT_LABELLED, LabelledMessage
from smsfaq.safe_csv import without_formula_guard

_LABEL_SEPARATOR = re.compile(f"[\n{ITEM_SEPARATOR}]")
_MOST_COMMAS_IN_ID = 20  # Set by hand, to bound the search for ids that hold commas.
# An older smsfaq exported gaps with such ids. There, empty matches means not labelled yet.
_GAP = Column("gap", "gap")
_OLD_GAP_ID = re.compile(r"[0-9a-f]{16}")


class MessageFile:
    """A file's messages, in order. Of a CSV or TSV file, only the text is held in memory."""

    def __init__(
        self,
        path: Path,
        language: str = "en",
        options: ReadOptions = DEFAULT_OPTIONS,
        ids: Collection[str] = (),
    ) -> None:
        """Read and check the whole file. `language`, the FAQ's, picks among FIRE's labels.

        The FAQ's `ids` tell an id such as `none` or `fees, cards` from no answer or from two ids.
        """
        self._ids = ids
        tag = LANGUAGE_TAGS.get(re.split("[-_]", language.lower())[0], "")
        layout = Layout(
            (
                TEXT,
                replace(MATCHES, names=f"matches.{tag} {MATCHES.names}"),
                MESSAGE_ID,
                _GAP,
                URGENT,
            ),
            _guess_fields,
            "Name them text and matches in a header, or give --text-column and --matches-column.",
            required=2,
        )
        self._table = read_table(Path(path), layout, options)
        self._length, blank, unlabelled = 0, [], []
        for source, (text, labels, message_id, gap, urgent) in self._table.rows:
            self._urgency(urgent, source)
            single(message_id, "id", source)
            if _is_unlabelled(labels, message_id, gap):
                unlabelled.append(source)
            elif text:
                self._length += 1
            elif split_labels(labels, ids):
                raise InputError(f"{source} has a label and no text. Add it, or delete the row.")
            else:
                blank.append(source)
        advice = f"Put an entry's id under matches, or {NO_ANSWER} if the FAQ has no answer."
        if not self._length and unlabelled:
            raise InputError(f"{path}: no row is labelled yet. {advice}")
        if not self._length:
            raise InputError(f"{path}: no row has any text. Fill it in, or give --text-column.")
        warn_about(blank, "skipped: it has no text.")
        warn_about(unlabelled, f"skipped: it is not labelled yet. {advice}")

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[LabelledMessage]:
        for number, (source, cells) in enumerate(self._table.rows, 1):
            if self._table.delimited:
                cells = [without_formula_guard(cell) for cell in cells]
            text, labels, message_id, gap, urgent = cells
            if text and not _is_unlabelled(labels, message_id, gap):
                matches = split_labels(labels, self._ids)
                text = text.replace(ITEM_SEPARATOR, "\n")
                yield LabelledMessage(
                    message_id or str(number), text, matches, self._urgency(urgent, source)
                )

    def _urgency(self, cell: str, source: str) -> bool | None:
        if URGENT.name not in self._table.columns or cell == NOT_LABELLED:
            return None
        return is_marked(cell, URGENT.name, source)

    def __contains__(self, message: object) -> bool:
        return any(message == own for own in self)


def read_messages(
    path: Path, language: str = "en", options: ReadOptions = DEFAULT_OPTIONS
) -> list[LabelledMessage]:
    """The messages of a file, all at once."""
    return list(MessageFile(path, language, options))


def _guess_fields(columns: list[list[str]]) -> tuple[Column, ...]:
    first_row = Row("", [column[0] for column in columns])
    if looks_like_names(first_row) and not any(" " in cell for cell in first_row.cells):
        return ()
    shapes: dict[tuple[bool, ...], tuple[Column, ...]] = {
        (True, False): (TEXT, MATCHES),
        (False, True, False): (MESSAGE_ID, TEXT, MATCHES),
    }
    return shapes.get(tuple(map(is_prose, columns)), ())


def _is_unlabelled(labels: str, message_id: str, gap: str) -> bool:
    return labels == NOT_LABELLED or bool(gap and not labels and _OLD_GAP_ID.fullmatch(message_id))


def split_labels(labels: str, ids: Collection[str]) -> tuple[str, ...]:
    """Return the ids in a cell of `matches`."""
    lines = [labels] if labels in ids else _LABEL_SEPARATOR.split(labels)
    found = (label for line in lines for label in _split_at_commas(line, ids))
    return tuple(dict.fromkeys(i for i in found if i in ids or i.upper() not in ("", NO_ANSWER)))


def _split_at_commas(line: str, ids: Collection[str]) -> Iterator[str]:
    """Keep together the longest run of parts that is an id."""
    parts, start = line.split(","), 0
    while start < len(parts):
        ends = range(min(len(parts), start + _MOST_COMMAS_IN_ID + 1), start + 1, -1)
        end = next((end for end in ends if ",".join(parts[start:end]).strip() in ids), start + 1)
        yield ",".join(parts[start:end]).strip()
        start = end
