"""The message log, the same over either database."""

import time
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Self

from smsfaq.indexing.records import LabelledMessage
from smsfaq.indexing.store import Store
from smsfaq.serve.log.records import DOUBTFUL, Conversation, Message, wording_key
from smsfaq.tables.locations import open_tables
from smsfaq.tables.storage import DAY, Record, Schema, Storage
from smsfaq.text.masking import mask

LOG = Schema("log", "message log", ("messages", "conversations", "labels"))
_LABEL = "label"


@dataclass(frozen=True, slots=True)
class Day:
    """The questions of one day in UTC."""

    day: date
    questions: int
    answered: int
    """At once, or after a choice from a menu."""


class MessageLog:
    """Messages, conversations and labels. Threads and processes can share one."""

    def __init__(self, storage: Storage) -> None:
        self._storage = storage

    @classmethod
    def beside(cls, store: Store) -> Self:
        """Open or start the log of an index."""
        return cls(open_tables(store, LOG))

    def save(self, messages: Sequence[Message]) -> None:
        """Add or replace messages."""
        if messages:
            self._storage.put("messages", list(map(_record, messages)))

    def save_once(self, message: Message) -> Message:
        """Add a message, unless another copy got there first. Return the one that is kept."""
        if self._storage.swap("messages", _record(message), None):
            return message
        return self.message(message.id) or message

    def message(self, id: str) -> Message | None:
        """Return a message, if it is in the log."""
        found = self._storage.get("messages", id)
        return _message(found[0]) if found else None

    def doubtful(self, most: int) -> list[Message]:
        """Return the rejected and unsure messages, the newest first."""
        return list(map(_message, self._storage.newest("messages", DOUBTFUL, most)))

    def conversation(self, sender: str) -> Conversation:
        """Return what is remembered of a sender."""
        return self._conversation(sender)[0]

    def remember(self, message: Message) -> None:
        """Add a message that got a reply to its sender's conversation."""
        while True:
            before, revision = self._conversation(message.sender)
            after = before.after(message)
            record = Record(message.sender, after.replied_at[-1], "", vars(after))
            if after == before or self._storage.swap("conversations", record, revision):
                return

    def label(self, texts: Iterable[str], matches: Sequence[str]) -> None:
        """Say which entries answer these wordings; none if the FAQ should not answer them."""
        now = time.time()
        records = {
            (key := wording_key(text)): Record(key, now, _LABEL, {"text": text, "matches": matches})
            for text in map(mask, texts)
        }
        self._storage.put("labels", list(records.values()))

    def unlabel(self, texts: Collection[str]) -> None:
        """Take labels back."""
        self._storage.delete("labels", {wording_key(mask(text)) for text in texts})

    def labels(self) -> list[LabelledMessage]:
        """Return every label, the oldest first. A label's id is its wording's key."""
        records = sorted(self._storage.newest("labels", [_LABEL], None), key=lambda r: (r.at, r.id))
        return [LabelledMessage(r.id, r.body["text"], tuple(r.body["matches"])) for r in records]

    def days(self, most: int) -> list[Day]:
        """Count the questions of the last days, leaving out days with none."""
        since = (time.time() // DAY - most + 1) * DAY
        by_day: defaultdict[int, Counter[str]] = defaultdict(Counter)
        for (day, status), count in self._storage.count("messages", since).items():
            by_day[day][status] = count
        days = []
        for day, counts in sorted(by_day.items()):
            answered = counts["answer"] + counts["unsure"] + counts["picked"]
            if questions := answered + counts["clarify"] + counts["reject"] + counts["empty"]:
                days.append(Day(datetime.fromtimestamp(day * DAY, UTC).date(), questions, answered))
        return days

    def expire(self, keep_days: float) -> None:
        """Forget old messages and senders. Labels stay."""
        before = time.time() - keep_days * DAY
        self._storage.expire("messages", before)
        self._storage.expire("conversations", before)

    def check(self) -> None:
        """Raise `StoreError` if the log cannot be written."""
        self._storage.put("conversations", [Record("health", time.time(), "", {})])

    def close(self) -> None:
        """Let go of the database."""
        self._storage.close()

    def _conversation(self, sender: str) -> tuple[Conversation, object]:
        found = self._storage.get("conversations", sender)
        return (Conversation(**found[0].body), found[1]) if found else (Conversation(), None)


def _record(message: Message) -> Record:
    body = dict(vars(message))
    return Record(body.pop("id"), body.pop("at"), body.pop("status"), body)


def _message(record: Record) -> Message:
    return Message(**{"id": record.id, "at": record.at, "status": record.status, **record.body})
