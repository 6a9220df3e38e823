"""Who gets a reply, by gateway and keyword."""

import itertools
import threading
from xml.etree import ElementTree

import pytest
from service_under_test import AMBIGUOUS, FAQ, HOURS, OPEN, service, small_index
from twilio.request_validator import RequestValidator

from smsfaq import Entry, Index
from smsfaq.line.log.message_log import MessageLog
from smsfaq.line.log.records import Conversation, Message
from smsfaq.line.settings import LineSettings

URL, PHONE = "https://sms.example", "+15550100123"
GATEWAYS = {"twilio_token": "t", "kannel_secret": "s", "public_url": URL, "api_key": "key"}
CANCEL = Entry("cancel", ("How do I cancel my appointment?",), "Reply with its date.")
ids = map(str, itertools.count())


def twilio(client, body, **fields):
    form = {"MessageSid": next(ids), "From": PHONE, "To": "+15550100000", "Body": body} | fields
    signature = RequestValidator("t").compute_signature(f"{URL}/sms/twilio", form)
    response = client.post("/sms/twilio", data=form, headers={"X-Twilio-Signature": signature})
    return "".join(message.text for message in ElementTree.fromstring(response.content))


def kannel(client, body, **fields):
    query = {"secret": "s", "id": next(ids), "from": PHONE, "to": "40404", "text": body} | fields
    return client.get("/sms/kannel", params=query).raise_for_status().text


def short_code(client, body):
    return twilio(client, body, To="40404")


def whatsapp(client, body):
    return twilio(client, body, From=f"whatsapp:{PHONE}", To="whatsapp:+15550100000")


@pytest.fixture
def client(tmp_path):
    faq = [*FAQ, CANCEL, Entry("yes", ("Yes",), "Your visit is confirmed.")]
    with service(Index.build(faq, tmp_path, encoder="none"), **GATEWAYS) as client:
        yield client


@pytest.mark.parametrize("send", [kannel, short_code, whatsapp])
def test_the_line_answers_keywords_where_no_carrier_does(client, send, tmp_path):
    assert send(client, "HELP") == send(client, "info?") == LineSettings.help_text
    assert send(client, "Cancel") == CANCEL.answer
    assert send(client, "yes") == "Your visit is confirmed."
    for stop, start in [("STOP", "start"), ("Opt-out.", "UNSTOP"), ("quit", "YES")]:
        assert send(client, stop) == LineSettings.stop_text
        assert [send(client, text) for text in (OPEN, "stop", "cancel")] == ["", "", ""]
        assert send(client, "help") == LineSettings.help_text
        assert send(client, start) == LineSettings.start_text
        assert send(client, OPEN) == HOURS
    send(client, "stop")
    assert not any(PHONE[2:].encode() in file.read_bytes() for file in tmp_path.iterdir())


def test_the_line_is_silent_only_where_twilio_has_acted(client):
    assert twilio(client, "yes") == "Your visit is confirmed."
    assert [twilio(client, word) for word in ("HELP", "info", "cancel", "yes")] == [""] * 4
    assert twilio(client, "ayuda", OptOutType="HELP", To="40404") == ""
    assert twilio(client, "cancel", MessagingServiceSid="MG1") == CANCEL.answer
    assert twilio(client, "STOP") == ""
    assert twilio(client, OPEN) == HOURS  # Twilio drops it, unless a START never reached the line
    assert twilio(client, "Stop!") == LineSettings.stop_text
    assert [twilio(client, text) for text in (OPEN, "START", OPEN)] == ["", "", HOURS]


def test_a_bare_word_that_an_entry_has_is_not_an_opt_out(bank, tmp_path):
    entries = [
        *bank.entries.values(),
        CANCEL,
        Entry("smoking", ("How can I quit smoking?",), "So."),
    ]
    with service(Index.build(entries, tmp_path), **GATEWAYS) as client:
        for word in ("cancel", "QUIT"):
            assert kannel(client, word) not in (
                "",
                LineSettings.stop_text,
                LineSettings.fallback_text,
            )


