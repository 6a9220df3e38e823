import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from smsfaq import Index
from smsfaq.serve.gateways.send_api import SendApi

pytest_plugins = ["search_server"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.fixture(autouse=True)
def no_ambient_index(monkeypatch):
    monkeypatch.delenv("SMSFAQ_INDEX", raising=False)


@pytest.fixture(autouse=True)
def no_state_in_the_home_folder(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.getbasetemp() / "state"))


@pytest.fixture(autouse=True)
def commands_fail_on_deprecations_too(monkeypatch):
    monkeypatch.setenv("PYTHONWARNINGS", "error::DeprecationWarning,error::FutureWarning")


@pytest.fixture(autouse=True)
def no_real_gateway(monkeypatch):
    call = SendApi.call

    def call_only_mocks(api, *arguments, **request):
        # 13013 is Kannel's default, where a developer may run a real one.
        is_mock = api.url.startswith("http://127.0.0.1:") and ":13013/" not in api.url
        assert is_mock, "Give the gateway a mock's send_url."
        return call(api, *arguments, **request)

    monkeypatch.setattr(SendApi, "call", call_only_mocks)


@pytest.fixture(scope="session")
def examples():
    return EXAMPLES


@pytest.fixture(scope="session")
def bank(tmp_path_factory):
    """The example FAQ with the real encoder. Tests must not change it."""
    return Index.build(EXAMPLES / "faq.csv", tmp_path_factory.mktemp("bank"))


@pytest.fixture(scope="session")
def smsfaq():
    """Runs the real command."""

    def run(*arguments, stdin="", env=None, **options):
        return subprocess.run(
            [sys.executable, "-m", "smsfaq", *map(str, arguments)],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            env=os.environ | (env or {}),
            timeout=300,
            **options,
        )

    return run
