"""The model through the Python API and the command line."""

import json
import random
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from smsfaq.cli.pairs import app
from smsfaq.errors import InputError
from smsfaq.pairs import Pair, PairModel, PairOptions
from smsfaq.pairs.extractor import Extractor
from smsfaq.pairs.feature_sets import LEXICAL
from smsfaq.pairs.measures import LEARNT
from smsfaq.pairs.resources import Resources
from smsfaq.pairs.word_weights import learn_word_weights

WORDS = (
    "bank card money river stone house green train paper window music garden winter road".split()
)
QUICK = PairOptions(features="cosine:stems,wer:tokens:low", learner="linear-svm", encoder="none")
SAME = ("green train paper window", "green train paper window")
APART = ("green train paper window", "bank card money river")


def graded_pairs(count=45):
    """Precise pairs share six words of six, loose ones three, and the rest none."""
    chance, pairs = random.Random(0), []
    for number in range(count):
        words, label = chance.sample(WORDS, 12), number % 3 - 1
        start = 3 - 3 * label
        pairs.append(Pair(" ".join(words[:6]), " ".join(words[start : start + 6]), label))
    return pairs


@pytest.fixture
def saved(tmp_path):
    PairModel.train(graded_pairs(), QUICK).save(tmp_path / "model")
    return tmp_path / "model"


def rewrite(path, name, change):
    with zipfile.ZipFile(path) as archive:
        members = {member: archive.read(member) for member in archive.namelist()}
    members[name] = change(members[name])
    with zipfile.ZipFile(path, "w") as archive:
        for member, content in members.items():
            archive.writestr(member, content)


def test_the_commands_with_default_options(tmp_path):
    def run(*arguments):
        result = CliRunner().invoke(app, [*arguments, "--model", str(tmp_path / "new" / "model")])
        assert result.exit_code == 0, result.exception
        return result.stdout

    rows = "".join(f"{pair.first},{pair.second},{pair.label}\n" for pair in graded_pairs())
    (file := tmp_path / "pairs.csv").write_text(f"text1,text2,label\n{rows}")
    assert "2 classes" in run("train", str(file), "--binary")
    assert json.loads(run("eval", str(file), "--json")) == {"accuracy": 1, "f1": 1, "pairs": 45}
    assert run("score", *APART).endswith(" not a paraphrase\n")
    assert json.loads(run("score", *SAME, "--json"))["score"] > 0.5


def test_three_classes(saved):
    model = PairModel.load(saved)
    assert model.classes == (-1, 0, 1)
    assert [score.label for score in model.score_many([SAME, APART])] == [1, -1]
    assert model.evaluate(graded_pairs()).f1 == 1


def test_binary_leaves_two_classes_as_they_are():
    pairs = [replace(pair, label=int(pair.label == 1)) for pair in graded_pairs()]
    model = PairModel.train(pairs, replace(QUICK, binary=True, language="de-AT"))
    assert (model.classes, model.language) == ((0, 1), "de")
    assert model.evaluate(pairs).accuracy == 1


def test_scores_survive_saving_and_ignore_other_pairs(tmp_path):
    model = PairModel.train(graded_pairs(), PairOptions(encoder="none"))
    model.save(tmp_path / "model")
    pair = ("green trains, 2 of them", "a green window")
    among_others = PairModel.load(tmp_path / "model").score_many([SAME, pair, APART])[1]
    assert among_others.score == pytest.approx(model.score(*pair).score, abs=1e-9)


def swapped_pairs():
    """Every pair differs in one word. Only which words they are tells the class."""
    chance, swaps = random.Random(0), [("buy", "sell", 0), ("buy", "get", 1)] * 30
    starts = (" ".join(chance.sample(WORDS, 4)) for _ in swaps)
    return [
        Pair(f"{s} {a}", f"{s} {b}", label) for s, (a, b, label) in zip(starts, swaps, strict=True)
    ]


def test_the_model_learns_which_words_swap(tmp_path):
    options = replace(QUICK, features="jaccard:stems,learnt:stems")
    PairModel.train(swapped_pairs(), options).save(tmp_path / "model")
    scores = PairModel.load(tmp_path / "model").score_many(
        [("we get tea", "we buy tea"), ("we sell tea", "we buy tea")]
    )
    assert [score.label for score in scores] == [1, 0]


