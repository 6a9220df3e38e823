"""The alias that names the current version, and the indexes that smsfaq made for it."""

import secrets
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from smsfaq.errors import StoreError
from smsfaq.indexing.stores.cluster.client import ClusterError, Connection, Json, ignoring
from smsfaq.indexing.stores.cluster.layout import Manifest, stored_manifest
from smsfaq.indexing.stores.store import VersionChangedError

_MISSING = "index_not_found_exception"


def draft_alias(index: str) -> str:
    """Return the alias through which an index is written until it is current."""
    return f"{index}-draft"


class Alias:
    """Moves in one step, and only from the version that the mover expects."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._name = connection.settings.name
        self._location = connection.settings.location

    def target(self) -> str | None:
        """Return the current version's index, or None if there is none yet."""
        with ignoring(_MISSING):
            indexes = self._connection.call("indices.get_mapping", index=self._name)
            if [stored_manifest(one).get("alias") for one in indexes.values()] != [self._name]:
                raise StoreError(
                    f"{self._location} is not an smsfaq index, and was left as it is. "
                    "Give --index another name."
                )
            return next(iter(indexes))
        return None

    def manifest(self, index: str) -> Manifest:
        """Return a version's manifest."""
        definition = self._connection.call("indices.get_mapping", index=index)[index]
        return Manifest.read(definition, self._location)

    @contextmanager
    def expecting(self, target: str | None) -> Iterator[None]:
        """Raise `VersionChangedError` for a failure that a rebuild's clean-up explains."""
        try:
            yield
        except ClusterError as error:
            # A deletion under way fails requests in many ways, but the server always replies.
            if error.fault.kind == _MISSING or (
                not error.is_unanswered and self.target() != target
            ):
                raise VersionChangedError(self._location) from None
            raise

    def new_index(self) -> str:
        """Return a name for the next version's index."""
        stamp = time.strftime("%Y%m%d-%H%M%S", time.gmtime())
        return f"{self._name}-v{stamp}-{secrets.token_hex(4)}"

    def own_indexes(self) -> set[str]:
        """Return the versions and drafts, except any that someone gave an alias of their own."""
        found = self._connection.call("indices.get", index=f"{self._name}-v*")
        return {
            index
            for index, definition in found.items()
            if stored_manifest(definition).get("alias") == self._name
            and stored_manifest(definition).get("index") == index
            and definition["aliases"].keys() <= {self._name, draft_alias(index)}
        }

    def move(self, old: str | None, new: str) -> None:
        """Point the alias at `new`, or raise `VersionChangedError` if it has left `old`."""
        # An alias can have only one write index, which stops the slower of two builds even when
        # there is no old version to remove, or the server overlooks `must_exist`.
        actions: list[Json] = [
            {"add": {"index": new, "alias": self._name, "is_write_index": True}},
            {"remove": {"index": new, "alias": draft_alias(new)}},
        ]
        if old is not None:
            actions.append({"remove": {"index": old, "alias": self._name, "must_exist": True}})

        def attempt() -> None:
            try:
                self._connection.call_once(
                    "indices.update_aliases", slow=True, body={"actions": actions}
                )
            except ClusterError as error:
                if error.is_unanswered or (target := self.target()) == old:
                    raise
                if target != new:  # else an earlier attempt worked, and its reply was lost
                    raise VersionChangedError(self._location) from None

        self._connection.retrying(attempt)

    def delete(self, indexes: Iterable[str]) -> list[str]:
        """Delete indexes that can never be current again, and return any that may be left."""
        left = []
        for index in sorted(indexes):
            try:
                self._connection.call_once("indices.delete", index=index, ignore_unavailable=True)
            except ClusterError as error:
                if error.fault.kind != _MISSING:
                    left.append(index)
        return left
