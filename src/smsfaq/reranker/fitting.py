"""Fit the parts of a reranker: trees, calibration and threshold."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Self

import lightgbm
import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from smsfaq.ragged import Floats, Ints, Spans
from smsfaq.reranker.evidence import CONTEXT
from smsfaq.reranker.forest import DEPTH, Forest
from smsfaq.reranker.model import Reranker

Bools = NDArray[np.bool_]

# All set by hand, on the development messages.
_FEATURES_A_TREE = 14
_THRESHOLDS = np.linspace(0.05, 0.99, 95)
_WRONG_ENTRY_COST = 0.5
_THRESHOLD_PULL = 300.0
"""Moving the threshold by 0.1 must gain three messages, and by 0.2 twelve."""
_BLOCK = 256


@dataclass(frozen=True)
class TrainingSet:
    """Labelled candidates, message after message."""

    table: Floats
    is_right: Bools
    spans: Spans
    is_answerable: Bools

    @classmethod
    def collect(cls, messages: Sequence[tuple[Floats, Bools, bool]]) -> Self:
        """Join each message's table, its right rows and whether it has an answer."""
        tables, rights, answerable = zip(*messages, strict=True)
        spans = Spans.from_lengths(np.array([len(table) for table in tables]))
        return cls(np.vstack(tables), np.concatenate(rights), spans, np.array(answerable))

    def subset(self, messages: Ints) -> Self:
        """Return the rows of some messages."""
        rows, spans = self.spans.select(messages)
        answerable = self.is_answerable[messages]
        return type(self)(self.table[rows], self.is_right[rows], spans, answerable)

    def logits(self, forest: Forest) -> Floats:
        """Apply a forest to every candidate."""
        blocks = np.split(self.table, range(_BLOCK, len(self.table), _BLOCK))
        return np.concatenate([forest.predict(block) for block in blocks])

    def leaders(self, values: Floats) -> Ints:
        """Return the row of each message's highest value."""
        return np.lexsort((-values, self.spans.row_numbers()))[self.spans.starts]

    def losses(self, scores: Floats) -> Floats:
        """Return each message's Brier loss, over its right entry and its best wrong one."""
        right = self.spans.maxima(scores * self.is_right)
        wrong = self.spans.maxima(scores * ~self.is_right)
        losses: Floats = (self.is_answerable - right) ** 2 + wrong**2
        return losses


def grow_forest(
    rows: TrainingSet,
    features: Sequence[str],
    trees: int,
    start: Forest | None = None,
    weights: Floats | None = None,
    used: Collection[str] | None = None,
) -> Forest:
    """Boost trees in which more likeness never lowers a score, on top of any that are given."""
    columns = [at for at, name in enumerate(features) if used is None or name in used]
    # Compared on the development messages. Few features a tree make it lean on all of them.
    settings = {
        "objective": "binary",
        "learning_rate": 0.1,
        "max_depth": DEPTH,
        "min_data_in_leaf": int(np.clip(len(rows.is_answerable) // 40, 10, 60)),
        "feature_fraction": min(1, _FEATURES_A_TREE / len(columns)),
        "lambda_l2": 10,
        "max_bin": 63,
        "monotone_constraints": [int(not features[at].startswith(CONTEXT)) for at in columns],
        "monotone_constraints_method": "intermediate",
        "deterministic": True,
        "force_col_wise": True,
        "num_threads": 1,
        "verbose": -1,
    }
    logits = rows.logits(start) if start else None
    data = lightgbm.Dataset(
        rows.table[:, columns], rows.is_right, weight=weights, init_score=logits
    )
    grown = Forest.from_lightgbm(lightgbm.train(settings, data, trees).dump_model()["tree_info"])
    grown = replace(grown, features=np.take(columns, grown.features))
    return start + grown if start else grown


def calibrate(reranker: Reranker, rows: TrainingSet, logits: Floats) -> Reranker:
    """Fit Platt scaling to each message's leader, held to the present scale by made-up cases."""
    leaders = rows.leaders(logits)
    anchors = np.linspace(-4, 4, 9)
    right = 1 / (1 + np.exp(-anchors))
    model = LogisticRegression(alpha=1e-4).fit(
        np.concatenate([logits[leaders], anchors, anchors])[:, None],
        np.concatenate([rows.is_right[leaders], [True] * 9, [False] * 9]),
        sample_weight=np.concatenate([np.ones(len(leaders)), 2 * right, 2 * (1 - right)]),
    )
    slope, intercept = max(float(model.coef_[0, 0]), 0.1), float(model.intercept_[0])
    return replace(reranker, slope=slope, intercept=intercept)


def best_threshold(scores: Floats, is_right: Bools, is_answerable: Bools, default: float) -> float:
    """Return the threshold that gains most, staying near `default` unless the labels insist.

    A right entry gains 1, and accepting a message that has no answer loses at least as much.
    """
    # People label answerable messages more readily than the rest, which count up to double.
    scarcity = np.clip(is_answerable.sum() / max(int((~is_answerable).sum()), 1), 1, 2)
    costs = np.where(is_answerable, _WRONG_ENTRY_COST, scarcity)
    gains = (scores >= _THRESHOLDS[:, None]) @ np.where(is_right, 1, -costs)
    pull = _THRESHOLD_PULL * (_THRESHOLDS - default) ** 2
    return round(float(_THRESHOLDS[np.argmax(gains - pull)]), 2)


def threshold_for_goal(scores: Floats, is_right: Bools, most_wrong: float) -> float | None:
    """Return the lowest threshold at which at most that share of the answers is wrong.

    One wrong answer is added to the count, since the lowest passing threshold is a lucky one.
    """
    thresholds = np.unique(scores[scores >= _THRESHOLDS[0]])
    answered = len(scores) - np.sort(scores).searchsorted(thresholds)
    wrong = (~is_right).sum() - np.sort(scores[~is_right]).searchsorted(thresholds)
    passing = thresholds[(wrong + 1) / (answered + 1) <= most_wrong]
    return float(passing[0]) if len(passing) else None
