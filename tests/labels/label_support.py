"""A small FAQ, and a place for it in each store."""

import pytest
from search_server import fresh_name

from smsfaq import Entry, Index

HOURS = Entry("hours", ("When are you open?",), "8 to 5.")
PIN = Entry("pin", ("How do I reset my PIN?",), "In the app.")
CARD = Entry("card", ("How do I block my card?",), "Call us.")
CAR = Entry("car", ("Do you sell car insurance?",), "Yes.")
FAQ = [HOURS, PIN, CARD]


@pytest.fixture(params=["folder", "cluster"], name="location")
def location_fixture(request, tmp_path):
    if request.param == "folder":
        yield str(tmp_path / "index")
    else:
        server = request.getfixturevalue("opensearch_server")
        yield from map(server.location, fresh_name(server))


def build(location, entries=FAQ):
    return Index.build(entries, location, language="en", encoder="none")


def answer(index, text):
    outcome = index.ask(text)
    return outcome.matches[0].id if outcome.decision == "answer" else None


def labels(index):
    return {label.text: label.matches for label in index.labels()}


def stored_bytes(folder):
    return b"".join(path.read_bytes() for path in folder.iterdir())
