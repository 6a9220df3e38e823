"""Each measure against a reference library or a worked example."""

import math
import random
import zlib

import bm25s
import jellyfish
import numpy as np
import pytest
from nltk import edit_distance, jaccard_distance
from sacrebleu.metrics import TER

from smsfaq import errors
from smsfaq.pairs.extractor import Extractor
from smsfaq.pairs.feature_sets import AMARAL, LEXICAL, VECTORS
from smsfaq.pairs.measures import LEARNT
from smsfaq.pairs.resources import Resources

CORPUS = ["red fox"] + [f"the cat {n}" for n in range(3)] + [f"the dog {n}" for n in range(4)]


def value(name, first, second, corpus=CORPUS):
    return float(Extractor.fit([name], Resources(), corpus).compare(first, [second])[0, 0])


def values(name, pairs):
    extractor = Extractor.fit([name], Resources(), CORPUS)
    return [extractor.compare(" ".join(a), [" ".join(b)])[0, 0] for a, b in pairs]


@pytest.fixture(scope="module")
def pairs():
    """Texts with repeated words, and copies with a phrase moved and some words changed."""
    chance, words = random.Random(0), [f"w{n}" for n in range(25)]
    made = []
    for _ in range(120):
        text = chance.choices(words, k=chance.randint(1, 18))
        start, end = sorted(chance.choices(range(len(text) + 1), k=2))
        moved = text[start:end] + text[:start] + text[end:]
        edited = [w if chance.random() < 0.8 else chance.choice(words) for w in moved]
        made.append((text, edited[: chance.randint(len(text) // 2 + 1, len(text))]))
    return made + [(b, a) for a, b in made]


def test_amaral_has_79_features():
    assert len(set(AMARAL)) == 79


def test_bleu_smooths_above_unigrams_and_penalises_a_short_message():
    expected = math.exp(1 - 5 / 4) * (3 / 4 * 2 / 4 * 1 / 3) ** (1 / 3)
    assert value("bleu3:tokens", "a b x d", "a b c d e") == pytest.approx(expected)


def test_meteor_matches_neither_stems_nor_synonyms_nor_another_case():
    assert value("meteor:marked", "cats sofa Red", "cat couch red") == 0
    assert value("meteor:tokens", "a b", "a b c") == pytest.approx(2 / 2.9 * (1 - 0.5 / 8))


def test_word_error_rate_and_jaccard_agree_with_nltk(pairs):
    rates = [edit_distance(a, b) / len(b) for a, b in pairs]
    assert values("wer:tokens", pairs) == pytest.approx(rates)
    overlaps = [1 - jaccard_distance(set(a), set(b)) for a, b in pairs]
    assert values("jaccard:tokens", pairs) == pytest.approx(overlaps)


def test_translation_edit_rate_follows_sacrebleu(pairs):
    ter = TER()
    expected = [ter.sentence_score(" ".join(a), [" ".join(b)]).num_edits for a, b in pairs]
    edits = np.rint(np.array(values("ter:tokens", pairs)) * [len(b) for _, b in pairs])
    # Both searches are greedy, and they break ties between alignments differently.
    assert (edits == expected).mean() > 0.9
    assert np.abs(edits - expected).mean() < 0.1


def test_translation_edit_rate_on_snovers_example():
    reference = "saudi arabia denied this week information published in the american new york times"
    hypothesis = "this week the saudis denied information published in the new york times"
    assert value("ter:tokens", hypothesis, reference) == pytest.approx(4 / 13)


def test_compression_distance_follows_its_formula():
    one, other = "the cat sat on the mat ", "the cat sat on a rug all day "
    x, y, both = (len(zlib.compress(t.encode())) - 6 for t in (one, other, one + other))
    assert value("ncd:tokens", one, other) == pytest.approx((both - min(x, y)) / max(x, y))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("lcs:tokens", 3),
        ("message_length:tokens", 4),
        ("text_length:tokens", 5),
        ("message_characters:tokens", 13),
        ("text_characters:tokens", 15),
        ("1grams_of_union:tokens", 3 / 6),
        ("2grams_of_message:tokens", 1 / 3),
        ("2grams_of_text:tokens", 1 / 4),
        ("3grams_of_union:tokens", 0),
        ("1grams_of_message:tokens:low", 3 / 5),
        ("1grams_of_message:tokens:high", 3 / 4),
        ("unmatched_numbers:stems:high", 1),
        ("unmatched_names:marked", 1),
        ("shared_units:tokens", 3),
        ("longest_run:tokens:high", 2),
        ("second_run:tokens", 0),
        ("runs:tokens", 1),
        ("opening_run:tokens", 0),
        ("closing_run:tokens", 1),
        ("addition:tokens:high", 2),
    ],
)
def test_worked_examples(name, expected):
    assert value(name, "The cat sat down", "the cat 200 old sat") == (pytest.approx(expected))


def idf(texts_with):
    return math.log((len(CORPUS) + 2) / (texts_with + 1)) + 1


def test_cosine_and_differing_idf_use_the_training_frequencies():
    the, cat, dog = idf(7), idf(3), idf(4)
    cosine = the**2 / math.hypot(the, cat) / math.hypot(the, dog)
    assert value("cosine:tokens", "the cat", "the dog") == pytest.approx(cosine)
    assert value("differing_idf:tokens", "the cat", "the dog") == pytest.approx(cat + dog)


def test_soft_tfidf_credits_only_close_spellings():
    close = jellyfish.jaro_winkler_similarity("martha", "marhta")
    assert value("soft_tfidf:tokens", "martha jones", "marhta smith") == pytest.approx(close / 2)
    assert value("soft_tfidf:tokens", "dixon", "dicksonx") == 0


def test_bm25_agrees_with_bm25s_but_for_the_idf():
    index = bm25s.BM25(k1=1.2, b=0.75, method="lucene")
    index.index([text.split() for text in CORPUS], show_progress=False)
    lucene_idf = math.log1p((len(CORPUS) - 3 + 0.5) / 3.5)
    expected = index.get_scores(["cat"])[1] / lucene_idf * idf(3)
    assert value("bm25:tokens", "a cat", CORPUS[1]) == pytest.approx(expected, rel=1e-5)


def test_the_learnt_feature_sums_shared_differing_and_swapped_stems():
    weights = {"=red": 1, "-car": 2, "~auto car": 4, "=car": 8, "-red": 16}
    extractor = Extractor.fit([LEARNT], Resources(word_weights=weights), CORPUS)
    padded = "red auto " + " ".join(map(str, range(500)))
    assert extractor.compare("red cars", ["red auto", "cars", padded]).tolist() == [[7], [24], [3]]


def test_alignment_finds_the_changed_word():
    extractor = Extractor.fit(VECTORS, Resources(), CORPUS)
    same, synonym, other = extractor.compare(
        "I bought a car", ["I bought a car", "I purchased a car", "I crashed a car"]
    )
    for name in ("vector_cosine:written", "aligned:written:low", "aligned_worst:written:low"):
        column = VECTORS.index(name)
        assert same[column] == pytest.approx(1, abs=1e-4)
        assert same[column] > synonym[column] > other[column]


def test_a_row_depends_on_no_other_text_nor_on_the_order_of_the_pair():
    extractor = Extractor.fit([*LEXICAL, "bm25:stems:low"], Resources(), CORPUS)
    message, texts = "The cat isn't in Rome", ["a cat is in 2 homes", "cats roam", "???", "ы"]
    together = extractor.compare(message, texts)
    assert np.isfinite(together).all()
    for text, row in zip(texts, together, strict=True):
        assert extractor.compare(message, [text])[0] == pytest.approx(row, abs=1e-5)
        assert extractor.compare(text, [message])[0] == pytest.approx(row, abs=1e-5)


@pytest.mark.parametrize(
    "name", ["cosine", "cosine:words", "sine:stems", "wer:stems:mean", "learnt:tokens", ""]
)
def test_an_unknown_feature_is_named(name):
    with pytest.raises(errors.InputError, match=f"'{name}' is not a feature"):
        value(name, "a", "b")
