"""Alerts are stored while the sender waits, and delivered by other threads."""

import logging
import threading
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from smsfaq.errors import StoreError
from smsfaq.indexing.stores.tables.storage import Record, Storage
from smsfaq.line.faults import report
from smsfaq.line.handoff.targets import MOST_TARGETS, SECONDS_TO_NOTIFY, Target

# Set by hand.
_SHORTEST_PAUSE, _LONGEST_PAUSE = 1.0, 30.0
_SECONDS_BETWEEN_LOOKS = 3.0  # for the alerts of a process that died
_SECONDS_CLAIMED = SECONDS_TO_NOTIFY + 5
_SECONDS_TO_FINISH = 2.0
_PAGE = 20
_MOST_UNSTORED = 1000

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Alert:
    """What the staff are told. Any text of the sender's is masked already."""

    id: str
    title: str
    body: str
    is_urgent: bool


class AlertQueue:
    """The alerts for one target, which is known by its place: a corrected URL gets the backlog."""

    def __init__(self, storage: Storage, target: Target, places: Sequence[int]) -> None:
        self._storage = storage
        self._target = target
        self._places = places
        self._unstored = deque[Alert](maxlen=_MOST_UNSTORED)
        self._news = threading.Event()
        self._stopping = threading.Event()

    def add(self, alert: Alert) -> None:
        """Store an alert, once however often it is added."""
        place = self._places[0]
        body = {"alert": vars(alert), "attempts": 0, "claimed_until": 0}
        record = Record(f"{alert.id}-{place}", time.time(), _status(alert.is_urgent, place), body)
        self._storage.swap("alerts", record, None)
        self._news.set()

    def add_unstored(self, alert: Alert) -> None:
        """Deliver an alert from memory, while the store is down."""
        self._unstored.append(alert)
        self._news.set()

    @contextmanager
    def delivering(self) -> Iterator[None]:
        """Deliver on a thread until the block ends."""
        thread = threading.Thread(target=self._keep_delivering, daemon=True)
        thread.start()
        try:
            yield
        finally:
            self._stopping.set()
            self._news.set()
            thread.join(_SECONDS_TO_FINISH)

    def _keep_delivering(self) -> None:
        pause = 0.0
        while not self._stopping.is_set():
            self._news.clear()
            try:
                is_up = self._deliver_unstored() and self._deliver_page()
            except Exception as error:  # delivery must go on
                if not (pause and isinstance(error, StoreError)):
                    report(error)
                is_up = False
            if is_up:
                if pause:
                    _log.info("Alerts reach %s again.", self._target.name)
                pause = 0.0
            else:
                if not pause:
                    _log.error("Alerts do not reach %s. They will be retried.", self._target.name)
                pause = min(2 * pause or _SHORTEST_PAUSE, _LONGEST_PAUSE)
                self._stopping.wait(_SHORTEST_PAUSE)
            # A new alert cuts the pause short, since the target may refuse only an old one.
            self._news.wait(pause - _SHORTEST_PAUSE if pause else _SECONDS_BETWEEN_LOOKS)

    def _deliver_unstored(self) -> bool:
        while self._unstored:
            alert = self._unstored.popleft()
            if not self._notify(alert):
                self._unstored.append(alert)
                return False
        return True

    def _deliver_page(self) -> bool:
        """Deliver some alerts, the urgent first. Stop at a failure, and return False."""
        due = [record for is_urgent in (True, False) for record in self._due(is_urgent)]
        due.sort(key=lambda record: record.body["attempts"])
        for record in due[:_PAGE]:
            if self._stopping.is_set():
                break
            if (claimed := self._claim(record.id)) is None:
                continue
            if not self._notify(Alert(**claimed.body["alert"])):
                released = replace(claimed, body={**claimed.body, "claimed_until": 0})
                self._storage.put("alerts", [released])
                return False
            # The id stays, so that a gateway's retry of the message raises no second alert.
            self._storage.put("alerts", [Record(record.id, record.at, "sent", {"at": time.time()})])
            self._news.set()  # there may be another page
        return True

    def _due(self, is_urgent: bool) -> list[Record]:
        statuses = [_status(is_urgent, place) for place in self._places]
        records = reversed(self._storage.newest("alerts", statuses, _PAGE))
        return [record for record in records if _is_due(record)]

    def _claim(self, id: str) -> Record | None:
        """Keep other processes off an alert for as long as delivering it can take."""
        if not (found := self._storage.get("alerts", id)) or not _is_due(record := found[0]):
            return None
        claim = {
            "attempts": record.body["attempts"] + 1,
            "claimed_until": time.time() + _SECONDS_CLAIMED,
        }
        claimed = replace(record, body={**record.body, **claim})
        return claimed if self._storage.swap("alerts", claimed, found[1]) else None

    def _notify(self, alert: Alert) -> bool:
        return self._target.notify(alert.title, alert.body, is_urgent=alert.is_urgent)


def queues_for(storage: Storage, targets: Sequence[Target]) -> list[AlertQueue]:
    """Give each target a queue. The first also takes the backlog of any that were removed."""
    removed = range(len(targets), MOST_TARGETS)
    return [
        AlertQueue(storage, target, [place] if place else [0, *removed])
        for place, target in enumerate(targets)
    ]


def undelivered(storage: Storage) -> int:
    """Count the alerts that some target has yet to get, once for each target."""
    return sum(n for (_, status), n in storage.count("alerts", 0).items() if status != "sent")


def _status(is_urgent: bool, place: int) -> str:
    return f"{'urgent' if is_urgent else 'routine'}-{place}"


def _is_due(record: Record) -> bool:
    return record.status != "sent" and record.body["claimed_until"] <= time.time()
