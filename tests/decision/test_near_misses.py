import pytest

from smsfaq import Entry, Index

OTHERS = {
    "en": ["What time do you open?", "Where is the nearest branch?"],
    "de": ["Wo ist die Filiale?", "Was kostet die Karte?"],
    "es": ["¿Dónde está la sucursal?", "¿Abren los lunes?"],
    "fr": ["Où est l'agence ?", "Comment changer l'adresse ?"],
    "hi": ["खाता कैसे खोलें?", "बुखार में क्या करें?"],
}


def build(folder, questions, language="en"):
    entries = [Entry(text, (text,), f"On: {text}") for text in [*questions, *OTHERS[language]]]
    return Index.build(entries, folder, language=language)


@pytest.mark.parametrize(
    ("language", "question", "same", "other"),
    [
        ("en", "What is the 99 plan?", "wat is 99 plan", "what is the 1999 plan"),
        ("en", "What is the 1999 plan?", "wat is 1999 plan", "what is the 99 plan"),
        ("en", "How do I open an account?", "how to open account", "why open an account"),
        ("en", "Is there a morning bus?", "is ther morning bus", "is there a night bus"),
        ("en", "Can I fly without ID?", "can i fly with no id", "can i not fly with id"),
        ("en", "I cannot pay with cash", "cant pay with cash", "i cannot pay without cash"),
        ("en", "Why did it fail?", "so why did it fail", "when did it fail"),
        ("en", "Tell me why it failed", "why it failed tell me", "tell me when it failed"),
        pytest.param(
            *("en", "Do you ship to Texas?", "u ship to texas ok", "do you ship to OK"),
            marks=pytest.mark.xfail(reason="a name spelt like a greeting has no weight"),
        ),
        ("fr", "Je n'ai pas reçu mon colis", "j'ai pas reçu mon colis", "j'ai reçu mon colis"),
        ("de", "Wie melde ich mich an?", "hallo wie melde ich mich an", "wie melde ich mich ab"),
        ("es", "¿Cómo abrir una cuenta?", "como abrir cuenta", "por que abrir una cuenta"),
        ("fr", "Ma carte fonctionne", "la carte fonctionne", "ma carte ne fonctionne plus"),
        ("fr", "Ma carte fonctionne", "la carte fonctionne", "ma carte ne fonctionne pas"),
        ("fr", "Quel est le prix du lait ?", "prix du lait", "quel est le prix du pain"),
        ("hi", "पेट दर्द की दवा क्या है?", "पेट दर्द की दवा", "सर दर्द की दवा क्या है"),
        ("hi", "खाने से पहले दवा लें?", "खाने से पहले दवा", "खाने के बाद दवा लें"),
    ],
)
def test_an_entry_that_is_one_word_off_is_not_sent(tmp_path, language, question, same, other):
    right, near = build(tmp_path, [question], language).ask_many([same, other])
    assert (right.decision, right.matches[0].id) == ("answer", question)
    assert near.decision != "answer"


def test_a_year_without_its_century_ranks_first_and_is_not_sent(tmp_path):
    questions = [f"Who won the cup final in {year}?" for year in (1996, 1998)]
    outcome = build(tmp_path, questions).ask("who won d cup final in 98")
    assert (outcome.decision != "answer", outcome.matches[0].id) == (True, questions[1])


@pytest.mark.parametrize("frame", ["How do I say {} in French?", "What is the {} pack?", "{}"])
def test_a_greeting_can_be_the_subject(tmp_path, frame):
    questions = [frame.format(phrase) for phrase in ("good morning", "good night", "thank you")]
    outcomes = build(tmp_path, questions).ask_many(f"{text} sir" for text in questions)
    assert [(o.decision, o.matches[0].id) for o in outcomes] == [("answer", q) for q in questions]


@pytest.mark.parametrize("text", ["l", "l'", "qu"])
def test_a_lone_elided_article_is_rejected(tmp_path, text):
    assert build(tmp_path, ["Qu'est-ce que l'IBAN ?"], "fr").ask(text).decision == "reject"


@pytest.mark.parametrize(("question", "answered"), [("Hello", ["hi"]), ("👍", [])])
def test_a_bare_greeting_gets_a_greeting_or_nothing(tmp_path, question, answered):
    outcomes = build(tmp_path, [question]).ask_many(["hi", "ok", "please", "sir"])
    decided = {o.text: o.decision for o in outcomes if o.decision != "reject"}
    assert decided == dict.fromkeys(answered, "answer")


def test_an_opening_greeting_is_no_swapped_word(tmp_path):
    index = build(tmp_path, ["Hello, how do I pay my bill?", "How do I change my PIN?"])
    assert index.ask("hello change my pin").decision == "answer"


@pytest.mark.parametrize(
    ("question", "same", "other"),
    [
        (
            "Is there a hepatitis B vaccine?",
            "any hepatitis b vaccine",
            "is there a hepatitis a vaccine",
        ),
        (
            "How do I move money from my savings to my checking?",
            "move money to my checking from my savings",
            "how do i move money from my checking to my savings",
        ),
        ("Can my dog eat grapes?", "can a dog eat grapes", "can my baby eat grapes"),
        ("Can children get the vaccine?", "can a child get vaccine", "can horses get the vaccine"),
    ],
)
def test_another_code_direction_or_subject_is_not_answered(tmp_path, question, same, other):
    right, near = build(tmp_path, [question]).ask_many([same, other])
    assert (right.decision, right.matches[0].id) == ("answer", question)
    assert near.decision != "answer"


@pytest.mark.parametrize(
    "stray",
    [
        "does insurance pay for typhoid",
        "typhoid in 1906",
        pytest.param(
            "can i donate blood after typhoid",
            marks=pytest.mark.xfail(reason="scores are too bold where entries share a subject"),
        ),
    ],
)
def test_the_subject_of_the_whole_faq_does_not_decide(tmp_path, stray):
    frames = ["What is {}?", "How does {} spread?", "How is {} treated?", "Who can catch {}?"]
    index = build(tmp_path, [frame.format("typhoid") for frame in frames])
    assert index.ask("wat does typhoid mean").matches[0].id == "What is typhoid?"
    assert index.ask(stray).decision != "answer"


def test_another_word_for_the_same_thing_reaches_the_entry(tmp_path):
    outcome = build(tmp_path, ["Do you offer car insurance?"]).ask("do you sell car insurance")
    assert outcome.offered or outcome.suggested
    assert outcome.matches[0].id == "Do you offer car insurance?"
