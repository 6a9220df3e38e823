from dataclasses import replace

import lightgbm
import numpy as np
import pytest

from smsfaq import Entry, Index, InputError, LabelledMessage
from smsfaq.readers import read_faq, read_messages
from smsfaq.reranker.fitting import threshold_for_goal
from smsfaq.reranker.forest import DEPTH, Forest


@pytest.fixture(scope="module")
def labels(examples):
    return read_messages(examples / "messages.csv")


@pytest.fixture
def index(examples, tmp_path):
    return Index.build(examples / "faq.csv", tmp_path)


def test_the_forest_agrees_with_lightgbm_also_after_storage():
    rng = np.random.default_rng(0)
    table = rng.integers(-4, 5, (600, 5)).astype(np.float32) / 10
    is_right = table[:, 0] * table[:, 1] + rng.normal(0, 0.02, 600) > table[:, 2] / 4
    settings = {"objective": "binary", "max_depth": DEPTH, "verbose": -1, "num_threads": 1}
    booster = lightgbm.train(settings, lightgbm.Dataset(table, is_right), 30)
    forest = Forest.from_json(Forest.from_lightgbm(booster.dump_model()["tree_info"]).to_json())
    assert forest.predict(table) == pytest.approx(booster.predict(table, raw_score=True), abs=1e-4)


def test_threshold_for_a_goal():
    scores = np.linspace(0.99, 0.5, 50)
    is_right = np.arange(50) < 38
    assert threshold_for_goal(scores, is_right, 0.05) == scores[38]
    assert threshold_for_goal(scores, is_right, 0.01) is None


@pytest.mark.parametrize("count", [1, 30, 95])
def test_labels_do_not_hurt_other_messages(index, labels, count):
    before = index.evaluate(labels[1::2]).p_at_1
    report = index.train(labels[::2][:count])
    assert report.labels <= count
    assert index.evaluate(labels[1::2]).p_at_1 >= before - 0.03


def test_labels_that_all_have_an_answer_leave_rejection_working(index, labels):
    index.train([label for label in labels if label.matches])
    assert index.evaluate([label for label in labels if not label.matches]).p_at_1 > 0.7


def test_a_labelled_miss_is_mended_and_its_text_is_never_shown(index):
    missed, stray = "my plastic has vanished", "what time do you open the vault"
    index.train([LabelledMessage("1", missed, ("card-block",)), LabelledMessage("2", stray)])
    best = index.ask(missed).matches[0]
    assert (index.ask(missed).decision, best.id) == ("answer", "card-block")
    assert best.question in index.entries["card-block"].wordings
    assert index.ask(stray).decision == "reject"
    assert all(match.id in index.entries for match in index.ask(stray).matches)


def test_labels_add_up_and_the_newest_wins_unless_fresh(index):
    index.train([LabelledMessage("1", "blue moon", ("hours",)), LabelledMessage("2", "red sun")])
    assert index.train([LabelledMessage("1", "Blue moon!", ("card-block",))]).labels == 2
    assert index.ask("blue moon").matches[0].id == "card-block"
    assert index.train([LabelledMessage("3", "green hill")], fresh=True).labels == 1


def test_a_goal_is_met_and_a_rebuild_keeps_the_training(index, labels, examples, tmp_path):
    with pytest.raises(InputError, match="no threshold"):
        index.train([replace(m, matches=("hours",)) for m in labels], max_wrong=0.02)
    report = index.train(labels, max_wrong=0.05)
    assert report.after.wrong <= 0.05
    assert not report.is_estimate
    assert report.after.answered > 0.3
    edited = [entry for entry in read_faq([examples / "faq.csv"]) if entry.id != "hours"]
    rebuilt = Index.build([*edited, Entry("pets", ("Can I bring my dog?",), "No.")], tmp_path)
    kept = report.labels - sum(label.state == "overruled" for label in rebuilt.labels())
    assert (rebuilt.info().threshold, rebuilt.info().labels) == (report.threshold, kept)
    assert rebuilt.ask("cn i brng my dog").matches[0].id == "pets"


def test_changing_the_encoder_trains_again_on_the_stored_labels(index, labels, examples, tmp_path):
    index.train(labels[:50])
    rebuilt = Index.build(examples / "faq.csv", tmp_path, encoder="none")
    assert rebuilt.info().labels == 50
    assert rebuilt.ask("hw 2 deactivte lost atm crd").matches[0].id == "card-block"


def test_a_label_that_names_no_entry_warns_and_is_a_miss(bank, caplog):
    evaluation = bank.evaluate([LabelledMessage("1", "What time do you open?", ("gone",))])
    assert (evaluation.answerable, evaluation.p_at_1) == (1, 0)
    assert "'gone'" in caplog.text


OPEN, CLOSE = ("When are you open?",), ("How do I close my account?",)


def test_a_new_entry_overrules_an_old_no_answer_label(tmp_path):
    entries = [Entry("1", OPEN, "8 to 5."), Entry("2", CLOSE, "Write to us.")]
    strays = [LabelledMessage("a", "do u sell gift cards"), LabelledMessage("b", "do u hire cooks")]
    Index.build(entries, tmp_path).train(strays)
    index = Index.build([*entries, Entry("3", ("Do you sell gift cards?",), "Yes.")], tmp_path)
    assert (index.ask(strays[0].text).decision, index.info().labels) == ("answer", 1)


def test_labels_follow_their_entry_and_not_its_id(tmp_path):
    index = Index.build([Entry("1", OPEN, "8 to 5.")], tmp_path, encoder="none")
    index.train([LabelledMessage("a", "shutters up", ("1",))])
    closing = Entry("1", CLOSE, "Write to us.")
    renumbered = Index.build([closing, Entry("2", OPEN, "8 to 5.")], tmp_path).ask("shutters up")
    assert (renumbered.decision, renumbered.matches[0].id) == ("answer", "2")
    replaced = Index.build([closing, Entry("2", ("Can I pay cash?",), "Yes.")], tmp_path)
    assert (replaced.ask("shutters up").decision, replaced.info().labels) == ("reject", 1)


def test_labels_of_entries_that_are_gone_are_not_trained_on(index, labels):
    gone = [LabelledMessage(label.id, f"{label.text} then", ("gone",)) for label in labels]
    assert index.train([*gone, *labels[:5]]).labels == 5


def test_labels_that_differ_only_in_punctuation_are_reported_as_conflicts(index, caplog):
    index.train([LabelledMessage("a", "Open now?", ("hours",)), LabelledMessage("b", "open now")])
    assert "'a', come again with another label" in caplog.text
