import dataclasses
import random

import pytest

from smsfaq import Entry, Index, InputError
from smsfaq.readers import read_faq, read_messages


@pytest.fixture(scope="module")
def shop(tmp_path_factory, examples):
    return Index.build(examples.parent / "tests/shop.csv", tmp_path_factory.mktemp("shop"))


def outcome_of(outcome):
    return outcome.decision, outcome.matches


def test_the_example_faq_is_answered_well(bank, examples):
    evaluation = bank.evaluate(examples / "messages.csv")
    assert evaluation.first > 0.88
    assert evaluation.p_at_1 > 0.8


@pytest.mark.parametrize(
    ("text", "entry"),
    [
        ("whr 2 snd frm 1041", "form-1041"),
        ("whr 2 snd frm 1040", "form-1040"),
        ("didnt get d code", "code-missing"),
        ("hw 2 deactvt sms alrts", "alerts-off"),
        ("hw 2 actvt sms alrts", "alerts-on"),
        ("hi pls hw do i reset pin thx", "pin"),
        ("lost my 💳 card", "card-lost"),
        ("WAT TYM DO U OPN", "hours"),
        ("hwmuch is delivry", "delivery-cost"),
        ("sifremi nasil degistirim", "password-tr"),
    ],
)
def test_hard_messages_find_their_entry(shop, text, entry):
    outcome = shop.ask(text)
    assert (outcome.decision, outcome.matches[0].id) == ("answer", entry)


@pytest.mark.parametrize(
    "text",
    [
        "xkqzv brrtp",
        "j",
        "wat is ur star sign",
        "birthday card",
        "my 2 goats r hungry",
        "is it the",
        "gud mrng",
        "where do i send form 2290",
    ],
)
def test_strays_are_rejected_with_five_matches(shop, text):
    outcome = shop.ask(text)
    assert outcome.decision == "reject"
    assert len({match.id for match in outcome.matches}) == 5


def test_negation_orders_the_entries(shop):
    assert shop.ask("got d code wat nw").matches[0].id == "code-got"


@pytest.mark.parametrize("text", ["", "   ", "👍", "?!"])
def test_a_message_with_no_words_has_no_matches(shop, text):
    outcome = shop.ask(text)
    assert (outcome.decision, outcome.matches, outcome.error) == ("reject", (), None)


@pytest.mark.parametrize(
    ("text", "offered"),
    [
        ("wen do u open n hw much is delivery", {"hours", "delivery-cost"}),
        ("can i pay cash? how do i reset my pin?", {"cash", "pin"}),
        ("card", {"card-lost", "card-new", "card-limit"}),
    ],
)
def test_clarify(shop, text, offered):
    outcome = shop.ask(text)
    assert outcome.decision == "clarify"
    assert {match.id for match in outcome.matches[: outcome.offered]} == offered


def test_every_stored_question_finds_its_entry(shop, bank):
    for index in (shop, bank):
        for entry in index.entries.values():
            for outcome in index.ask_many(entry.wordings):
                assert (outcome.decision, outcome.matches[0].id) == ("answer", entry.id)


@pytest.mark.parametrize("encoder", [None, "none"])
@pytest.mark.parametrize(
    ("question", "asked", "contrary"),
    [
        ("How do I activate SMS alerts?", "activate sms alerts", "how do i deactivate sms alerts"),
        ("Where do I send form 1040?", "where to send form 1040", "where do i send form 1041"),
    ],
)
def test_a_lone_entry_does_not_answer_its_contrary(tmp_path, encoder, question, asked, contrary):
    index = Index.build([Entry("only", (question,), "So.")], tmp_path, encoder=encoder)
    decisions = [index.ask(text).decision for text in (asked, contrary, "is it raining in paris")]
    assert decisions == ["answer", "reject", "reject"]


def test_one_question_with_two_answers_asks_which_and_ties_go_by_id(tmp_path):
    entries = [Entry(name, ("What is the fee?",), f"Fee {name}") for name in "ba"]
    outcome = Index.build(entries, tmp_path, encoder="none").ask("wat is d fee")
    assert (outcome.decision, [match.id for match in outcome.matches]) == ("clarify", ["a", "b"])


def test_row_order_batch_case_and_end_punctuation_change_nothing(bank, examples, tmp_path):
    entries = read_faq([examples / "faq.csv"])
    random.Random(0).shuffle(entries)
    entries = [dataclasses.replace(entry, wordings=entry.wordings[::-1]) for entry in entries]
    shuffled = Index.build(entries, tmp_path)
    texts = [message.text for message in read_messages(examples / "messages.csv")]
    changed = shuffled.ask_many(text.upper() + "?!" for text in texts)
    assert list(map(outcome_of, changed)) == [outcome_of(bank.ask(text)) for text in texts]


def test_scores_are_falling_probabilities(bank, examples):
    for outcome in bank.ask_many(m.text for m in read_messages(examples / "messages.csv")):
        scores = [match.score for match in outcome.matches]
        assert scores == sorted(scores, reverse=True)
        assert all(0 <= score <= 1 for score in scores)


def test_a_message_over_the_limit_does_not_end_a_batch(bank):
    long, longest, short = bank.ask_many(["card " * 401, "card " * 400, "wat tym do u opn"])
    assert (long.decision, long.matches) == ("reject", ())
    assert "2,000" in long.error
    assert longest.error is None
    assert short.matches[0].id == "hours"


