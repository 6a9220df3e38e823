"""Open an index, and bring it up to the encoder and the reranker that this release ships."""

import logging
from contextlib import suppress
from functools import cache

from smsfaq.errors import StoreError
from smsfaq.indexing.stores.store import Store, VersionChangedError
from smsfaq.labels.label_set import LabelSet
from smsfaq.labels.learning import trained_again, without_stored_secrets
from smsfaq.snapshot import Snapshot
from smsfaq.training.edits import has_outdated_training

_log = logging.getLogger(__name__)


def opened(store: Store) -> Snapshot:
    """Load the current version, and publish its upgrade where the store allows it."""
    while True:
        # Another process may publish its upgrade first. The next round then loads that one.
        with suppress(VersionChangedError):
            snapshot = Snapshot.load(store)
            if not _is_outdated(snapshot):
                return without_stored_secrets(snapshot)
            return _published(snapshot)


def followed(store: Store) -> Snapshot:
    """Load a newer version. Publishing here would have two releases undo each other's upgrades."""
    snapshot = Snapshot.load(store)
    return _upgraded(snapshot)[0] if _is_outdated(snapshot) else snapshot


def _is_outdated(snapshot: Snapshot) -> bool:
    return snapshot.contents.has_moved_encoder or has_outdated_training(snapshot.contents)


def _upgraded(snapshot: Snapshot) -> tuple[Snapshot, LabelSet]:
    store, version, contents = snapshot.store, snapshot.version, snapshot.contents
    _log.info("Upgrading the index at %s to this release's models.", store.location)
    label_set = LabelSet(store, version, contents)
    if has_outdated_training(contents):
        contents = trained_again(label_set, contents, {})
    return Snapshot(store, version, contents, contents.corpus()), label_set


def _published(snapshot: Snapshot) -> Snapshot:
    store, (upgraded, label_set) = snapshot.store, _upgraded(snapshot)
    try:
        if label_set.labels:
            label_set.settle()  # the version that is about to go may hold the only copy
        return Snapshot.publish(store, upgraded.contents, snapshot.version)
    except StoreError as error:
        if store.current() != snapshot.version:
            raise VersionChangedError(store.location) from error
    if snapshot.contents.training:
        store.make_private()
    _warn_once(store.location)
    return upgraded


@cache
def _warn_once(location: str) -> None:
    _log.warning(
        "The index at %s cannot be written, so it is upgraded in memory at every start. "
        "To make that permanent, run `smsfaq info` on it once with permission to write.",
        location,
    )
