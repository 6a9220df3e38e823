"""Learns what particular words add to the other features: which may differ, which swap freely."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.linear_model import Ridge
from sklearn.preprocessing import StandardScaler

from smsfaq.pairs.extractor import Extractor
from smsfaq.pairs.features import sets
from smsfaq.pairs.measures import LEARNT
from smsfaq.pairs.predictors import Array
from smsfaq.pairs.records import Pair

_FOLDS = 5
_PENALTY = 20
# The larger a kind of input, the less the penalty holds its weights down.
_FEATURE_SCALE = 0.3
_CUE_SCALES = {sets.SHARED: 0.4, sets.DIFFERING: 0.6, sets.SWAPPED: 0.8}


def learn_word_weights(
    extractor: Extractor, pairs: Sequence[Pair], rows: Array, labels: Array
) -> None:
    """If `LEARNT` is a feature, give the extractor its weights and fill in its column of `rows`.

    Each pair's value comes from weights learnt without it, or a learner would trust it too much.
    """
    if LEARNT not in extractor.names:
        return
    column = extractor.names.index(LEARNT)
    cues = [sets.cues(extractor.stems(pair.first), extractor.stems(pair.second)) for pair in pairs]
    rows[:, column] = 0
    others = StandardScaler().fit_transform(rows) * _FEATURE_SCALE

    def weights_from(numbers: Array) -> dict[str, float]:
        return _regress([cues[n] for n in numbers], others[numbers], labels[numbers])

    folds = _folds_in_order(labels)
    for fold in range(_FOLDS):
        weights = weights_from(np.flatnonzero(folds != fold))
        for number in np.flatnonzero(folds == fold):
            rows[number, column] = sum(weights.get(cue, 0) for cue in cues[number])
    extractor.resources.word_weights = weights_from(np.arange(len(pairs)))


def _folds_in_order(labels: Array) -> Array:
    """Neighbours in a file often tell one story, so they stay in one fold."""
    folds = np.empty_like(labels)
    for label in np.unique(labels):
        count = np.count_nonzero(labels == label)
        folds[labels == label] = np.arange(count) * _FOLDS // count
    return folds


def _regress(cues: Sequence[list[str]], others: Array, labels: Array) -> dict[str, float]:
    """Ridge regression of the labels on the other features and on the cues that recur."""
    counts = Counter(cue for own in cues for cue in own)
    columns = {cue: n for n, cue in enumerate(cue for cue in counts if counts[cue] > 1)}
    if not columns:
        return {}
    cells = [(row, columns[cue]) for row, own in enumerate(cues) for cue in own if cue in columns]
    present = sparse.csr_array(
        (np.ones(len(cells)), np.transpose(cells)), (len(cues), len(columns))
    )
    scales = np.array([_CUE_SCALES[cue[0]] for cue in columns])
    ridge = Ridge(_PENALTY).fit(sparse.hstack([present * scales, others], "csr"), labels)
    return dict(zip(columns, (ridge.coef_[: len(columns)] * scales).round(5).tolist(), strict=True))
