"""The learners by name, with the settings that grid tuning tries."""

from typing import Any

import numpy as np
from lightgbm import LGBMClassifier
from sklearn.base import clone
from sklearn.ensemble import (
    AdaBoostClassifier,
    GradientBoostingClassifier,
    RandomForestClassifier,
    VotingClassifier,
)
from sklearn.model_selection import GridSearchCV, StratifiedKFold

from smsfaq.errors import InputError
from smsfaq.pairs.labels import evaluation
from smsfaq.pairs.predictors import Array
from smsfaq.pairs.rotation_forest import RotationForest
from smsfaq.pairs.svm import Svm

FOLDS = 3  # set by hand, to keep tuning and selection quick

# The settings below were chosen by cross-validation on the MSRP and ParaPhraser training files.
_LIGHTGBM = LGBMClassifier(
    n_estimators=300,
    learning_rate=0.025,
    num_leaves=8,
    colsample_bytree=0.3,
    subsample=0.7,
    subsample_freq=1,
    max_bin=63,
    random_state=0,
    n_jobs=1,
    verbose=-1,
)
_ENSEMBLE = VotingClassifier([("svm", Svm("linear", C=0.01)), ("trees", _LIGHTGBM)], voting="soft")

LEARNERS: dict[str, tuple[Any, dict[str, list[Any]]]] = {
    "ensemble": (_ENSEMBLE, {"svm__C": [0.003, 0.03], "trees__num_leaves": [4, 8]}),
    "adaboost": (AdaBoostClassifier(random_state=0), {"n_estimators": [50, 150]}),
    "random-forest": (
        RandomForestClassifier(random_state=0),
        {"min_samples_leaf": [3, 10], "max_samples": [0.4]},
    ),
    "rotation-forest": (
        RotationForest(30, min_samples_leaf=0.005, random_state=0),
        {"min_samples_leaf": [0.002, 0.005, 0.015]},
    ),
    "lightgbm": (_LIGHTGBM, {"num_leaves": [4, 8, 16], "n_estimators": [150, 300]}),
    "linear-svm": (Svm("linear"), {"C": [0.001, 0.01, 0.1, 1]}),
    "rbf-svm": (Svm("rbf"), {"C": [1, 4], "sharpness": [0.25, 1]}),
    "gradient-boosting": (
        GradientBoostingClassifier(random_state=0),
        {"max_depth": [2, 4], "max_features": ["sqrt"], "learning_rate": [0.05, 0.1]},
    ),
}


def new_learner(name: str) -> Any:
    """Return an unfitted scikit-learn classifier."""
    if name not in LEARNERS:
        raise InputError(f"'{name}' is not a learner. Give --learner one of {', '.join(LEARNERS)}.")
    return clone(LEARNERS[name][0])


def fit_learner(name: str, rows: Array, labels: Array, *, tune: bool = False) -> Any:
    """Fit a learner, if `tune` with the settings of its grid that cross-validate best."""
    if not tune:
        return new_learner(name).fit(rows, labels)
    grid = LEARNERS[name][1]
    if name == "random-forest":
        grid = {**grid, "class_weight": [_class_weights(labels, power) for power in (0, 0.5, 1)]}
    search = GridSearchCV(new_learner(name), grid, scoring=_accuracy_and_f1, cv=folds())
    return search.fit(rows, labels).best_estimator_


def folds() -> StratifiedKFold:
    """Return the folds of every cross-validation."""
    return StratifiedKFold(FOLDS, shuffle=True, random_state=0)


def _class_weights(labels: Array, power: float) -> dict[int, float]:
    """Weigh rare classes up, since a forest neglects them. A `power` of 1 balances them fully."""
    classes, counts = np.unique(labels, return_counts=True)
    weights = (1 / counts) ** power
    weights /= np.average(weights, weights=counts)
    return dict(zip(classes.tolist(), weights.tolist(), strict=True))


def _accuracy_and_f1(learner: Any, rows: Array, labels: Array) -> float:
    result = evaluation(labels, learner.predict(rows), learner.classes_)
    return result.accuracy + result.f1
