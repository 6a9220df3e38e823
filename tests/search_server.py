"""Fixtures for tests that need a search server.

SMSFAQ_TEST_OPENSEARCH is the URL of an OpenSearch, which both clients are run against.
SMSFAQ_TEST_ELASTICSEARCH is the URL of a real Elasticsearch, for the `elasticsearch` client.
"""

import http.client
import json
import os
import re
import ssl
import threading
import uuid
from contextlib import closing, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest

OPENSEARCH = os.environ.get("SMSFAQ_TEST_OPENSEARCH", "").rstrip("/")
ELASTICSEARCH = os.environ.get("SMSFAQ_TEST_ELASTICSEARCH", "").rstrip("/")
CLIENTS = ["elasticsearch", "opensearch"]


@dataclass
class Request:
    method: str
    path: str
    body: bytes
    headers: dict


@dataclass
class Server:
    """The test server, reached without either client library."""

    url: str
    client: str

    def send(self, request):
        """Return the status and the JSON of the reply."""
        with closing(http.client.HTTPConnection(urlsplit(self.url).netloc, timeout=120)) as link:
            link.request(request.method, request.path, request.body, request.headers)
            response = link.getresponse()
            return response.status, json.loads(response.read() or "{}")

    def request(self, method, path, body=None):
        content = b"" if body is None else json.dumps(body).encode()
        status, reply = self.send(
            Request(method, path, content, {"content-type": "application/json"})
        )
        assert status < 300, reply
        return reply

    def indexes(self, name):
        return sorted(self.request("GET", f"/{name}*/_alias?expand_wildcards=all"))

    def location(self, name, through=None):
        """The LOCATION of an index, for this server's client."""
        flavour = "opensearch+" if self.client == "opensearch" else ""
        return f"{flavour}{through or self.url}/{name}"


class Proxy(ThreadingHTTPServer):
    """Lets the `elasticsearch` client talk to OpenSearch, and lets a test meddle.

    `handle(request)` returns a status and a reply, or None to drop the connection.
    """

    def __init__(self, handle, tls: ssl.SSLContext | None = None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.handle = handle
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.handle = lambda request: None
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def relay(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        for name in headers.keys() & {"accept", "content-type"} if not ELASTICSEARCH else ():
            if "compatible-with=9" in headers[name]:  # as Elasticsearch 8 does
                self.send_error(400, "Accept version must be either version 8 or 7")
                return
            headers[name] = re.sub(r"vnd\.elasticsearch\+|;.*", "", headers[name])
        if not (result := self.server.handle(Request(self.command, self.path, body, headers))):
            self.close_connection = True
            return
        content = b"" if self.command == "HEAD" else json.dumps(result[1]).encode()
        with suppress(ConnectionError):
            self.send_response(result[0])
            self.send_header("content-type", "application/json")
            self.send_header("content-length", str(len(content)))
            self.send_header("x-elastic-product", "Elasticsearch")
            self.end_headers()
            self.wfile.write(content)

    do_GET = do_HEAD = do_POST = do_PUT = do_DELETE = relay

    def log_message(self, *_):
        pass


class Meddler:
    """Relays requests to the server, except those that `on` names."""

    def __init__(self, server):
        self.send = server.send
        self.requests = []
        self.location = None
        self._rule = ("", None, 0)

    def on(self, path, action, times=10**6):
        """Let `action` answer the next requests whose path holds `path`."""
        self._rule = (path, action, times)
        self.requests.clear()

    def count(self, path):
        return sum(path in request.path for request in self.requests)

    def __call__(self, request):
        self.requests.append(request)
        path, action, times = self._rule
        is_hit = action and path in request.path and self.count(path) <= times
        return action(request) if is_hit else self.send(request)


def pytest_report_header():
    return f"search server: Elasticsearch {ELASTICSEARCH or '-'}, OpenSearch {OPENSEARCH or '-'}"


def _server(client):
    """Yield a `Server` that the named client library can talk to."""
    if client == "elasticsearch" and ELASTICSEARCH:
        yield Server(ELASTICSEARCH, client)
    elif not OPENSEARCH:
        stop = pytest.fail if os.environ.get("CI") == "true" and not ELASTICSEARCH else pytest.skip
        stop("No search server: set SMSFAQ_TEST_OPENSEARCH to what `.ci/opensearch start` prints")
    elif client == "opensearch":
        yield Server(OPENSEARCH, client)
    else:
        with Proxy(Server(OPENSEARCH, client).send) as proxy:
            yield Server(proxy.url, client)


@pytest.fixture(scope="session")
def elasticsearch_server():
    yield from _server("elasticsearch")


@pytest.fixture(scope="session")
def opensearch_server():
    yield from _server("opensearch")


@pytest.fixture(scope="session", params=CLIENTS)
def server(request):
    """The test server, once for each client library."""
    return request.getfixturevalue(f"{request.param}_server")


def fresh_name(server):
    """Yield an unused index name, then delete every index that starts with it."""
    yield (name := f"smsfaq-test-{uuid.uuid4().hex[:12]}")
    for index in server.indexes(name):
        server.request("DELETE", f"/{index}")


@pytest.fixture
def index_name(server):
    yield from fresh_name(server)


@pytest.fixture
def cluster_location(server, index_name):
    """A LOCATION with no index yet, once for each client library."""
    return server.location(index_name)


@pytest.fixture
def meddler(server, index_name, monkeypatch):
    """A `Meddler` whose `location` has no index yet. Two retries are made, without pauses."""
    monkeypatch.setattr("smsfaq.indexing.stores.cluster.client.PAUSES", (0, 0))
    with Proxy(meddler := Meddler(server)) as proxy:
        meddler.location = server.location(index_name, through=proxy.url)
        yield meddler
