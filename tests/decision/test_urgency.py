import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from smsfaq import Entry, Index, InputError, LabelledMessage
from smsfaq.decision.urgency.clauses import clauses
from smsfaq.decision.urgency.model import shipped_danger_model
from smsfaq.encoders import DEFAULT_ENCODER, load_encoder
from smsfaq.readers import read_faq, read_messages
from smsfaq.text.language import load_language

BLEEDING = Entry(
    "bleeding", ("What if I am bleeding?",), "Go to hospital now.", "care", urgent=True
)
ROUTINE = [
    Entry("diet", ("What should I eat while pregnant?",), "Eat beans and greens.", "food"),
    Entry("hours", ("When is the clinic open?",), "From 8am to 4pm.", "clinic"),
]
FAQ = [BLEEDING, *ROUTINE]
COLLAPSED = "he collapsed and won't wake up"
CHAT = "i wanted to ask when the clinic is open because we are coming to town for the market "


@pytest.fixture(scope="module")
def line(tmp_path_factory):
    return Index.build(FAQ, tmp_path_factory.mktemp("line"))


def test_the_danger_model_was_fitted_to_the_shipped_encoder():
    assert shipped_danger_model().encoder_hash == load_encoder(DEFAULT_ENCODER).weights_hash


@pytest.mark.parametrize(
    "text",
    [
        "What if I am bleeding?",
        "im bleedin alot plz hlp",
        CHAT + "and also i am bleeding heavily since this morning",
        "no fever but i am bleeding heavily",
    ],
)
def test_an_urgent_message_gets_its_entry(line, text):
    outcome = line.ask(text)
    assert outcome.urgent and outcome.urgent_match.id == "bleeding"


@pytest.mark.parametrize("text", [COLLAPSED, "my baby is not breathing", "i want to end my life"])
def test_an_unforeseen_emergency_is_flagged_with_no_entry(line, text):
    outcome = line.ask(text)
    assert outcome.urgent and outcome.urgent_match is None


@pytest.mark.parametrize("text", ["No bleeding, just asking about diet", CHAT, "thanks", "1", ""])
def test_a_routine_message_is_not_flagged(line, text):
    assert line.ask(text).to_json()["urgent"] is False


def test_an_index_with_nothing_urgent_has_no_such_stage(bank):
    assert bank.current().pipeline.flag is None
    assert not bank.ask(COLLAPSED).urgent


def test_a_batch_changes_nothing(line):
    texts = [CHAT, "", COLLAPSED, CHAT + "and i am bleeding heavily"]
    assert line.ask_many(texts) == [line.ask(text) for text in texts]


@pytest.mark.parametrize("repeats", [30, 3000])
def test_a_message_too_long_to_answer_is_still_judged(line, repeats):
    outcome = line.ask(CHAT * repeats + "and now " + COLLAPSED)
    assert outcome.error and outcome.urgent
    assert not line.ask(CHAT * repeats).urgent


def test_a_domain_hides_no_emergency(line):
    assert line.ask("i am bleeding heavily", domain="food").urgent_match.id == "bleeding"


def test_an_index_with_no_encoder_still_judges(tmp_path):
    index = Index.build(FAQ, tmp_path, encoder="none")
    assert index.ask(COLLAPSED).urgent and not index.ask("when do you open").urgent


def test_another_language_is_judged_by_words_with_a_warning(tmp_path, caplog):
    faq = [Entry("horario", ("¿Cuándo abre la clínica?",), "A las 8.")]
    index = Index.build(faq, tmp_path, language="es", urgent=["sangrado", "no respira"])
    assert "reads only English" in caplog.text
    assert index.ask("cuando abre la clinica tengo mucho sangrado").urgent
    assert index.ask("mi bebé no respira").urgent
    assert not index.ask("sin sangrado, cuando abre la clinica").urgent


def test_no_answer_labels_and_decoys_hide_no_emergency(tmp_path):
    index = Index.build(FAQ, tmp_path, wordings=[LabelledMessage("", "my baby is not breathing")])
    index.train([LabelledMessage("1", COLLAPSED)])
    assert index.ask(COLLAPSED).urgent and index.ask("my baby is not breathing").urgent


