"""What opens a ticket, when the line is quiet, and what an operator can do."""

import json
from pathlib import Path

import pytest
from handoff_support import (
    BLEEDING,
    NUMBER,
    PERSON,
    chat,
    kannel_variables,
    line,
    sms,
    tickets,
)
from service_under_test import AMBIGUOUS, HOURS, OPEN, UNRELATED

from smsfaq.line.handoff.requests import asks_for_person
from smsfaq.line.sending import SendError
from smsfaq.serve.gateways.kannel import Kannel


def reply(client, id, text="A nurse will call.", **more):
    return client.post(f"/tickets/{id}/reply", json={"text": text, **more})


def opened(client):
    sms(client, PERSON)
    return tickets(client)[0]["id"]


def stored(folder):
    return b"".join(file.read_bytes() for file in Path(folder).glob("*.sqlite*"))


def test_each_reason_opens_one_ticket_and_the_urgent_come_first(index):
    conversations = [
        ([PERSON, PERSON], ["handoff", "silent"]),
        ([AMBIGUOUS, "0"], ["menu", "handoff"]),
        ([UNRELATED, "thanks", UNRELATED], ["fallback", "small_talk", "handoff"]),
        ([UNRELATED, OPEN, UNRELATED], ["fallback", "answer", "fallback"]),
        ([BLEEDING, OPEN, BLEEDING], ["urgent", "silent", "urgent"]),
    ]
    with line(index) as client:
        for sender, (texts, kinds) in enumerate(conversations):
            assert [chat(client, text, str(sender))["kind"] for text in texts] == kinds
        reasons = [ticket["reasons"] for ticket in tickets(client)]
        assert reasons == [["urgent"], ["person"], ["declined"], ["fallbacks"]]
        assert client.get("/tickets", headers={"Authorization": ""}).status_code == 401
        assert client.get("/tickets/nothing").status_code == 404


def test_a_request_for_a_person_is_told_from_a_mention_of_one():
    requests = (
        "agent|Human pls|can i talk to someone?|I want to speak to a real person|i need a nurse|"
        "no. talk 2 a human|connect me to customer care|please call me back|is anyone there|"
        "hi, could i speak with a counsellor about my results|i need someone to talk to"
    )
    mentions = (
        "should i talk to a doctor before fasting|how do i talk to someone who is grieving|"
        "do i need a doctor|i don't want to talk to a person|where is the nearest agent|"
        "can a person get it twice|why did you call me|i need a doctor's note||is it human"
    )
    assert [text for text in requests.split("|") if not asks_for_person(text)] == []
    assert list(filter(asks_for_person, mentions.split("|"))) == []
    assert asks_for_person("Habari, nataka MUUGUZI!", ["nataka muuguzi", ""])
    assert not asks_for_person("muuguzi alisema nini", ["muuguzi", ""])


def test_from_first_message_to_an_operators_reply(any_index, kannel):
    with line(any_index, kannel.variables) as client:
        sms(client, OPEN)
        id = opened(client)
        assert sms(client, "my pin is 4821") == ""
    with line(any_index, kannel.variables) as client:
        kannel.status = 503
        failed = reply(client, id, "Call 0800 720 715.", by="Duty nurse")
        assert (failed.status_code, failed.json()["status"]) == (502, "retry")
        assert tickets(client)[0]["failed_replies"] == 1
        kannel.status = 202
        for _ in range(2):
            assert client.post(f"/tickets/{id}/replies/{failed.json()['id']}/retry").is_success
        assert reply(client, id, "Call 0800 720 715.").status_code == 200
        assert [(s["to"], s["text"]) for s in kannel.accepted] == [(NUMBER, "Call 0800 720 715.")]
        assert reply(client, id, " ").status_code == 422
        shown = client.post(f"/tickets/{id}/close", json={"by": "Duty nurse"}).json()
        turns = [(turn["author"], turn["text"]) for turn in shown["conversation"]]
        assert turns[:3] == [("sender", OPEN), ("line", HOURS), ("sender", PERSON)]
        assert turns[4] == ("sender", "my pin is ####")
        assert turns[5][0] == "operator" and "720" not in turns[5][1]
        assert shown["closed_by"] == "Duty nurse"
        assert reply(client, id, "More").status_code == 409
        assert sms(client, OPEN) == HOURS
        assert (tickets(client), len(tickets(client, state="closed"))) == ([], 1)


