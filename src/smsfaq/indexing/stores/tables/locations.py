"""From an index's store to the tables beside it."""

from pathlib import Path

from smsfaq.indexing.stores.cluster.store import ClusterStore
from smsfaq.indexing.stores.folder import OWN_PREFIX, FolderStore
from smsfaq.indexing.stores.store import Store
from smsfaq.indexing.stores.tables.cluster import ClusterStorage
from smsfaq.indexing.stores.tables.sqlite import SqliteStorage
from smsfaq.indexing.stores.tables.storage import Schema, Storage


def open_tables(store: Store, schema: Schema) -> Storage:
    """Open or start a database beside an index."""
    if isinstance(store, ClusterStore):
        return ClusterStorage(store.connection, schema)
    return SqliteStorage(_path(store, schema), schema)


def has_tables(store: Store, schema: Schema) -> bool:
    """Tell whether a database has been started, without starting it."""
    if isinstance(store, ClusterStore):
        return ClusterStorage.exists(store.connection, schema)
    return SqliteStorage.exists(_path(store, schema), schema)


def _path(store: Store, schema: Schema) -> Path:
    assert isinstance(store, FolderStore)
    return store.folder / f"{OWN_PREFIX}{schema.name}.sqlite"
