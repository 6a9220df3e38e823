import time
from contextlib import contextmanager

import pytest
from handoff_support import Recorder, helpline, kannel_variables, webhook_url
from search_server import ELASTICSEARCH, Proxy, fresh_name


@pytest.fixture
def index(tmp_path):
    return helpline(tmp_path)


@pytest.fixture
def cluster_index(request):
    """Through one client library only, since the tables' own tests cover both."""
    client = "elasticsearch" if ELASTICSEARCH else "opensearch"
    server = request.getfixturevalue(f"{client}_server")
    with contextmanager(fresh_name)(server) as name:
        yield helpline(server.location(name))


@pytest.fixture(params=["index", "cluster_index"])
def any_index(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def kannel():
    with Proxy(recorder := Recorder(202)) as server:
        recorder.variables = kannel_variables(server.url)
        yield recorder


@pytest.fixture
def staff():
    with Proxy(recorder := Recorder(200)) as server:
        recorder.url = webhook_url(server)
        yield recorder


@pytest.fixture
def pass_minutes(monkeypatch):
    def move(minutes):
        before = time.time
        monkeypatch.setattr(time, "time", lambda: before() + 60 * minutes)

    return move
