"""Write labels and gaps as CSV that `smsfaq train` reads and a spreadsheet does not run."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from smsfaq.labels.records import Label, wording_key
from smsfaq.records import NOT_LABELLED
from smsfaq.serve.console.review import Group

# Cells that a spreadsheet would run get an apostrophe, which the reader of labels removes again.
_FORMULA = re.compile(r"\A(?='*[=+\-@])")
_SPACE_OR_CONTROL = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")


def labels_csv(labels: Iterable[Label]) -> str:
    """Return a row for each label, except those that would undo a newer entry."""
    labels = (label for label in labels if label.state != "overruled")
    rows = ((label.id, label.text, ",".join(label.matches)) for label in labels)
    return _csv(("id", "text", "matches"), rows)


def gaps_csv(groups: Iterable[Group]) -> str:
    """Return a row for each wording that still finds no entry, the largest group first."""
    gaps = [[w for w in group.wordings if w.is_gap] for group in groups]
    gaps.sort(key=lambda wordings: -sum(wording.count for wording in wordings))
    rows = (
        (f"gap-{wording_key(wording.text)}", wording.text, NOT_LABELLED, number, wording.count)
        for number, wordings in enumerate(gaps, 1)
        for wording in wordings
    )
    return _csv(("id", "text", "matches", "gap", "count"), rows)


def _csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    # Quoting every cell stops a spreadsheet that splits at semicolons from finding a formula.
    writer = csv.writer(text := io.StringIO(), quoting=csv.QUOTE_ALL, lineterminator="\n")
    writer.writerows([_cell(str(value)) for value in row] for row in rows)
    return f"{','.join(header)}\n{text.getvalue()}"


def _cell(text: str) -> str:
    return _FORMULA.sub("'", _SPACE_OR_CONTROL.sub(" ", text).strip())