def test_domain_filter(bank):
    outcome = bank.ask("What time do you open?", domain="CARDS")
    assert outcome.decision == "reject"
    assert [match.domain for match in outcome.matches] == ["cards"] * 5
    with pytest.raises(InputError, match="accounts"):
        bank.ask("hello", domain="nowhere")


def test_explanation(bank):
    explanation = bank.ask("hw 2 deactivte lost atm crd", explain=True).explanation
    assert [word for word, _ in explanation.readings] == "how to deactivate lost atm card".split()
    assert explanation.missing["card-block"] == ()
    assert explanation.evidence["card-block"]["message covered"] > 0.9


@pytest.mark.parametrize(
    ("language", "questions", "message"),
    [
        (
            "es",
            ["¿Cómo cambio mi contraseña?", "¿Dónde está la oficina?"],
            "cmo cambiar contrasena",
        ),
        ("hi", ["मैं अपना पासवर्ड कैसे बदलूँ?", "कार्यालय कहाँ है?"], "पासवरड कैसे बदलू"),
        ("sw", ["Ninawezaje kubadilisha nenosiri?", "Ofisi iko wapi?"], "kubadlisha nenosiri"),
        ("ja", ["営業時間は何時からですか", "カードをなくしました"], "営業時間は何時から"),
    ],
)
def test_other_languages(tmp_path, language, questions, message):
    entries = [
        Entry(str(number), (question,), question) for number, question in enumerate(questions)
    ]
    with pytest.raises(InputError, match="--language"):
        Index.build(entries, tmp_path)
    index = Index.build(entries, tmp_path, language=language)
    outcome = index.ask(message)
    assert (outcome.decision, outcome.matches[0].id) == ("answer", "0")
    assert index.info().encoder == "none"


CONTRARIES = [
    ("What is hyperthyroidism?", "what is hypothyroidism"),
    ("What are the rules on immigration?", "what are the rules on emigration"),
    ("Are you open on Saturday?", "are you open on sunday"),
    ("Is there a vaccine for hepatitis B?", "is there a vaccine for hepatitis c"),
    ("Can I take ibuprofen when pregnant?", "can i take aspirin when pregnant"),
    ("How do I move money from savings to checking?", "move money from checking to savings"),
    ("How do I close my account?", "please do not close my account"),
    ("Can O+ donors give plasma?", "can o- donors give plasma"),
    ("Can I pay in $?", "can i pay in €"),
    ("What is the fare for riders <18?", "what is the fare for riders >18"),
]


@pytest.fixture(scope="module")
def contraries(tmp_path_factory):
    entries = [Entry(str(n), (question,), question) for n, (question, _) in enumerate(CONTRARIES)]
    return Index.build(entries, tmp_path_factory.mktemp("contraries"))


@pytest.mark.parametrize(("question", "contrary"), CONTRARIES)
def test_a_question_that_is_one_word_off_gets_no_confident_answer(contraries, question, contrary):
    assert contraries.ask(contrary).decision != "answer"
    assert contraries.ask(f"hi, {question}").decision == "answer"


def test_another_domains_stored_question_is_still_answered(tmp_path):
    cards = Entry("cards", ("How do I reset my PIN?",), "At an ATM.", "cards")
    mobile = Entry("mobile", ("How can I reset my PIN?",), "In the app.", "mobile")
    outcome = Index.build([cards, mobile], tmp_path).ask(cards.wordings[0], domain="mobile")
    assert (outcome.decision, outcome.matches[0].id) == ("answer", "mobile")


def test_a_detail_that_only_the_answer_has_finds_the_entry(examples, tmp_path):
    answer = "Dogs and cats may come in on a lead. There is a water bowl by the door."
    entries = [*read_faq([examples / "faq.csv"]), Entry("rules", ("House rules",), answer)]
    assert Index.build(entries, tmp_path).ask("can my dog come in").matches[0].id == "rules"


@pytest.mark.parametrize(("language", "greeting"), [("en", "good morning"), ("de", "guten morgen")])
def test_a_greeting_is_no_keyword(tmp_path, language, greeting):
    entries = [Entry(str(n), (f"{greeting} special {n}",), str(n)) for n in range(2)]
    entries += [Entry("am", (f"{greeting.split()[1]} delivery",), "At 7.")]
    index = Index.build(entries, tmp_path, language=language, encoder="none")
    assert index.ask(greeting).decision == "reject"


@pytest.mark.parametrize(
    ("language", "question", "asked", "contrary"),
    [
        (
            "es",
            "¿Cómo activar las alertas?",
            "hola como activo alertas",
            "como desactivar las alertas",
        ),
        ("de", "Ist am Samstag geöffnet?", "am samstag geoffnet?", "ist am sonntag geöffnet"),
        ("fr", "J'ai reçu un code", "bjr jai recu un code", "je n'ai pas reçu un code"),
        ("hi", "आयात शुल्क कितना है?", "आयात की फीस कितनी", "निर्यात शुल्क कितना है"),
    ],
)
def test_contraries_in_other_languages(tmp_path, language, question, asked, contrary):
    index = Index.build([Entry("only", (question,), "So.")], tmp_path, language=language)
    assert [index.ask(text).decision for text in (asked, contrary)] == ["answer", "reject"]
