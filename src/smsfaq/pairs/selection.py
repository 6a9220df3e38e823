"""Greedy forward and backward feature selection, by cross-validation."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from sklearn.metrics import brier_score_loss, make_scorer
from sklearn.model_selection import cross_val_score

from smsfaq.errors import InputError
from smsfaq.pairs.learners import folds
from smsfaq.pairs.predictors import Array

Quality = Callable[[list[int]], float]
"""Rates a set of columns; higher is better."""

_DROPPED_SHARE = 0.2  # of the columns in each round; set by hand to keep the rounds few
_SLACK = 0.002  # how much worse the Brier score may get for fewer columns; set by hand
_BRIER = make_scorer(brier_score_loss, response_method="predict_proba", scale_by_half=False)


def cross_validated(learner: Any, rows: Array, labels: Array) -> Quality:
    """Rate columns by held-out Brier score, which tells close rivals apart better than accuracy."""
    validate = partial(cross_val_score, learner, scoring=_BRIER, cv=folds(), error_score="raise")
    return lambda columns: -float(validate(rows[:, columns], labels).mean())


def forward(quality: Quality, count: int) -> list[int]:
    """Add the best of `count` columns until none helps. Return them in the order added."""
    chosen: list[int] = []
    best = -np.inf
    while rest := [column for column in range(count) if column not in chosen]:
        rated = {column: quality([*chosen, column]) for column in rest}
        winner = max(rated, key=rated.__getitem__)
        if rated[winner] <= best:
            break
        chosen, best = [*chosen, winner], rated[winner]
    return chosen


def backward(quality: Quality, count: int) -> list[int]:
    """Drop the least useful columns, round by round, until the quality would fall."""
    kept = list(range(count))
    best = quality(kept)
    while len(kept) > 1:
        missed = sorted(kept, key=lambda column: -quality([c for c in kept if c != column]))
        fewer = sorted(missed[max(1, int(_DROPPED_SHARE * len(kept))) :])
        if (rated := quality(fewer)) < best - _SLACK:
            break
        kept, best = fewer, max(best, rated)
    return kept


def strategy(name: str) -> Callable[[Quality, int], list[int]]:
    """Return `forward` or `backward`."""
    if name not in ("forward", "backward"):
        raise InputError(f"'{name}' is not a selection. Give --select forward or backward.")
    return forward if name == "forward" else backward
