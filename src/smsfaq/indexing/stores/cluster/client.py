"""Requests to a cluster through either library, with retries and errors that hold no secret."""

import random
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from operator import attrgetter
from typing import Any

from smsfaq.errors import StoreError
from smsfaq.indexing.stores.cluster.libraries import ElasticsearchLibrary, Fault, OpenSearchLibrary
from smsfaq.indexing.stores.cluster.settings import ClusterSettings

Json = dict[str, Any]

PAUSES = (0.0, 0.1, 0.3, 0.9, 2.0)
"""Seconds before each retry, set by hand to outlast the election of a new master node."""

# These two are set by hand.
_MOST_TIMEOUTS = 2
_TIMES_LONGER_IF_SLOW = 6
_TRANSIENT_KINDS = {"unreachable", "timeout", "incomplete", "search_context_missing_exception"}
# Statistics come from all shards, so that their number does not change the ranking.
_SEARCH_HEADER = {"search_type": "dfs_query_then_fetch", "allow_partial_search_results": False}
_CREDENTIALS = "SMSFAQ_ES_API_KEY, or SMSFAQ_ES_USER and SMSFAQ_ES_PASSWORD"
_HEALTH = "Check the cluster's health, then try again."
_EXPLANATIONS: dict[str | int | None, str] = {
    "unreachable": "cannot be reached. Check the URL, and that the server is running.",
    "timeout": "did not reply in time. Check its load, or raise SMSFAQ_ES_TIMEOUT.",
    "tls": "failed the TLS check. Check that it speaks https under this host name, "
    "and set SMSFAQ_ES_CA_CERT to the certificate of its CA.",
    "wrong_product": "is not of the kind that the URL names. Use http(s):// for "
    "Elasticsearch 8 or 9, and opensearch+http(s):// for OpenSearch.",
    "incomplete": f"could not use every shard. {_HEALTH}",
    401: f"did not accept the credentials. Set {_CREDENTIALS}.",
    403: "forbade the request. Check the user's privileges, and that the index is not blocked.",
    429: "is overloaded or short of disk space. Try again later.",
    503: f"is unavailable or has lost a shard. {_HEALTH}",
}


class ClusterError(StoreError):
    """A request that failed. `fault.status` and `fault.kind` say how."""

    def __init__(self, settings: ClusterSettings, fault: Fault) -> None:
        self.fault = fault
        explanation = _EXPLANATIONS.get(fault.kind) or _EXPLANATIONS.get(fault.status)
        message = f"The server for {settings.location} {explanation or 'refused a request.'}"
        if fault.status is not None:
            reason = "" if fault.status == 401 else fault.reason
            for secret in settings.secrets:
                reason = reason.replace(secret, "***")
            message += f" (HTTP {fault.status} {fault.kind}{reason and ': '}{reason[:300]})"
        super().__init__(message)

    @property
    def is_transient(self) -> bool:
        """Tell whether the same request could succeed in a moment."""
        status = self.fault.status or 0
        return self.fault.kind in _TRANSIENT_KINDS or status == 429 or status >= 500

    @property
    def is_unanswered(self) -> bool:
        """Tell whether no reply came, so that a write may or may not have been made."""
        return self.fault.kind in ("unreachable", "timeout")


@contextmanager
def ignoring(kind: str) -> Iterator[None]:
    """Leave the block quietly at one kind of fault."""
    try:
        yield
    except ClusterError as error:
        if error.fault.kind != kind:
            raise


