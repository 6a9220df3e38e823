"""The cluster store."""

from collections.abc import Mapping

from smsfaq.indexing.catalog import Catalog
from smsfaq.indexing.cluster.client import Connection
from smsfaq.indexing.cluster.settings import Settings
from smsfaq.indexing.store import Searcher, Version


class ClusterStore:
    """Keeps each version in an index of its own, behind the alias `name`."""

    def __init__(self, settings: Settings) -> None:
        self.connection = Connection(settings)
        self.name = settings.name
        self.location = settings.location

    def current(self) -> str | None:
        raise NotImplementedError

    def load(self) -> Version | None:
        raise NotImplementedError

    def searcher(self, version: str, catalog: Catalog) -> Searcher:
        raise NotImplementedError

    def publish(self, files: Mapping[str, bytes], catalog: Catalog, replacing: str | None) -> str:
        raise NotImplementedError
