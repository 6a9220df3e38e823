import pytest
from hypothesis import given
from hypothesis import strategies as st

from smsfaq.text.forms import character_ngrams, phonetic_key, plain, skeleton
from smsfaq.text.language import load_language
from smsfaq.text.tokens import join_words, tokenize


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Don’t PAY £1,000.50 at 10:30!", ["don't", "pay", "1,000.50", "at", "10:30"]),
        ("U.S. a/c, T&C & fees", ["us", "a/c", "t&c", "and", "fees"]),
        ("C++ or C#?", ["c++", "or", "c#"]),
        ("lost my 💳card ❤️ Acme™", ["lost", "my", "card", "acme"]),
        ("\ufeffक्‍या IRCTCमोबाइल है?", ["क्या", "irctc", "मोबाइल", "है"]),
        ("cafe\u0301 ＡＴＭ", ["café", "atm"]),
        ("İPTAL nasıl", ["iptal", "nasil"]),
        ("営業時間。", ["営", "業", "時", "間"]),
        ("👍 ... ?!", []),
    ],
)
def test_tokens(text, tokens):
    assert tokenize(text) == tokens


def test_scripts_without_spaces_are_joined_without_them():
    assert join_words(tokenize("ATM 営業時間")) == "atm 営業時間"


@pytest.mark.parametrize(
    ("word", "stems"),
    [
        ("didn't", ["did", "not"]),
        ("cannot", ["can", "not"]),
        ("bank's", ["bank"]),
        ("two", ["2"]),
        ("2nd", ["2"]),
        ("1,000", ["1000"]),
        ("500mg", ["500", "mg"]),
        ("telephonebased", ["telephon", "base"]),
    ],
)
def test_english_stems(word, stems):
    assert load_language("en").stems(word) == stems


def test_forms():
    assert plain("şifré") == "sifre"
    assert plain("४२") == "42"
    assert skeleton("tickets") == skeleton("tckts") == "tckts"
    assert phonetic_key("phone") == phonetic_key("fone")
    assert phonetic_key("form1040") == "form1040"
    assert character_ngrams("pin") == ["_pi", "pin", "in_"]


@given(st.text(max_size=30), st.sampled_from(["en", "hi", "sw"]))
def test_every_word_has_units_that_a_search_server_keeps_whole(text, code):
    for word in tokenize(text):
        forms = [load_language(code).stems(word), character_ngrams(word)]
        for units in [*forms, [skeleton(word)], [phonetic_key(word)]]:
            assert units
            assert all(unit.split() == [unit] for unit in units)


@given(st.text("abzéñıß 19'.,&/?дя", max_size=30), st.sampled_from(["?", "!", ".", "...", " ?!"]))
def test_case_and_end_punctuation_change_nothing(text, ending):
    assert tokenize(text.upper() + ending) == tokenize(text)
