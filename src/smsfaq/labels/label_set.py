"""The labels of an index, seen from one of its versions. Stored labels name entries by key."""

import logging
import time
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime

from smsfaq.errors import InputError, StoreError
from smsfaq.indexing.contents import Contents, TrainingSettings
from smsfaq.indexing.identity import AWAITED, key_of
from smsfaq.indexing.stores.store import Store
from smsfaq.labels import migration
from smsfaq.labels.records import Label, Origin, State, StoredLabel, label_id, wording_key
from smsfaq.labels.store import LabelStore
from smsfaq.records import Entry, LabelledMessage
from smsfaq.text.tokens import LONGEST_MESSAGE, require_short, tokenize

_log = logging.getLogger(__name__)


class LabelSet:
    """Reads the store once. It writes only what changes, so others may label meanwhile."""

    def __init__(self, store: Store, version: str | None, contents: Contents) -> None:
        self._store, self._label_store, self._contents = store, LabelStore(store), contents
        written_at = store.written_at(version) if version else 0.0
        self._in_log = migration.labels_in_log(store, contents, written_at)
        # Read after the log, whose labels another process may be moving here.
        self._stored = stored = self._label_store.read()
        found = [*stored.labels.values(), *(self._in_log or ())]
        if stored.settings is None:
            found += migration.labels_in_index(contents, written_at)
        self.labels = migration.newest_of(found)
        """By id."""
        self.settings = stored.settings or contents.training_settings
        self._is_settled = False
        if self.labels or self._in_log is not None:
            with suppress(StoreError):  # a read-only index can still be read
                self.settle()

    def settle(self) -> None:
        """Store the labels that came from elsewhere, and mask those stored with a secret."""
        if self._is_settled:
            return
        stored = self._stored
        changed = [
            label
            for id, label in self.labels.items()
            if stored.labels.get(id) != label or id in stored.unmasked
        ]
        settings = None if stored.settings else self.settings
        stale = stored.labels.keys() - self.labels.keys()
        self._label_store.write(changed, self._unseen(changed, self._contents), settings, stale)
        if stored.unmasked:
            self._label_store.purge()
        if self._in_log is not None:
            migration.drop_labels_from_log(self._store)
        self._is_settled = True

    def save(
        self,
        labels: Collection[StoredLabel] = (),
        removed: Collection[str] = (),
        settings: TrainingSettings | None = None,
    ) -> None:
        """Add or replace labels, remove others by id, and change the settings."""
        self.settle()
        self._label_store.write(labels, self._unseen(labels, self._contents), settings, removed)
        self.labels |= {label.id: label for label in labels}
        for id in removed:
            del self.labels[id]

    def set(
        self,
        messages: Iterable[str],
        ids: Sequence[str] | None,
        origin: Origin,
        urgent: bool | None = None,
    ) -> None:
        """Label messages, given as texts or as ids of labels. None keeps what a label says."""
        if unknown := [id for id in ids or () if id not in self._contents.keys]:
            raise InputError(f"The FAQ has no entry with the id '{unknown[0][:80]}'.")
        keys, labels = tuple(self._contents.keys[id] for id in ids or ()), {}
        for text in messages:
            require_short(text)
            known = self.labels.get(text)
            label = StoredLabel(
                known.text if known else text, keys, origin, time.time(), urgent=urgent
            )
            if not tokenize(label.text):
                raise InputError("A message with no words cannot be labelled.")
            if ids is None:
                if (earlier := self.labels.get(label.id)) is None:
                    raise InputError(
                        "The message has no label yet. Say too which entries answer it, if any."
                    )
                label = replace(label, keys=earlier.keys, overruled_by=earlier.overruled_by)
            labels[label.id] = self.with_urgency_kept(label)
        self.save(labels.values())

    def with_urgency_kept(self, label: StoredLabel) -> StoredLabel:
        """Let a new label that is silent on urgency keep what the one before it said."""
        earlier = self.labels.get(label.id)
        return replace(label, urgent=earlier.urgent) if earlier and label.urgent is None else label

    def remove(self, messages: Iterable[str]) -> int:
        """Remove labels by text or by id, and count them."""
        ids = {text if text in self.labels else label_id(text) for text in messages}
        if removed := ids & self.labels.keys():
            self.save(removed=removed)
        return len(removed)

    def note_entries(self, contents: Contents) -> None:
        """Store a copy of each labelled entry that the new version has changed."""
        self._label_store.write(entries=self._unseen(self.labels.values(), contents))

    def made_from(
        self, messages: Iterable[LabelledMessage], origin: Origin
    ) -> dict[str, StoredLabel]:
        """Return labels by id, not yet saved. Messages that could never be asked are left out."""
        keys = {id: key for key, id in self._names().items()}
        now, contradicted = time.time(), []
        labels: dict[str, tuple[str, StoredLabel]] = {}
        for message in messages:
            if len(message.text) > LONGEST_MESSAGE:
                continue
            named = tuple(keys.get(id) or AWAITED + id for id in message.matches)
            label = StoredLabel(message.text, named, origin, now, urgent=message.urgent)
            if tokenize(label.text):
                if (first := labels.get(label.id)) and (first[1].keys, first[1].urgent) != (
                    label.keys,
                    label.urgent,
                ):
                    contradicted.append(first[0])
                labels[label.id] = message.id, label
        if contradicted:
            _log.warning(
                "%d messages, such as '%s', come again with another label. The last one holds.",
                len(contradicted),
                contradicted[0],
            )
        return {id: label for id, (_, label) in labels.items()}

    def gone_entries(self) -> list[Entry]:
        """Return what is known of the labelled entries that this version lacks."""
        keys = {key for label in self.labels.values() for key in label.keys}
        return [
            self._stored.entries.get(key) or Entry(key.removeprefix(AWAITED), (), key=key)
            for key in sorted(keys - self._contents.ids.keys())
        ]

    def listed(self) -> list[Label]:
        """Return every label as users see it, the oldest first."""
        names, learnt = self._names(), self._learnt()
        labels = [
            Label(
                id,
                label.text,
                tuple(names[key] for key in label.keys),
                label.origin,
                datetime.fromtimestamp(label.at, UTC),
                self._state(label, learnt.get(id)),
                label.urgent,
            )
            for id, label in self.labels.items()
        ]
        return sorted(labels, key=lambda label: (label.at, label.id))

    def unlearnt(self) -> int:
        """Count the labels that were set, changed or removed since the index was trained."""
        new = sum(label.state == "not yet learnt" for label in self.listed())
        return new + len(self._learnt().keys() - self.labels.keys())

    def _state(self, label: StoredLabel, learnt: tuple[str, ...] | None) -> State:
        present = self._contents.ids.keys()
        if label.overruled_by in present:
            return "overruled"
        if label.keys and present.isdisjoint(label.keys):
            return "entry gone"
        return (
            "learnt"
            if (learnt, self._contents.urgency_labels.get(label.text)) == (label.keys, label.urgent)
            else "not yet learnt"
        )

    def _learnt(self) -> dict[str, tuple[str, ...]]:
        training, keys = self._contents.training, self._contents.keys
        return {
            wording_key(label.text): tuple(key_of(id, keys) for id in label.matches)
            for label in (training.labels if training else ())
        }

    def _names(self) -> dict[str, str]:
        """Return an id for each key. A removed entry's id gets a suffix if it is in use again."""
        names, taken = dict(self._contents.ids), set(self._contents.keys)
        for entry in self.gone_entries():
            name = entry.id
            while name in taken:
                name += " (replaced)"
            names[entry.key] = name
            taken.add(name)
        return names

    def _unseen(self, labels: Iterable[StoredLabel], contents: Contents) -> list[Entry]:
        keys, seen = {key for label in labels for key in label.keys}, self._stored.entries
        return [e for e in contents.entries if e.key in keys and seen.get(e.key) != e]


def with_urgency_learnt(labels: Mapping[str, StoredLabel], contents: Contents) -> Contents:
    """Take urgency from every label that states it, even one whose entry is gone."""
    stated = {m.text: m.urgent for _, m in sorted(labels.items()) if m.urgent is not None}
    if any(stated.values()) and not contents.judges_urgency:
        _log.warning(
            "Labels mark messages as urgent, but nothing is flagged until the index has an urgent "
            "entry or a danger sign."
        )
    return replace(contents, urgency_labels=stated)


def for_training(
    labels: Mapping[str, StoredLabel], contents: Contents
) -> Sequence[LabelledMessage]:
    """Sort labels by id, so that training is repeatable. A removed entry is named by its key."""
    ids = contents.ids
    return [
        LabelledMessage(id, label.text, tuple(ids.get(key, key) for key in label.keys))
        for id, label in sorted(labels.items())
        if label.overruled_by not in ids
    ]
