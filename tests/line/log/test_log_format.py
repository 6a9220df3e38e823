import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from smsfaq import StoreError
from smsfaq.indexing.stores.tables.sqlite import SqliteStorage
from smsfaq.line.log.message_log import LOG, MessageLog


@pytest.fixture
def stored(tmp_path):
    return Path(shutil.copy(Path(__file__).with_name("log-format-1.sqlite"), tmp_path))


def test_a_log_of_format_1_opens(stored):
    with closing(MessageLog(SqliteStorage(stored, LOG))) as log:
        [message] = log.doubtful(9)
        assert (message.text, message.status, message.chosen) == ("fee ####", "picked", "card")
        assert log.conversation("sender").menu == message.id


def test_a_later_format_is_refused(stored):
    with closing(sqlite3.connect(stored)) as connection:
        connection.execute("PRAGMA user_version = 99")
    with pytest.raises(StoreError, match="Upgrade smsfaq"):
        SqliteStorage(stored, LOG)