def test_word_weights_do_not_give_a_training_pair_its_own_label():
    pairs = [Pair(f"{n // 2}", "x", n // 2 % 2) for n in range(40)]
    labels, rows = np.array([pair.label for pair in pairs]), np.zeros((40, 1))
    extractor = Extractor.fit([LEARNT], Resources(), ["x"])
    learn_word_weights(extractor, pairs, rows, labels)
    assert rows == pytest.approx(0, abs=1e-3)
    assert ((extractor.rows(pairs)[:, 0] > 0) == labels).all()


def test_two_pairs_are_enough_and_russian_needs_no_encoder():
    pairs = [Pair("кот спит", "кот уснул", 1), Pair("идёт дождь", "цены растут", 0)]
    model = PairModel.train(pairs, PairOptions(language="ru"))
    assert model.features == LEXICAL
    assert 0 < model.score("кот", "дождь").score < 1


def test_selection_stores_only_the_chosen_features():
    options = replace(QUICK, features="text_length:tokens,lcs:tokens", select="forward", tune=True)
    assert PairModel.train(graded_pairs(), options).features[0] == "lcs:tokens"


def test_a_model_of_format_1_still_opens():
    model = PairModel.load(Path(__file__).with_name("format-1.pairs"))
    pairs = [SAME, APART, ("we get tea", "we buy tea"), ("we sell tea", "we buy tea")]
    scores = [score.score for score in model.score_many(pairs)]
    assert scores == pytest.approx([0.92, 0.01, 0.88, 0.04], abs=0.02)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"learner": "magic"}, "--learner one of"),
        ({"select": "sideways"}, "forward or backward"),
        ({"language": "Russian"}, "not a language code"),
        ({"features": "amaral"}, "need an encoder"),
        ({"clusters": (Path("one"),)}, "three times"),
    ],
)
def test_bad_options(change, message):
    with pytest.raises(InputError, match=message):
        PairModel.train(graded_pairs(), replace(QUICK, **change))


@pytest.mark.parametrize(
    ("pairs", "message"),
    [([], "no pairs"), ([Pair("a", "b", 1)], "too few"), ([Pair("a", "b", 5)], "label is 5")],
)
def test_bad_training_pairs(pairs, message):
    with pytest.raises(InputError, match=message):
        PairModel.train(pairs, QUICK)


def test_an_empty_text_is_refused(saved):
    with pytest.raises(InputError, match="second text is empty"):
        PairModel.load(saved).score("hello", " ")


def test_saving_replaces_only_models(saved):
    model = PairModel.load(saved)
    model.save(saved)
    (notes := saved.with_name("notes.txt")).write_text("mine")
    for path in (notes, saved.parent, notes / "model"):
        with pytest.raises(InputError, match="Give --model"):
            model.save(path)
    assert sorted(path.name for path in saved.parent.iterdir()) == ["model", "notes.txt"]


def test_missing_later_and_damaged_models(saved):
    with pytest.raises(InputError, match="No such file"):
        PairModel.load(saved.with_name("other"))
    rewrite(saved, "smsfaq-pairs.json", lambda text: text.replace(b'"format": 1', b'"format": 9'))
    with pytest.raises(InputError, match="later smsfaq"):
        PairModel.load(saved)
    saved.write_bytes(saved.read_bytes()[:200])
    with pytest.raises(InputError, match="damaged"):
        PairModel.load(saved)


def test_a_pickled_array_is_refused(saved):
    np.save(pickled := saved.with_name("array.npy"), np.array([0.0, 0.0, 0.0], object))
    rewrite(saved, "0/logits.npy", lambda _: pickled.read_bytes())
    with pytest.raises(InputError, match="damaged") as refusal:
        PairModel.load(saved)
    assert "allow_pickle" in str(refusal.value.__cause__)


def test_loading_a_model_imports_no_learner(saved):
    script = (
        "import sys, smsfaq.cli.pairs; from smsfaq.pairs import PairModel;"
        "PairModel.load(sys.argv[1]).score('a', 'b');"
        "assert not {'nltk', 'sklearn', 'lightgbm', 'pandas'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, saved], check=True)
