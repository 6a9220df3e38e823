"""Rotation Forest (Rodriguez, Kuncheva and Alonso 2006) as a scikit-learn classifier."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

Matrix = NDArray[np.float64]

# Weka's defaults.
_GROUP_SIZE = 3
_SAMPLE_SHARE = 0.5


class RotationForest(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Trees that each see all the rows, rotated by PCA within random groups of features.

    Weka prunes its trees; `min_samples_leaf` does that job here.
    """

    def __init__(
        self,
        n_estimators: int = 10,
        *,
        min_samples_leaf: int | float = 2,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.min_samples_leaf = min_samples_leaf
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Grow the trees. Each of `rotations_` also scales the features to equal variance."""
        rows, labels = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(labels)
        self.classes_, labels = np.unique(labels, return_inverse=True)
        random = check_random_state(self.random_state)
        scale = np.where(np.ptp(rows, axis=0) > 0, rows.std(axis=0), 1)
        self.rotations_ = [
            self._rotation(rows / scale, labels, random) / scale[:, None]
            for _ in range(self.n_estimators)
        ]
        self.estimators_ = [
            DecisionTreeClassifier(
                criterion="entropy",
                min_samples_leaf=self.min_samples_leaf,
                random_state=random.randint(2**31 - 1),
            ).fit(rows @ rotation, labels)
            for rotation in self.rotations_
        ]
        return self

    def predict_proba(self, X: ArrayLike) -> Matrix:
        """Return the mean of the trees' class shares."""
        check_is_fitted(self)
        rows = validate_data(self, X, dtype=np.float64, reset=False)
        trees = zip(self.estimators_, self.rotations_, strict=True)
        return np.asarray(
            np.mean([tree.predict_proba(rows @ turn) for tree, turn in trees], axis=0)
        )

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Return the likeliest class."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[likeliest])

    def _rotation(
        self, rows: Matrix, labels: NDArray[np.intp], random: np.random.RandomState
    ) -> Matrix:
        order = random.permutation(rows.shape[1])
        rotation = np.zeros((len(order), len(order)))
        for start in range(0, len(order), _GROUP_SIZE):
            group = order[start : start + _GROUP_SIZE]
            # Leaving out classes and rows gives the same group a different rotation in each tree.
            kept = random.random_sample(len(self.classes_)) < 0.5
            kept[random.randint(len(kept))] = True
            members = np.flatnonzero(kept[labels])
            drawn = random.choice(members, max(1, round(_SAMPLE_SHARE * len(members))))
            sample = rows[np.ix_(drawn, group)]
            sample -= sample.mean(axis=0)
            rotation[np.ix_(group, group)] = np.linalg.eigh(sample.T @ sample)[1]
        return rotation
