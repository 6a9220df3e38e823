"""Tables in one SQLite file, which several processes may share."""

import json
import os
import sqlite3
import threading
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext
from itertools import batched
from pathlib import Path
from typing import Any

from filelock import FileLock

from smsfaq.errors import StoreError
from smsfaq.indexing.stores.tables.storage import DAY, Record, Schema, Table

# These two are set by hand.
_SECONDS_TO_WAIT = 5
_ROWS_AT_ONCE = 2000
# NORMAL hands each commit to the operating system, so only a power cut can lose the last few.
_PRAGMAS = """
    PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 4000; PRAGMA secure_delete = ON;
"""
_SCHEMA = """
    CREATE TABLE IF NOT EXISTS {0} (
        id TEXT PRIMARY KEY, at REAL NOT NULL, status TEXT NOT NULL, body TEXT NOT NULL,
        revision INTEGER NOT NULL DEFAULT 0
    );
    CREATE INDEX IF NOT EXISTS {0}_by_time ON {0} (at, status);
"""


class SqliteStorage:
    """Each write of up to 2,000 records is one statement, and so one transaction."""

    def __init__(self, path: Path, schema: Schema) -> None:
        self._path = path
        self._schema = schema
        self._lock = threading.Lock()
        self.is_read_only = _is_read_only(path)
        lock = nullcontext() if self.is_read_only else FileLock(path.with_suffix(".lock"))
        with _faults(path, schema), lock:
            if not path.exists():
                path.touch(0o600)
            self._shared = _connect(path)
            [[stored]] = self._shared.execute("PRAGMA user_version")
            schema.require_known_format(stored, path)
            is_behind = stored < schema.format or not _has_tables(self._shared, schema)
            if is_behind and schema.format and not self.is_read_only:
                tables = "".join(map(_SCHEMA.format, schema.tables))
                self._shared.executescript(
                    "PRAGMA journal_mode = WAL;"
                    f"BEGIN; {tables} PRAGMA user_version = {schema.format}; COMMIT;"
                )

    @staticmethod
    def exists(path: Path, schema: Schema) -> bool:
        """Tell whether the tables have been made."""
        if not path.exists():
            return False
        with _faults(path, schema), closing(_connect(path)) as connection:
            return _has_tables(connection, schema)

    def put(self, table: Table, records: Sequence[Record]) -> None:
        for some in batched(records, _ROWS_AT_ONCE, strict=False):
            self._run(
                f"INSERT INTO {table} (id, at, status, body) "
                f"VALUES {', '.join(['(?, ?, ?, ?)'] * len(some))} "
                "ON CONFLICT (id) DO UPDATE SET at = excluded.at, status = excluded.status, "
                "body = excluded.body, revision = revision + 1",
                [cell for record in some for cell in _cells(record)],
            )

    def get(self, table: Table, id: str) -> tuple[Record, int] | None:
        if self.is_read_only and not self._run(f"PRAGMA table_info({table})", [])[0]:
            return None
        rows, _ = self._run(f"SELECT * FROM {table} WHERE id = ?", [id])
        return (_record(rows[0]), rows[0][4]) if rows else None

    def swap(self, table: Table, record: Record, revision: int | None) -> bool:
        if revision is None:
            statement = f"INSERT OR IGNORE INTO {table} VALUES (?, ?, ?, ?, 0)"
        else:
            statement = (
                f"UPDATE {table} SET (id, at, status, body, revision) = (?, ?, ?, ?, revision + 1) "
                f"WHERE id = ?1 AND revision = {revision:d}"
            )
        return bool(self._run(statement, _cells(record))[1])

    def delete(self, table: Table, ids: Collection[str]) -> None:
        for some in batched(ids, _ROWS_AT_ONCE, strict=False):
            self._run(f"DELETE FROM {table} WHERE id IN ({_marks(some)})", some)

    def newest(self, table: Table, statuses: Collection[str], most: int | None) -> list[Record]:
        rows = self._scan(
            f"SELECT * FROM {table} WHERE status IN ({_marks(statuses)}) ORDER BY at DESC LIMIT ?",
            [*statuses, most or -1],
        )
        return list(map(_record, rows))

    def pages(self, table: Table, since: float) -> Iterator[list[Record]]:
        statement = (
            f"SELECT * FROM {table} WHERE at >= ?1 AND (at, id) > (?1, ?2) "
            f"ORDER BY at, id LIMIT {_ROWS_AT_ONCE}"
        )
        last = (since, "")
        while page := list(map(_record, self._scan(statement, last))):
            yield page
            last = (page[-1].at, page[-1].id)

    def purge(self, table: Table) -> bool:
        """Write the file anew and empty its journal. Another process that reads can hold it up."""
        self._run("VACUUM", [])
        [[is_busy, *_]], _ = self._run("PRAGMA wal_checkpoint(TRUNCATE)", [])
        return not is_busy

    def count(self, table: Table, since: float) -> dict[tuple[int, str], int]:
        rows = self._scan(
            f"SELECT CAST(at / {DAY} AS INTEGER), status, COUNT(*) FROM {table} "
            "WHERE at >= ? GROUP BY 1, 2",
            [since],
        )
        return {(day, status): count for day, status, count in rows}

    def expire(self, table: Table, before: float) -> None:
        """Remove the older records, a few at a time so that replies are not held up."""
        oldest = f"SELECT rowid FROM {table} WHERE at < ? LIMIT {_ROWS_AT_ONCE}"
        while self._run(f"DELETE FROM {table} WHERE rowid IN ({oldest})", [before])[1]:
            # The journal holds copies of what was deleted.
            self._run("PRAGMA wal_checkpoint(TRUNCATE)", [])

    def drop(self, table: Table) -> None:
        """Remove a table, and the journal's copies of its records."""
        self._run(f"DROP TABLE IF EXISTS {table}", [])
        self._run("PRAGMA wal_checkpoint(TRUNCATE)", [])

    def close(self) -> None:
        """Fold the journal into the file."""
        with self._lock:
            self._shared.close()

    def _run(self, statement: str, cells: Sequence[object]) -> tuple[list[Any], int]:
        """Return the rows found and the number changed."""
        with _faults(self._path, self._schema), self._lock:
            cursor = self._shared.execute(statement, cells)
            return cursor.fetchall(), cursor.rowcount

    def _scan(self, statement: str, cells: Sequence[object]) -> list[Any]:
        """Read much, on a connection of its own so that writing goes on."""
        with _faults(self._path, self._schema), closing(_connect(self._path)) as connection:
            return connection.execute(statement, cells).fetchall()


