"""Send each reply once, however many threads and processes try to."""

import time
from dataclasses import dataclass, replace
from typing import Literal, Self

from smsfaq.errors import StoreError
from smsfaq.indexing.stores.store import Store
from smsfaq.indexing.stores.tables.locations import open_tables
from smsfaq.indexing.stores.tables.storage import DAY, Record, Schema, Storage
from smsfaq.line.faults import report
from smsfaq.line.sending import Channel, Failure, SendError

_OUTBOX = Schema("outbox", "record of sent replies", ("deliveries",))
_CLAIM_SECONDS = 120  # set by hand, well above the time that one send call may take
_LEAST_SECONDS_KEPT = 8 * DAY  # WhatsApp repeats a webhook for seven days

DeliveryStatus = Literal["sending", "sent"] | Failure


@dataclass(frozen=True)
class Delivery:
    """What became of a reply. It holds no number and no text. Field names are stored."""

    id: str
    status: DeliveryStatus
    """`sent` means that the gateway accepted it. `sending` means that someone else is at it."""
    at: float = 0
    attempts: int = 0
    parts_sent: int = 0
    error: str = ""

    @property
    def is_pending(self) -> bool:
        """Whether to call `Outbox.send` again later."""
        return self.status in ("sending", "retry")


class Outbox:
    """Claims a reply in the store before it is sent. The caller keeps the address and the text."""

    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self._unsaved: dict[str, Delivery] = {}

    @classmethod
    def beside(cls, store: Store) -> Self:
        """Open or start the outbox of an index."""
        return cls(open_tables(store, _OUTBOX))

    def send(
        self, id: str, channel: Channel, address: str, text: str, *, again: bool = False
    ) -> Delivery:
        """Make one attempt, unless the reply with this id is settled or claimed.

        `again` is for a person who decides to repeat a `final` or `unknown` failure.
        A `StoreError` means that this call sent nothing.
        """
        if unsaved := self._unsaved.pop(id, None):
            self._save(unsaved)
        before, revision = self._read(id) or (Delivery(id, "retry"), None)
        if before.status not in (("retry", "final", "unknown") if again else ("retry",)):
            return before
        delivery = replace(
            before, status="sending", at=time.time(), attempts=before.attempts + 1, error=""
        )
        if not self._storage.swap("deliveries", _record(delivery), revision):
            return self.delivery(id) or delivery
        parts = channel.parts(text)
        for part in parts[delivery.parts_sent :]:
            try:
                channel.send(address, part)
            except SendError as error:
                return self._save(replace(delivery, status=error.failure, error=str(error)))
            delivery = replace(delivery, parts_sent=delivery.parts_sent + 1)
            if delivery.parts_sent < len(parts):
                self._save(delivery)
        return self._save(replace(delivery, status="sent"))

    def delivery(self, id: str) -> Delivery | None:
        """Return what became of a reply, if anyone has tried to send it."""
        found = self._read(id)
        return found[0] if found else None

    def expire(self, before: float) -> None:
        """Forget the replies last tried before a time."""
        self._storage.expire("deliveries", min(before, time.time() - _LEAST_SECONDS_KEPT))

    def close(self) -> None:
        """Close the database."""
        self._storage.close()

    def _read(self, id: str) -> tuple[Delivery, object] | None:
        if not (found := self._storage.get("deliveries", id)):
            return None
        record, revision = found
        delivery = Delivery(**{"id": id, "status": record.status, "at": record.at, **record.body})
        if delivery.status == "sending" and time.time() > delivery.at + _CLAIM_SECONDS:
            error = "The service stopped while sending, so the text may have been sent."
            delivery = replace(delivery, status="unknown", error=error)
        return delivery, revision

    def _save(self, delivery: Delivery) -> Delivery:
        delivery = replace(delivery, at=time.time())
        try:
            self._storage.put("deliveries", [_record(delivery)])
        except StoreError as error:  # the claim stands, so nobody else sends meanwhile
            report(error)
            if delivery.status != "sending":
                self._unsaved[delivery.id] = delivery
        return delivery


def _record(delivery: Delivery) -> Record:
    body = dict(vars(delivery))
    return Record(body.pop("id"), body.pop("at"), body.pop("status"), body)