def test_a_loosely_related_entry_does_not_keep_anyone_from_opting_out(bank, tmp_path):
    index = Index.build(bank.entries.values(), tmp_path)
    with service(index, **GATEWAYS) as client:
        for word in ("END", "quit", "revoke"):
            replies = [kannel(client, text) for text in (word, OPEN, "start")]
            assert replies == [LineSettings.stop_text, "", LineSettings.start_text]


def test_help_leaves_a_menu_open(client):
    kannel(client, AMBIGUOUS)
    assert [kannel(client, text) for text in ("HELP", "2")] == [
        LineSettings.help_text,
        "Loans cost 9.",
    ]


def keeps_an_opt_out(location):
    index = small_index(location)
    with service(index, **GATEWAYS) as client:
        assert kannel(client, "stop") == LineSettings.stop_text
    log = MessageLog.beside(index.current().store)
    log.set_keep_days(0)
    log.expire()
    with service(index, keep_days=1, **GATEWAYS) as client:
        replies = [kannel(client, text) for text in (OPEN, "start", OPEN)]
    assert replies == ["", LineSettings.start_text, HOURS]


def test_an_opt_out_outlasts_restarts_and_expiry_in_a_folder(tmp_path):
    keeps_an_opt_out(tmp_path)


def test_an_opt_out_outlasts_restarts_and_expiry_on_a_cluster(cluster_location):
    keeps_an_opt_out(cluster_location)


def test_notices_and_binary_messages_get_nothing_and_a_picture_gets_a_reply(client):
    for sender in ("Safaricom", "M-PESA", "40404", "+456", "22"):
        assert kannel(client, OPEN, **{"from": sender}) == twilio(client, OPEN, From=sender) == ""
    assert kannel(client, "\x01\x06", charset="8-BIT") == ""
    assert twilio(client, " ", NumMedia="1") == LineSettings.media_text
    assert twilio(client, OPEN, NumMedia="1") == HOURS
    assert kannel(client, "") == LineSettings.fallback_text


def test_the_limit_is_told_once_is_counted_and_leaves_stop_working(tmp_path):
    with service(small_index(tmp_path), replies_per_hour=2, **GATEWAYS) as client:
        replies = [kannel(client, OPEN, id=id) for id in "abcdec"]
        assert replies == [HOURS, HOURS, LineSettings.limit_text, "", "", LineSettings.limit_text]
        assert kannel(client, "STOP") == LineSettings.stop_text
        days = client.get("/console/overview", headers={"X-API-Key": "key"}).json()["days"]
    totals = [sum(day[key] for day in days) for key in ("questions", "answered", "limited")]
    assert totals == [5, 2, 3]


def test_the_limit_is_told_again_only_after_a_new_reply():
    first, notice = Message("", "answer", at=1), Message("", "limited", at=2)
    told = Conversation().after(first).after(notice)
    assert told.knows_of_limit and told.after(first).knows_of_limit
    answered = told.after(Message("", "answer", at=3))
    assert not answered.knows_of_limit and not answered.after(notice).knows_of_limit


def test_a_cluster_that_hangs_does_not_hold_up_the_apology(meddler, monkeypatch):
    recovered = threading.Event()

    def hang(request):
        recovered.wait(60)
        return meddler.send(request)

    with service(small_index(meddler.location), **GATEWAYS) as client:
        with monkeypatch.context() as patch:
            patch.setattr("smsfaq.line.conversation.SECONDS_TO_REPLY", 0.2)
            meddler.on("/", hang)
            replies = [twilio(client, OPEN), twilio(client, "HELP"), kannel(client, "HELP")]
            recovered.set()
        assert replies == [LineSettings.apology_text, "", LineSettings.apology_text]
        assert twilio(client, OPEN) == HOURS
