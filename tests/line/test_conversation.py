"""One conversation on every channel, and what an urgent message gets."""

import itertools
import json
import shutil
from xml.etree import ElementTree

import mock_gateways as mocks
import pytest
from hypothesis import given
from hypothesis import strategies as st
from service_under_test import AMBIGUOUS, FAQ, HOURS, OPEN, UNRELATED, service, small_index
from twilio.request_validator import RequestValidator

from smsfaq import Entry, Index, InputError, StoreError
from smsfaq.line.log.message_log import MessageLog
from smsfaq.line.menus import UNCLEAR, Choices, write_menu
from smsfaq.line.segments import as_sms
from smsfaq.line.settings import LineSettings as Texts
from smsfaq.line.settings_file import read_line_file
from smsfaq.serve.gateways import GATEWAYS
from smsfaq.text.language import load_language

BLEEDING, GO, SIGN = "I am bleeding heavily", "Go to hospital now.", "he collapsed"
BOOK, PRICE = "How do I book a scan?", "A scan costs 10."
CLINIC = [
    FAQ[0],
    Entry("fee-card", (AMBIGUOUS,), "Cards cost 5.", menu_title="Card fee"),
    Entry("fee-loan", (AMBIGUOUS,), "Loans cost 9.", menu_title="Loan fee"),
    Entry("book", (BOOK,), "Ask the midwife."),
    Entry("scan-price", ("How much is a scan?",), PRICE),
    Entry("bed-price", ("How much is a bed?",), "A bed is free."),
    Entry("bleeding", (BLEEDING,), GO, urgent=True),
]
MENU = f"{Texts.menu_text}\n1. Card fee\n2. Loan fee"
TRANSCRIPT = [
    ("Hello!", Texts.greeting_text, "small_talk"),
    (AMBIGUOUS, MENU, "menu"),
    ("ok", "", "silent"),
    ("the loan one", "Loans cost 9.", "answer"),
    ("1 pls", "Cards cost 5.", "answer"),
    ("none", Texts.fallback_text, "fallback"),
    (f"2 {BLEEDING}", GO, "urgent"),
    (BOOK, "Ask the midwife.", "answer"),
    ("thanks a lot", Texts.thanks_text, "small_talk"),
    ("how much is it", PRICE, "answer"),
    (UNRELATED, Texts.fallback_text, "fallback"),
    ("STOP", Texts.stop_text, "keyword"),
    (OPEN, "", "silent"),
    (BLEEDING, GO, "urgent"),
    ("start", Texts.start_text, "keyword"),
]
TEXTS, REPLIES, KINDS = map(list, zip(*TRANSCRIPT, strict=True))
URL = "https://sms.example"
ids = map(str, itertools.count())


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    Index.build(CLINIC, folder := tmp_path_factory.mktemp("clinic"), urgent=[SIGN])
    return folder


@pytest.fixture
def index(built, tmp_path):
    return Index.open(shutil.copytree(built, tmp_path / "index"))


def chat(client, text, sender="ann", **more):
    body = json.dumps({"sender": sender, "text": text, **more})
    response = client.post("/chat", content=body, headers={"Content-Type": "application/json"})
    return response.raise_for_status().json()


def replies(client, *texts):
    return [chat(client, text)["reply"] for text in texts]


def test_the_transcript_on_chat_the_console_and_the_terminal(index, built, smsfaq):
    with service(index) as client:
        tried = [client.post("/console/try", json={"sender": "a", "text": t}).json() for t in TEXTS]
        assert client.get("/console/overview").json()["days"] == []
        sent = [chat(client, text) for text in TEXTS]
    assert [(one["reply"], one["kind"]) for one in sent] == [row[1:] for row in TRANSCRIPT]
    assert [(one["reply"]["text"], one["kind"]) for one in tried] == [row[1:] for row in TRANSCRIPT]
    assert [one["urgent"] for one in sent] == [kind == "urgent" for kind in KINDS]
    assert [bool(one["entry"]) for one in sent] == [kind in ("answer", "urgent") for kind in KINDS]
    printed = smsfaq("chat", "--json", "--index", built, stdin="\n".join(TEXTS)).stdout
    assert list(map(json.loads, printed.splitlines())) == sent


@pytest.mark.parametrize("name", [kind.name for kind in GATEWAYS])
def test_the_transcript_on_a_gateway(index, name):
    def send(text):
        if name == "kannel":
            query = {"secret": "s", "id": next(ids), "from": mocks.PHONE, "text": text}
            return client.get("/sms/kannel", params=query).text
        if name == "twilio":
            form = {"MessageSid": next(ids), "From": mocks.PHONE, "To": "40404", "Body": text}
            signature = RequestValidator("key-9").compute_signature(f"{URL}/sms/twilio", form)
            xml = client.post("/sms/twilio", data=form, headers={"X-Twilio-Signature": signature})
            return "".join(ElementTree.fromstring(xml.content).itertext())
        before = len(mock.accepted)
        getattr(mocks, f"post_{name}")(client, text, next(ids)).raise_for_status()
        return "".join(f.get("message") or f["text"]["body"] for f in mock.accepted[before:])

    with (
        mocks.send_api(name) as mock,
        service(index, public_url=URL, **mocks.settings(name, mock)) as client,
    ):
        assert list(map(send, TEXTS)) == REPLIES


