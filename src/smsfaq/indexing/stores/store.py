"""What a store does: keep the files of one version of an index, and search it by BM25."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from smsfaq.errors import StoreError
from smsfaq.indexing.corpus import Corpus


class VersionChangedError(StoreError):
    """The version in use was replaced. Loading the current one and trying again mends it."""

    def __init__(self, location: str) -> None:
        super().__init__(f"Another command changed the index at {location} meanwhile. Try again.")


class DamagedIndexError(StoreError):
    """The stored files are not as they were written."""

    def __init__(self, location: str, whole_files: Mapping[str, bytes] | None = None) -> None:
        self.whole_files = whole_files or {}
        super().__init__(
            f"The index at {location} is damaged. Restore it from a backup, "
            "or build it again with `smsfaq index`, which keeps the labels."
        )


@dataclass(frozen=True, slots=True)
class Query:
    """Units that occur in the FAQ, with their weights, for each search field."""

    fields: Mapping[str, Mapping[str, float]]
    domain: str | None = None
    """If set, only entries whose `Corpus.domains` item equals it are wanted."""


@dataclass(frozen=True, slots=True)
class Version:
    """One whole, unchanging build of an index."""

    name: str
    files: Mapping[str, bytes]


class Searcher(Protocol):
    """Searches one version."""

    def search(self, queries: Sequence[Query], limit: int) -> list[list[int]]:
        """Return each query's best entries by number, each entry judged by its best wording."""


class Store(Protocol):
    """Every fault is a `StoreError`."""

    location: str
    """Where the index is, without secrets."""

    def current(self) -> str | None:
        """Return the current version's name, cheaply, or None if there is no index yet."""

    def load(self) -> Version | None:
        """Return the current version, or None if there is no index yet."""

    def searcher(self, version: str, corpus: Corpus) -> Searcher:
        """Return a searcher for a version, given the corpus made from its files."""

    def written_at(self, version: str) -> float:
        """Return when a version was published, in seconds since 1970."""

    def make_private(self) -> None:
        """Keep other accounts from reading the index, where that is the store's to do."""

    def discard(self, version: str) -> None:
        """Leave nothing of a version that was replaced."""

    def publish(self, files: Mapping[str, bytes], corpus: Corpus, replacing: str | None) -> str:
        """Make a new version current in one step, and return its name.

        Raises `VersionChangedError`, and changes nothing, unless `replacing` is still current.
        """
