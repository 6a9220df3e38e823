"""What a URL and the environment say about a cluster. No message here repeats a secret."""

import os
import re
from base64 import b64encode
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import unquote

from smsfaq.errors import InputError

_HOST = r"(?:[\w.-]+|\[[0-9a-f:.]+\])(?::[0-9]{1,5})?"
_URL = re.compile(
    rf"(?P<flavour>opensearch\+)?(?P<scheme>https?)://(?:(?P<login>.*)@)?"
    rf"(?P<hosts>{_HOST}(?:,{_HOST})*)(?P<prefix>(?:/[\w.~-]+)*)/(?P<name>[^/]+)/?",
    re.IGNORECASE | re.ASCII,
)
_NAME = re.compile(r"[a-z0-9][a-z0-9._-]{0,199}")


@dataclass(frozen=True, slots=True)
class Node:
    """One server's address."""

    scheme: str
    host: str
    port: int
    prefix: str


@dataclass(frozen=True, slots=True)
class ClusterSettings:
    """Where an index is, and how to reach and lay it out."""

    location: str
    """The URL without any user name or password."""
    name: str
    is_opensearch: bool
    nodes: tuple[Node, ...]
    authorization: str | None = field(repr=False)
    secrets: tuple[str, ...] = field(repr=False)
    ca_certificate: str | None
    timeout: float
    layout: dict[str, int]
    """Only the shard settings that were given, since a serverless project allows none."""

    @classmethod
    def read(cls, url: str) -> Self:
        """Read `[opensearch+]http[s]://host[:port][,host[:port]...][/prefix]/name`."""
        if not (parts := _URL.fullmatch(url)):
            raise InputError(
                "The index's URL must look like http://host:9200/name or https://host:9200/name, "
                "with opensearch+ in front for OpenSearch."
            )
        if not _NAME.fullmatch(name := parts["name"]):
            raise InputError(
                "The index's name, at the end of its URL, must be at most 200 lower-case letters, "
                "digits, dots, hyphens and underscores, and start with a letter or a digit."
            )
        scheme, hosts, prefix = parts["scheme"].lower(), parts["hosts"], parts["prefix"]
        authorization, secrets = _credentials(parts["login"])
        counts = {
            "number_of_shards": _count("SMSFAQ_ES_SHARDS", least=1),
            "number_of_replicas": _count("SMSFAQ_ES_REPLICAS", least=0),
        }
        return cls(
            location=f"{parts['flavour'] or ''}{scheme}://{hosts}{prefix}/{name}",
            name=name,
            is_opensearch=bool(parts["flavour"]),
            nodes=tuple(_node(scheme, host, prefix) for host in hosts.split(",")),
            authorization=authorization,
            secrets=secrets,
            ca_certificate=_variable("SMSFAQ_ES_CA_CERT") if scheme == "https" else None,
            timeout=_count("SMSFAQ_ES_TIMEOUT", least=1) or 10,
            layout={key: count for key, count in counts.items() if count is not None},
        )


def _node(scheme: str, address: str, prefix: str) -> Node:
    host, _, port = address.rpartition(":")
    if not port.isdigit() or not host:
        host, port = address, "443" if scheme == "https" else "80"
    if not 0 < int(port) < 2**16:
        raise InputError("The port in the index's URL must lie between 1 and 65535.")
    return Node(scheme, host.strip("[]"), int(port), prefix)


def _credentials(login: str | None) -> tuple[str | None, tuple[str, ...]]:
    """Return the Authorization header, and the strings to keep out of messages."""
    if login:
        user, _, password = map(unquote, login.partition(":"))
    elif key := _variable("SMSFAQ_ES_API_KEY"):
        if not re.fullmatch(r"[!-~]+", key):
            raise InputError("SMSFAQ_ES_API_KEY must be the key in its encoded form, on one line.")
        encoded = _base64(key) if ":" in key else key
        return f"ApiKey {encoded}", (encoded, key)
    else:
        user, password = _variable("SMSFAQ_ES_USER") or "", os.getenv("SMSFAQ_ES_PASSWORD", "")
        if bool(user) != bool(password):
            raise InputError("Set both SMSFAQ_ES_USER and SMSFAQ_ES_PASSWORD, or neither.")
        if not user:
            return None, ()
    token = _base64(f"{user}:{password}")
    return f"Basic {token}", (token, password) if password else (token,)


def _base64(text: str) -> str:
    return b64encode(text.encode(errors="surrogateescape")).decode()


def _variable(name: str) -> str | None:
    return os.getenv(name, "").strip() or None


def _count(name: str, *, least: int) -> int | None:
    if (text := _variable(name)) is None:
        return None
    if not text.isdecimal() or int(text) < least:
        raise InputError(f"{name} must be a whole number, {least} or more.")
    return int(text)
