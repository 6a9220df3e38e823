"""What the log and the labels need from a database: tables of small JSON records."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from smsfaq.errors import StoreError

DAY = 86_400

Table = str


@dataclass(frozen=True, slots=True)
class Schema:
    """One database. A table that an older release did not make is added when it is opened."""

    name: str
    """Part of the name of its file, or of its indexes on a cluster."""
    title: str
    """What errors call it."""
    tables: tuple[Table, ...]
    format: int = 1
    """0 opens tables of another schema's database, whatever its format."""

    def require_known_format(self, stored: int, location: object) -> None:
        """Refuse a database that this release might spoil."""
        if self.format and stored > self.format:
            raise StoreError(
                f"A later smsfaq wrote the {self.title} at {location}. Upgrade smsfaq."
            )


@dataclass(frozen=True, slots=True)
class Record:
    """Only `at` and `status` can be searched."""

    id: str
    at: float
    """Seconds since 1970."""
    status: str
    body: Mapping[str, Any]


class Storage(Protocol):
    """A write has outlived the process once it returns. Every fault is a `StoreError`."""

    is_read_only: bool
    """Known in advance for a folder. There, `get` finds nothing in a table not yet made."""

    def put(self, table: Table, records: Sequence[Record]) -> None:
        """Add records, replacing any with the same ids."""

    def get(self, table: Table, id: str) -> tuple[Record, Any] | None:
        """Return a record as last written by any process, and its revision."""

    def swap(self, table: Table, record: Record, revision: Any) -> bool:
        """Write only if the stored record is still at `revision`, or absent if that is None."""

    def delete(self, table: Table, ids: Collection[str]) -> None:
        """Remove those of the records that exist."""

    def newest(self, table: Table, statuses: Collection[str], most: int | None) -> list[Record]:
        """Return records with one of the statuses, the newest first."""

    def pages(self, table: Table, since: float) -> Iterator[list[Record]]:
        """Yield the records from a time on, a few thousand at once. They may be put back."""

    def purge(self, table: Table) -> bool:
        """Erase the copies of what was replaced or deleted. False means: try again later."""

    def count(self, table: Table, since: float) -> dict[tuple[int, str], int]:
        """Count the records by day since 1970 and status."""

    def expire(self, table: Table, before: float) -> None:
        """Remove the older records."""

    def drop(self, table: Table) -> None:
        """Remove a table, leaving no copy of its records."""

    def close(self) -> None:
        """Let go of the database."""
