"""Train an index on its labels, and keep the labels in step with edits of the FAQ."""

import logging
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace

from smsfaq.errors import InputError, StoreError
from smsfaq.indexing.contents import Contents
from smsfaq.indexing.records import LabelledMessage
from smsfaq.labels.book import LabelBook, for_training
from smsfaq.labels.records import Origin
from smsfaq.labels.store import Settings
from smsfaq.snapshot import Snapshot
from smsfaq.training.report import TrainingReport
from smsfaq.training.upkeep import newly_answered, trained, with_ids_followed

_log = logging.getLogger(__name__)


def book_of(snapshot: Snapshot) -> LabelBook:
    """Read the labels as they are now."""
    return LabelBook(snapshot.store, snapshot.version, snapshot.contents)


def without_stored_secrets(snapshot: Snapshot) -> Snapshot:
    """Write again a version whose labels are stored unmasked, where the store allows it."""
    if snapshot.contents.is_stored_unmasked:
        with suppress(StoreError):  # it is masked in memory all the same
            book_of(snapshot).settle()
            return Snapshot.publish(snapshot.store, snapshot.contents, snapshot.version)
    elif snapshot.contents.training and snapshot.contents.stored_format == 1:
        snapshot.store.make_private()
    return snapshot


def train(
    snapshot: Snapshot,
    messages: Iterable[LabelledMessage] | None,
    origin: Origin,
    most_wrong: float | None,
    fresh: bool,
) -> tuple[Snapshot, TrainingReport]:
    """Add any messages to the labels and publish their model. A refusal stores nothing."""
    book = book_of(snapshot)
    new = book.made_from(messages or (), origin)
    labels = new if fresh else book.labels | new
    settings = Settings(most_wrong or (None if fresh else book.settings.most_wrong))
    lessons = for_training(labels, snapshot.contents)
    contents, report = trained(snapshot.contents, lessons, settings.most_wrong)
    if messages is not None and not report.labels:
        raise InputError(
            "No labelled message has both words and a usable label. Check the columns and the ids."
        )
    book.save(new.values(), book.labels.keys() - labels.keys(), settings)
    return Snapshot.publish(snapshot.store, contents, snapshot.version), report


def follow_edit(
    book: LabelBook, before: Contents, contents: Contents, merged: Mapping[str, str]
) -> Contents:
    """Overrule the "no answer" labels that now have one, and renumber what the index learnt."""
    # A mark counts only while its entry is in the index, so a build that fails spoils nothing.
    unanswered = [
        label
        for label in book.labels.values()
        if not label.keys and label.overruled_by not in contents.ids
    ]
    answers = newly_answered([label.text for label in unanswered], before, contents)
    if answers:
        book.save(
            [replace(m, overruled_by=answers[m.text]) for m in unanswered if m.text in answers]
        )
        _log.warning("%d 'no answer' labels are overruled: the FAQ now answers them.", len(answers))
    present = {*contents.ids, *merged}
    if idle := sum(bool(m.keys) and present.isdisjoint(m.keys) for m in book.labels.values()):
        _log.warning("%d labels are about entries that are gone. They are kept, but unused.", idle)
    return with_ids_followed(before, contents, merged, answers.keys())


def follow_merges(book: LabelBook, merged: Mapping[str, str]) -> None:
    """Give the labels of entries that were merged to the entries that took their wordings."""
    moved = [
        replace(label, keys=tuple(merged.get(key, key) for key in label.keys))
        for label in book.labels.values()
        if not merged.keys().isdisjoint(label.keys)
    ]
    if moved:
        book.save(moved)


def trained_again(book: LabelBook, contents: Contents, merged: Mapping[str, str]) -> Contents:
    """Learn anew during a build, which a goal that is out of reach must not stop."""
    lessons = [
        replace(m, matches=tuple(contents.ids.get(merged.get(id, ""), id) for id in m.matches))
        for m in for_training(book.labels, contents)
    ]
    if lessons:
        _log.info("Training again on the stored labels.")
    try:
        return trained(contents, lessons, book.settings.most_wrong)[0]
    except InputError:
        _log.warning("The stored goal for wrong answers is no longer met. Set it again in `train`.")
        return trained(contents, lessons, None)[0]
