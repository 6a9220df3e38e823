"""Keep an index's training in step with its labels and with edits of its FAQ."""

import hashlib
import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cache

from smsfaq.encoders import NO_ENCODER, load_encoder
from smsfaq.indexing.contents import Contents, TrainingSettings
from smsfaq.indexing.identity import key_of
from smsfaq.indexing.written import unlabelled
from smsfaq.pipeline import Pipeline
from smsfaq.records import LabelledMessage, Outcome
from smsfaq.reranker.model import shipped_reranker
from smsfaq.reranker.strictness import reranker_of
from smsfaq.training.report import TrainingReport

# A "no answer" label speaks only of the entries of its day. It gives way to a new entry with this
# score, or to an edited one whose score rose by as much. Both figures are set by hand.
_PLAUSIBLE = 0.2
_NEAR_CERTAIN = 0.9


def trained(
    contents: Contents, labels: Sequence[LabelledMessage], settings: TrainingSettings
) -> tuple[Contents, TrainingReport]:
    """Train on the labels. If none is usable, the contents go back to the shipped model."""
    contents = replace(contents, training=None, training_settings=settings)
    report = TrainingReport(0, 0, "kept", False, None, None)
    if any(not m.matches or not contents.keys.keys().isdisjoint(m.matches) for m in labels):
        from smsfaq.training.selection import train  # LightGBM takes seconds to import

        contents.checked_encoder()  # vectors of two encoders must never be stored together
        # A label that is also a written wording would be too easy to stand for new messages.
        tried = replace(contents, written=unlabelled(contents.written, labels))
        training, report = train(tried, labels)
        training = replace(training, shipped_hash=_shipped_hash(contents.encoder != NO_ENCODER))
        contents = replace(contents, training=training)
    reranker = reranker_of(contents)
    return contents, replace(
        report,
        threshold=reranker.threshold,
        sure=reranker.sure,
        most_wrong=settings.most_wrong,
        is_estimate=contents.estimated_goal is not None,
    )


def has_outdated_training(contents: Contents) -> bool:
    """Tell whether the stored model was made from another shipped reranker or encoder."""
    training, has_encoder = contents.training, contents.encoder != NO_ENCODER
    return training is not None and training.shipped_hash != _shipped_hash(has_encoder)


@cache
def _shipped_hash(has_encoder: bool) -> str:
    model = shipped_reranker(has_encoder=has_encoder).to_json()
    return hashlib.sha256(json.dumps(model, sort_keys=True).encode()).hexdigest()


def with_ids_followed(
    before: Contents, contents: Contents, merged: Mapping[str, str], overruled: Collection[str]
) -> Contents:
    """Update the entry ids in the stored training, and remove the overruled labels from it."""
    if (training := contents.training) is None:
        return contents
    dropped = {label.id for label in training.labels if label.text in overruled}

    def new_id(id: str) -> str:
        key = key_of(id, before.keys)
        return contents.ids.get(merged.get(key, key), key)

    def followed(messages: Sequence[LabelledMessage]) -> list[LabelledMessage]:
        return [
            replace(message, matches=tuple(dict.fromkeys(map(new_id, message.matches))))
            for message in messages
            if message.matches or message.id not in dropped
        ]

    labels, examples = followed(training.labels), followed(training.examples)
    kept = replace(training, labels=labels, examples=examples) if labels else None
    return replace(contents, training=kept)


def newly_answered(texts: list[str], before: Contents, after: Contents) -> dict[str, str]:
    """Return the key of the new or edited entry that may now answer each text, if one does."""
    old = {entry.key: (set(entry.wordings), entry.answer) for entry in before.entries}
    edited = {e.key for e in after.entries if old.get(e.key) != (set(e.wordings), e.answer)}
    if not old or not edited:
        return {}
    answers = {text: best for text, best in best_entries(texts, after).items() if best[0] in edited}
    # The old entries are asked as the new version would ask them, since its encoder may differ.
    earlier = _scores(
        [text for text, (key, _) in answers.items() if key in old],
        replace(after, entries=before.entries),
    )
    return {
        text: key
        for text, (key, score) in answers.items()
        if score >= earlier.get(text, {}).get(key, 0) + _PLAUSIBLE
    }


def plainly_answered(texts: list[str], contents: Contents) -> dict[str, str]:
    """Return the key of the entry that answers each text almost certainly, if one does."""
    answers = best_entries(texts, contents)
    return {text: key for text, (key, score) in answers.items() if score > _NEAR_CERTAIN}


def best_entries(texts: list[str], contents: Contents) -> dict[str, tuple[str, float]]:
    """Return the key and score of the entry that comes first, whatever the decision."""
    return {
        outcome.text: (contents.keys[outcome.matches[0].id], outcome.matches[0].score)
        for outcome in _ask_untrained(texts, contents)
        if outcome.matches
    }


def _scores(texts: list[str], contents: Contents) -> dict[str, dict[str, float]]:
    return {
        outcome.text: {contents.keys[match.id]: match.score for match in outcome.matches}
        for outcome in _ask_untrained(texts, contents)
    }


def _ask_untrained(texts: list[str], contents: Contents) -> list[Outcome]:
    if not texts or not contents.entries:
        return []
    faq_alone = replace(contents, written=()).corpus([])
    return Pipeline.assemble(faq_alone, load_encoder(contents.encoder)).answer(texts)