def _is_read_only(path: Path) -> bool:
    return not os.access(path.parent, os.W_OK)


def _connect(path: Path) -> sqlite3.Connection:
    # In a read-only folder with no journal, SQLite opens a file only if it is marked immutable.
    is_frozen = _is_read_only(path) and not Path(f"{path}-wal").exists()
    connection = sqlite3.connect(
        path.absolute().as_uri() + "?immutable=1" * is_frozen,
        timeout=_SECONDS_TO_WAIT,
        isolation_level=None,
        check_same_thread=False,
        uri=True,
    )
    try:
        connection.executescript(_PRAGMAS)
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def _has_tables(connection: sqlite3.Connection, schema: Schema) -> bool:
    present = {name for [name] in connection.execute("SELECT name FROM sqlite_master")}
    return present.issuperset(schema.tables)


@contextmanager
def _faults(path: Path, schema: Schema) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        raise StoreError(
            f"Cannot use the {schema.title} {path}: {error}. Make room or allow writing "
            "there; if the file is damaged, restore it or move it away."
        ) from error


def _cells(record: Record) -> tuple[object, ...]:
    return record.id, record.at, record.status, json.dumps(record.body, ensure_ascii=False)


def _record(row: Sequence[Any]) -> Record:
    return Record(row[0], row[1], row[2], json.loads(row[3]))


def _marks(values: Collection[str]) -> str:
    return ", ".join("?" * len(values))