def test_the_line_answers_again_if_nobody_comes(index, kannel, pass_minutes):
    with line(index, kannel.variables) as client:
        id = opened(client)
        pass_minutes(29)
        assert sms(client, OPEN) == ""
        pass_minutes(2)
        assert sms(client, OPEN) == HOURS
        reply(client, id)
        pass_minutes(120)
        assert sms(client, OPEN) == ""
        pass_minutes(31)
        assert sms(client, OPEN) == HOURS
        assert [ticket["id"] for ticket in tickets(client)] == [id]


def test_nothing_goes_to_a_sender_who_opted_out(index, kannel, monkeypatch):
    def refuse(*_):
        raise SendError("Opted out.", "opted_out")

    with line(index, kannel.variables) as client:
        id, kannel.status = opened(client), 503
        failed, kannel.status = reply(client, id).json()["id"], 202
        assert "no more messages" in sms(client, "STOP")
        assert reply(client, id, "Hello").status_code == 409
        assert client.post(f"/tickets/{id}/replies/{failed}/retry").status_code == 409
        sms(client, "START")
        monkeypatch.setattr(Kannel, "send", refuse)
        assert reply(client, id, "Hello").json()["status"] == "opted_out"
        assert tickets(client)[0]["opted_out"]
    assert kannel.accepted == []


@pytest.mark.parametrize("ending", ["closed", "expired"])
def test_a_number_is_encrypted_and_then_erased(index, tmp_path, kannel, pass_minutes, ending):
    encrypted = b'"address": "gAAAA'
    with line(index, kannel.variables) as client:
        id = opened(client)
        assert encrypted in stored(tmp_path) and NUMBER.encode() not in stored(tmp_path)
        if ending == "closed":
            client.post(f"/tickets/{id}/close")
        else:
            pass_minutes(73 * 60)
    with line(index, kannel.variables, is_on=False) as client:
        assert tickets(client, state="closed")[0]["state"] == ending
        sms(client, BLEEDING)
        assert encrypted not in stored(tmp_path) and tickets(client) == []


@pytest.mark.parametrize(("key", "status"), [("", 409), ("a key of the operator's", 200)])
def test_only_a_key_of_its_own_outlives_the_gateways_secret(index, kannel, key, status):
    with line(index, kannel.variables, key=key) as client:
        id = opened(client)
    changed = kannel_variables(kannel.variables["SMSFAQ_KANNEL_SEND_URL"], "another" * 4)
    with line(index, changed, key=key) as client:
        assert reply(client, id).status_code == status


def test_a_client_of_chat_collects_each_reply_once(index):
    with line(index) as client:
        chat(client, PERSON, id="1")
        [ticket] = tickets(client)
        assert reply(client, ticket["id"], "Call 0800 720 715.").json()["status"] == "waiting"
        client.post(f"/tickets/{ticket['id']}/close")
        assert chat(client, PERSON, id="1")["kind"] == "handoff" and tickets(client) == []
        chat(client, PERSON, id="2")
        collected = [client.post("/chat/replies", json={"sender": s}) for s in ("b", "ann", "ann")]
        assert [one.json()["replies"] for one in collected] == [[], ["Call 0800 720 715."], []]


def test_the_commands(index, tmp_path, kannel, smsfaq):
    def run(*arguments):
        env = kannel.variables | {"SMSFAQ_INDEX": str(tmp_path)}
        return smsfaq("tickets", *arguments, env=env)

    with line(index, kannel.variables) as client:
        id, kannel.status = opened(client), 503
    assert json.loads(run("--json").stdout)["id"] == id
    failed, kannel.status = run("reply", id, "Hello", "--by", "Nurse"), 202
    assert failed.returncode == 1
    assert run(*failed.stderr.split()[-3:]).stdout == "Sent.\n"
    assert "Nurse: Hello" in run("show", id).stdout
    assert run("close", id).stdout == "Closed.\n"
