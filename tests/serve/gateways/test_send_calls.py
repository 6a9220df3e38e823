"""Each gateway's send call, against its documented answers."""

import asyncio
from base64 import b64encode
from urllib.parse import urlencode
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mock_gateways import HANG_UP, PHONE, graph_error, recipient_status, send_api, settings
from starlette.requests import Request
from twilio.request_validator import RequestValidator

from smsfaq.errors import InputError
from smsfaq.line.sending import SendError
from smsfaq.serve.gateways import enabled_gateways

NAMES = ["africastalking", "whatsapp", "twilio", "kannel"]
EXTRAS = {"link": "L1", "phone": PHONE, "account": "AC1", "service": "", "smsc": ""}


def make(**values):
    environment = {f"SMSFAQ_{name.upper()}": value for name, value in values.items()}
    [gateway] = enabled_gateways(environment, "https://sms.example")
    return gateway


def send(gateway, text="Hello"):
    incoming = gateway.incoming("", id="1", sender=PHONE, to="20880", address=EXTRAS)
    gateway.send(incoming.address, text)


def failure_of(gateway):
    with pytest.raises(SendError) as caught:
        send(gateway)
    assert PHONE not in str(caught.value) and "key-9" not in str(caught.value)
    return caught.value.failure


def twilio_webhook(gateway, reply, **more):
    """Return the message that the line gets, and the TwiML's texts."""
    form, seen = {"From": f"+{PHONE}", "To": "+15550100", "AccountSid": "AC1", **more}, []
    signature = RequestValidator("key-9").compute_signature("https://sms.example/sms/twilio", form)

    async def receive():
        return {"type": "http.request", "body": urlencode(form).encode()}

    async def reply_to(incoming):
        seen.append(incoming)
        return reply

    headers = [(b"x-twilio-signature", signature.encode())]
    request = Request({"type": "http", "query_string": b"", "headers": headers}, receive)
    response = asyncio.run(gateway.handle(request, reply_to))
    return seen[0], [message.text for message in ElementTree.fromstring(response.body)]


@pytest.mark.parametrize(
    ("name", "answer", "failure"),
    [
        ("africastalking", recipient_status(406), "opted_out"),
        ("africastalking", recipient_status(405), "final"),
        ("africastalking", recipient_status(502), "final"),
        ("africastalking", recipient_status(500), "retry"),
        ("africastalking", (201, {"SMSMessageData": {"Recipients": []}}), "final"),
        ("africastalking", (401, "The supplied authentication is invalid"), "final"),
        ("africastalking", (200, "<html>"), "unknown"),
        ("whatsapp", graph_error(400, 130429), "retry"),
        ("whatsapp", graph_error(400, 131047), "final"),
        ("whatsapp", graph_error(400, 131050), "opted_out"),
        ("whatsapp", graph_error(401, 190), "final"),
        ("twilio", (400, {"code": 21610, "message": PHONE}), "opted_out"),
        ("twilio", (400, {"code": 21211, "message": PHONE}), "final"),
        ("twilio", (429, {"code": 20429}), "retry"),
        ("kannel", (403, "Authorization failed for sendsms"), "final"),
        *((name, (503, "<html>"), "retry") for name in NAMES),
        *((name, (504, "<html>"), "unknown") for name in NAMES),
        *((name, HANG_UP, "unknown") for name in NAMES),
    ],
)
def test_a_failure_says_what_to_do_next(name, answer, failure):
    with send_api(name) as mock:
        mock.failures.append(answer)
        assert failure_of(make(**settings(name, mock))) == failure


def test_a_send_api_that_is_down_may_be_retried():
    with send_api("kannel") as mock:
        gateway = make(**settings("kannel", mock))
    assert failure_of(gateway) == "retry"


def test_twilio_sends_from_the_account_and_number_that_were_texted():
    with send_api("twilio") as mock:
        gateway = make(**settings("twilio", mock))
        incoming, _ = twilio_webhook(gateway, "", MessagingServiceSid="MG1")
        gateway.send(incoming.address, "word " * 400)
    first, second = mock.calls
    assert first.path == "/Accounts/AC1/Messages.json"
    assert first.headers["Authorization"] == f"Basic {b64encode(b'AC1:key-9').decode()}"
    to = {"To": f"+{PHONE}", "From": "+15550100", "MessagingServiceSid": "MG1"}
    assert second.fields == to | {"Body": "word " * 80}
    assert PHONE not in repr(incoming)


@pytest.mark.parametrize(("length", "end"), [(16_000, "aaa"), (16_001, "..."), (50_000, "...")])
def test_twiml_holds_ten_messages_at_most(length, end):
    _, texts = twilio_webhook(make(twilio_token="key-9"), "a" * length)
    assert list(map(len, texts)) == [1600] * 10 and texts[-1].endswith(end)


def test_a_premium_code_replies_with_the_link_id():
    with send_api("africastalking") as mock:
        send(make(**settings("africastalking", mock), africastalking_premium="1"))
    assert mock.accepted[0].items() >= {"bulkSMSMode": "0", "linkId": "L1"}.items()


@pytest.mark.parametrize(
    ("username", "premium", "host"),
    [("sandbox", "1", "api.sandbox"), ("clinic", "", "api"), ("clinic", "1", "content")],
)
def test_africastalking_picks_its_host(username, premium, host):
    values = {"secret": "s", "api_key": "k", "username": username, "premium": premium}
    gateway = make(**{f"africastalking_{name}": value for name, value in values.items()})
    assert gateway.api.url == f"https://{host}.africastalking.com/version1/messaging"


def test_missing_or_unsafe_settings_are_named():
    with pytest.raises(InputError, match="SMSFAQ_WHATSAPP_ACCESS_TOKEN"):
        make(whatsapp_app_secret="s")
    for url in ("http://sms.example/send", "sms.example", "https://sms.example/?password=1"):
        with pytest.raises(InputError, match="SMSFAQ_KANNEL_SEND_URL"):
            make(kannel_secret="s", kannel_send_url=url)
    with pytest.raises(SendError, match="SMSFAQ_KANNEL_USERNAME and SMSFAQ_KANNEL_PASSWORD"):
        send(make(kannel_secret="s"))


@given(st.text("aक😀 \n", max_size=12), st.integers(1, 900))
def test_parts_fit_and_lose_no_word(piece, times):
    parts = make(twilio_token="t").parts(piece * times)
    assert "".join("".join(parts).split()) == "".join((piece * times).split())
    assert all(part.strip() and len(part.encode("utf-16-le")) <= 3200 for part in parts)
