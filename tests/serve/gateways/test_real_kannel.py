"""Debian's Kannel, set up as the docs say, between its fake SMS centre and the service."""

import os
import re
import socket
import subprocess
import threading
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import quote, unquote_to_bytes

import pytest
import uvicorn
from mock_gateways import wait_until
from service_under_test import HOURS, OPEN, small_index

from smsfaq.line.sending import SendError
from smsfaq.line.settings import LineSettings
from smsfaq.serve.app import create_app
from smsfaq.serve.gateways.kannel import Kannel
from smsfaq.serve.settings import ServerSettings

KANNEL = os.environ.get("SMSFAQ_TEST_KANNEL")
DOCS = Path(__file__).parents[3] / "docs" / "gateways.md"
CORE = """
group = core
admin-port = {admin}
admin-interface = 127.0.0.1
admin-password = unused
smsbox-port = {box}
box-deny-ip = "*.*.*.*"
box-allow-ip = "127.0.0.1"

group = smsc
smsc = fake
smsc-id = fake
port = {smsc}
connect-allow-ip = 127.0.0.1

group = smsbox
bearerbox-host = 127.0.0.1
sendsms-port = {sendsms}
sendsms-interface = 127.0.0.1

"""


def free_ports(*names):
    with ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in names]
        return {name: one.getsockname()[1] for name, one in zip(names, sockets, strict=True)}


@contextmanager
def running(program, output, *arguments):
    command = [Path(KANNEL, "usr", program), *map(str, arguments)]
    with output.open("wb") as file:
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=file, stderr=file)
    with process:
        try:
            yield process
        finally:
            process.kill()


def logged(output, words):
    wait_until(lambda: words in output.read_text(errors="replace"))


class Phone:
    """Types into `fakesmsc`, and reads what it prints."""

    def __init__(self, process, output):
        self.process, self.output, self.read, self.written = process, output, 0, 0

    def write(self, line):
        self.process.stdin.write(f"{line}\n".encode())
        self.process.stdin.flush()
        self.written += 1  # it reads one line each time that it wakes
        logged(self.output, f"sent message {self.written}\n")

    def receive(self, count=1):
        def unread():
            return re.findall(r"Got message \d+: <(.*)>\n", self.output.read_text())[self.read :]

        wait_until(lambda: len(unread()) >= count)
        messages = unread()
        self.read += len(messages)
        return messages


@pytest.fixture(scope="module")
def line(tmp_path_factory):
    if not KANNEL:
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop("No Kannel: set SMSFAQ_TEST_KANNEL to what `.ci/kannel` prints")
    folder = tmp_path_factory.mktemp("kannel")
    with ExitStack() as stack:
        listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        ports = free_ports("admin", "box", "smsc", "sendsms")
        environment = {
            "SMSFAQ_KANNEL_SECRET": "SECRET",
            "SMSFAQ_KANNEL_USERNAME": "smsfaq",
            "SMSFAQ_KANNEL_PASSWORD": "PASSWORD",
            "SMSFAQ_KANNEL_SEND_URL": f"http://127.0.0.1:{ports['sendsms']}/cgi-bin/sendsms",
        }
        gateway = Kannel(environment, "")
        settings = ServerSettings(gateways=[gateway])
        app = create_app(small_index(folder / "index"), settings, LineSettings())
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none"))
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        stack.callback(thread.join)
        stack.callback(setattr, server, "should_exit", True)

        groups = "\n".join(re.findall(r"```ini\n(.*?)```", DOCS.read_text(), re.DOTALL))
        groups = groups.replace(":8000/", f":{listener.getsockname()[1]}/")
        (config := folder / "kannel.conf").write_text(CORE.format(**ports) + groups)
        bearer, box, phone = (folder / f"{name}.log" for name in ("bearer", "box", "phone"))
        stack.enter_context(running("sbin/bearerbox", bearer, config))
        logged(bearer, "Start-up done")
        stack.enter_context(running("sbin/smsbox", box, config))
        logged(box, "Connected to bearerbox")
        where = ("-H", "127.0.0.1", "-r", ports["smsc"])
        process = stack.enter_context(running("lib/kannel/test/fakesmsc", phone, *where))
        logged(bearer, "Fakesmsc client connected")
        yield Phone(process, phone), gateway, environment


def payload(message, encoding):
    return unquote_to_bytes(message.split()[-1].replace("+", " ")).decode(encoding)


def test_a_question_is_answered_and_a_notice_is_not(line):
    phone, *_ = line
    phone.write(f"456 20880 text {OPEN}")
    phone.write("5550100123 20880 data %01%02%ff")
    phone.write(f"5550100123 20880 text {OPEN}")
    assert phone.receive() == [f"20880 5550100123 text {HOURS}"]


def test_another_script_goes_in_and_out(line):
    phone, *_ = line
    phone.write(f"5550100124 20880 ucs2 {quote('आप कब खुलते हैं', encoding='utf-16-be')}")
    assert [payload(message, "utf-16-be") for message in phone.receive()] == ["सुबह आठ बजे"]


def test_sending(line):
    phone, gateway, environment = line
    extra = {"smsc": "fake"}
    address = gateway.incoming("", id="1", sender="+5550100125", to="20880", address=extra).address
    gateway.send(address, "Come at 9 & ask for José.")
    assert phone.receive() == ["20880 +5550100125 text Come at 9 & ask for José."]
    gateway.send(address, "नौ बजे आइए")
    assert [payload(message, "utf-16-be") for message in phone.receive()] == ["नौ बजे आइए"]
    gateway.send(address, long := "word " * 79 + "end")
    assert "".join(payload(message, "utf-8") for message in phone.receive(3)) == long
    with pytest.raises(SendError, match="403") as caught:
        Kannel(environment | {"SMSFAQ_KANNEL_PASSWORD": "wrong"}, "").send(address, "Hi")
    assert caught.value.failure == "final"
