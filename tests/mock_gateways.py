"""Local stand-ins for the gateways' send APIs, and their webhooks' documented payloads."""

import hmac
import json
import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

PHONE, OUR_ID = "254700000001", "106540352242922"
HANG_UP = None


@dataclass
class Call:
    path: str
    headers: object
    fields: dict


class SendApiMock(ThreadingHTTPServer):
    """Answers with each of `failures` in turn, and then with success."""

    def __init__(self, success):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.success, self.failures, self.calls, self.accepted = success, [], [], []


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        mock, url = self.server, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        is_json = self.headers.get("Content-Type") == "application/json"
        fields = json.loads(body) if is_json else dict(parse_qsl(body or url.query))
        mock.calls.append(call := Call(url.path, self.headers, fields))
        answer = mock.failures.pop(0) if mock.failures else mock.success
        if answer is HANG_UP:
            return
        if answer is mock.success:
            mock.accepted.append(call.fields)
        status, content = answer
        content = (content if isinstance(content, str) else json.dumps(content)).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST

    def log_message(self, *_):
        pass


@contextmanager
def send_api(gateway):
    with SendApiMock(_SUCCESSES[gateway]) as mock:
        threading.Thread(target=mock.serve_forever, args=[0.005], daemon=True).start()
        try:
            yield mock
        finally:
            mock.shutdown()


def settings(gateway, mock):
    """Return what `service` needs to turn a gateway on, sending to a mock."""
    return {f"{gateway}_{k}": v for k, v in {**_SETTINGS[gateway], "send_url": mock.url}.items()}


def wait_until(is_done):
    deadline = time.monotonic() + 60
    while not is_done():
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.01)


def recipient_status(code):
    recipient = {"statusCode": code, "number": f"+{PHONE}", "messageId": "ATXid_1"}
    return 201, {"SMSMessageData": {"Message": "Sent to 1/1", "Recipients": [recipient]}}


def graph_error(status, code):
    return status, {"error": {"message": f"Not sent to {PHONE}", "code": code}}


def post_africastalking(client, text, id="1", sender=f"+{PHONE}"):
    form = {"id": id, "from": sender, "to": "20880", "text": text, "linkId": "L1"}
    return client.post("/sms/africastalking?secret=s", data=form | {"date": "2027-01-05 06:04:45"})


def whatsapp_message(id, kind, content, sender=PHONE):
    return {"from": sender, "id": id, "timestamp": "1799000000", "type": kind, kind: content}


def whatsapp_body(*values):
    ours = {"messaging_product": "whatsapp", "metadata": {"phone_number_id": OUR_ID}}
    entries = [{"changes": [{"field": "messages", "value": ours | value}]} for value in values]
    return json.dumps({"object": "whatsapp_business_account", "entry": entries}).encode()


def post_signed(client, body, secret=b"s"):
    signature = {"X-Hub-Signature-256": "sha256=" + hmac.new(secret, body, "sha256").hexdigest()}
    return client.post("/sms/whatsapp", content=body, headers=signature)


def post_whatsapp(client, text, id="1"):
    message = whatsapp_message(id, "text", {"body": text})
    return post_signed(client, whatsapp_body({"messages": [message]}))


_SUCCESSES = {
    "africastalking": recipient_status(101),
    "whatsapp": (200, {"messaging_product": "whatsapp", "messages": [{"id": "wamid.1"}]}),
    "twilio": (201, {"sid": "SM1", "status": "queued"}),
    "kannel": (202, "0: Accepted for delivery"),
}
_SETTINGS = {
    "africastalking": {"secret": "s", "username": "clinic", "api_key": "key-9"},
    "whatsapp": {"app_secret": "s", "access_token": "key-9", "verify_token": "v"},
    "twilio": {"token": "key-9"},
    "kannel": {"secret": "s", "username": "clinic", "password": "key-9"},
}
