"""Asking while the index is rebuilt, and while a node dies. Any error ends the run."""

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from benchmarks.cluster_nodes import copy_to_cluster, nodes, scratch_store
from smsfaq import Entry, Index
from smsfaq.indexing.stores.cluster.client import Connection
from smsfaq.indexing.stores.cluster.settings import ClusterSettings
from smsfaq.readers import read_faq

_EXAMPLE = Path(__file__).parents[1] / "examples" / "faq.csv"
_REBUILDS = 20


def rebuilds(url: str) -> None:
    """Every rebuild renumbers the entries, so hits from another version would be wrong ones."""
    entries = read_faq([_EXAMPLE])
    texts = [f"pls {entry.wordings[0]}" for entry in entries]

    def build(number: int) -> Index:
        padding = [Entry(f"!{n}", (f"zzz{n}",), str(number)) for n in range(number * 7)]
        faq = [replace(entry, answer=str(number)) for entry in entries]
        return Index.build(faq + padding, store.location, language="en", encoder="none")

    with scratch_store(url) as store, ThreadPoolExecutor(1) as pool:
        build(0)
        reader = Index.open(store.location)
        expected = [outcome.matches[0].id for outcome in reader.ask_many(texts)]
        building = pool.submit(lambda: [build(n + 1).info() for n in range(_REBUILDS)])
        asked, mixed, seen = 0, 0, set()
        while not building.done():
            matches = reader.ask(texts[at := asked % len(texts)]).matches
            versions = {match.answer for match in matches}
            mixed += len(versions) > 1 or matches[0].id != expected[at]
            asked, seen = asked + 1, seen | versions
        building.result()
    print(f"{_REBUILDS} rebuilds: {asked:,} messages on {len(seen)} versions, {mixed} mixed")


def node_loss(embedded: Index, texts: Sequence[str]) -> None:
    """Kill the elected master of three nodes, a third of the way through the messages."""
    expected = embedded.ask_many(texts)
    with (
        nodes(3) as cluster,
        copy_to_cluster(embedded, cluster.url, shards=3, replicas=1) as index,
        ThreadPoolExecutor(1) as pool,
    ):
        connection = Connection(ClusterSettings.read(index.info().location))
        connection.call("cluster.health", slow=True, wait_for_status="green")
        state = connection.call("cluster.state", metric="cluster_manager_node,nodes")
        master = int(state["nodes"][state["cluster_manager_node"]]["name"])
        same, slowest = 0, 0.0
        for at, text in enumerate(texts):
            if at == len(texts) // 3:
                pool.submit(cluster.kill, master)
            start = time.perf_counter()
            same += index.ask(text) == expected[at]
            if at >= len(texts) // 3:
                slowest = max(slowest, time.perf_counter() - start)
        left = connection.call("cluster.health")["number_of_nodes"]
    print(f"3 nodes, then {left}: {same:,} of {len(texts):,} the same, slowest {slowest:.1f} s")
