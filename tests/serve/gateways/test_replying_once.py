"""A reply that goes by a send call is sent once, and outlasts a passing fault."""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from mock_gateways import (
    HANG_UP,
    PHONE,
    post_africastalking,
    post_whatsapp,
    send_api,
    settings,
    wait_until,
)
from service_under_test import HOURS, LONG, OPEN, service, small_index

from smsfaq import Index, StoreError
from smsfaq.indexing.stores.tables.sqlite import SqliteStorage
from smsfaq.line.log.message_log import MessageLog
from smsfaq.line.outbox import Outbox
from smsfaq.line.settings import LineSettings
from smsfaq.serve.gateways import replier

BUSY = (503, "Busy")
post = post_africastalking


@pytest.fixture
def mock():
    with send_api("africastalking") as mock:
        yield mock


@pytest.fixture
def start(mock, tmp_path, monkeypatch):
    def start(*pauses):
        monkeypatch.setattr(replier, "PAUSES", pauses)
        return service(index, **settings("africastalking", mock))

    index = small_index(tmp_path)
    return start


def texts(mock):
    return [fields["message"] for fields in mock.accepted]


def fail(*_):
    raise StoreError("The disk is full.")


def test_a_passing_fault_loses_nothing_and_stores_no_number(start, mock, tmp_path, caplog):
    mock.failures += [BUSY] * 3
    with start(0, 0, 0) as client:
        assert post(client, OPEN).status_code == 503
        wait_until(lambda: mock.accepted)
        wait_until(lambda: post(client, OPEN).is_success)
    assert texts(mock) == [HOURS]
    stored = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert PHONE.encode() not in stored and PHONE not in caplog.text


def test_after_a_restart_the_webhooks_retry_sends_only_the_missing_parts(start, mock):
    mock.failures += [mock.success, BUSY]
    with start(3600) as client:
        assert post(client, "Send me the terms").status_code == 503
    for _ in range(2):
        with start() as client:
            assert post(client, "Send me the terms").status_code == 200
    assert len(texts(mock)) == 3 and "".join(texts(mock)) == LONG


@pytest.mark.parametrize("answer", [HANG_UP, (401, "Wrong key")])
def test_a_final_or_unclear_failure_is_reported_and_not_repeated(start, mock, answer, caplog):
    mock.failures.append(answer)
    with start(0) as client:
        assert post(client, OPEN).is_success and post(client, OPEN).is_success
    assert len(mock.calls) == 1 and "Reply through africastalking" in caplog.text


def test_a_waiting_reply_is_dropped_after_stop_but_its_confirmation_is_not(start, mock):
    mock.failures += [BUSY, BUSY]
    with start() as client:
        statuses = [post(client, text, text).status_code for text in (OPEN, "STOP") * 2]
    assert statuses == [503, 503, 200, 200] and texts(mock) == [LineSettings().stop_text]


def test_a_waiting_urgent_reply_outlasts_stop(start, mock, tmp_path):
    mock.failures.append(BUSY)
    with start() as client:
        assert post(client, OPEN).status_code == 503
        log = MessageLog.beside(Index.open(tmp_path).current().store)
        [[record]] = log._storage.pages("messages", 0)
        log.save([replace(log.message(record.id), urgent=True)])
        assert post(client, "STOP", "2").is_success and post(client, OPEN).is_success
    assert texts(mock) == [LineSettings().stop_text, HOURS]


def test_the_apology_goes_out_once_while_the_store_is_down(start, mock, monkeypatch):
    with start() as client:
        with monkeypatch.context() as patch:
            patch.setattr(SqliteStorage, "_run", fail)
            assert post(client, OPEN).is_success and post(client, OPEN).is_success
        assert post(client, OPEN).is_success
    assert texts(mock) == [LineSettings().apology_text, HOURS]


def test_an_answer_waits_for_its_claim(start, mock, monkeypatch):
    with start() as client:
        with monkeypatch.context() as patch:
            patch.setattr(Outbox, "send", fail)
            assert post(client, OPEN).status_code == 503 and not mock.calls
        assert post(client, OPEN).is_success
    assert texts(mock) == [HOURS]


class Channel:
    def __init__(self, *faults):
        self.faults, self.sent = list(faults), []

    def parts(self, text):
        return [text]

    def send(self, address, text):
        if self.faults:
            raise self.faults.pop()
        self.sent.append(text)


def test_the_claim_of_a_process_that_died_is_repeated_only_on_request(tmp_path, monkeypatch):
    outbox, channel = Outbox.beside(small_index(tmp_path).current().store), Channel(SystemExit())
    with pytest.raises(SystemExit):
        outbox.send("1", channel, "", "Hi")
    assert outbox.send("1", channel, "", "Hi", again=True).status == "sending"
    later = time.time() + 600
    monkeypatch.setattr(time, "time", lambda: later)
    outbox.expire(later)
    assert outbox.send("1", channel, "", "Hi").status == "unknown" and not channel.sent
    assert [outbox.send("1", channel, "", "Hi", again=True).status for _ in "ab"] == ["sent"] * 2
    assert channel.sent == ["Hi"]


def test_a_result_that_could_not_be_stored_is_stored_later(tmp_path, monkeypatch):
    outbox, channel = Outbox.beside(small_index(tmp_path).current().store), Channel()
    with monkeypatch.context() as patch:
        patch.setattr(SqliteStorage, "put", fail)
        assert outbox.send("1", channel, "", "Hi").status == "sent"
    assert outbox.send("1", channel, "", "Hi").status == "sent" and channel.sent == ["Hi"]


def race(location):
    with send_api("whatsapp") as mock:
        on = settings("whatsapp", mock)
        with (
            service(small_index(location), **on) as one,
            service(Index.open(location), **on) as other,
            ThreadPoolExecutor(4) as threads,
        ):

            def post_until_taken(client, id):
                wait_until(lambda: post_whatsapp(client, OPEN, id).is_success)

            list(threads.map(post_until_taken, [one, other] * 6, sorted("abc" * 4)))
    assert [fields["text"]["body"] for fields in mock.accepted] == [HOURS] * 3


def test_two_services_on_a_folder_send_each_reply_once(tmp_path):
    race(tmp_path)


def test_two_services_on_a_cluster_send_each_reply_once(cluster_location):
    race(cluster_location)
