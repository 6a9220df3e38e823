"""BM25 on the server, over one version's index."""

import logging
from collections.abc import Sequence
from functools import cached_property

from smsfaq.cores import yielding_turn
from smsfaq.indexing.bm25 import Bm25
from smsfaq.indexing.corpus import Corpus
from smsfaq.indexing.stores.cluster.alias import Alias
from smsfaq.indexing.stores.cluster.client import Connection, Json
from smsfaq.indexing.stores.cluster.layout import LONGEST_UNIT, domain_key, fingerprint
from smsfaq.indexing.stores.store import Query

_log = logging.getLogger(__name__)


class ClusterSearcher:
    """Names the version's own index, never the alias, so that two versions cannot mix."""

    def __init__(self, connection: Connection, alias: Alias, index: str, corpus: Corpus) -> None:
        self._connection = connection
        self._alias = alias
        self._index = index
        self._corpus = corpus

    def search(self, queries: Sequence[Query], limit: int) -> list[list[int]]:
        """Return each query's best entries, from one request."""
        with self._alias.expecting(self._index):
            if self._fallback is not None:
                return self._fallback.search(queries, limit)
            bodies = [self._body(query, limit) for query in queries]
            with yielding_turn():
                found = self._connection.search_many(self._index, bodies, "sort")
        return [[hit["sort"][1] for hit in hits] for hits in found]

    @cached_property
    def _fallback(self) -> Bm25 | None:
        """BM25 in process, for an index that another release analysed differently."""
        if self._alias.manifest(self._index).analysis == fingerprint(self._corpus):
            return None
        _log.warning(
            "Another release of smsfaq built the index at %s, so it is searched in this process. "
            "Run `smsfaq index` to search on the server again.",
            self._connection.settings.location,
        )
        return Bm25(self._corpus)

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
        if len(self._corpus.tokens) > len(self._corpus.entries):
            body["collapse"] = {"field": "entry"}
        return body


def _clauses(query: Query) -> list[Json]:
    clauses: list[Json] = [
        {"term": {field: {"value": unit[:LONGEST_UNIT], "boost": weight}}}
        for field, weights in query.fields.items()
        for unit, weight in weights.items()
    ]
    return clauses or [{"match_none": {}}]
