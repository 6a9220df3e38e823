import pytest
from mock_gateways import (
    OUR_ID,
    PHONE,
    post_africastalking,
    post_signed,
    post_whatsapp,
    send_api,
    settings,
    whatsapp_body,
    whatsapp_message,
)
from service_under_test import AMBIGUOUS, HOURS, OPEN, service, small_index

from smsfaq.line.settings import LineSettings


@pytest.fixture
def africastalking(tmp_path):
    with (
        send_api("africastalking") as mock,
        service(small_index(tmp_path), **settings("africastalking", mock)) as client,
    ):
        yield client, mock


@pytest.fixture
def whatsapp(tmp_path):
    with (
        send_api("whatsapp") as mock,
        service(small_index(tmp_path), **settings("whatsapp", mock)) as client,
    ):
        yield client, mock


def texts(mock):
    return [fields["text"]["body"] for fields in mock.accepted]


def test_africastalking_replies_by_its_send_call(africastalking):
    client, mock = africastalking
    response = post_africastalking(client, OPEN)
    assert (response.status_code, response.text) == (200, "")
    [call] = mock.calls
    assert (call.headers["apiKey"], call.headers["Accept"]) == ("key-9", "application/json")
    to = {"username": "clinic", "to": f"+{PHONE}", "from": "20880", "bulkSMSMode": "1"}
    assert call.fields == to | {"message": HOURS}


def test_africastalking_answers_only_people(africastalking):
    client, mock = africastalking
    form, url = {"from": f"+{PHONE}", "text": OPEN}, "/sms/africastalking"
    for query in ("", "?secret=", "?secret=é"):
        assert client.post(url + query, data=form).status_code == 403
    report = {"id": "ATXid_1", "status": "Success", "phoneNumber": f"+{PHONE}"}
    assert client.post(f"{url}?secret=s", data=report).status_code == 200
    assert post_africastalking(client, OPEN, sender="Safaricom").status_code == 200
    for sender in ("", f"+{PHONE},+254700000002"):
        assert post_africastalking(client, OPEN, sender=sender).status_code == 400
    assert mock.calls == []


def test_whatsapps_handshake(whatsapp):
    client, _ = whatsapp
    url = "/sms/whatsapp?hub.mode=subscribe&hub.challenge=1158201444&hub.verify_token="
    assert client.get(url + "v").text == "1158201444"
    assert client.get(url).status_code == client.get(url + "s").status_code == 403


def test_whatsapp_replies_by_its_send_call(whatsapp):
    client, mock = whatsapp
    assert post_whatsapp(client, OPEN).status_code == 200
    [call] = mock.calls
    assert (call.path, call.headers["Authorization"]) == (f"/{OUR_ID}/messages", "Bearer key-9")
    to = {"messaging_product": "whatsapp", "to": PHONE, "type": "text"}
    assert call.fields == to | {"text": {"body": HOURS}}


def test_whatsapp_checks_the_signature_the_json_and_the_size(whatsapp):
    client, mock = whatsapp
    body = whatsapp_body({"messages": [whatsapp_message("1", "text", {"body": OPEN})]})
    assert client.post("/sms/whatsapp", content=body).status_code == 403
    assert post_signed(client, body, b"other").status_code == 403
    for broken in (body[:-1], b"", b"[]", b'{"entry": 1}', b"\xff\xfe\xfd"):
        assert post_signed(client, broken).status_code == 400
    assert post_signed(client, body.ljust(3 * 2**20 + 1)).status_code == 413
    assert mock.calls == []
    assert post_signed(client, body.ljust(3 * 2**20)).status_code == 200
    assert texts(mock) == [HOURS]


def test_whatsapp_reads_every_kind_of_message(whatsapp):
    client, mock = whatsapp
    media = LineSettings().media_text
    cases = [
        ("image", {"id": "9", "caption": OPEN}, HOURS),
        ("interactive", {"button_reply": {"id": "a", "title": OPEN}}, HOURS),
        ("interactive", {"list_reply": {"id": "a", "title": OPEN}}, HOURS),
        ("button", {"text": OPEN, "payload": "a"}, HOURS),
        ("text", {"body": f"{OPEN} \ud83d"}, HOURS),
        ("audio", {"id": "9", "voice": True}, media),
        ("location", {"latitude": 1, "longitude": 2}, media),
        ("hologram", [1], media),
        ("reaction", {"emoji": "👍"}, None),
        ("system", {"body": "The user changed their number"}, None),
    ]
    messages = [whatsapp_message(str(id), *case[:2]) for id, case in enumerate(cases)]
    assert post_signed(client, whatsapp_body({"messages": [None, {}, *messages]})).is_success
    assert texts(mock) == [reply for *_, reply in cases if reply]


def test_a_whatsapp_post_holds_many_senders_and_statuses(whatsapp, caplog):
    client, mock = whatsapp
    senders = [f"2547000001{number:02}" for number in range(12)]
    values = [
        {"messages": [whatsapp_message(text, "text", {"body": text}, sender)]}
        for text in (AMBIGUOUS, "2")
        for sender in senders
    ]
    failed = {"status": "failed", "recipient_id": PHONE, "errors": [{"code": 131047}]}
    assert post_signed(client, whatsapp_body({"statuses": [failed]}, *values)).is_success
    last = {fields["to"]: fields["text"]["body"] for fields in mock.accepted}
    assert len(mock.calls) == 24 and last == dict.fromkeys(senders, "Loans cost 9.")
    assert "131047" in caplog.text and PHONE not in caplog.text


def test_a_whatsapp_sender_may_hide_their_number(whatsapp):
    client, mock = whatsapp
    user = {"from_user_id": "US.13491208655302741918"}
    first = whatsapp_message("1", "text", {"body": AMBIGUOUS}) | user
    second = whatsapp_message("2", "text", {"body": "1"}) | user
    del second["from"]
    post_signed(client, whatsapp_body({"messages": [first, second]}))
    assert mock.accepted[0]["to"] == PHONE and "to" not in mock.accepted[1]
    assert (mock.accepted[1]["recipient"], texts(mock)[1]) == (*user.values(), "Cards cost 5.")
