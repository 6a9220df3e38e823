"""The message log, which works the same in SQLite and on a cluster."""

import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Self, cast

from smsfaq.indexing.stores.store import Store
from smsfaq.indexing.stores.tables.locations import open_tables
from smsfaq.indexing.stores.tables.log import LOG, mask_stored
from smsfaq.indexing.stores.tables.storage import DAY, Record, Storage
from smsfaq.line.log.records import DOUBTFUL, Conversation, Message, OptOutList

DEFAULT_KEEP_DAYS = 30  # set by hand
_KEEP_DAYS = "keep_days"
_UNANSWERED = ("clarify", "declined", "reject", "empty", "limited", "late")


@dataclass(frozen=True, slots=True)
class Day:
    """The questions of one day in UTC."""

    day: date
    questions: int
    answered: int
    """At once, or after a choice from a menu."""
    limited: int
    """Not looked up, since the sender was over the hourly limit."""


class MessageLog:
    """Messages, conversations and opt-outs. Threads and processes can share one."""

    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        if storage.is_read_only:  # its messages are still masked as they are read
            return
        # An older log did not store its setting, so no default may be assumed for it.
        if self.keep_days() is None and not storage.count("messages", 0):
            storage.swap("settings", _keep_days_record(DEFAULT_KEEP_DAYS), None)
        mask_stored(storage)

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
        return _message(found[0]) if found and found[0].at >= self._kept_since() else None

    def doubtful(self, most: int) -> list[Message]:
        """Return the rejected and unsure messages, the newest first."""
        since, records = self._kept_since(), self._storage.newest("messages", DOUBTFUL, most)
        return [_message(record) for record in records if record.at >= since]

    def conversation(self, sender: str) -> Conversation:
        """Return what is remembered of a sender."""
        return self._conversation(sender)[0]

    def remember(self, message: Message) -> None:
        """Add a message that got a reply to its sender's conversation."""
        while True:
            before, revision = self._conversation(message.sender)
            after = before.after(message)
            record = Record(message.sender, max([message.at, *after.replied_at]), "", vars(after))
            if after == before or self._storage.swap("conversations", record, revision):
                return

    def opted_out_with(self, sender: str) -> OptOutList | None:
        """Return whose list a sender is on, if they opted out."""
        found = self._storage.get("optouts", sender)
        return cast(OptOutList, found[0].status) if found else None

    def opt_out(self, sender: str, kept_by: OptOutList) -> None:
        """List a sender's keyed hash. It never expires."""
        self._storage.put("optouts", [Record(sender, time.time(), kept_by, {})])

    def opt_in(self, sender: str) -> None:
        """Take a sender off the list."""
        self._storage.delete("optouts", [sender])

    def days(self, most: int) -> list[Day]:
        """Count the questions of the last days, leaving out days with none."""
        since = max((time.time() // DAY - most + 1) * DAY, self._kept_since())
        by_day: defaultdict[int, Counter[str]] = defaultdict(Counter)
        for (day, status), count in self._storage.count("messages", since).items():
            by_day[day][status] = count
        days = []
        for day, counts in sorted(by_day.items()):
            answered = counts["answer"] + counts["unsure"] + counts["picked"]
            if questions := answered + sum(counts[status] for status in _UNANSWERED):
                when = datetime.fromtimestamp(day * DAY, UTC).date()
                days.append(Day(when, questions, answered, counts["limited"]))
        return days

    def keep_days(self) -> int | None:
        """Return how long messages are kept. None, for an older log, keeps them all."""
        found = self._storage.get("settings", _KEEP_DAYS)
        return found[0].body["days"] if found else None

    def set_keep_days(self, days: int) -> None:
        """Set how long messages are kept, for every process and every later start."""
        self._storage.put("settings", [_keep_days_record(days)])

    def expire(self) -> None:
        """Forget old messages and conversations, and mask any that an older process has added."""
        before = self._kept_since()
        self._storage.expire("messages", before)
        self._storage.expire("conversations", before)
        mask_stored(self._storage)

    def check(self) -> None:
        """Raise `StoreError` if the log cannot be written."""
        self._storage.put("conversations", [Record("health", time.time(), "", {})])

    def close(self) -> None:
        """Close the database."""
        self._storage.close()

    def _kept_since(self) -> float:
        """Read the setting each time, since another process may have changed it."""
        days = self.keep_days()
        return 0 if days is None else time.time() - days * DAY

    def _conversation(self, sender: str) -> tuple[Conversation, object]:
        found = self._storage.get("conversations", sender)
        return (Conversation(**found[0].body), found[1]) if found else (Conversation(), None)


def _keep_days_record(days: int) -> Record:
    return Record(_KEEP_DAYS, time.time(), "", {"days": days})


def _record(message: Message) -> Record:
    body = dict(vars(message))
    return Record(body.pop("id"), body.pop("at"), body.pop("status"), body)


def _message(record: Record) -> Message:
    return Message(**{"id": record.id, "at": record.at, "status": record.status, **record.body})
