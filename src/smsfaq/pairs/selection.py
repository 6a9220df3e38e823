"""Greedy forward and backward feature selection, by cross-validation."""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.base import clone

from smsfaq.errors import InputError
from smsfaq.pairs.learners import brier_skill, folds
from smsfaq.pairs.predictors import Array

Quality = Callable[[list[int]], float]
"""Rates a set of columns; higher is better."""

Strategy = Callable[[Quality, int], list[int]]


def cross_validated(learner: Any, rows: Array, labels: Array) -> Quality:
    """Rate columns by the learner's Brier score on held-out folds."""
    splits = list(folds().split(rows, labels))

    def quality(columns: list[int]) -> float:
        kept = rows[:, columns]
        scores = [
            brier_skill(clone(learner).fit(kept[train], labels[train]), kept[held], labels[held])
            for train, held in splits
        ]
        return float(np.mean(scores))

    return quality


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


def backward(quality: Quality, count: int, share: float = 0.2, slack: float = 0.002) -> list[int]:
    """Drop the least useful `share` of the columns a round, at least one.

    It stops before the quality falls more than `slack` below the best seen.
    """
    kept = list(range(count))
    best = quality(kept)
    while len(kept) > 1:
        missed = sorted(kept, key=lambda column: -quality([c for c in kept if c != column]))
        fewer = sorted(missed[max(1, int(share * len(kept))) :])
        if (rated := quality(fewer)) < best - slack:
            break
        kept, best = fewer, max(best, rated)
    return kept


def strategy(name: str) -> Strategy:
    """Return `forward` or `backward`."""
    if name not in ("forward", "backward"):
        raise InputError(f"'{name}' is not a selection. Give --select forward or backward.")
    return forward if name == "forward" else backward
