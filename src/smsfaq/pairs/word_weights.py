"""Learns a weight for each word that a pair shares, differs in, or swaps for another."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import Ridge
from sklearn.preprocessing import StandardScaler

from smsfaq.pairs.extractor import Extractor
from smsfaq.pairs.features import sets
from smsfaq.pairs.measures import LEARNT
from smsfaq.pairs.predictors import Array
from smsfaq.pairs.records import Pair

# All four were set by hand.
_FOLDS = 5
_PENALTY = 20
# Scaling an input up weakens the ridge penalty on its weights.
_FEATURE_SCALE = 0.3
_WORD_SCALES = {sets.SHARED: 0.4, sets.DIFFERING: 0.6, sets.SWAPPED: 0.8}


def learn_word_weights(
    extractor: Extractor, pairs: Sequence[Pair], rows: Array, labels: Array
) -> None:
    """If `LEARNT` is a feature, give the extractor its weights and fill in its column of `rows`.

    Each pair's value comes from weights learnt without it, or a learner would trust it too much.
    """
    if LEARNT not in extractor.names:
        return
    column = extractor.names.index(LEARNT)
    words = [sets.word_features(extractor.stems(p.first), extractor.stems(p.second)) for p in pairs]
    rows[:, column] = 0
    others = StandardScaler().fit_transform(rows) * _FEATURE_SCALE

    def weights_from(numbers: Array) -> dict[str, float]:
        return _regress([words[n] for n in numbers], others[numbers], labels[numbers])

    folds = _folds_in_order(labels)
    for fold in range(_FOLDS):
        weights = weights_from(np.flatnonzero(folds != fold))
        for number in np.flatnonzero(folds == fold):
            rows[number, column] = sum(weights.get(feature, 0) for feature in words[number])
    extractor.resources.word_weights = weights_from(np.arange(len(pairs)))


def _folds_in_order(labels: Array) -> Array:
    """Neighbours in a file often tell one story, so they stay in one fold."""
    folds = np.empty_like(labels)
    for label in np.unique(labels):
        count = np.count_nonzero(labels == label)
        folds[labels == label] = np.arange(count) * _FOLDS // count
    return folds


def _regress(words: Sequence[list[str]], others: Array, labels: Array) -> dict[str, float]:
    """Ridge regression of the labels on the other features and on the word features that recur."""
    vectorizer = CountVectorizer(analyzer=list, min_df=2)
    try:
        present = vectorizer.fit_transform(words)
    except ValueError:  # no word feature occurs twice
        return {}
    names = vectorizer.get_feature_names_out()
    scales = np.array([_WORD_SCALES[name[0]] for name in names])
    ridge = Ridge(_PENALTY).fit(sparse.hstack([present.multiply(scales), others], "csr"), labels)
    return dict(zip(names, (ridge.coef_[: len(names)] * scales).round(5).tolist(), strict=True))
