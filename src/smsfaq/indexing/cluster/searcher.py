"""BM25 on the server, over one version's index."""

import logging
from collections.abc import Sequence
from functools import cached_property

from smsfaq.indexing.bm25 import Bm25
from smsfaq.indexing.catalog import Catalog
from smsfaq.indexing.cluster.alias import Alias
from smsfaq.indexing.cluster.client import Connection, Json
from smsfaq.indexing.cluster.layout import LONGEST_UNIT, domain_key, fingerprint
from smsfaq.indexing.store import Query

# Statistics from all shards, so that their number does not change the ranking.
_HEADER = {"search_type": "dfs_query_then_fetch", "allow_partial_search_results": False}
_WANTED = ",".join(
    f"responses.{part}" for part in ("status", "error", "timed_out", "_shards", "hits.hits.sort")
)

_log = logging.getLogger(__name__)


class ClusterSearcher:
    """Names the version's own index, never the alias, so that two versions cannot mix."""

    def __init__(self, connection: Connection, alias: Alias, index: str, catalog: Catalog) -> None:
        self._connection = connection
        self._alias = alias
        self._index = index
        self._catalog = catalog

    def search(self, queries: Sequence[Query], limit: int) -> list[list[int]]:
        """Return each query's best entries, from one request."""
        with self._alias.expecting(self._index):
            if self._stand_in is not None:
                return self._stand_in.search(queries, limit)
            bodies = [self._body(query, limit) for query in queries]
            replies = self._connection.retrying(lambda: self._send(bodies)) if bodies else []
        return [[hit["sort"][1] for hit in r.get("hits", {}).get("hits", ())] for r in replies]

    @cached_property
    def _stand_in(self) -> Bm25 | None:
        """BM25 in process, if the server holds units or entry numbers that are no longer ours."""
        if self._alias.manifest(self._index).analysis == fingerprint(self._catalog):
            return None
        _log.warning(
            "Another release of smsfaq built the index at %s, so it is searched in this process. "
            "Run `smsfaq index` to search on the server again.",
            self._connection.settings.location,
        )
        return Bm25(self._catalog)

    def _send(self, bodies: Sequence[Json]) -> list[Json]:
        lines = [line for body in bodies for line in (_HEADER, body)]
        reply = self._connection.call_once(
            "msearch", index=self._index, body=lines, filter_path=_WANTED
        )
        return list(map(self._connection.whole, reply["responses"]))

    def _body(self, query: Query, limit: int) -> Json:
        wanted: Json = {"should": _clauses(query)}
        if query.domain is not None:
            wanted["minimum_should_match"] = 1
            wanted["filter"] = {"term": {"domain": domain_key(query.domain)}}
        body = {
            "query": {"bool": wanted},
            "sort": ["_score", "entry"],
            "size": limit,
            "stored_fields": "_none_",
            "track_total_hits": False,
        }
        if len(self._catalog.tokens) > len(self._catalog.entries):
            body["collapse"] = {"field": "entry"}
        return body


def _clauses(query: Query) -> list[Json]:
    clauses: list[Json] = [
        {"term": {field: {"value": unit[:LONGEST_UNIT], "boost": weight}}}
        for field, weights in query.fields.items()
        for unit, weight in weights.items()
    ]
    return clauses or [{"match_none": {}}]
