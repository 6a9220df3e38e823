"""Written wordings: ways to ask that are neither the FAQ's own questions nor real messages."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from smsfaq.records import LabelledMessage
from smsfaq.text.tokens import tokenize


@dataclass(frozen=True, slots=True)
class WrittenWording:
    """One row of a file of wordings, tied to its entries by key."""

    text: str
    ids: tuple[str, ...]
    """As the row had them, to recognise it when the file is given again. A decoy has none."""
    keys: tuple[str, ...]
    overruled_by: str = ""
    """The key of an entry that came later and answers this decoy."""


def in_force(written: Iterable[WrittenWording], ids: Mapping[str, str]) -> list[LabelledMessage]:
    """Return each text once, with its entries' present ids. `ids` has them by key."""
    matches: dict[str, list[str]] = {}
    for wording in written:
        present = [ids[key] for key in wording.keys if key in ids]
        if present or not (wording.ids or wording.overruled_by in ids):
            matches.setdefault(wording.text, []).extend(present)
    return [LabelledMessage("", text, tuple(dict.fromkeys(own))) for text, own in matches.items()]


def unlabelled(
    written: Sequence[WrittenWording], labels: Sequence[LabelledMessage]
) -> Sequence[WrittenWording]:
    """Leave out the wordings that a label has too, since the label holds."""
    if not (written and labels):
        return written
    labelled = {tuple(tokenize(label.text)) for label in labels}
    return [wording for wording in written if tuple(tokenize(wording.text)) not in labelled]
