"""Support vector machines that give probabilities."""

from dataclasses import replace
from itertools import combinations
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVC

from smsfaq.pairs.predictors import Array, Kernel, mean_probabilities


class Svm(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """An SVM on standardised features, then logistic regression on its margins (Platt 1999).

    The RBF kernel's gamma is `sharpness` over the number of features.
    """

    def __init__(self, kernel: str = "rbf", C: float = 1.0, sharpness: float = 1.0) -> None:
        self.kernel = kernel
        self.C = C
        self.sharpness = sharpness

    def fit(self, X: Array, y: Array) -> Self:
        """Fit the margins, and fold the regression on them into their weights."""
        scaler, nothing = StandardScaler().fit(X), np.empty(0)
        machine = Kernel(scaler.mean_, scaler.scale_, nothing, nothing, nothing)
        if self.kernel == "linear":
            svm = LinearSVC(C=self.C, dual=False).fit(machine.inputs(X), y)
            weights = svm.coef_.T
        else:
            machine = replace(machine, scale=machine.scale * np.sqrt(X.shape[1] / self.sharpness))
            svm = SVC(C=self.C, gamma=1.0).fit(machine.inputs(X), y)
            machine, weights = replace(machine, supports=svm.support_vectors_), _pair_weights(svm)
        margins = [
            machine.inputs(block) @ weights for block in np.array_split(X, len(X) // 500 + 1)
        ]
        regression = LogisticRegression().fit(np.concatenate(margins), y)
        weights, logits = weights @ regression.coef_.T, regression.intercept_
        if len(logits) == 1:
            weights, logits = np.pad(weights, ((0, 0), (1, 0))), np.pad(logits, (1, 0))
        self.classes_ = svm.classes_
        self.machine_ = replace(machine, weights=weights, logits=logits)
        return self

    def predict_proba(self, X: Array) -> Array:
        """Return each row's probability of each class."""
        return mean_probabilities([self.machine_], X)

    def predict(self, X: Array) -> Array:
        """Return the likeliest class."""
        return np.asarray(self.classes_[self.predict_proba(X).argmax(axis=1)])


def _pair_weights(svm: SVC) -> Array:
    """Unpack libsvm's coefficients into a column for each pair of classes."""
    owners = np.arange(len(svm.classes_)).repeat(svm.n_support_)
    return np.column_stack(
        [
            svm.dual_coef_[j - 1] * (owners == i) + svm.dual_coef_[i] * (owners == j)
            for i, j in combinations(range(len(svm.classes_)), 2)
        ]
    )
