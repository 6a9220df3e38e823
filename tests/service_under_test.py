"""A small FAQ and its service, shared by the tests of `serve` and `line`."""

from contextlib import contextmanager

from fastapi.testclient import TestClient

from smsfaq import Entry, Index
from smsfaq.line.settings import LineSettings
from smsfaq.serve.app import create_app
from smsfaq.serve.gateways import GATEWAYS, enabled_gateways
from smsfaq.serve.settings import ServerSettings

OPEN, UNRELATED, AMBIGUOUS = "When are you open?", "best pizza recipe", "What is the fee?"
HOURS = "We're open 8-5 <weekdays> & more."
LONG = "word " * 499 + "end"
FAQ = [
    Entry("hours", (OPEN,), "We’re open 8–5 <weekdays> & more."),
    Entry("fee-card", (AMBIGUOUS,), "Cards cost 5."),
    Entry("fee-loan", (AMBIGUOUS,), "Loans cost 9."),
    Entry("stop", ("How do I stop my order?",), "Call us."),
    Entry("hindi", ("आप कब खुलते हैं",), "सुबह आठ बजे"),
    Entry("terms", ("Send me the terms",), LONG),
    Entry("blank", ("Where can I park?",), ""),
]
_GATEWAY_NAMES = tuple(f"{kind.name}_" for kind in GATEWAYS)


def small_index(location):
    return Index.build(FAQ, location, encoder="none")


@contextmanager
def service(index, api_key="", public_url="", **settings):
    """Take the line's settings, and secrets such as `twilio_token` for SMSFAQ_TWILIO_TOKEN."""
    secrets = [
        name
        for name in settings
        if name.endswith(("_token", "_secret")) or name.startswith(_GATEWAY_NAMES)
    ]
    environment = {f"SMSFAQ_{name.upper()}": settings.pop(name) for name in secrets}
    server = ServerSettings(api_key=api_key, gateways=enabled_gateways(environment, public_url))
    app = create_app(index, server, LineSettings(**settings))
    with TestClient(app, "http://127.0.0.1:8000") as client:
        yield client
