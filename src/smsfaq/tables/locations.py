"""From an index's store to the tables beside it."""

from smsfaq.indexing.cluster.store import ClusterStore
from smsfaq.indexing.folder import OWN_PREFIX, FolderStore
from smsfaq.indexing.store import Store
from smsfaq.tables.cluster import ClusterStorage
from smsfaq.tables.sqlite import SqliteStorage
from smsfaq.tables.storage import Schema, Storage


def open_tables(store: Store, schema: Schema) -> Storage:
    """Open or start a database beside an index."""
    if isinstance(store, ClusterStore):
        return ClusterStorage(store.connection, schema)
    assert isinstance(store, FolderStore)
    return SqliteStorage(store.folder / f"{OWN_PREFIX}{schema.name}.sqlite", schema)
