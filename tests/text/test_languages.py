import pytest

from smsfaq import normalize
from smsfaq.text.language import load_language
from smsfaq.text.padding import Padding
from smsfaq.text.tokens import tokenize

LISTED = ["en", "hi", "de", "es", "fr", "pt"]


@pytest.mark.parametrize("code", LISTED)
def test_listed_words_are_written_as_the_tokeniser_gives_them(code):
    lists = load_language(code).lists
    groups = [*lists.padding, *lists.greetings, *lists.why, *lists.numbers, *lists.opposites]
    groups += [*lists.synonyms, lists.negations]
    words = {*lists.function_words, *lists.calendar, *lists.abbreviations}.union(*groups)
    assert [word for word in words - {"<", ">"} if word not in tokenize(f"{word} {word}a")] == []
    assert lists.fillers <= lists.function_words
    assert lists.function_words.isdisjoint(lists.negations)


@pytest.mark.parametrize(
    ("code", "text", "kept_places"),
    [
        ("en", "good morning sir what is the fee", "what is fee"),
        ("en", "good morning sir", "good morning sir"),
        ("en", "is it good in the morning", "is it good in morning"),
        ("en", "how to say good night in french thanks", "how to say good night in french"),
        ("en", "hi do you ship to ok", "do you ship to ok"),
        ("hi", "सर दर्द की दवा", "सर दर्द की दवा"),
        ("hi", "पासपोर्ट के बारे में बताओ", "पासपोर्ट बताओ"),
        ("sw", "habari ofisi iko wapi", "habari ofisi iko wapi"),
    ],
)
def test_padding_is_left_out_unless_it_is_all_there_is(code, text, kept_places):
    words = text.split()
    kept = Padding(load_language(code)).kept_places(words)
    assert [words[place] for place in kept] == kept_places.split()


def test_a_greeting_that_the_faq_uses_is_compared():
    padding = Padding(load_language("en"), ["what is the good night pack".split()])
    assert list(padding.kept_places("hi good night pack".split())) == [1, 2, 3]


@pytest.mark.parametrize(
    ("code", "one", "other"),
    [
        ("pt", "segunda", "2"),
        ("fr", "neuf", "9"),
        ("hi", "केन्द्रीय", "केंद्रीय"),
        ("hi", "पहला", "1"),
        ("de", "keine", "nicht"),
        ("es", "dos", "2"),
    ],
)
def test_equal_meanings_have_equal_stems(code, one, other):
    assert load_language(code).stems(one) == load_language(code).stems(other)


def test_an_elided_article_is_a_word_of_its_own():
    assert tokenize("Je n’ai pas l'argent") == ["je", "n'", "ai", "pas", "l'", "argent"]
    assert normalize("svp, je n'ai pas l'argent", "fr") == "s'il vous plaît je n'ai pas l'argent"
    assert tokenize("o'clock isn't") == ["o'clock", "isn't"]


def test_a_postposition_is_not_stemmed_into_a_negation():
    hindi = load_language("hi")
    assert hindi.stems("ने") != hindi.stems("न")


def test_shorthand_belongs_to_its_language():
    assert normalize("xq no puedo", "es") == "porque no puedo"
    assert normalize("u r l8", "sw") == "u r l8"
