"""OpenSearch nodes on loopback, and throwaway indexes on them."""

import os
import secrets
import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

from smsfaq import Index
from smsfaq.indexing.stores.cluster.alias import Alias
from smsfaq.indexing.stores.cluster.settings import ClusterSettings
from smsfaq.indexing.stores.cluster.store import ClusterStore
from smsfaq.snapshot import Snapshot

_SCRIPT = Path(__file__).parents[1] / ".ci" / "opensearch"
_FIRST_PORT = 9211


@dataclass(frozen=True)
class Nodes:
    """A cluster whose nodes are named after their ports."""

    ports: range

    @property
    def url(self) -> str:
        """A LOCATION without its name."""
        return "opensearch+http://" + ",".join(f"127.0.0.1:{port}" for port in self.ports)

    def start(self, port: int) -> None:
        """Start one node and wait until it has joined."""
        _script(
            "start",
            port,
            f"-Enode.name={port}",
            "-Ediscovery.seed_hosts=" + ",".join(f"127.0.0.1:{p + 100}" for p in self.ports),
            "-Ecluster.initial_cluster_manager_nodes=" + ",".join(map(str, self.ports)),
        )

    def kill(self, port: int) -> None:
        """Kill one node with SIGKILL."""
        _script("stop", port)


@contextmanager
def nodes(count: int) -> Iterator[Nodes]:
    """Run a cluster of `count` nodes."""
    cluster = Nodes(range(_FIRST_PORT, _FIRST_PORT + count))
    try:
        with ThreadPoolExecutor() as pool:
            list(pool.map(cluster.start, cluster.ports))
        yield cluster
    finally:
        for port in cluster.ports:
            cluster.kill(port)


@contextmanager
def scratch_store(url: str, shards: int = 1, replicas: int = 0) -> Iterator[ClusterStore]:
    """Give a store under a new name, and delete its indexes afterwards."""
    with patch.dict(os.environ, SMSFAQ_ES_SHARDS=str(shards), SMSFAQ_ES_REPLICAS=str(replicas)):
        store = ClusterStore(ClusterSettings.read(f"{url}/smsfaq-benchmark-{secrets.token_hex(4)}"))
    try:
        yield store
    finally:
        alias = Alias(store.connection)
        alias.delete(alias.own_indexes())


@contextmanager
def copy_to_cluster(index: Index, url: str, shards: int = 1, replicas: int = 0) -> Iterator[Index]:
    """Publish an index's contents without encoding them again, and open them by URL alone."""
    with scratch_store(url, shards, replicas) as store:
        Snapshot.publish(store, index.current().contents, None)
        yield Index.open(store.location)


def _script(*arguments: object) -> None:
    subprocess.run([_SCRIPT, *map(str, arguments)], check=True, stdout=subprocess.DEVNULL)
