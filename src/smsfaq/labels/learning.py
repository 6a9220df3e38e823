"""Train an index on its labels, and keep the labels in step with edits of the FAQ."""

import logging
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Literal

from smsfaq.errors import InputError, StoreError
from smsfaq.indexing.contents import Contents, TrainingSettings
from smsfaq.labels.label_set import LabelSet, for_training, with_urgency_learnt
from smsfaq.labels.records import Origin
from smsfaq.records import LabelledMessage
from smsfaq.snapshot import Snapshot
from smsfaq.training.edits import newly_answered, trained, with_ids_followed
from smsfaq.training.report import TrainingReport

Setting = float | Literal["none"] | None
"""A new value, "none" to clear the stored one, or None to keep it."""

_log = logging.getLogger(__name__)


def label_set_of(snapshot: Snapshot) -> LabelSet:
    """Read the labels as they are now."""
    return LabelSet(snapshot.store, snapshot.version, snapshot.contents)


def without_stored_secrets(snapshot: Snapshot) -> Snapshot:
    """Write again a version whose labels are stored unmasked, where the store allows it."""
    if snapshot.contents.is_stored_unmasked:
        with suppress(StoreError):  # it is masked in memory all the same
            label_set_of(snapshot).settle()
            return Snapshot.publish(snapshot.store, snapshot.contents, snapshot.version)
    elif snapshot.contents.training and snapshot.contents.stored_format == 1:
        snapshot.store.make_private()
    return snapshot


def train(
    snapshot: Snapshot,
    messages: Iterable[LabelledMessage] | None,
    origin: Origin,
    most_wrong: Setting,
    threshold: Setting,
    fresh: bool,
) -> tuple[Snapshot, TrainingReport]:
    """Add any messages to the labels and publish their model. A refusal stores nothing."""
    label_set = label_set_of(snapshot)
    new = label_set.made_from(messages or (), origin)
    if not fresh:
        new = {id: label_set.with_urgency_kept(label) for id, label in new.items()}
    labels = new if fresh else label_set.labels | new
    settings = _changed(TrainingSettings() if fresh else label_set.settings, most_wrong, threshold)
    messages_to_learn = for_training(labels, snapshot.contents)
    contents, report = trained(
        with_urgency_learnt(labels, snapshot.contents), messages_to_learn, settings
    )
    if messages is not None and not report.labels:
        raise InputError(
            "No labelled message has both words and a usable label. Check the columns and the ids."
        )
    label_set.save(new.values(), label_set.labels.keys() - labels.keys(), settings)
    return Snapshot.publish(snapshot.store, contents, snapshot.version), report


def _changed(stored: TrainingSettings, most_wrong: Setting, threshold: Setting) -> TrainingSettings:
    changed: dict[str, float | None] = {}
    for name, value in [("most_wrong", most_wrong), ("threshold", threshold)]:
        if value == "none":
            changed[name] = None
        elif isinstance(value, str) or not (value is None or 0 < value < 1):
            title = "The threshold" if name == "threshold" else "The share of wrong answers"
            raise InputError(f"{title} must be a number between 0 and 1, or 'none' to clear it.")
        elif value is not None:
            changed[name] = float(value)
    return replace(stored, **changed)


def follow_edit(
    label_set: LabelSet, before: Contents, contents: Contents, merged: Mapping[str, str]
) -> Contents:
    """Overrule the "no answer" labels that now have one, and renumber what the index learnt."""
    # `overruled_by` counts only while that entry is indexed, so a failed build changes nothing.
    unanswered = [
        label
        for label in label_set.labels.values()
        if not label.keys and label.overruled_by not in contents.ids
    ]
    answers = newly_answered([label.text for label in unanswered], before, contents)
    if answers:
        label_set.save(
            [replace(m, overruled_by=answers[m.text]) for m in unanswered if m.text in answers]
        )
        _log.warning("%d 'no answer' labels are overruled: the FAQ now answers them.", len(answers))
    present = {*contents.ids, *merged}
    if idle := sum(bool(m.keys) and present.isdisjoint(m.keys) for m in label_set.labels.values()):
        _log.warning("%d labels are about entries that are gone. They are kept, but unused.", idle)
    contents = replace(contents, training_settings=label_set.settings)
    return with_ids_followed(before, contents, merged, answers.keys())


def follow_merges(label_set: LabelSet, merged: Mapping[str, str]) -> None:
    """Give the labels of entries that were merged to the entries that took their wordings."""
    moved = [
        replace(label, keys=tuple(merged.get(key, key) for key in label.keys))
        for label in label_set.labels.values()
        if not merged.keys().isdisjoint(label.keys)
    ]
    if moved:
        label_set.save(moved)


def trained_again(label_set: LabelSet, contents: Contents, merged: Mapping[str, str]) -> Contents:
    """Train during a build. If the goal for wrong answers cannot be met, it is estimated."""
    messages_to_learn = [
        replace(m, matches=tuple(contents.ids.get(merged.get(id, ""), id) for id in m.matches))
        for m in for_training(label_set.labels, contents)
    ]
    if messages_to_learn:
        _log.info("Training again on the stored labels.")
    settings, contents = label_set.settings, with_urgency_learnt(label_set.labels, contents)
    try:
        return trained(contents, messages_to_learn, settings)[0]
    except InputError:
        _log.warning("The stored goal for wrong answers is no longer met. Set it again in `train`.")
        without_goal = trained(contents, messages_to_learn, replace(settings, most_wrong=None))[0]
        return replace(without_goal, training_settings=settings)
