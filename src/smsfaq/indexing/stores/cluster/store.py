"""The cluster store: each version is an index of its own, and an alias names the current one."""

import logging
import re
from base64 import b64decode
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from itertools import batched

from smsfaq.errors import StoreError
from smsfaq.indexing.corpus import Corpus
from smsfaq.indexing.stores.cluster.alias import Alias, draft_alias
from smsfaq.indexing.stores.cluster.client import ClusterError, Connection, Json, ignoring
from smsfaq.indexing.stores.cluster.layout import (
    Manifest,
    StoredFile,
    fingerprint,
    wording_documents,
)
from smsfaq.indexing.stores.cluster.searcher import ClusterSearcher
from smsfaq.indexing.stores.cluster.settings import ClusterSettings
from smsfaq.indexing.stores.store import DamagedIndexError, Version, VersionChangedError

_WORDINGS_PER_REQUEST = 2000  # set by hand

_log = logging.getLogger(__name__)


class ClusterStore:
    """Keeps an index in Elasticsearch or OpenSearch, under the alias `name`."""

    def __init__(self, settings: ClusterSettings) -> None:
        self.connection = Connection(settings)
        self.name = settings.name
        self.location = settings.location
        self._alias = Alias(self.connection)

    def current(self) -> str | None:
        """Return the current version's name, or None if there is no index yet."""
        return self._alias.target()

    def load(self) -> Version | None:
        index = self.current()
        while index is not None:
            try:
                with self._alias.expecting(index):
                    return Version(index, self._files(index))
            except VersionChangedError:
                gone, index = index, self.current()
                if index == gone:
                    raise
        return None

    def searcher(self, version: str, corpus: Corpus) -> ClusterSearcher:
        return ClusterSearcher(self.connection, self._alias, version, corpus)

    def written_at(self, version: str) -> float:
        """Return when a version was begun, which its name tells."""
        stamp = re.findall(r"-v(\d{8}-\d{6})-", version)[-1]
        return datetime.strptime(stamp, "%Y%m%d-%H%M%S").replace(tzinfo=UTC).timestamp()

    def make_private(self) -> None:
        """Do nothing: the cluster's own privileges say who reads."""

    def discard(self, version: str) -> None:
        """Delete the version that was replaced, which otherwise stays until the next build."""
        self._delete(self._alias.own_indexes() & {version})

    def publish(self, files: Mapping[str, bytes], corpus: Corpus, replacing: str | None) -> str:
        if self.current() != replacing:
            raise VersionChangedError(self.location)
        index = self._alias.new_index()
        try:
            with self._alias.expecting(replacing):
                manifest = Manifest(
                    alias=self.name,
                    index=index,
                    files=[StoredFile.describe(name, content) for name, content in files.items()],
                    wordings=len(corpus.tokens),
                    analysis=fingerprint(corpus),
                    settings=self._settings_of(replacing) | self.connection.settings.layout,
                )
                _write_draft(self.connection, manifest, files, corpus)
                # Listed before the move: a draft begun after it may yet become current.
                outdated = self._alias.own_indexes() - {index, replacing}
        except BaseException:
            self._alias.delete([index])
            raise
        try:
            self._alias.move(replacing, index)
        except VersionChangedError:
            # After any other failure the move may still take effect, so the draft must stay.
            self._alias.delete([index])
            raise
        # The version just replaced stays, to answer for readers while they load the new one.
        self._delete(outdated)
        return index

    def _delete(self, indexes: set[str]) -> None:
        if left := self._alias.delete(indexes):
            _log.warning("Could not delete %s. The next build tries again.", ", ".join(left))

    def _settings_of(self, index: str | None) -> dict[str, int]:
        with suppress(DamagedIndexError):
            if index is not None:
                return self._alias.manifest(index).settings
        return {}

    def _files(self, index: str) -> dict[str, bytes]:
        manifest = self._alias.manifest(index)
        files = {}
        for file in manifest.files:
            # A file with a missing or malformed chunk is left out, and reported below.
            with ignoring("no_document"), suppress(KeyError, TypeError, ValueError):
                replies = (self.connection.call("get", index=index, id=id) for id in file.ids)
                content = b"".join(b64decode(reply["_source"]["chunk"]) for reply in replies)
                if StoredFile.describe(file.name, content) == file:
                    files[file.name] = content
        if len(files) < len(manifest.files) or self.connection.count(index) != manifest.documents:
            raise DamagedIndexError(self.location, files)
        return files


def _write_draft(
    connection: Connection, manifest: Manifest, files: Mapping[str, bytes], corpus: Corpus
) -> None:
    """Create and fill a new version's index, which no reader sees until the alias moves."""
    index, alias = manifest.index, draft_alias(manifest.index)
    # The name is random, so it exists only if the reply to an earlier attempt was lost.
    with ignoring("resource_already_exists_exception"):
        body: Json = manifest.definition() | {"aliases": {alias: {}}}
        connection.call("indices.create", slow=True, index=index, body=body)

    # Without `require_alias`, writing to a draft that a faster build has deleted would make the
    # server create an unmarked index. An overwritten document would still count towards BM25.
    for batch in batched(wording_documents(corpus), _WORDINGS_PER_REQUEST, strict=False):
        connection.write(alias, batch, overwrite=False, require_alias=True)
    for file in manifest.files:
        for chunk in file.documents(files[file.name]):
            connection.write(alias, [chunk], overwrite=False, require_alias=True)

    connection.call("indices.refresh", slow=True, index=index)
    _optimise(connection, index)
    if (count := connection.count(index)) != manifest.documents:
        raise StoreError(
            f"The server for {connection.settings.location} kept {count:,} of "
            f"{manifest.documents:,} documents. Nothing was changed. Check its log and try again."
        )


def _optimise(connection: Connection, index: str) -> None:
    """Merge for speed and wait for replicas, where the server and the user's privileges allow."""
    with suppress(ClusterError):
        connection.call_once("indices.forcemerge", slow=True, index=index, max_num_segments=1)
        connection.call_once("indices.refresh", slow=True, index=index)
    with suppress(ClusterError):
        connection.call_once(
            "cluster.health", slow=True, index=index, wait_for_no_initializing_shards=True
        )