@pytest.mark.parametrize(
    ("number", "texts"),
    [
        (1, ["1 pls", "one", "the first one", "१", "1️⃣", "一", "moja"]),
        (2, ["option 2", "2.", "٢", "no. 2", "the second one", "2 thanks"]),
        (0, ["0", "none", "None of these", "no thanks"]),
        (UNCLEAR, ["1 or 2", "yes"]),
        (None, ["2 weeks", "not 2", "32", "thanks", "no blood", ""]),
    ],
)
def test_ways_to_choose(number, texts):
    choices = Choices(load_language("en"), Texts(number_words=("moja",)))
    assert [choices.by_number(text, 2) for text in texts] == [number] * len(texts)


@given(st.lists(st.text("ab €क😀", min_size=1, max_size=300), min_size=1, max_size=3))
def test_a_menu_fits_two_segments(titles):
    assert as_sms(write_menu(Texts.suggestion_text, titles, "0. None of these")).segments <= 2


def test_shortened_choices_still_differ():
    menu = write_menu("Pick", ["a long start " * 20 + end for end in ("cards", "loans")], "")
    assert menu == "Pick\n1. ...cards\n2. ...loans"


def test_the_last_pick_is_proposed_until_it_is_a_label(index):
    with service(index) as client:
        replies(client, AMBIGUOUS, "1", "2")
        proposed = client.get("/console/proposals").json()
        assert proposed == [{"text": AMBIGUOUS, "entry": "fee-loan", "senders": 1}]
        assert index.labels() == []
        client.put("/console/labels", json={"texts": [AMBIGUOUS], "entry": "fee-loan"})
        assert client.get("/console/proposals").json() == []


def test_a_follow_up_gets_no_answer_that_only_fits_the_last_question(index):
    with service(index) as client:
        assert replies(client, "How much is a bed?", "and a scan?")[1] == PRICE
        assert replies(client, OPEN, "and pizza?")[1] != HOURS
        assert replies(client, BOOK, OPEN)[1] == HOURS


def test_the_limit_lets_emergencies_through_and_still_ends_a_loop(index):
    with service(index, replies_per_hour=1) as client:
        assert replies(client, OPEN, OPEN, OPEN) == [HOURS, Texts.limit_text, ""]
        assert replies(client, *[BLEEDING] * 7) == [*[GO] * 5, Texts.urgent_text, ""]


def test_an_emergency_with_no_entry_or_in_a_long_message_is_urgent(index):
    with service(index) as client:
        assert chat(client, SIGN)["reply"].startswith(Texts.urgent_text)
        assert chat(client, "I like tea. " * 200 + BLEEDING)["kind"] == "urgent"


def test_an_emergency_is_answered_while_the_store_is_down(index, monkeypatch):
    def fail(*_):
        raise StoreError("The store is down.")

    with service(index) as client:
        monkeypatch.setattr(MessageLog, "message", fail)
        monkeypatch.setattr(Index, "current", fail)
        assert replies(client, OPEN, BLEEDING) == [Texts.apology_text, GO]


def test_senders_are_hashed_with_no_key_and_outlast_a_restart(tmp_path):
    index, sender = small_index(tmp_path), "+15550100123\ud83d"
    with service(index) as client:
        first = chat(client, f"{OPEN} \ud83d", sender, id="1")
        assert first["reply"] == HOURS
        chat(client, "stop", sender)
    with service(index) as client:
        assert chat(client, UNRELATED, sender, id="1") == first
        assert chat(client, OPEN, sender)["kind"] == "silent"
    assert not any(b"5550100123" in file.read_bytes() for file in tmp_path.iterdir())


def test_the_example_runs_from_its_settings_file_and_an_option_wins(examples, tmp_path, smsfaq):
    folder = shutil.copytree(examples / "helpline", tmp_path / "helpline")
    said = (
        "habari\nasante\nWhen is the clinic open?\nand on saturday?\nno kicks since morning\nacha"
    )
    run = smsfaq("chat", "--line", folder / "line.toml", "--thanks-text", "Karibu.", stdin=said)
    hello, thanks, hours, saturday, urgent, stop = run.stdout.splitlines()
    assert "not medical advice" in hello and "hospital now" in urgent
    assert (thanks, saturday, stop) == ("Karibu.", hours, Texts.stop_text)


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (b'urgent_txt = "Go"', "Did you mean urgent_text"),
        (b"menu_minutes = 0", "menu_minutes"),
        (b'stop_words = "acha"', "valid list"),
        (b'[faq]\nfiles = ["a"]\nok_text = "x"', "Move ok_text"),
        (b"urgent_text = ", "not valid TOML"),
        (b'urgent_text = " "', "urgent text is empty"),
        (b"\xff\xfe", "UTF-8"),
    ],
)
def test_a_faulty_settings_file_is_refused(tmp_path, content, problem):
    (path := tmp_path / "line.toml").write_bytes(content)
    with pytest.raises(InputError, match=problem):
        Texts(**read_line_file(path).settings)
