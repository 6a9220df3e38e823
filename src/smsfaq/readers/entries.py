"""Decides which rows are one entry, and names the entries that have no id."""

import hashlib
import re
import unicodedata
from collections import Counter
from typing import NamedTuple

from smsfaq.errors import InputError
from smsfaq.readers.rows import quoted, warn_about
from smsfaq.records import Entry

GENERATED_ID = re.compile(r"q[0-9a-f]{8}(?:[0-9a-f]{4})?")
_YES_OR_NO = re.compile(r"(yes|no|sure|sorry|of course)\b", re.IGNORECASE)


class FaqRow(NamedTuple):
    """What one row says about an entry."""

    source: str
    id: str
    wordings: tuple[str, ...]
    answer: str
    domain: str
    public: bool
    urgent: bool
    menu_title: str


def merge_rows(rows: list[FaqRow]) -> list[Entry]:
    """Rows are one entry if they share an id or, having none, a distinctive answer."""
    groups: dict[str | tuple[str, ...], list[FaqRow]] = {}
    for row in rows:
        groups.setdefault(row.id or _group_key(row), []).append(row)
    merged = [group[0] if len(group) == 1 else _merge(group) for group in groups.values()]
    for row in merged:
        if row.answer and not row.wordings:
            raise InputError(
                f"{row.source}: the answer {quoted(row.answer)} has no question. "
                "Add its question, or delete the row."
            )
    warn_about([row.source for row in merged if not row.wordings], "skipped: it has no question.")
    merged = [row for row in merged if row.wordings]
    return [
        Entry(
            entry_id,
            tuple(dict.fromkeys(row.wordings)),
            row.answer,
            row.domain,
            row.source,
            has_generated_id=not row.id,
            urgent=row.urgent,
            menu_title=row.menu_title,
        )
        for entry_id, row in zip(_assign_ids(merged), merged, strict=True)
    ]


def _group_key(row: FaqRow) -> tuple[str, ...]:
    if row.wordings and is_distinctive(row.answer):
        return row.domain, row.answer
    return row.domain, row.answer, _first_wording(row)


def is_distinctive(answer: str) -> bool:
    """Whether an answer is too specific for unrelated questions to share, unlike "Yes."."""
    # Both lengths are set by hand.
    return len(answer) >= 40 or (len(answer.split()) >= 4 and not _YES_OR_NO.match(answer))


def _first_wording(row: FaqRow) -> str:
    """The alphabetically first wording, which does not depend on the order of the rows."""
    return min(map(comparable, row.wordings), default="")


def comparable(wording: str) -> str:
    """A wording without differences of case, spacing, apostrophe style or Unicode form."""
    text = unicodedata.normalize("NFKC", wording).casefold().replace("’", "'")
    return " ".join(text.split()).rstrip("?.! ")


def _merge(rows: list[FaqRow]) -> FaqRow:
    answered = next((row for row in rows if row.answer), rows[0])
    for row in rows:
        if row.answer and row.answer != answered.answer:
            raise InputError(
                f"{row.source}: the id {quoted(row.id)} has another answer in {answered.source}. "
                "Make the answers the same, leave one empty, or use two ids."
            )
    return rows[0]._replace(
        wordings=tuple(wording for row in rows for wording in row.wordings),
        answer=answered.answer,
        domain=min((row.domain for row in rows if row.domain), default=""),
        urgent=any(row.urgent for row in rows),
        menu_title=next((row.menu_title for row in rows if row.menu_title), ""),
    )


def _assign_ids(rows: list[FaqRow]) -> list[str]:
    """An id comes from a question; the domain, then the answer, count only to break a tie."""
    ids = [row.id or digest(4, _first_wording(row)) for row in rows]
    for parts in (2, 3):
        uses = Counter(ids)
        for position, row in enumerate(rows):
            if not row.id and uses[ids[position]] > 1:
                identity = _first_wording(row), row.domain, row.answer
                ids[position] = digest(6, *identity[:parts])
    return ids


def digest(size: int, *parts: str) -> str:
    """Make an id. Its letter keeps spreadsheets from reading 12345e67 as a number."""
    return "q" + hashlib.blake2b("\0".join(parts).encode(), digest_size=size).hexdigest()
