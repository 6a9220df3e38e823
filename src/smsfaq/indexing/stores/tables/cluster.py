"""Tables as indexes named INDEX-SCHEMA-TABLE, which every process shares."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict
from itertools import batched

from smsfaq.errors import StoreError
from smsfaq.indexing.stores.cluster.client import Connection, Json, ignoring
from smsfaq.indexing.stores.tables.storage import DAY, Record, Schema, Table

_PAGE = 2000  # records in one request, set by hand
_MAPPINGS = {
    "dynamic": False,
    "properties": {
        "id": {"type": "keyword"},
        "at": {"type": "double"},
        "status": {"type": "keyword"},
    },
}


class ClusterStorage:
    """Writes go through aliases, so a deleted table is a fault, not a new, unmapped index."""

    is_read_only = False

    def __init__(self, connection: Connection, schema: Schema) -> None:
        self._connection = connection
        self._schema = schema
        self._aliases = _aliases(connection, schema)
        for alias in self._aliases.values():
            self._prepare(alias)

    @staticmethod
    def exists(connection: Connection, schema: Schema) -> bool:
        """Tell whether the tables have been made."""
        return all(_indexes(connection, alias) for alias in _aliases(connection, schema).values())

    def put(self, table: Table, records: Sequence[Record]) -> None:
        documents = [(record.id, asdict(record)) for record in records]
        for some in batched(documents, _PAGE, strict=False):
            self._connection.write(self._aliases[table], some, require_alias=True)

    def get(self, table: Table, id: str) -> tuple[Record, Json] | None:
        """Return a record and its revision. Unlike a search, this waits for no refresh."""
        with ignoring("no_document"):
            found = self._connection.call("get", index=self._aliases[table], id=id)
            revision = {"if_seq_no": found["_seq_no"], "if_primary_term": found["_primary_term"]}
            return Record(**found["_source"]), revision
        return None

    def swap(self, table: Table, record: Record, revision: Json | None) -> bool:
        target: Json = {"index": self._aliases[table], "id": record.id, "require_alias": True}
        condition = revision or {"op_type": "create"}
        with ignoring("version_conflict_engine_exception"):
            self._connection.call("index", body=asdict(record), **target | condition)
            return True
        return False

    def delete(self, table: Table, ids: Collection[str]) -> None:
        for some in batched(ids, _PAGE, strict=False):
            self._delete(table, {"terms": {"id": some}})

    def newest(self, table: Table, statuses: Collection[str], most: int | None) -> list[Record]:
        records = list[Record]()
        for page in self._pages(table, {"terms": {"status": list(statuses)}}):
            records += page
            if most is not None and len(records) >= most:
                break
        return records[:most]

    def pages(self, table: Table, since: float) -> Iterator[list[Record]]:
        return self._pages(table, {"range": {"at": {"gte": since}}})

    def purge(self, table: Table) -> bool:
        """Merge away replaced documents, and flush the transaction log that quotes them."""
        call, index = self._connection.call, self._refreshed(table)
        call("indices.flush", slow=True, index=index)
        call("indices.forcemerge", slow=True, index=index, max_num_segments=1)
        # The server holds on to replaced documents for half a minute or so, for its replicas.
        indexes = call("indices.segments", index=self._refreshed(table))["indices"].values()
        shards = (copy for one in indexes for copies in one["shards"].values() for copy in copies)
        return not any(s["deleted_docs"] for shard in shards for s in shard["segments"].values())

    def count(self, table: Table, since: float) -> dict[tuple[int, str], int]:
        days = {
            "histogram": {"field": "at", "interval": DAY},
            "aggs": {"statuses": {"terms": {"field": "status", "size": 100}}},
        }
        body = {"size": 0, "query": {"range": {"at": {"gte": since}}}, "aggs": {"days": days}}
        reply = self._connection.search(self._refreshed(table), body)
        return {
            (int(day["key"] // DAY), status["key"]): status["doc_count"]
            for day in reply["aggregations"]["days"]["buckets"]
            for status in day["statuses"]["buckets"]
        }

    def expire(self, table: Table, before: float) -> None:
        self._delete(table, {"range": {"at": {"lt": before}}})

    def drop(self, table: Table) -> None:
        """Delete the table's index."""
        for index in _indexes(self._connection, self._aliases[table]):
            self._connection.call("indices.delete", index=index, ignore_unavailable=True)

    def close(self) -> None:
        """Do nothing: the connection is the index's."""

    def _prepare(self, alias: str) -> None:
        call, settings = self._connection.call, self._connection.settings
        schema, mark = self._schema, f"smsfaq_{self._schema.name}"
        if not _indexes(self._connection, alias):
            mappings = _MAPPINGS | {"_meta": {mark: schema.format}}
            body = {"mappings": mappings, "settings": settings.layout, "aliases": {alias: {}}}
            with ignoring("resource_already_exists_exception"):  # another process was quicker
                call("indices.create", slow=True, index=f"{alias}-1", body=body)
        for name, definition in call("indices.get_mapping", index=alias).items():
            if (stored := definition["mappings"].get("_meta", {}).get(mark)) is None:
                raise StoreError(
                    f"{name} is not an smsfaq {schema.title}. Give --index another name."
                )
            schema.require_known_format(stored, settings.location)

    def _pages(self, table: Table, query: Json) -> Iterator[list[Record]]:
        index = self._refreshed(table)
        body: Json = {"query": query, "sort": [{"at": "desc"}, "id"], "size": _PAGE}
        while hits := self._connection.search(index, body)["hits"]["hits"]:
            yield [Record(**hit["_source"]) for hit in hits]
            if len(hits) < _PAGE:
                return
            body["search_after"] = hits[-1]["sort"]

    def _refreshed(self, table: Table) -> str:
        self._connection.call("indices.refresh", index=self._aliases[table])
        return self._aliases[table]

    def _delete(self, table: Table, query: Json) -> None:
        index, body = self._refreshed(table), {"query": query}
        self._connection.call(
            "delete_by_query", slow=True, index=index, body=body, conflicts="proceed"
        )


def _aliases(connection: Connection, schema: Schema) -> dict[Table, str]:
    return {table: f"{connection.settings.name}-{schema.name}-{table}" for table in schema.tables}


def _indexes(connection: Connection, alias: str) -> Json:
    return connection.call("indices.get_mapping", index=alias, ignore_unavailable=True)
