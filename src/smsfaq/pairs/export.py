"""Copies a fitted learner into the arrays of `predictors`."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from lightgbm import LGBMClassifier
from sklearn.ensemble import (
    AdaBoostClassifier,
    GradientBoostingClassifier,
    RandomForestClassifier,
    VotingClassifier,
)

from smsfaq.pairs.predictors import Array, Predictor, Trees
from smsfaq.pairs.rotation_forest import RotationForest
from smsfaq.pairs.svm import Svm

_NOTHING = np.empty(0)


class _Tree(NamedTuple):
    features: Array
    thresholds: Array
    children: Array
    values: Array


def export(learner: Any) -> list[Predictor]:
    """Return predictors whose mean is the learner's `predict_proba`."""
    classes = len(learner.classes_)
    # A booster grows a tree a round for each class, or with two classes only for the second.
    columns = np.eye(classes)[1:] if classes == 2 else np.eye(classes)
    match learner:
        case VotingClassifier():
            return [part for member in learner.estimators_ for part in export(member)]
        case Svm():
            return [learner.machine_]
        case RandomForestClassifier():
            return [_join(_averaged(learner))]
        case RotationForest():
            trees = [
                tree._replace(features=tree.features + number * learner.n_features_in_)
                for number, tree in enumerate(_averaged(learner))
            ]
            return [_join(trees, rotation=np.hstack(learner.rotations_))]
        case AdaBoostClassifier():
            votes = np.where(np.eye(classes), 1, -1 / (classes - 1)) / (classes - 1)
            weights = learner.estimator_weights_ / learner.estimator_weights_.sum()
            trees = [
                tree._replace(values=weight * votes[tree.values.argmax(axis=1)])
                for tree, weight in zip(map(_copy, learner.estimators_), weights, strict=False)
            ]
            return [_join(trees, np.zeros(classes))]
        case GradientBoostingClassifier():
            trees = [
                tree._replace(values=tree.values * column * learner.learning_rate)
                for stage in learner.estimators_
                for tree, column in zip(map(_copy, stage), columns, strict=True)
            ]
            return [_join(trees, np.log(learner.init_.class_prior_))]
        case LGBMClassifier():
            trees = [
                _copy_lightgbm(tree["tree_structure"], columns[number % len(columns)])
                for number, tree in enumerate(learner.booster_.dump_model()["tree_info"])
            ]
            return [_join(trees, np.zeros(classes))]
    raise TypeError(f"{type(learner).__name__} cannot be stored")


def _copy(estimator: Any) -> _Tree:
    tree = estimator.tree_
    children = np.column_stack([tree.children_left, tree.children_right])
    return _Tree(tree.feature, tree.threshold, children, tree.value[:, 0])


def _averaged(forest: Any) -> list[_Tree]:
    trees = list(map(_copy, forest.estimators_))
    return [tree._replace(values=tree.values / len(trees)) for tree in trees]


def _copy_lightgbm(root: dict[str, Any], column: Array) -> _Tree:
    def nodes() -> Iterator[tuple[int, float, tuple[int, int], Array]]:
        queue = [root]
        for node in queue:
            if "leaf_value" in node:
                yield 0, 0, (-1, -1), node["leaf_value"] * column
            else:
                yield node["split_feature"], node["threshold"], (len(queue), len(queue) + 1), column
                queue.extend([node["left_child"], node["right_child"]])

    return _Tree(*map(np.array, zip(*nodes(), strict=True)))


def _join(trees: list[_Tree], logits: Array = _NOTHING, rotation: Array = _NOTHING) -> Trees:
    sizes = np.array([len(tree.features) for tree in trees])
    roots = sizes.cumsum() - sizes
    features, thresholds, children, values = map(np.concatenate, zip(*trees, strict=True))
    children = np.where(children < 0, -1, children + roots.repeat(sizes)[:, None])
    return Trees(roots, features, thresholds, children, values, logits, rotation)
