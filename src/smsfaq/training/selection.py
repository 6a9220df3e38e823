"""Learn from labelled messages, keeping only what cross-validation shows to help."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from smsfaq.encoders import NO_ENCODER
from smsfaq.indexing.contents import Contents, Training
from smsfaq.ragged import Floats, Ints
from smsfaq.records import LabelledMessage
from smsfaq.reranker import fitting
from smsfaq.reranker.fitting import Bools, TrainingSet
from smsfaq.reranker.model import NEAR_MISS_TREES, Reranker, shipped_reranker
from smsfaq.training.held_out import ask_held_out
from smsfaq.training.report import Figures, TrainingReport
from smsfaq.training.thresholds import BestMatches, with_thresholds

Method = Literal["kept", "recalibrated", "refitted"]

# All set by hand, by cross-validation on FIRE's training messages and the training FAQs.
_FEWEST_TO_FIT = {"kept": 0, "recalibrated": 40, "refitted": 150}
_TREES = 100
_OWN_SHARE = 0.7
_PLAIN_MATCH = 0.97
_LEAST_ANSWERABLE = 0.15


@dataclass(frozen=True)
class _Trial:
    """One way to use the labels, with each message scored by a model that had not seen it."""

    method: Method
    uses_examples: bool
    rows: TrainingSet
    scores: Floats

    def leaders(self) -> tuple[Floats, Bools]:
        rows = self.rows.leaders(self.scores)
        return self.scores[rows], self.rows.is_right[rows]

    def figures(self, threshold: float, messages: int) -> Figures:
        scores, is_right = self.leaders()
        scores, is_right = scores[:messages], is_right[:messages]
        answered, answerable = scores >= threshold, self.rows.is_answerable[:messages]
        return Figures(
            p_at_1=float(np.where(answered, is_right, ~answerable).mean()),
            answered=float(answered.mean()),
            wrong=float((answered & ~is_right).sum() / max(int(answered.sum()), 1)),
        )


def train(contents: Contents, labels: Sequence[LabelledMessage]) -> tuple[Training, TrainingReport]:
    """Start from the shipped model, and try ever richer uses of the labels."""
    shipped = shipped_reranker(has_encoder=contents.encoder != NO_ENCODER)
    ids = {entry.id for entry in contents.entries}
    usable = [m for m in labels if not m.matches or not ids.isdisjoint(m.matches)]
    held_out = ask_held_out(contents, usable)
    examples, tried, folds = held_out.examples, held_out.tried, held_out.folds
    if held_out.plain is None or held_out.with_examples is None:
        report = TrainingReport(len(examples), 0, "kept", False, None, None)
        return Training(labels, [], shipped.to_json(), None), report
    rows = {False: held_out.plain, True: held_out.with_examples}
    trials = [
        _Trial(method, uses, rows[uses], _cross_validate(method, shipped, rows[uses], folds))
        for method in _methods(tried)
        for uses in (False, True)
    ]
    best = trials[0]
    for trial in trials[1:]:
        best = trial if _is_better(trial, best) else best
    fitted = _fit(best.method, shipped, best.rows)
    after, before = (
        BestMatches(*trial.leaders(), trial.rows.is_answerable, len(tried))
        for trial in (best, trials[0])
    )
    settings = contents.training_settings
    reranker, most_wrong = with_thresholds(fitted, shipped, after, before, settings)
    report = TrainingReport(
        labels=len(examples),
        tried=len(tried),
        method=best.method,
        uses_examples=best.uses_examples,
        before=trials[0].figures(shipped.threshold, len(tried)),
        after=best.figures(reranker.threshold, len(tried)),
    )
    kept = examples if best.uses_examples else []
    return Training(labels, kept, reranker.to_json(), most_wrong), report


def _methods(examples: Sequence[LabelledMessage]) -> list[Method]:
    """Leave the model alone if the labels are few, or nearly all say "no answer"."""
    if sum(bool(example.matches) for example in examples) < _LEAST_ANSWERABLE * len(examples):
        return ["kept"]
    methods: list[Method] = ["kept", "recalibrated", "refitted"]
    return [method for method in methods if len(examples) >= _FEWEST_TO_FIT[method]]


def _fit(method: Method, shipped: Reranker, rows: TrainingSet) -> Reranker:
    if method == "kept":
        return shipped
    logits = rows.logits(shipped.forest)
    if method == "recalibrated":
        return fitting.calibrate(shipped, rows, logits)
    # Labels have mistakes. Those that no model could meet, or that the shipped one all but
    # rules out, would teach the trees to distrust plain matches.
    is_plain_match = shipped.probabilities(rows.spans.maxima(logits)) > _PLAIN_MATCH
    has_right = rows.is_right[rows.leaders(rows.is_right.astype(np.float32))]
    is_credible = np.where(rows.is_answerable, has_right, ~is_plain_match)
    if not has_right.any():
        return shipped
    credible = rows.subset(is_credible.nonzero()[0])
    # The trees for near misses keep their whole weight, so that no labels can teach them away.
    guards = shipped.forest.part(slice(-NEAR_MISS_TREES, None))
    grown = fitting.grow_forest(credible, shipped.features, _TREES, guards)
    own = grown.part(slice(NEAR_MISS_TREES, None), _OWN_SHARE)
    likeness = shipped.forest.part(slice(-NEAR_MISS_TREES), 1 - _OWN_SHARE)
    refitted = replace(shipped, forest=likeness + own + guards)
    return fitting.calibrate(refitted, rows, rows.logits(refitted.forest))


def _cross_validate(method: Method, shipped: Reranker, rows: TrainingSet, folds: Ints) -> Floats:
    scores = np.zeros(len(rows.table), np.float32)
    for fold in np.unique(folds):
        held_out, rest = np.flatnonzero(folds == fold), np.flatnonzero(folds != fold)
        model = _fit(method, shipped, rows.subset(rest)) if len(rest) else shipped
        logits = rows.subset(held_out).logits(model.forest)
        scores[rows.spans.select(held_out)[0]] = model.probabilities(logits)
    return scores


def _is_better(trial: _Trial, best: _Trial) -> bool:
    """Ask a changed model for a gain beyond chance. Examples need only do no harm."""
    gains = best.rows.losses(best.scores) - trial.rows.losses(trial.scores)
    chance = gains.std() / np.sqrt(len(gains))
    return bool(
        gains.mean() >= (-0.5 * chance if trial.method == best.method else 1.5 * chance + 1e-9)
    )
