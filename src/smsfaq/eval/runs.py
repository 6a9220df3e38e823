"""FIRE run files: `SMS_ID,FAQ_1,score_1,...` with up to five matches, or `SMS_ID,NULL`."""

import csv
import logging
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from smsfaq.errors import InputError
from smsfaq.eval.files import writing
from smsfaq.readers.files import lines_of, read_text
from smsfaq.records import LabelledMessage, Match, Outcome

Result = tuple[LabelledMessage, Outcome]

_NULL = "NULL"


def writing_run(results: Iterable[Result], path: Path) -> Iterator[Result]:
    """Pass the results on, writing a line for each."""
    with writing(path, private=False) as file:
        writer = csv.writer(file, lineterminator="\n")
        for message, outcome in results:
            cells = [cell for match in outcome.matches for cell in (match.id, f"{match.score:.6f}")]
            writer.writerow([message.id, *([_NULL] if outcome.decision == "reject" else cells)])
            yield message, outcome


def read_run(
    path: Path, messages: Collection[LabelledMessage], encoding: str | None = None
) -> Iterator[Result]:
    """Pair messages with a run's lines. Repeated ids go in order, and no line is a rejection."""
    # Lines come in any order, so all are kept. Text takes less memory than parsed matches.
    lines: dict[str, list[str]] = defaultdict(list)
    reader = csv.reader(lines_of(read_text(path, encoding)))
    try:
        for row in reader:
            if cells := [cell.strip() for cell in row if cell.strip()]:
                _matches(cells[1:])
                lines[cells[0]].append("\0".join(cells[1:]))
    except ValueError, csv.Error:
        raise InputError(
            f"{path}, line {reader.line_num}: this is not a run line. Write SMS_ID,NULL or "
            "SMS_ID,FAQ_ID,score,... with commas, and scores from 0 to 1."
        ) from None
    if not any(message.id in lines for message in messages):
        raise InputError(f"{path}: no line has the id of a labelled message. Check both files.")
    return _paired(messages, lines, path)


def _paired(
    messages: Iterable[LabelledMessage], lines: dict[str, list[str]], path: Path
) -> Iterator[Result]:
    missing = 0
    for message in messages:
        own = lines.get(message.id)
        missing += not own
        matches = _matches(own.pop(0).split("\0")) if own else ()
        yield message, Outcome(message.text, "", "answer" if matches else "reject", matches)
    if missing:
        logging.getLogger(__name__).warning(
            "%s has no line for %d messages. They count as rejected.", path, missing
        )


def _matches(cells: list[str]) -> tuple[Match, ...]:
    if [cell.upper() for cell in cells] == [_NULL]:
        return ()
    pairs = zip(cells[::2], map(float, cells[1::2]), strict=True)
    matches = [Match(entry, "", "", score, "") for entry, score in pairs]
    if not matches or not all(0 <= match.score <= 1 for match in matches):
        raise ValueError(cells)
    return tuple(sorted(matches, key=lambda match: -match.score))
