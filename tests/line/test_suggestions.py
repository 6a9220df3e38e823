"""Suggestions, from a rejection to the sender, the log and the review."""

import itertools

import pytest
from service_under_test import AMBIGUOUS, FAQ, HOURS, OPEN, service, small_index

from smsfaq import Index
from smsfaq.line.settings import LineSettings
from smsfaq.serve.console.export import gaps_csv
from smsfaq.serve.console.review import Group, Wording

DOUBTFUL = "are you open today"
KEY = {"X-API-Key": "key"}
ids = map(str, itertools.count())


def send(client, text):
    query = {"secret": "s", "id": next(ids), "from": "+15550100123", "to": "40404", "text": text}
    return client.get("/sms/kannel", params=query).raise_for_status().text


def console(client, path):
    return client.get(f"/console/{path}", headers=KEY).raise_for_status().json()


@pytest.fixture
def index(tmp_path):
    """So strict that only a stored question is not rejected."""
    index = small_index(tmp_path)
    index.train(threshold=0.9999)
    return index


@pytest.fixture
def client(index):
    with service(index, api_key="key", kannel_secret="s") as client:
        yield client


def test_suggestions_are_a_menu_that_outlasts_a_rebuild(client, tmp_path):
    menu = send(client, DOUBTFUL)
    assert menu == f"{LineSettings.suggestion_text}\n1. {OPEN}\n0. None of these"
    assert send(client, "2") == menu
    Index.build(FAQ[::-1], tmp_path)
    assert send(client, "1") == HOURS
    tried = client.post("/console/try", json={"text": DOUBTFUL}, headers=KEY).json()
    assert (tried["reply"]["text"], tried["outcome"]["suggested"]) == (menu, 1)


@pytest.mark.parametrize(
    ("question", "choice", "is_picked"),
    [
        (DOUBTFUL, "1", True),
        (DOUBTFUL, "Yes", True),
        (DOUBTFUL, "0", False),
        (DOUBTFUL, "no.", False),
        (AMBIGUOUS, "0", False),
    ],
)
def test_a_choice_is_counted_and_reviewed(client, question, choice, is_picked):
    send(client, question)
    assert send(client, choice) == (HOURS if is_picked else LineSettings.fallback_text)
    (day,) = console(client, "overview")["days"]
    assert (day["questions"], day["answered"]) == (1, is_picked)
    (group,) = console(client, "review")
    (wording,) = (Wording(**fields) for fields in group["wordings"])
    assert (wording.picked, wording.declined) == (is_picked, not is_picked)
    assert group["suggestions"][0]["picks"] == is_picked
    assert (question in gaps_csv([Group(1, [wording], [])])) != is_picked


def test_a_sender_may_pick_after_declining(client):
    assert [send(client, text) for text in (DOUBTFUL, "0", "1")][-1] == HOURS
    assert console(client, "overview")["days"][0]["answered"] == 1


def test_an_empty_first_line_sends_the_fallback_and_opens_no_menu(index):
    with service(index, kannel_secret="s", suggestion_text="") as client:
        assert send(client, DOUBTFUL) == send(client, "1") == LineSettings.fallback_text


def test_ask_lists_the_suggestions(index, smsfaq, tmp_path):
    printed = smsfaq("ask", DOUBTFUL, "--index", tmp_path).stdout
    assert printed.startswith(f"No answer. Did you mean:\n1. {OPEN}  [hours, ")
