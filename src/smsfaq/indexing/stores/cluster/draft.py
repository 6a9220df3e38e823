"""Write the index of a new version, which no reader sees until the alias moves."""

from collections.abc import Mapping
from contextlib import suppress
from itertools import islice

from smsfaq.errors import StoreError
from smsfaq.indexing.corpus import Corpus
from smsfaq.indexing.stores.cluster.alias import draft_alias
from smsfaq.indexing.stores.cluster.client import ClusterError, Connection, Json
from smsfaq.indexing.stores.cluster.layout import Manifest, wording_documents

_WORDINGS_PER_REQUEST = 2000


def write_draft(
    connection: Connection, manifest: Manifest, files: Mapping[str, bytes], corpus: Corpus
) -> None:
    """Create the index, fill it and count it."""
    index, alias = manifest.index, draft_alias(manifest.index)
    try:
        body: Json = manifest.definition() | {"aliases": {alias: {}}}
        connection.call("indices.create", slow=True, index=index, body=body)
    except ClusterError as error:
        # The name is random, so it exists only if the reply to an earlier attempt was lost.
        if error.fault.kind != "resource_already_exists_exception":
            raise

    # Without `require_alias`, writing to a draft that a faster build has deleted would make the
    # server create an unmarked index. An overwritten document would still count towards BM25.
    wordings = wording_documents(corpus)
    while batch := list(islice(wordings, _WORDINGS_PER_REQUEST)):
        connection.write(alias, batch, overwrite=False, require_alias=True)
    for file in manifest.files:
        for chunk in file.documents(files[file.name]):
            connection.write(alias, [chunk], overwrite=False, require_alias=True)

    connection.call("indices.refresh", slow=True, index=index)
    _settle(connection, index)
    if (count := connection.count(index)) != manifest.documents:
        raise StoreError(
            f"The server for {connection.settings.location} kept {count:,} of "
            f"{manifest.documents:,} documents. Nothing was changed. Check its log and try again."
        )


def _settle(connection: Connection, index: str) -> None:
    """Merge for speed and wait for replicas, where the server and the user's privileges allow."""
    with suppress(ClusterError):
        connection.call_once("indices.forcemerge", slow=True, index=index, max_num_segments=1)
        connection.call_once("indices.refresh", slow=True, index=index)
    with suppress(ClusterError):
        connection.call_once(
            "cluster.health", slow=True, index=index, wait_for_no_initializing_shards=True
        )
