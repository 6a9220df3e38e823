"""The cluster store: each version is an index of its own, and an alias names the current one."""

import logging
import re
from base64 import b64decode
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime

from smsfaq.indexing.corpus import Corpus
from smsfaq.indexing.stores.cluster.alias import Alias
from smsfaq.indexing.stores.cluster.client import ClusterError, Connection
from smsfaq.indexing.stores.cluster.draft import write_draft
from smsfaq.indexing.stores.cluster.layout import Manifest, StoredFile, fingerprint
from smsfaq.indexing.stores.cluster.searcher import ClusterSearcher
from smsfaq.indexing.stores.cluster.settings import ClusterSettings
from smsfaq.indexing.stores.store import DamagedIndexError, Version, VersionChangedError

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
        """Return the current version, or None if there is no index yet."""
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
        """Return a searcher for a version, given the corpus made from its files."""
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
        """Make a new version current in one step, and return its name."""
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
                write_draft(self.connection, manifest, files, corpus)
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
            with suppress(DamagedIndexError):
                files[file.name] = self._content(index, file)
        if len(files) < len(manifest.files) or self.connection.count(index) != manifest.documents:
            raise DamagedIndexError(self.location, files)
        return files

    def _content(self, index: str, file: StoredFile) -> bytes:
        try:
            replies = (self.connection.call("get", index=index, id=id) for id in file.ids)
            content = b"".join(b64decode(reply["_source"]["chunk"]) for reply in replies)
        except (KeyError, TypeError, ValueError) as error:
            raise DamagedIndexError(self.location) from error
        except ClusterError as error:
            if error.fault.kind == "no_document":
                raise DamagedIndexError(self.location) from None
            raise
        if not file.matches(content):
            raise DamagedIndexError(self.location)
        return content
