"""The two client libraries. They take the same calls, but are made and fail differently.

Neither is allowed to retry by itself, but each moves from a dead node to the next.
"""

import logging
import re
import ssl
import warnings
from dataclasses import dataclass
from typing import Any

from smsfaq.errors import InputError
from smsfaq.indexing.stores.cluster.settings import ClusterSettings

_CONNECTIONS_PER_NODE = 32  # set by hand
_JSON_TYPE = re.compile(r"application/(json|x-ndjson)")
_VERSION_8_TYPE = r"application/vnd.elasticsearch+\1; compatible-with=8"


@dataclass(frozen=True, slots=True)
class Fault:
    """Why a request, or one item of it, failed."""

    kind: str
    """The server's type of error, or `unreachable`, `timeout`, `tls` or `wrong_product`."""
    status: int | None = None
    reason: str = ""

    @classmethod
    def from_reply(cls, status: int, reply: Any) -> Fault:
        """Read an error reply, whose deepest cause says the most."""
        reply = reply if isinstance(reply, dict) else {}
        if reply.get("found") is False:
            return cls("no_document", status)
        if not isinstance(error := reply.get("error"), dict):
            return cls("error", status, error if isinstance(error, str) else "")
        cause = (error.get("root_cause") or [error])[0]
        return cls(str(cause.get("type", "error")), status, str(cause.get("reason") or ""))


class ElasticsearchLibrary:
    """The official `elasticsearch` client."""

    def __init__(self, settings: ClusterSettings) -> None:
        from elastic_transport import NodeConfig
        from elasticsearch import Elasticsearch, ElasticsearchWarning

        # Each request would warn that security is off, or log a fault that a retry then mends.
        warnings.filterwarnings("ignore", category=ElasticsearchWarning)
        logging.getLogger("elastic_transport").setLevel(logging.ERROR)
        nodes = [NodeConfig(n.scheme, n.host, n.port, n.prefix) for n in settings.nodes]

        class Client(Elasticsearch):
            """Asks for version 8's API, which servers 8 and 9 both speak."""

            def perform_request(self, method: str, path: str, **request: Any) -> Any:
                request["headers"] = {
                    name: _JSON_TYPE.sub(_VERSION_8_TYPE, value)
                    for name, value in (request.get("headers") or {}).items()
                }
                return super().perform_request(method, path, **request)

        self.client = Client(
            nodes,
            connections_per_node=_CONNECTIONS_PER_NODE,
            request_timeout=settings.timeout,
            **_shared_options(settings),
        )

    def fault(self, error: Exception) -> Fault | None:
        """Describe one of the library's errors; return None for any other."""
        import elasticsearch

        match error:
            case elasticsearch.UnsupportedProductError() | elasticsearch.SerializationError():
                return Fault("wrong_product")
            case elasticsearch.ApiError() if error.status_code == 406:
                return Fault("wrong_product")
            case elasticsearch.ApiError():
                return Fault.from_reply(error.status_code, error.body)
            case elasticsearch.SSLError():
                return Fault("tls")
            case elasticsearch.ConnectionTimeout():
                return Fault("timeout")
            case elasticsearch.TransportError():
                return Fault("unreachable")
        return None


class OpenSearchLibrary:
    """`opensearch-py`, from the `opensearch` extra."""

    def __init__(self, settings: ClusterSettings) -> None:
        try:
            from opensearchpy import OpenSearch
        except ImportError:
            raise InputError(
                "An opensearch+ URL needs the extra: pip install 'smsfaq[opensearch]'."
            ) from None

        for name in ("opensearch", "opensearchpy.trace"):  # they log whole requests and replies
            logging.getLogger(name).setLevel(logging.ERROR)
        nodes = [
            {
                "host": f"[{node.host}]" if ":" in node.host else node.host,
                "port": node.port,
                "url_prefix": node.prefix,
                "use_ssl": node.scheme == "https",
            }
            for node in settings.nodes
        ]
        self.client = OpenSearch(
            nodes,
            pool_maxsize=_CONNECTIONS_PER_NODE,
            timeout=settings.timeout,
            **_shared_options(settings),
        )

    def fault(self, error: Exception) -> Fault | None:
        """Describe one of the library's errors; return None for any other."""
        import opensearchpy

        match error:
            case opensearchpy.SSLError():
                return Fault("tls")
            case opensearchpy.ConnectionTimeout():
                return Fault("timeout")
            case opensearchpy.ConnectionError():
                return Fault("unreachable")
            case opensearchpy.TransportError():
                return Fault.from_reply(int(error.status_code), error.info)
            # The library trips over an error reply that is JSON but not an object.
            case opensearchpy.SerializationError() | AttributeError():
                return Fault("wrong_product")
        return None


def _shared_options(settings: ClusterSettings) -> dict[str, Any]:
    # `retry_on_timeout` makes the library avoid a node that timed out, even with no retries.
    options: dict[str, Any] = {"max_retries": 0, "retry_on_timeout": True}
    if settings.authorization:
        options["headers"] = {"authorization": settings.authorization}
    if settings.nodes[0].scheme == "https":
        options["ssl_context"] = _tls_context(settings.ca_certificate)
    return options


def _tls_context(ca_certificate: str | None) -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cafile=ca_certificate)
    except OSError:
        raise InputError(
            "SMSFAQ_ES_CA_CERT must be the path of a readable certificate file in PEM format."
        ) from None
    # Python would refuse the CA that Elasticsearch generates, which states no key usage.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return context
