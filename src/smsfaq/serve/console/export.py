"""Write labels and gaps as CSV that `smsfaq train` reads and a spreadsheet does not run."""

from collections.abc import Iterable

from smsfaq.labels.records import Label, wording_key
from smsfaq.records import NOT_LABELLED
from smsfaq.safe_csv import safe_csv
from smsfaq.serve.console.review import Group


def labels_csv(labels: Iterable[Label]) -> str:
    """Return a row for each label, except those that would undo a newer entry."""
    labels = [label for label in labels if label.state != "overruled"]
    if all(label.urgent is None for label in labels):
        rows = ((label.id, label.text, ",".join(label.matches)) for label in labels)
        return safe_csv(("id", "text", "matches"), rows)
    marks = {True: "yes", False: "no", None: NOT_LABELLED}
    marked = ((m.id, m.text, ",".join(m.matches), marks[m.urgent]) for m in labels)
    return safe_csv(("id", "text", "matches", "urgent"), marked)


def gaps_csv(groups: Iterable[Group]) -> str:
    """Return a row for each wording that still finds no entry, the largest group first."""
    gaps = [[w for w in group.wordings if w.is_gap] for group in groups]
    gaps.sort(key=lambda wordings: -sum(wording.count for wording in wordings))
    rows = (
        (f"gap-{wording_key(wording.text)}", wording.text, NOT_LABELLED, number, wording.count)
        for number, wordings in enumerate(gaps, 1)
        for wording in wordings
    )
    return safe_csv(("id", "text", "matches", "gap", "count"), rows)
