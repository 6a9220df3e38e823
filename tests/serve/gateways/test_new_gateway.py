"""A gateway is one class and one place in a list. All else follows."""

from dataclasses import replace

import pytest
from fastapi import HTTPException, Response
from service_under_test import HOURS, OPEN, service, small_index
from typer.testing import CliRunner

from smsfaq.cli import app
from smsfaq.line.log.message_log import MessageLog
from smsfaq.line.settings import LineSettings
from smsfaq.serve.gateways import GATEWAYS
from smsfaq.serve.gateways.gateway import Gateway


@pytest.fixture
def sent():
    """Add a gateway that takes several messages in a post, and yield what its send call gets."""
    outbox = []

    class Toy(Gateway):
        """Takes a list of toy messages."""

        name = "toy"
        secret_variable = "SMSFAQ_TOY_SECRET"
        methods = ("GET", "POST")
        max_body_bytes = 200_000

        async def handle(self, request, reply_to):
            if request.query_params.get("secret") != self.secret:
                raise HTTPException(403, "The secret is wrong.")
            for sender, text in await request.json() if request.method == "POST" else []:
                incoming = self.incoming(text, id=None, sender=sender, to="")
                if reply := await reply_to(replace(incoming, carrier_words=frozenset({"info"}))):
                    outbox.append((sender, reply))
            return Response()

    GATEWAYS.append(Toy)
    yield outbox
    GATEWAYS.remove(Toy)


def test_its_route_access_limit_keywords_and_reference_follow(sent, tmp_path):
    index, url = small_index(tmp_path), "/sms/toy?secret=s"
    with service(index, toy_secret="s", api_key="key") as client:
        messages = [
            ["5550100", OPEN],
            ["5550101", "INFO"],
            ["5550102", "HELP"],
            ["5550103", "best pizza"],
        ]
        assert client.post(url, json=messages).is_success and client.get(url).is_success
        assert client.post("/sms/toy", json=messages).status_code == 403
        assert client.get("/healthz").status_code == 401
        assert client.post(url, content=b"[]".ljust(200_000)).is_success
        assert client.post(url, content=b"[]".ljust(200_001)).status_code == 413
        paths = client.get("/openapi.json", headers={"X-API-Key": "key"}).json()["paths"]
        assert paths["/sms/toy"]["post"]["description"] == "Takes a list of toy messages."
    texts = LineSettings()
    assert sent == [
        ("5550100", HOURS),
        ("5550102", texts.help_text),
        ("5550103", texts.fallback_text),
    ]
    assert MessageLog.beside(index.current().store).doubtful(1)[0].channel == "toy"


def test_it_answers_no_notice_and_refuses_broken_json_unasked(sent, tmp_path):
    with service(small_index(tmp_path), toy_secret="s") as client:
        assert client.post("/sms/toy?secret=s", json=[["MPESA", OPEN], ["456", OPEN]]).is_success
        for body in (b"", b"[[", b"\xff\xfe\xfd", b"[" * 150_000):
            assert client.post("/sms/toy?secret=s", content=body).status_code == 400
    assert sent == []


def test_it_is_off_without_its_secret(sent, tmp_path):
    with service(small_index(tmp_path), toy_secret=" ") as client:
        assert client.post("/sms/toy?secret=", json=[["5550100", OPEN]]).status_code == 404
    assert sent == []


def test_the_commands_help_describes_it(sent):
    words = " ".join(CliRunner().invoke(app, ["serve", "--help"]).output.split())
    assert "SMSFAQ_TOY_SECRET turns on /sms/toy. Takes a list of toy messages." in words


def test_the_command_reads_its_variable_and_the_lines_settings(sent, tmp_path, monkeypatch):
    started = []
    monkeypatch.setattr("smsfaq.serve.server.run", lambda _, *settings: started.extend(settings))
    small_index(tmp_path)
    command = ["serve", "--index", str(tmp_path), "--menu-minutes", "5"]
    CliRunner().invoke(app, command, env={"SMSFAQ_TOY_SECRET": "s\n", "SMSFAQ_STOP_TEXT": "Bye."})
    server, line = started
    assert [(gateway.name, gateway.secret) for gateway in server.gateways] == [("toy", "s")]
    assert line == LineSettings(menu_minutes=5, stop_text="Bye.")
