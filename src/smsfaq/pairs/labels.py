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
    """Return the accuracy and F1 of the predictions."""
    from sklearn.metrics import f1_score  # slow to import, and scoring a pair does not need it

    scored = [1] if len(classes) == 2 else classes
    f1 = f1_score(labels, predicted, labels=scored, average="macro", zero_division=0)
    return PairEvaluation(float((labels == predicted).mean()), float(f1), len(labels))
