"""What the log keeps, for how long, and what it lets out."""

import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest
from service_under_test import service, small_index

from smsfaq.indexing.stores.tables.locations import open_tables
from smsfaq.indexing.stores.tables.sqlite import SqliteStorage
from smsfaq.indexing.stores.tables.storage import DAY, Record
from smsfaq.line.log.message_log import LOG, MessageLog
from smsfaq.line.log.records import Message

OLD_LOG = Path(__file__).with_name("log-with-secrets.sqlite")  # written by the first release
SECRETS = ("is 4821", "Summer24", "otp 739201", "pin 9930")


def log_of(index):
    return closing(MessageLog.beside(index.current().store))


def texts(index):
    with log_of(index) as log:
        return [message.text for message in log.doubtful(9)]


def on_disk(folder):
    stored = b"".join(file.read_bytes() for file in folder.glob("smsfaq-log*"))
    return [secret for secret in SECRETS if secret.encode() in stored]


def test_an_old_log_is_masked_and_leaves_no_copy(tmp_path):
    index = small_index(tmp_path)
    path = shutil.copy(OLD_LOG, tmp_path / "smsfaq-log.sqlite")
    with closing(sqlite3.connect(path, isolation_level=None)) as other_process:
        other_process.executescript(
            "PRAGMA secure_delete = OFF; CREATE TABLE copy AS SELECT * FROM messages;"
            "DROP TABLE copy; UPDATE messages SET revision = 1"
        )
        assert on_disk(tmp_path) == list(SECRETS)
        with log_of(index) as log:
            assert on_disk(tmp_path) == []
            assert log.message("a").text == "my pin is #### for form 1040"
            assert log.message("d").reply == "Which?\n1. my pin #### fails\n2. Lost card"


def test_an_old_log_on_a_cluster_is_masked(cluster_location, tmp_path):
    index = small_index(cluster_location)
    with closing(SqliteStorage(Path(shutil.copy(OLD_LOG, tmp_path)), LOG)) as old:
        [records] = old.pages("messages", 0)
    storage = open_tables(index.current().store, LOG)
    storage.put("messages", records)
    assert len(texts(index)) == 3
    [stored] = storage.pages("messages", 0)
    assert len(stored) == 4 and not any(secret in str(stored) for secret in SECRETS)


def test_what_an_older_process_adds_later_is_masked_too(tmp_path, monkeypatch):
    monkeypatch.setattr("smsfaq.indexing.stores.tables.sqlite._ROWS_AT_ONCE", 2)
    index = small_index(tmp_path)
    with log_of(index) as log, closing(open_tables(index.current().store, LOG)) as storage:
        now = time.time()
        storage.put(
            "messages", [Record(id, now, "reject", {"text": "otp 739201"}) for id in "abcde"]
        )
        log.expire()
        assert on_disk(tmp_path) == []


def test_an_old_log_loses_nothing_until_told(tmp_path, caplog):
    index = small_index(tmp_path)
    shutil.copy(OLD_LOG, tmp_path / "smsfaq-log.sqlite")
    for _ in range(2):
        with service(index) as client:
            assert client.get("/console/overview").json()["keep_days"] is None
    assert len(texts(index)) == 3 and "--keep-days" in caplog.text
    with service(index, keep_days=1):
        assert texts(index) == []


def keeps_its_setting(location):
    index = small_index(location)
    with service(index) as client:
        assert client.get("/console/overview").json()["keep_days"] == 30
    with service(index, keep_days=365), log_of(index) as log:
        log.save([Message(f"{n} days", "reject", at=time.time() - n * DAY) for n in (9, 300, 400)])
    with service(index):
        assert texts(index) == ["9 days", "300 days"]
    with service(index, keep_days=30):
        pass
    with service(index, keep_days=365):
        assert texts(index) == ["9 days"]


def test_only_an_explicit_change_shortens_a_folders_log(tmp_path):
    keeps_its_setting(tmp_path)


def test_only_an_explicit_change_shortens_a_clusters_log(cluster_location):
    keeps_its_setting(cluster_location)


def test_no_route_or_export_shows_a_secret_or_an_expired_message(tmp_path):
    index, gaps = small_index(tmp_path / "index"), tmp_path / "gaps.csv"
    with service(index, keep_days=2) as client, log_of(index) as log:
        log.save([Message("stale pizza", "reject", id="old", at=time.time() - 3 * DAY)])
        client.post("/ask", json={"text": "pizza pin is 4821"})
        assert log.message("old") is None
        assert sum(day["questions"] for day in client.get("/console/overview").json()["days"]) == 1
        review = client.get("/console/review").text
    with gaps.open("wb") as file:
        command = ["-m", "smsfaq", "export", "gaps", "--index", tmp_path / "index"]
        subprocess.run([sys.executable, *command], stdout=file, check=True)
    for shown in (review, gaps.read_text()):
        assert "pizza pin is ####" in shown and "stale" not in shown
    assert gaps.stat().st_mode & 0o077 == 0 and on_disk(tmp_path / "index") == []


@pytest.mark.parametrize("text", ["my pin is 4821", "otp 739201", "password is Summer24!"])
def test_a_secret_sent_to_a_gateway_never_reaches_the_disk(tmp_path, text):
    with service(small_index(tmp_path), kannel_secret="s") as client:
        client.get("/sms/kannel", params={"secret": "s", "from": "+15550100123", "text": text})
        assert on_disk(tmp_path) == []
        assert b"####" in b"".join(file.read_bytes() for file in tmp_path.glob("smsfaq-log*"))


def test_a_purge_that_was_held_up_is_tried_again(tmp_path, monkeypatch):
    index, results = small_index(tmp_path), [True, False, False]
    shutil.copy(OLD_LOG, tmp_path / "smsfaq-log.sqlite")
    monkeypatch.setattr(SqliteStorage, "purge", lambda *_: results.pop())
    with log_of(index) as log:
        for _ in range(4):
            log.expire()
    assert results == []


def test_an_old_log_in_a_read_only_folder_is_masked_as_it_is_read(tmp_path, monkeypatch):
    index = small_index(tmp_path)
    path = Path(shutil.copy(OLD_LOG, tmp_path / "smsfaq-log.sqlite"))
    monkeypatch.setattr("smsfaq.indexing.stores.tables.sqlite._is_read_only", lambda _: True)
    assert texts(index)[-1] == "my pin is #### for form 1040"
    assert path.read_bytes() == OLD_LOG.read_bytes()
