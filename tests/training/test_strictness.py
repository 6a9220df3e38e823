"""A goal for wrong answers and a threshold, with no labels, few or many."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from smsfaq import Index, InputError
from smsfaq.indexing.contents import TrainingSettings
from smsfaq.readers import read_messages
from smsfaq.reranker.model import Reranker, shipped_reranker
from smsfaq.reranker.strictness import estimated_sure
from smsfaq.training.thresholds import BestMatches, with_thresholds

SHIPPED = shipped_reranker(has_encoder=False)


@pytest.fixture
def index(examples, tmp_path):
    return Index.build(examples / "faq.csv", tmp_path, encoder="none")


def test_with_no_labels_a_goal_withholds_only_direct_answers(index, examples):
    before = index.evaluate(examples / "messages.csv")
    report = index.train(max_wrong=0.005)
    after = index.evaluate(examples / "messages.csv")
    assert "estimate from other FAQs" in report.summary()
    assert (report.threshold, report.sure) == (SHIPPED.threshold, estimated_sure(SHIPPED, 0.005))
    assert after.decisions["answer"] < before.decisions["answer"]
    assert after.reached >= before.reached


def test_settings_outlast_rebuilds_and_training_until_cleared(index, examples, tmp_path):
    def strictness():
        about = Index.open(tmp_path).info()
        return (
            about.threshold,
            about.threshold_is_fixed,
            about.max_wrong,
            about.max_wrong_is_estimate,
        )

    index.train(max_wrong=0.02)
    index.train(threshold=0.77)
    assert strictness() == (0.77, True, 0.02, True)
    (tmp_path / "smsfaq-labels.sqlite").unlink()
    Index.build(examples / "faq.csv", tmp_path)
    assert strictness() == (0.77, True, 0.02, True)
    index.train(read_messages(examples / "messages.csv")[:10])
    Index.build(examples / "faq.csv", tmp_path)
    assert strictness() == (0.77, True, 0.02, True)
    index.train(threshold="none")
    assert strictness() == (SHIPPED.threshold, False, 0.02, True)
    assert index.train(max_wrong="none").sure == pytest.approx(SHIPPED.sure)
    assert strictness() == (SHIPPED.threshold, False, None, False)


@pytest.mark.parametrize("name", ["max_wrong", "threshold"])
@pytest.mark.parametrize("value", [0, 1, -0.1, float("nan"), "5%"])
def test_a_bad_setting_is_refused(bank, name, value):
    with pytest.raises(InputError, match="between 0 and 1"):
        bank.train(**{name: value})


def test_the_command_sets_them_and_info_shows_them(index, smsfaq, tmp_path):
    trained = smsfaq("train", "--index", tmp_path, "--max-wrong", "5%", "--threshold", "0.5")
    assert "estimate from other FAQs" in trained.stdout
    shown = smsfaq("info", "--index", tmp_path).stdout
    assert "5.0% (an estimate from other FAQs)" in shown
    assert "0.500 (set with --threshold)" in shown
    smsfaq("train", "--index", tmp_path, "--max-wrong", "none")
    assert (index.info().max_wrong, index.info().threshold) == (None, 0.5)


def test_an_estimate_reads_the_models_table_and_past_its_end_the_score():
    model = replace(SHIPPED, wrong_shares=((0.5, 0.12), (0.7, 0.05), (0.9, 0.03)))
    assert Reranker.from_json(model.to_json()).wrong_shares == model.wrong_shares
    assert [estimated_sure(model, goal) for goal in (0.2, 0.05, 0.04, 0.01)] == [
        0.5,
        0.7,
        0.9,
        0.99,
    ]
    assert estimated_sure(replace(SHIPPED, wrong_shares=()), 0.05) == 0.95


@given(st.integers(0, 1000), st.sampled_from([0.05, 0.1, 0.2]), st.sampled_from([None, 0.1, 0.8]))
def test_a_measured_goal_bounds_the_direct_answers(seed, goal, threshold):
    rng = np.random.default_rng(seed)
    scores = rng.uniform(0.2, 0.99, 300)
    is_right = (rng.uniform(size=300) < scores) | (scores > 0.85)
    best = BestMatches(scores, is_right, np.ones(300, bool), 300)
    model, measured = with_thresholds(
        SHIPPED, SHIPPED, best, best, TrainingSettings(goal, threshold)
    )
    assert measured == goal
    assert threshold in (None, model.threshold)
    assert model.sure >= SHIPPED.sure
    assert (~is_right[scores >= model.sure]).mean() <= goal
