"""The cluster store on FIRE: python -m benchmarks.cluster DATA_FOLDER [PART...]"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from benchmarks.cluster_faults import node_loss, rebuilds
from benchmarks.cluster_nodes import copy_to_cluster, nodes
from smsfaq import Index

_PARTS = ("parity", "speed", "rebuilds", "nodes")


def parity(embedded: Index, url: str, texts: Sequence[str]) -> None:
    """Compare whole outcomes: reading, decision, and five matches with their scores."""
    expected = embedded.ask_many(texts)
    for shards in (1, 3):
        with copy_to_cluster(embedded, url, shards=shards) as index:
            same = sum(a == b for a, b in zip(index.ask_many(texts), expected, strict=True))
        print(f"Same outcome, {shards} shard(s): {same:,} of {len(texts):,}")


def speed(embedded: Index, url: str, texts: Sequence[str]) -> None:
    """Time the test messages, after the FAQ's own questions have warmed up the server's JVM."""
    with copy_to_cluster(embedded, url) as warm:
        warm.ask_many(entry.wordings[0] for entry in warm.entries.values())
        # Each measurement opens the index anew, so that no cache has seen its messages.
        single, batch = (Index.open(warm.info().location) for _ in range(2))
        seconds = []
        for text in texts:
            start = time.perf_counter()
            single.ask(text)
            seconds.append(time.perf_counter() - start)
        batch.ask("warm up")
        start = time.perf_counter()
        batch.ask_many(texts)
        rate = len(texts) / (time.perf_counter() - start)
    median, slow = (statistics.quantiles(seconds, n=20)[at] * 1000 for at in (9, 18))
    print(f"One message: median {median:.1f} ms, 95th percentile {slow:.1f} ms")
    print(f"In batch: {rate:.0f} messages a second")


def main() -> None:
    """Run the chosen parts, or all of them."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds fire/")
    parser.add_argument("parts", nargs="*", help=f"any of: {', '.join(_PARTS)}")
    parser.add_argument("--server", help="a LOCATION without its name; default: start OpenSearch")
    options = parser.parse_args()
    if not (parts := set(options.parts or _PARTS)) <= set(_PARTS):
        parser.error(f"the parts are {', '.join(_PARTS)}")
    with tempfile.TemporaryDirectory() as folder:
        embedded = Index.build(options.data / "fire/eng-faq.xml", folder)
        texts = [message.text for message in embedded.labelled(options.data / "fire/eng-test.xml")]
        with nodes(int(not options.server and parts != {"nodes"})) as started:
            url = options.server or started.url
            if "parity" in parts:
                parity(embedded, url, texts)
            if "speed" in parts:
                speed(embedded, url, texts)
            if "rebuilds" in parts:
                rebuilds(url)
        if "nodes" in parts:
            node_loss(embedded, texts)


if __name__ == "__main__":
    main()