class Connection:
    """Safe to share between threads. Requests are retried, so each must be safe to repeat."""

    def __init__(self, settings: ClusterSettings) -> None:
        self.settings = settings
        library = OpenSearchLibrary if settings.is_opensearch else ElasticsearchLibrary
        self._library = library(settings)

    def call(self, api: str, *, slow: bool = False, **arguments: Any) -> Json:
        """Call a client method, as in `call("indices.create", index=name, body=body)`.

        A `slow` request is given longer to reply. Every failure is a `ClusterError`.
        """
        return self.retrying(lambda: self.call_once(api, slow=slow, **arguments))

    def search(self, index: str, body: Json, **arguments: Any) -> Json:
        """Search, and accept only a reply to which every shard contributed."""
        arguments |= {"index": index, "body": body, "allow_partial_search_results": False}
        return self.retrying(lambda: self.whole(self.call_once("search", **arguments)))

    def search_many(self, index: str, bodies: Sequence[Json], wanted: str) -> list[list[Json]]:
        """Return the hits of several searches from one request, with only their `wanted` key."""
        lines = [line for body in bodies for line in (_SEARCH_HEADER, body)]
        parts = ("status", "error", "timed_out", "_shards", f"hits.hits.{wanted}")
        paths = ",".join(f"responses.{part}" for part in parts)

        def send() -> list[list[Json]]:
            reply = self.call_once("msearch", index=index, body=lines, filter_path=paths)
            if len(reply.get("responses", ())) != len(bodies):
                raise ClusterError(self.settings, Fault("wrong_product"))
            return [self.whole(one).get("hits", {}).get("hits", []) for one in reply["responses"]]

        return self.retrying(send) if bodies else []

    def count(self, index: str) -> int:
        """Return how many documents an index has."""
        reply = self.search(index, {"size": 0, "track_total_hits": True})
        return int(reply["hits"]["total"]["value"])

    def write(
        self,
        index: str,
        documents: Iterable[tuple[str, Mapping[str, Any]]],
        *,
        overwrite: bool = True,
        **arguments: Any,
    ) -> None:
        """Store documents by id in one bulk request, sending again those turned away for now."""
        pending, action = list(documents), "index" if overwrite else "create"

        def send() -> None:
            lines = [line for id, source in pending for line in ({action: {"_id": id}}, source)]
            reply = self.call_once("bulk", slow=True, index=index, body=lines, **arguments)
            items = zip(pending, (item[action] for item in reply["items"]), strict=True)
            # 409 says that the document is there already, from an attempt whose reply was lost.
            if failed := [pair for pair in items if pair[1]["status"] not in (200, 201, 409)]:
                pending[:] = [document for document, _ in failed]
                errors = (self._item_error(item) for _, item in failed)
                raise min(errors, key=attrgetter("is_transient"))

        if pending:
            self.retrying(send)

    def whole(self, reply: Json) -> Json:
        """Return a reply, or an item of `msearch`, unless it failed or left out a shard."""
        if "error" in reply:
            raise self._item_error(reply)
        shards = reply["_shards"]
        if reply.get("timed_out") or shards["successful"] < shards["total"]:
            raise ClusterError(self.settings, Fault("incomplete"))
        return reply

    def retrying[T](self, attempt: Callable[[], T]) -> T:
        """Repeat `attempt`, for a few seconds, while it fails with a transient fault."""
        timeouts = 0
        for pause in PAUSES:
            try:
                return attempt()
            except ClusterError as error:
                timeouts += error.fault.kind == "timeout"
                if not error.is_transient or timeouts == _MOST_TIMEOUTS:
                    raise
            time.sleep(pause * random.uniform(0.8, 1.2))
        return attempt()

    def call_once(self, api: str, *, slow: bool = False, **arguments: Any) -> Json:
        """Like `call`, without retries."""
        client: Any = self._library.client
        if slow:
            timeout = self.settings.timeout * _TIMES_LONGER_IF_SLOW
            if self.settings.is_opensearch:
                arguments["request_timeout"] = timeout
            else:
                client = client.options(request_timeout=timeout)
        method = attrgetter(api)(client)
        try:
            response = method(**arguments)
        except Exception as error:
            if (fault := self._library.fault(error)) is None:
                raise
        else:
            if isinstance(reply := getattr(response, "body", response), dict):
                return reply
            fault = Fault("wrong_product")
        # Raised out here so that the library's error, which may quote a header, is not chained.
        raise ClusterError(self.settings, fault)

    def _item_error(self, item: Json) -> ClusterError:
        return ClusterError(self.settings, Fault.from_reply(item.get("status", 500), item))
