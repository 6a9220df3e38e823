import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from smsfaq import InputError, normalize
from smsfaq.text.channel import Spellings
from smsfaq.text.detection import UNKNOWN, other_language
from smsfaq.text.language import load_language
from smsfaq.text.normalizer import Normalizer, Reading
from smsfaq.text.questions import split_questions
from smsfaq.text.tokens import tokenize

ENGLISH = load_language("en")
FAQ = [
    "How do I cancel my tickets?",
    "How do I renew a passport?",
    "Who is the prime minister?",
    "How do I change my password?",
    "Where do I send form 1040?",
    "Can I book a tatkal ticket?",
]


@pytest.fixture(scope="module")
def read():
    terms = {"TK": ["tatkal"], "green book": ["passport"], "rt": ["return trip", "real time"]}
    normalizer = Normalizer(ENGLISH, [tokenize(question) for question in FAQ], terms)
    return lambda text: normalizer.read(tokenize(text))


@pytest.mark.parametrize(
    ("sms", "standard"),
    [
        ("wat tym do u opn", "what time do you open"),
        ("i want 2 pay b4 monday", "i want to pay before monday"),
        ("it came 2 days late", "it came 2 days late"),
        ("is it free 4 me", "is it free for me"),
        ("hw2 pay", "how to pay"),
        ("hwmuch is delivry", "how much is delivery"),
        ("i didnt get it", "i didn't get it"),
        ("its nt working", "it's not working"),
        ("order AB1234 cost 250", "order ab1234 cost 250"),
        ("sooo happpy", "so happy"),
        ("👍", ""),
    ],
)
def test_without_an_faq(sms, standard):
    assert normalize(sms) == standard


@pytest.mark.parametrize(
    "text",
    [
        "show me the top 10 plans and add an extra user",
        "the best medicine for a cold",
        "is vitamin b12 safe with type 2 diabetes",
        "i will not sign the form",
    ],
)
def test_standard_english_is_left_alone(text, read):
    assert normalize(text) == read(text).text == text


@pytest.mark.parametrize(
    ("sms", "standard"),
    [
        ("hw 2 cncl tkts", "how to cancel tickets"),
        ("rnw pport", "renew passport"),
        ("who is d pm", "who is the prime minister"),
        ("chng my pass word", "change my password"),
        ("whr 2 snd form 1041", "where to send form 1041"),
        ("bk a ttkl tkt", "book a tatkal ticket"),
        ("book a tk ticket", "book a tatkal ticket"),
        ("renew my Green Book", "renew my passport"),
    ],
)
def test_with_the_faqs_words_and_the_users_terms(read, sms, standard):
    assert read(sms).text == standard


def test_other_readings_are_kept(read):
    reading = read("rt")
    assert {*reading.words, *reading.alternatives[0]} == {"return", "trip", "real", "time"}


def test_english_shorthand_is_not_applied_to_other_languages():
    assert normalize("y u 2", "es") == "y u 2"


def test_a_message_over_the_limit_is_refused():
    with pytest.raises(InputError, match="2,000"):
        normalize("a" * 2001)


def test_every_short_form_is_one_token():
    assert [
        short for short in load_language("en").lists.abbreviations if tokenize(short) != [short]
    ] == []


def test_the_channel_ranks_the_ways_of_shortening():
    spellings = Spellings.from_texts(["card", "cards", "cardiology", "cart", "curd"])
    same, plural, cut, slip, vowel = spellings.costs("card", np.arange(5))
    assert same == pytest.approx(0, abs=1e-5)
    assert 0 < vowel < plural < cut < slip


@given(st.one_of(st.text(max_size=40), st.text("abcdehnrstuw 248'", max_size=40)))
def test_any_text_gets_a_reading_with_odds(read, text):
    reading = read(text)
    assert bool(reading.words) == bool(tokenize(text))
    assert len(reading.alternatives) == len(reading.words)
    assert all(0 < odds < 1.0001 for rivals in reading.alternatives for odds in rivals.values())


@given(st.integers(10, 10**12), st.sampled_from(["not", "never", "no"]))
def test_numbers_and_negation_survive(read, number, negation):
    assert {str(number), negation} <= set(read(f"i {negation} snd frm {number} 2 u").words)


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("when do you open and how much is it", ["when do you open", "how much is it"]),
        ("where is the branch can i pay cash", ["where is the branch", "can i pay cash"]),
        ("i lost my card what should i do", []),
        ("what are the terms and conditions", []),
        ("how and where do i pay", []),
    ],
)
def test_two_questions(text, parts):
    assert [part.text for part in split_questions(Reading.literal(text.split()), ENGLISH)] == parts


@pytest.mark.parametrize(
    ("questions", "language"),
    [
        ([*FAQ, "営業時間は何時からですか", "Şifremi nasıl değiştiririm?"], None),
        (["EMI options", "Paracetamol dosage", "KYC", "Amoxicillin 500mg", "SKU lookup"], None),
        (["¿Cómo cambio mi contraseña?", "¿Dónde está la oficina?", "Perdí mi tarjeta"], "es"),
        (["मैं अपना पासवर्ड कैसे बदलूँ?", "कार्यालय कहाँ है?"], "hi"),
        (["Ninawezaje kubadilisha nenosiri langu?", "Nimepoteza kadi yangu nifanye nini"], UNKNOWN),
        (["1040", "👍"], None),
    ],
)
def test_language_of_an_faq(questions, language):
    assert other_language(questions) == language
