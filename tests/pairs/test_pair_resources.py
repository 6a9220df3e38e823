"""Lemmas, phonetic keys, clusters and the thesaurus."""

import math
import os
import sys
from types import SimpleNamespace

import numpy as np
import pytest

from smsfaq.errors import InputError
from smsfaq.pairs import PairOptions
from smsfaq.pairs.extractor import Extractor
from smsfaq.pairs.feature_sets import AMARAL, LOUKACHEVITCH, PARTS
from smsfaq.pairs.features import clusters, thesaurus
from smsfaq.pairs.features.wordnet import read_senses
from smsfaq.pairs.resources import Resources

RUSSIAN = """# Made for this test
02084071-n\trus:lemma\tсобака
02084071-n\trus:lemma\tпёс
02114100-n\trus:lemma\tволк
02114100-n\trus:def\t0\tзверь
"""


@pytest.fixture(scope="module")
def english():
    resources = Resources()
    try:
        _ = resources.wordnet
    except InputError:
        stop = pytest.fail if os.getenv("CI") else pytest.skip
        stop("WordNet is not installed: set NLTK_DATA")
    return resources


@pytest.fixture(scope="module")
def russian(english, tmp_path_factory):
    path = tmp_path_factory.mktemp("thesaurus") / "rus.tab"
    path.write_text(RUSSIAN, "utf-8")
    return Resources.from_options(PairOptions(language="ru", thesaurus=path))


def row(names, resources, first, second):
    return Extractor.fit(names, resources, [first, second]).compare(first, [second])[0].tolist()


@pytest.mark.parametrize(
    ("language", "representation", "word", "units"),
    [
        ("en", "lemmas", "mice", ["mouse"]),
        ("en", "metaphone", "smith", ["SM0"]),
        ("en", "metaphone", "knight", ["NT"]),
        ("en", "metaphone", "b52", ["b52"]),
        ("en", "bigrams", "ab", ["_a", "ab", "b_"]),
        ("ru", "metaphone", "мир", ["мир"]),
        ("ru", "tagged", "украли", ["украсть/verb"]),
    ],
)
def test_representations(language, representation, word, units):
    assert Resources(language).analyser(representation)(word) == units


def test_turians_clusters_are_looked_up_by_token_then_lemma_then_stem(tmp_path):
    lines = ["00\tmice\t5", "01\tmouse\t9", "01\tgoose\t3", "10\thappi\t1", "11\tMouse\t2"]
    paths = [tmp_path / name for name in "abc"]
    for path, count in zip(paths, (5, 1, 2), strict=True):
        path.write_text("\n".join(lines[:count]))
    resources = Resources.from_options(PairOptions(clusters=tuple(paths), encoder="none"))
    cluster = resources.analyser("clusters3200")
    assert cluster("mice") != cluster("mouse") == cluster("geese")
    assert cluster("happiness")[0].startswith("#")
    assert cluster("zebra") == ["zebra"]
    assert np.isfinite(row(AMARAL, resources, "Three blind mice", "a mouse!")).all()


def test_induced_clusters_group_close_vectors(monkeypatch):
    monkeypatch.setattr(clusters, "CLUSTER_COUNTS", (2, 4))
    coarse, fine = clusters.induce_clusters(["cat", "dog", "may", "june"], Resources().encoder)
    assert coarse["cat"] == coarse["dog"] != coarse["may"] == coarse["june"]
    assert len(set(fine.values())) == 4


@pytest.mark.parametrize("read", [clusters.read_clusters, read_senses])
def test_a_wrong_resource_file_is_refused_by_line(read, tmp_path):
    (path := tmp_path / "words.txt").write_text("\nnot what was wanted\n")
    with pytest.raises(InputError, match=r"words\.txt, line 2"):
        read(path)


def test_missing_resources_say_how_to_get_them(monkeypatch):
    with pytest.raises(InputError, match="--thesaurus"):
        _ = Resources("ru").wordnet
    with pytest.raises(InputError, match="--encoder none"):
        _ = Resources("en", "none").encoder
    monkeypatch.setitem(sys.modules, "simplemma", None)
    with pytest.raises(InputError, match="'pairs' extra"):
        Resources().analyser("lemmas")


@pytest.mark.parametrize("words", [("dog", "wolf"), ("car", "bicycle"), ("sofa", "couch")])
def test_paths_agree_with_nltk(english, words):
    wordnet = english.wordnet
    ours, theirs = map(wordnet.concepts, words)
    distances = [a.shortest_path_distance(b) for a in ours for b in theirs]
    route = wordnet.route(*words, "hypernyms")
    assert route.nodes == 1 + min(distance for distance in distances if distance is not None)
    scaled = math.log(40 * route.start.path_similarity(route.end), 40)
    assert thesaurus.leacock_chodorow(route, wordnet) == pytest.approx(scaled)
    assert thesaurus.linear_path(route, wordnet) == 1 - route.nodes / 40


def test_leacock_chodorow_on_the_papers_example(monkeypatch):
    monkeypatch.setattr(thesaurus, "LONGEST_PATH", 29)
    neighbours = SimpleNamespace(nodes=2)
    assert thesaurus.leacock_chodorow(neighbours, None) == pytest.approx(0.7941, abs=1e-4)


def test_information_measures_agree_with_nltk(russian):
    wordnet = russian.wordnet
    route = wordnet.route("собака", "волк", "hypernyms")
    above = {s for end in (route.start, route.end) for path in end.hypernym_paths() for s in path}
    counts = {"n": {0: 1} | {s.offset(): math.exp(-wordnet.information(s)) for s in above}}
    lin, jcn = route.start.lin_similarity, route.start.jcn_similarity
    assert thesaurus.lin(route, wordnet) == pytest.approx(lin(route.end, counts))
    assert thesaurus.jiang_conrath(route, wordnet) == pytest.approx(min(1, jcn(route.end, counts)))
    assert wordnet.information(route.top) < wordnet.information(route.start)


def test_more_relations_give_shorter_paths(english):
    def nodes(one, other, relations):
        route = english.wordnet.route(one, other, relations)
        return route.nodes if route else math.inf

    assert nodes("finger", "hand", "hypernyms") > nodes("finger", "hand", "wholes") == 2
    assert nodes("decide", "decision", "wholes") > nodes("decide", "decision", "all") == 2


def test_the_matrix_limits_paths_and_caps_each_word(russian):
    names = ["lch_hypernyms_2:tagged", "lch_hypernyms_3:tagged"]
    wolf = 1 - math.log(3, 40)
    assert row(names, russian, "у Деми собаки", "у Деми волки") == pytest.approx(
        [1 / 2, (1 + wolf) / 2]
    )
    assert row(names, russian, "собака", "пес и волк") == pytest.approx([1 / math.sqrt(2)] * 2)


@pytest.mark.parametrize(
    ("one", "other", "similarity"),
    [
        ("Россия", "российский", 1),
        ("требует", "потребовал", 1),
        ("млрд", "миллиарда", 1),
        ("правило", "православие", 0),
        ("волк", "волосок", 0),
    ],
)
def test_derivatives_and_abbreviations_count_as_synonyms(russian, one, other, similarity):
    assert row(["lch_hypernyms_2:tagged"], russian, one, other) == [similarity]


def test_parts_of_speech_of_the_words_that_differ(english, russian):
    assert row(PARTS, russian, "кот быстро бежит", "кот и рыжий пёс спят") == [1, 2, 1, 1, 1]
    assert row(PARTS, english, "the sofa arrived quickly", "sofa arrived") == [0, 0, 0, 1, 1]
    assert np.isfinite(row(LOUKACHEVITCH, english, "the", "?")).all()
