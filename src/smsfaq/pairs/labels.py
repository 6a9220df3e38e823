"""Two classes or three, and how predictions of them are scored."""

from collections.abc import Sequence

import numpy as np

from smsfaq.errors import InputError
from smsfaq.pairs.predictors import Array
from smsfaq.pairs.records import Pair, PairEvaluation

THREE_CLASSES = (-1, 0, 1)


def is_graded(pairs: Sequence[Pair]) -> bool:
    """Whether 0 stands for a loose paraphrase among these pairs."""
    return any(pair.graded or pair.label == -1 for pair in pairs)


def labels_of(pairs: Sequence[Pair], *, binary: bool) -> Array:
    """Return the labels. If `binary`, loose and precise paraphrases are one class."""
    if not pairs:
        raise InputError("There are no pairs. Give at least one.")
    for number, pair in enumerate(pairs, 1):
        if pair.label not in THREE_CLASSES:
            place = pair.source or f"Pair {number}"
            raise InputError(f"{place}: the label is {pair.label!r}. Use 1, 0 or -1.")
    labels = np.array([pair.label for pair in pairs], np.int64)
    return (labels >= 0).astype(np.int64) if binary and is_graded(pairs) else labels


def evaluation(labels: Array, predicted: Array, classes: Sequence[int]) -> PairEvaluation:
    """Score predictions."""

    def f1(label: int) -> float:
        true, said = labels == label, predicted == label
        return float(2 * (true & said).sum() / max(int(true.sum() + said.sum()), 1))

    scores = [f1(1)] if len(classes) == 2 else list(map(f1, classes))
    return PairEvaluation(float((labels == predicted).mean()), float(np.mean(scores)), len(labels))
