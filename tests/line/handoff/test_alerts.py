"""Alerts, and what survives a killed process or a second one."""

import os
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import httpx
import pytest
from handoff_support import (
    BLEEDING,
    HEADERS,
    KEY,
    PERSON,
    chat,
    eventually,
    line,
    sms,
    tickets,
    webhook_url,
)
from search_server import Proxy
from service_under_test import OPEN

from smsfaq.errors import InputError, StoreError
from smsfaq.indexing.stores.tables.sqlite import SqliteStorage


def alerted(staff):
    return [re.search(r"Ticket (\w+)", alert["message"])[1] for alert in staff.accepted]


@contextmanager
def process(index, staff, variables=None):
    command = [sys.executable, "-m", "smsfaq", "serve", "--port", "0", "--handoff"]
    command += ["--index", index.info().location, "--notify", staff.url]
    env = os.environ | {"SMSFAQ_API_KEY": KEY} | (variables or {})
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=env) as server:
        try:
            url = next(m[1] for row in server.stderr if (m := re.search(r"Serving on (\S+)", row)))
            threading.Thread(target=server.stderr.read, daemon=True).start()
            with httpx.Client(base_url=url, headers=HEADERS, trust_env=False, timeout=60) as client:
                yield server, client
        finally:
            server.kill()


def test_with_handoff_off_only_urgent_messages_alert(index, staff, kannel):
    with line(index, kannel.variables, is_on=False, notify=[staff.url]) as client:
        assert chat(client, PERSON)["kind"] != "handoff"
        for _ in range(2):
            assert chat(client, f"{BLEEDING}. my pin is 4821", id="1")["urgent"]
        sms(client, BLEEDING)
        assert chat(client, OPEN)["kind"] == "answer" and tickets(client) == []
        eventually(lambda: len(staff.accepted) >= 2)
    texts = sorted(alert["message"].splitlines()[1] for alert in staff.accepted)
    assert texts == [BLEEDING, f"{BLEEDING}. my pin is ####"]


def test_a_failing_target_is_retried_and_its_secrets_are_not_logged(index, staff, caplog):
    caplog.set_level("INFO")
    staff.status = 500
    with line(index, notify=[staff.url]) as client:
        chat(client, PERSON)
        eventually(lambda: staff.refused)
        staff.status = 200
        eventually(lambda: "again" in caplog.text)
        assert alerted(staff) == [tickets(client)[0]["id"]]
    with pytest.raises(InputError, match="number 1") as error, line(index, notify=["no://hunter2"]):
        pass
    assert not re.search("hunter2|t0ken", caplog.text + str(error.value))


def test_a_target_that_hangs_holds_up_no_reply_and_no_other_target(index, staff):
    released = threading.Event()
    with (
        Proxy(lambda _: released.wait(60) and (200, {})) as hanging,
        line(index, notify=[webhook_url(hanging), staff.url]) as client,
    ):
        assert [chat(client, BLEEDING)["kind"] for _ in range(2)] == ["urgent"] * 2
        eventually(lambda: len(staff.accepted) == 2)
        released.set()


def test_the_staff_hear_when_a_sender_writes_back(index, staff, kannel):
    with line(index, kannel.variables, notify=[staff.url]) as client:
        sms(client, PERSON)
        sms(client, "still here")
        client.post(f"/tickets/{tickets(client)[0]['id']}/reply", json={"text": "How many?"})
        sms(client, "three of them")
        eventually(lambda: len(staff.accepted) >= 2)
    assert {a["message"].splitlines()[1] for a in staff.accepted} == {PERSON, "three of them"}


@pytest.mark.parametrize("table", ["tickets", "messages"])
def test_an_urgent_message_alerts_while_the_store_is_down(index, staff, monkeypatch, table):
    swap = SqliteStorage.swap

    def fail(self, name, *arguments):
        if name == table:
            raise StoreError("The disk is full.")
        return swap(self, name, *arguments)

    with line(index, notify=[staff.url]) as client:
        monkeypatch.setattr(SqliteStorage, "swap", fail)
        assert chat(client, BLEEDING)["kind"] == "urgent"
        eventually(lambda: staff.accepted)


def test_nothing_confirmed_is_lost_to_kill_9(any_index, staff, pass_minutes):
    confirmed, staff.status = [], 500

    def keep_sending(worker):
        with suppress(httpx.TransportError):
            for turn in range(1000):
                text = f"{[BLEEDING, PERSON][turn % 2]}, {'ha' * (worker + 1)} {'ho' * (turn + 1)}"
                if chat(client, text, f"{worker} {turn}")["kind"] in ("urgent", "handoff"):
                    confirmed.append(text)

    with process(any_index, staff) as (server, client), ThreadPoolExecutor() as pool:
        sending = pool.map(keep_sending, range(4))
        eventually(lambda: len(confirmed) >= 12)
        server.kill()
        list(sending)
    staff.status = 200
    pass_minutes(1)  # beyond any claim that the killed process held
    with line(any_index, notify=[staff.url]) as client:
        ids = {t["conversation"][0]["text"]: t["id"] for t in tickets(client, most=10_000)}
        assert ids.keys() >= set(confirmed)
        eventually(lambda: set(alerted(staff)) >= {ids[text] for text in confirmed})


def test_two_processes_on_a_cluster_do_nothing_twice(cluster_index, staff, kannel):
    index = cluster_index
    with (
        process(index, staff, kannel.variables) as (_, first),
        process(index, staff, kannel.variables) as (_, second),
        ThreadPoolExecutor(4) as pool,
    ):

        def at_once(action):
            return list(pool.map(action, [first, second] * 2))

        at_once(lambda client: client.get("/tickets"))
        at_once(lambda client: sms(client, PERSON))
        [id] = [ticket["id"] for ticket in tickets(first)]
        path = f"/tickets/{id}"
        for text in "abc":
            at_once(lambda client, text=text: client.post(f"{path}/reply", json={"text": text}))
        kannel.status = 503
        failed, kannel.status = first.post(f"{path}/reply", json={"text": "d"}).json()["id"], 202
        at_once(lambda client: client.post(f"{path}/replies/{failed}/retry"))
        assert [sent["text"] for sent in kannel.accepted] == list("abcd")
        at_once(lambda client: chat(client, PERSON, id="1"))
        eventually(lambda: len(staff.accepted) >= 2)
        assert sorted(alerted(staff)) == sorted(ticket["id"] for ticket in tickets(second))