def test_signs_are_kept_follow_their_entry_and_can_be_removed(tmp_path, caplog):
    signs = tmp_path / "signs.csv"
    signs.write_text("text,matches\nthe purple form was refused,hours\nsnake bite,\n")
    Index.build(ROUTINE, tmp_path / "index", urgent=signs)
    renamed = [ROUTINE[0], replace(ROUTINE[1], id="times")]
    Index.build(renamed, tmp_path / "index")
    outcome = Index.open(tmp_path / "index").ask("they refused my purple form")
    assert outcome.urgent and outcome.urgent_match.id == "times"
    outcome = Index.build(ROUTINE[:1], tmp_path / "index").ask("they refused my purple form")
    assert outcome.urgent and outcome.urgent_match is None
    assert not Index.build(renamed, tmp_path / "index", urgent=[]).ask(COLLAPSED).urgent
    assert "no message will be flagged" in caplog.text


@pytest.mark.parametrize(
    ("name", "content"),
    [("s.csv", "text\nfits\nchest pain\n"), ("s.txt", "fits, or shaking\nchest pain\n")],
)
def test_a_file_of_signs_needs_no_entries(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    assert Index.build(ROUTINE, tmp_path / "i", urgent=tmp_path / name).info().danger_signs == 2


def test_a_sign_for_an_unknown_entry_is_refused(tmp_path):
    with pytest.raises(InputError, match="'fitz'"):
        Index.build(FAQ, tmp_path, urgent=[LabelledMessage("", "fits", ("fitz",))])


def test_labels_correct_a_miss_and_a_false_alarm(tmp_path):
    index = Index.build(FAQ, tmp_path)
    missed, alarm = "the purple form was refused", "my goat collapsed and won't wake up"
    assert not index.ask(missed).urgent and index.ask(alarm).urgent
    index.set_labels(missed, [], urgent=True)
    index.set_labels(alarm, [])
    index.train()
    index.set_labels(alarm, None, urgent=False)
    index.set_labels(missed, "hours")
    assert [label.state for label in index.labels()] == ["not yet learnt"] * 2
    index.train()
    Index.build([BLEEDING, ROUTINE[0]], tmp_path)
    index = Index.open(tmp_path)
    assert index.ask(missed).urgent and index.ask("they refused my purple form").urgent
    assert not index.ask(alarm).urgent and index.ask(COLLAPSED).urgent


def test_the_columns_are_read_and_stored(tmp_path):
    faq = tmp_path / "faq.csv"
    faq.write_text(
        "id,question,answer,Urgent,Menu title\na,Fits?,Go.,,\na,Shaking?,,X,Fits\nb,Hi?,Hi.,no,\n"
    )
    Index.build(faq, tmp_path / "index", encoder="none")
    entries = Index.open(tmp_path / "index").entries.values()
    assert [(entry.urgent, entry.menu_title) for entry in entries] == [(True, "Fits"), (False, "")]
    faq.write_text("question,answer,urgent\nFits?,Go.,perhaps\n")
    with pytest.raises(InputError, match="row 2: 'urgent' is 'perhaps'"):
        read_faq([faq])


def test_the_commands_print_and_measure_urgency(line, smsfaq, tmp_path):
    messages = tmp_path / "messages.csv"
    rows = [f"{COLLAPSED},,yes", "thanks,,yes", "when do you open,hours,", "hello,,?"]
    messages.write_text("\n".join(["text,matches,urgent", *rows]))
    assert [message.urgent for message in read_messages(messages)] == [True, True, False, None]
    where = "--index", line.info().location
    figures = json.loads(smsfaq("eval", messages, "--json", *where).stdout)
    assert (figures["urgent_recall"], figures["urgent_false_alarms"]) == (0.5, 0)
    assert smsfaq("ask", COLLAPSED, *where).stdout.startswith("URGENT")


@given(st.lists(st.sampled_from(["no", "and", "but", "i", "pain", "today", "it"]), max_size=80))
def test_every_short_statement_lies_whole_in_a_clause(words):
    class Word(str):
        """Equal words are told apart by identity."""

    words = list(map(Word, words))
    found = [set(map(id, clause)) for clause in clauses(words, load_language("en"))]
    for start in range(len(words)):
        assert any(set(map(id, words[start : start + 5])) <= clause for clause in found)
