"""Keep labels beside an index. The store is made by the first write."""

import time
from collections.abc import Collection, Iterable
from contextlib import closing
from dataclasses import asdict, dataclass, field

from smsfaq.indexing.contents import TrainingSettings
from smsfaq.indexing.stores.store import Store
from smsfaq.indexing.stores.tables.locations import has_tables, open_tables
from smsfaq.indexing.stores.tables.storage import Record, Schema
from smsfaq.labels.records import StoredLabel
from smsfaq.records import Entry

# One table for three kinds of record, since on a cluster each table is an index.
_TABLE = "records"
_LABEL, _ENTRY, _SETTINGS = "label", "entry", "settings"
LABELS = Schema("labels", "label store", (_TABLE,))


@dataclass
class Stored:
    """All that the store holds."""

    labels: dict[str, StoredLabel] = field(default_factory=dict)
    """By the id that each is stored under."""
    entries: dict[str, Entry] = field(default_factory=dict)
    """Each labelled entry as last seen, by key, to recognise it after removal or damage."""
    settings: TrainingSettings | None = None
    """None until the store has taken over the index's labels."""
    unmasked: set[str] = field(default_factory=set)
    """The ids of the labels whose stored text holds something that is now masked."""


class LabelStore:
    """Threads and processes can share one."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def read(self) -> Stored:
        """Return everything."""
        stored = Stored()
        if not has_tables(self._store, LABELS):
            return stored
        with closing(open_tables(self._store, LABELS)) as storage:
            records = storage.newest(_TABLE, (_LABEL, _ENTRY, _SETTINGS), None)
        for record in records:
            body = record.body
            if record.status == _LABEL:
                stored.labels[record.id] = label = StoredLabel(**body, at=record.at)
                if label.text != body["text"]:
                    stored.unmasked.add(record.id)
            elif record.status == _ENTRY:
                facts = body["id"], tuple(body["wordings"]), body["answer"], body["domain"]
                stored.entries[body["key"]] = Entry(*facts, key=body["key"])
            else:
                stored.settings = TrainingSettings(**body)
        return stored

    def write(
        self,
        labels: Iterable[StoredLabel] = (),
        entries: Iterable[Entry] = (),
        settings: TrainingSettings | None = None,
        removed: Collection[str] = (),
    ) -> None:
        """Add or replace records, and only then remove labels by id, so that a crash loses none."""
        records = [*map(_entry_record, entries), *map(_label_record, labels)]
        last = [Record(_SETTINGS, 0, _SETTINGS, asdict(settings))] if settings else []
        if records or last or removed:
            with closing(open_tables(self._store, LABELS)) as storage:
                storage.put(_TABLE, records)
                storage.put(_TABLE, last)
                if removed:
                    storage.delete(_TABLE, removed)

    def purge(self) -> None:
        """Erase the database's own copies of replaced records."""
        with closing(open_tables(self._store, LABELS)) as storage:
            storage.purge(_TABLE)


def _label_record(label: StoredLabel) -> Record:
    body = dict(vars(label))
    return Record(label.id, body.pop("at"), _LABEL, body)


def _entry_record(entry: Entry) -> Record:
    body = {name: getattr(entry, name) for name in ("key", "id", "wordings", "answer", "domain")}
    return Record(f"{_ENTRY} {entry.key[:100]}", time.time(), _ENTRY, body)
