"""The learners, their stored form, and feature selection."""

import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.dummy import DummyClassifier
from sklearn.metrics import f1_score
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import check_estimator

from smsfaq.pairs.export import export
from smsfaq.pairs.labels import evaluation
from smsfaq.pairs.learners import LEARNERS, fit_learner, new_learner
from smsfaq.pairs.predictors import mean_probabilities
from smsfaq.pairs.rotation_forest import RotationForest
from smsfaq.pairs.selection import backward, cross_validated, forward
from smsfaq.pairs.svm import _pair_weights


def data(classes, size=240):
    rows, labels = make_classification(
        size, 7, n_informative=4, n_classes=classes, n_clusters_per_class=1, random_state=0
    )
    return rows.astype(np.float32), labels - (classes == 3)


def test_rotation_forest_passes_scikit_learns_checks():
    check_estimator(RotationForest(3), on_skip=None)


def test_rotation_forest_beats_a_tree_on_a_slanted_boundary():
    random = np.random.default_rng(0)
    rows = random.normal(size=(1200, 3)) + 2 * random.normal(size=(1200, 1))
    labels = rows[:, 0] > rows[:, 1]
    forest, tree = (
        learner.fit(rows[:100], labels[:100]).score(rows[100:], labels[100:])
        for learner in (RotationForest(random_state=0), DecisionTreeClassifier(random_state=0))
    )
    assert forest > tree + 0.05


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("name", LEARNERS)
def test_the_stored_arrays_predict_as_the_learner_does(name, classes):
    rows, labels = data(classes)
    fitted = fit_learner(name, rows[:120], labels[:120])
    stored = mean_probabilities(export(fitted), rows[120:])
    assert stored == pytest.approx(fitted.predict_proba(rows[120:]), abs=1e-6)
    assert (fitted.classes_[stored.argmax(axis=1)] == labels[120:]).mean() > 0.6


def test_svm_margins_agree_with_libsvm():
    rows, labels = data(3)
    svm = SVC(kernel="linear", decision_function_shape="ovo").fit(rows, labels)
    margins = rows @ svm.support_vectors_.T @ _pair_weights(svm) + svm.intercept_
    assert margins == pytest.approx(svm.decision_function(rows), abs=1e-4)


@pytest.mark.parametrize("name", LEARNERS)
def test_grids_name_real_settings(name):
    assert LEARNERS[name][1].keys() <= new_learner(name).get_params().keys()


@pytest.mark.filterwarnings("error")
def test_tuning_a_forest_weighs_up_a_rare_class():
    random = np.random.default_rng(0)
    labels = (random.random(300) < 0.15).astype(int)
    rows = random.normal(size=(300, 2)) + labels[:, None] * 0.7
    weights = fit_learner("random-forest", rows, labels, tune=True).class_weight
    assert weights[1] > weights[0]


def test_tuning_picks_from_the_grid():
    assert fit_learner("rbf-svm", *data(3), tune=True).C in LEARNERS["rbf-svm"][1]["C"]


@pytest.mark.parametrize("select", [forward, backward])
def test_selection_keeps_the_columns_that_matter(select):
    rows = np.random.default_rng(0).normal(size=(400, 5))
    labels = (2 * rows[:, 3] + rows[:, 1] > 0).astype(int)
    kept = select(cross_validated(new_learner("linear-svm"), rows, labels), 5)
    assert {1, 3} <= set(kept)
    assert len(kept) < 5


@pytest.mark.parametrize("classes", [2, 3])
def test_columns_are_rated_by_the_brier_score_over_all_classes(classes):
    labels = np.arange(90) % classes - (classes == 3)
    quality = cross_validated(DummyClassifier(), np.zeros((90, 1)), labels)
    assert quality([0]) == pytest.approx(1 / classes - 1)


@pytest.mark.parametrize(("classes", "average"), [((0, 1), "binary"), ((-1, 0, 1), "macro")])
def test_f1_agrees_with_scikit_learn(classes, average):
    labels, predicted = np.random.default_rng(0).choice(classes, (2, 50))
    expected = f1_score(labels, predicted, average=average)
    assert evaluation(labels, predicted, classes).f1 == pytest.approx(expected)
