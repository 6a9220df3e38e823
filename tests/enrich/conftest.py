import pytest
from enrich_support import FAQ, model_server

from smsfaq.enrich import Endpoint, enrich


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    monkeypatch.delenv("SMSFAQ_LLM_KEY", raising=False)
    monkeypatch.setattr("smsfaq.enrich.endpoint.sleep", (seconds := []).append)
    return seconds


@pytest.fixture
def faq(tmp_path):
    (path := tmp_path / "faq.csv").write_text(FAQ)
    return path


@pytest.fixture
def out(tmp_path):
    return tmp_path / "written.csv"


@pytest.fixture
def model():
    with model_server() as server:
        yield server


@pytest.fixture
def run(faq, out, model):
    """Enriches from the stand-in model; by default with no encoder, which is quicker."""
    return lambda **options: enrich(
        faq, out, Endpoint(model.url, "tiny"), **{"encoder": "none"} | options
    )
