"""Gather the labels that format 1 kept in the index's training and in the message log."""

import logging
from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace

from smsfaq.errors import StoreError
from smsfaq.indexing.contents import Contents
from smsfaq.indexing.identity import key_of
from smsfaq.indexing.stores.store import Store
from smsfaq.indexing.stores.tables.locations import has_tables, open_tables
from smsfaq.indexing.stores.tables.log import LOG, mask_stored
from smsfaq.indexing.stores.tables.storage import Schema
from smsfaq.labels.records import StoredLabel
from smsfaq.training.edits import plainly_answered

_TABLE = "labels"
_OLD_LOG = Schema("log", "message log", (_TABLE,), format=0)

_log = logging.getLogger(__name__)


def labels_in_index(contents: Contents, written_at: float) -> list[StoredLabel]:
    """Return what the index learnt from. This also refills a label store that was lost."""
    return [
        StoredLabel(label.text, _keys(label.matches, contents), "index", written_at)
        for label in (contents.training.labels if contents.training else ())
    ]


def labels_in_log(store: Store, contents: Contents, written_at: float) -> list[StoredLabel] | None:
    """Return the console's labels, or None if the log has no table of them."""
    try:
        if not has_tables(store, _OLD_LOG):
            return None
        with closing(open_tables(store, _OLD_LOG)) as log:
            records = log.newest(_TABLE, ["label"], None)
    except StoreError as error:
        _log.warning("Any labels of an older smsfaq stay in the log for now. %s", error)
        return None
    labels = [
        StoredLabel(r.body["text"], _keys(r.body["matches"], contents), "console", r.at)
        for r in reversed(records)
    ]
    # A build dropped the "no answer" labels that the FAQ had come to answer, but not from the log.
    learnt = {label.id for label in labels_in_index(contents, written_at)}
    dropped = [
        label.text
        for label in labels
        if not label.keys and label.at < written_at and label.id not in learnt
    ]
    answers = plainly_answered(dropped, contents)
    return [replace(label, overruled_by=answers.get(label.text, "")) for label in labels]


def drop_labels_from_log(store: Store) -> None:
    """Remove the old table, once its labels are in the label store."""
    with closing(open_tables(store, LOG)) as log:
        mask_stored(log)  # first, since it is the old table that brings the next run back here
    with closing(open_tables(store, _OLD_LOG)) as log:
        log.drop(_TABLE)


def newest_of(labels: Iterable[StoredLabel]) -> dict[str, StoredLabel]:
    """Keep the newest label of each wording. A copy from the index never replaces an equal one."""
    kept: dict[str, StoredLabel] = {}
    for label in sorted(labels, key=lambda label: label.at):
        other = kept.get(label.id)
        if not (other and label.origin == "index" and other.keys == label.keys):
            kept[label.id] = label
    return kept


def _keys(ids: Iterable[str], contents: Contents) -> tuple[str, ...]:
    return tuple(key_of(id, contents.keys) for id in ids)
