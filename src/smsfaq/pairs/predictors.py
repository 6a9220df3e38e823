"""Fitted learners as plain arrays, which need no pickle and outlive the libraries' versions.

The reranker keeps its own `Forest`, which holds only trees of depth 4. A random forest's are
deeper, and `Trees` is too slow for the reranker: 290 µs against 48 for 200 trees on 16 rows.
skops takes 2.8 s to import, and no library could read the models that users have already stored.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist
from scipy.special import softmax

Array = NDArray[Any]

_ROWS_AT_ONCE = 500  # set by hand, to bound memory


@dataclass(frozen=True)
class Trees:
    """Decision trees whose leaves add up to class probabilities, or to their logits."""

    roots: Array
    features: Array
    thresholds: Array
    children: Array
    """Each node's left and right child. Children follow their parent, and a leaf has -1."""
    values: Array
    logits: Array
    """What the logits start from. It is empty if the leaves hold probabilities."""
    rotation: Array
    """What the rows are multiplied by before the trees see them, unless it is empty."""

    def probabilities(self, rows: Array) -> Array:
        """Return each row's probability of each class."""
        rows = (rows @ self.rotation if self.rotation.size else rows).astype(np.float32)
        nodes = np.tile(self.roots, (len(rows), 1))
        while (inner := np.nonzero(self.children[nodes, 0] > nodes))[0].size:
            at = nodes[inner]
            goes_right = rows[inner[0], self.features[at]] > self.thresholds[at]
            nodes[inner] = np.maximum(self.children[at, goes_right.astype(np.intp)], at + 1)
        sums = self.values[nodes].sum(axis=1, dtype=np.float64)
        return np.asarray(softmax(sums + self.logits, axis=1) if self.logits.size else sums)


@dataclass(frozen=True)
class Kernel:
    """Logits that are linear in the scaled rows, or in their RBF kernel with `supports`."""

    mean: Array
    scale: Array
    supports: Array
    weights: Array
    logits: Array

    def inputs(self, rows: Array) -> Array:
        """Return what `weights` multiply. The kernel's gamma is part of `scale`."""
        scaled: Array = (rows - self.mean) / self.scale
        if not self.supports.size:
            return scaled
        return np.asarray(np.exp(-cdist(scaled, self.supports, "sqeuclidean")))

    def probabilities(self, rows: Array) -> Array:
        """Return each row's probability of each class."""
        return np.asarray(softmax(self.inputs(rows) @ self.weights + self.logits, axis=1))


Predictor = Trees | Kernel


def mean_probabilities(predictors: Sequence[Predictor], rows: Array) -> Array:
    """Return the mean of the predictors' probabilities, in bounded memory."""
    blocks = np.split(rows, range(_ROWS_AT_ONCE, len(rows), _ROWS_AT_ONCE))
    return np.concatenate(
        [np.mean([part.probabilities(block) for part in predictors], axis=0) for block in blocks]
    )
