"""Keep an index's training in step with its labels and with edits of its FAQ."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from rapidfuzz import fuzz

from smsfaq.errors import InputError
from smsfaq.indexing.checks import Changes
from smsfaq.indexing.contents import Contents
from smsfaq.indexing.encoders import load_encoder
from smsfaq.indexing.records import Entry, LabelledMessage
from smsfaq.pipeline import Pipeline
from smsfaq.training.report import TrainingReport

_REWORDED = 80
# A label is the user's word, so only a plain match overrules it.
_PLAIN = 0.9

_log = logging.getLogger(__name__)


def trained(
    contents: Contents, labels: Sequence[LabelledMessage], most_wrong: float | None
) -> tuple[Contents, TrainingReport]:
    """Return the contents with what these labels teach."""
    from smsfaq.training.selection import train  # LightGBM and scikit-learn take seconds to import

    training, report = train(contents, labels, most_wrong)
    return replace(contents, training=training), report


def trained_again(contents: Contents) -> Contents:
    """Learn anew from the stored labels, if there are any."""
    if (training := contents.training) is None:
        return contents
    _log.info("The language or the encoder changed, so the stored labels are used again.")
    try:
        return trained(contents, training.labels, training.most_wrong)[0]
    except InputError:
        _log.warning("The stored goal for wrong answers is no longer met. Set it again in `train`.")
        return trained(contents, training.labels, None)[0]


def follow_edit(contents: Contents, before: Sequence[Entry], changes: Changes) -> Contents:
    """Move labels with their entries, and drop the "no answer" labels that now have one."""
    training = contents.training
    if training is None or not (changes.added or changes.changed or changes.removed):
        return contents
    named = {match for label in training.labels for match in label.matches}
    new_ids = _new_ids([entry for entry in before if entry.id in named], contents.entries)
    unanswered = [m.text for m in (*training.labels, *training.examples) if not m.matches]
    answered = _answered_by({*changes.added, *changes.changed}, unanswered, contents)

    def updated(messages: Sequence[LabelledMessage]) -> list[LabelledMessage]:
        return [
            replace(message, matches=tuple(new_ids.get(id, id) for id in message.matches))
            for message in messages
            if message.matches or message.text not in answered
        ]

    labels, ids = updated(training.labels), {entry.id for entry in contents.entries}
    if dropped := len(training.labels) - len(labels):
        _log.warning("Dropped %d 'no answer' labels, since the FAQ now answers them.", dropped)
    if idle := sum(bool(label.matches) and ids.isdisjoint(label.matches) for label in labels):
        _log.warning("%d labels are about entries that are gone. They are kept, but unused.", idle)
    training = replace(training, labels=labels, examples=updated(training.examples))
    return replace(contents, training=training)


def _new_ids(before: Sequence[Entry], after: Sequence[Entry]) -> dict[str, str]:
    """Ids get renamed and used again, so an entry is known by its wordings or its answer."""
    by_id = {entry.id: entry for entry in after}
    by_wording = {wording: entry.id for entry in after for wording in entry.wordings}
    new_ids = {}
    for old in before:
        moved = [by_wording[wording] for wording in old.wordings if wording in by_wording]
        now = by_id.get(old.id)
        if now and not set(now.wordings).isdisjoint(old.wordings):
            continue
        if moved:
            new_ids[old.id] = moved[0]
        elif now and not _is_reworded(old, now):
            new_ids[old.id] = f"{old.id} (replaced)"
    return new_ids


def _is_reworded(old: Entry, new: Entry) -> bool:
    has_same_answer = bool(old.answer) and old.answer == new.answer
    return has_same_answer or fuzz.ratio(old.wordings[0], new.wordings[0]) >= _REWORDED


def _answered_by(ids: set[str], texts: list[str], contents: Contents) -> set[str]:
    """Return the texts that an untrained index would answer with one of the entries."""
    if not ids or not texts:
        return set()
    pipeline = Pipeline.untrained(contents.catalog([]), load_encoder(contents.encoder))
    answered = (outcome for outcome in pipeline.answer(texts) if outcome.decision == "answer")
    return {o.text for o in answered if o.matches[0].id in ids and o.matches[0].score > _PLAIN}
