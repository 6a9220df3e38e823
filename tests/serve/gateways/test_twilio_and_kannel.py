import time
from urllib.parse import quote
from xml.etree import ElementTree

import pytest
from service_under_test import AMBIGUOUS, HOURS, LONG, OPEN, UNRELATED, service, small_index
from twilio.request_validator import RequestValidator

from smsfaq import Index, StoreError
from smsfaq.line.log.message_log import MessageLog
from smsfaq.line.settings import LineSettings

GATEWAYS = {"twilio_token": "token", "kannel_secret": "s", "public_url": "https://sms.example"}


@pytest.fixture
def client(tmp_path):
    with service(small_index(tmp_path), fallback_text="No idea.", **GATEWAYS) as client:
        yield client


def text(client, body, sid=None, sender="+15550100123"):
    form = {"MessageSid": sid or str(time.time_ns()), "From": sender, "Body": body, "City": ""}
    signature = RequestValidator("token").compute_signature("https://sms.example/sms/twilio", form)
    response = client.post("/sms/twilio", data=form, headers={"X-Twilio-Signature": signature})
    return [message.text for message in ElementTree.fromstring(response.content)]


def test_replies(client):
    assert text(client, OPEN) == [HOURS]
    assert text(client, UNRELATED) == text(client, "Where can I park?") == ["No idea."]
    assert text(client, "HELP") == []
    assert text(client, "how do i stop my order") == ["Call us."]
    parts = text(client, "Send me the terms")
    assert "".join(parts) == LONG and max(map(len, parts)) == 1600


def test_wrong_secrets_are_refused(client):
    assert client.post("/sms/twilio", data={"From": "1", "Body": OPEN}).status_code == 403
    assert client.get("/sms/kannel?secret=x&from=1&text=hi").status_code == 403


def test_a_menu_is_the_senders_own_and_expires(client, monkeypatch):
    menu = text(client, AMBIGUOUS)
    assert menu == [f"{LineSettings.menu_text}\n1. {AMBIGUOUS}\n2. {AMBIGUOUS}"]
    assert text(client, "2", sender="+15550100999") == ["No idea."]
    assert text(client, "3") == menu
    assert text(client, "2.") == ["Loans cost 9."]
    later = time.time() + 31 * 60
    monkeypatch.setattr(time, "time", lambda: later)
    assert text(client, "1") == ["No idea."]


@pytest.mark.parametrize("is_down", [False, True])
def test_a_loop_ends_even_while_the_log_is_down(client, monkeypatch, is_down):
    def fail(*_):
        raise StoreError("The disk is full.")

    if is_down:
        monkeypatch.setattr(MessageLog, "save_once", fail)
    reply = [LineSettings.apology_text if is_down else HOURS]
    assert [text(client, OPEN) for _ in range(22)] == [*[reply] * 20, [LineSettings.limit_text], []]
    assert text(client, OPEN, sender="+15550100999") == reply


def test_kannel_takes_and_sends_other_scripts(client):
    text = quote("आप कब खुलते हैं", encoding="utf-16-be")
    query = f"secret=s&id=1&from=5550100123&charset=UTF-16BE&text={text}"
    response = client.get(f"/sms/kannel?{query}")
    assert (response.text, response.headers["x-kannel-coding"]) == ("सुबह आठ बजे", "2")


def test_numbers_never_reach_the_disk(client, tmp_path):
    text(client, "ring (555) 010-0777 about card 4111 1111 1111 1111 for 250")
    stored = b"".join(path.read_bytes() for path in tmp_path.glob("smsfaq-log*"))
    assert b"ring #### about card #### for 250" in stored
    assert not any(number in stored for number in (b"5550100123", b"010-0777", b"4111 1111"))


def act_as_one(location):
    index = small_index(location)
    with service(index, **GATEWAYS) as one, service(Index.open(location), **GATEWAYS) as other:
        assert text(one, AMBIGUOUS, "a") == text(other, AMBIGUOUS, "a")
        assert text(other, "1", "b") == ["Cards cost 5."]
        assert text(one, OPEN, "c") == [HOURS]
        assert text(one, "1", "b") == ["Cards cost 5."]
    small_index(location)
    log = MessageLog.beside(index.current().store)
    assert [(m.status, m.chosen) for m in log.doubtful(9) if m.offered > 1] == [
        ("picked", "fee-card")
    ]
    assert sum(day.answered for day in log.days(2)) == sum(d.questions for d in log.days(2)) == 2
    log.set_keep_days(0)
    log.expire()
    assert log.days(2) == []


def test_two_services_on_a_folder_act_as_one(tmp_path):
    act_as_one(tmp_path)


def test_two_services_on_a_cluster_act_as_one(cluster_location):
    act_as_one(cluster_location)
