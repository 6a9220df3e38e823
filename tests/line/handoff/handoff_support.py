"""A line with handoff on, a Kannel that records what it is told to send, and a webhook."""

import json
import time
from contextlib import contextmanager
from urllib.parse import parse_qsl, urlsplit

from fastapi.testclient import TestClient
from service_under_test import FAQ

from smsfaq import Entry, Index
from smsfaq.line.handoff.settings import HandoffSettings
from smsfaq.line.settings import LineSettings
from smsfaq.serve.app import create_app
from smsfaq.serve.gateways import enabled_gateways
from smsfaq.serve.settings import ServerSettings

BLEEDING, PERSON, NUMBER = "I am bleeding heavily", "talk to a person", "254700111222"
KEY, SECRET = "k" * 24, "s" * 24
HEADERS = {"Authorization": f"Bearer {KEY}"}


def helpline(location):
    bleeding = Entry("bleeding", (BLEEDING,), "Go to the hospital now.", urgent=True)
    return Index.build([*FAQ, bleeding], location, encoder="none")


class Recorder:
    """Handles a mock server's requests, and keeps those that it accepted."""

    def __init__(self, success):
        self.status = self.success = success
        self.accepted, self.refused = [], 0

    def __call__(self, request):
        if (status := self.status) == self.success:
            query = dict(parse_qsl(urlsplit(request.path).query))
            self.accepted.append(json.loads(request.body) if request.body else query)
        else:
            self.refused += 1
        return status and (status, {})


def kannel_variables(url, secret=SECRET):
    values = {"SECRET": secret, "SEND_URL": url, "USERNAME": "line", "PASSWORD": "password"}
    return {f"SMSFAQ_KANNEL_{name}": value for name, value in values.items()}


def webhook_url(server):
    return server.url.replace("http://", "json://staff:hunter2@") + "/t0ken"


@contextmanager
def line(index, variables=None, *, is_on=True, notify=(), key="", **settings):
    gateways = enabled_gateways(variables or {}, "")
    server = ServerSettings(
        api_key=KEY, gateways=gateways, handoff=HandoffSettings(is_on, notify, key)
    )
    app = create_app(index, server, LineSettings(**settings))
    with TestClient(app, "http://127.0.0.1:8000", headers=HEADERS) as client:
        yield client


def chat(client, text, sender="ann", **more):
    return client.post("/chat", json={"sender": sender, "text": text, **more}).json()


def sms(client, text, secret=SECRET):
    query = {"secret": secret, "from": NUMBER, "to": "40404", "text": text}
    return client.get("/sms/kannel", params=query).text


def tickets(client, **query):
    return client.get("/tickets", params=query).json()["tickets"]


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
