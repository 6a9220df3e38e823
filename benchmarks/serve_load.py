"""A `smsfaq serve` process, and clients lean enough to share its cores."""

import json
import re
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from os import environ
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

CLIENTS = 8


@dataclass(frozen=True, slots=True)
class Reply:
    """The reply to the request at `place`."""

    place: int
    seconds: float
    is_ok: bool
    body: bytes


@contextmanager
def serving(index: Path | str, *options: str) -> Iterator[tuple[subprocess.Popen[bytes], int]]:
    """Yield the process and its port, with both logs on."""
    command = [sys.executable, "-m", "smsfaq", "serve", "--index", str(index), "--port", "0"]
    command += options
    env = {name: value for name, value in environ.items() if not name.startswith("SMSFAQ_")}
    with NamedTemporaryFile() as file, subprocess.Popen(command, stderr=file, env=env) as process:
        output = Path(file.name)
        try:
            for _ in range(600):
                if port := re.search(r"Serving on .*:(\d+)", output.read_text()):
                    break
                time.sleep(0.1)
            else:
                raise SystemExit(output.read_text())
            yield process, int(port[1])
        finally:
            process.terminate()


def request(method: str, path: str, value: object = None) -> bytes:
    """Encode a request ahead of time."""
    body = json.dumps(value)
    head = f"Host: localhost\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"
    return f"{method} {path} HTTP/1.1\r\n{head}\r\n\r\n{body}".encode()


def send_all(port: int, requests: Sequence[bytes]) -> list[Reply]:
    """Send from several clients, each waiting for its reply. One stops if its connection breaks."""
    waiting, replies = enumerate(requests), []

    def client(_: int) -> None:
        address = ("127.0.0.1", port)
        with suppress(ConnectionError), socket.create_connection(address, 600) as link:
            incoming = link.makefile("rb")
            for place, content in waiting:
                started, length = time.perf_counter(), 0
                link.sendall(content)
                status = incoming.readline()
                while (line := incoming.readline()).strip():
                    length = int(line[15:]) if line.startswith(b"content-length:") else length
                if not line or len(body := incoming.read(length)) < length:
                    return
                replies.append(Reply(place, time.perf_counter() - started, b" 20" in status, body))

    with ThreadPoolExecutor(CLIENTS) as pool:
        list(pool.map(client, range(min(CLIENTS, len(requests)))))
    return replies


def call(port: int, method: str, path: str, value: object = None) -> Any:
    """Make one request, which must succeed."""
    [reply] = send_all(port, [request(method, path, value)])
    assert reply.is_ok, reply.body
    return json.loads(reply.body or "null")
