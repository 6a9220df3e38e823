"""Deliver the replies of gateways that take them by a send call, not in the response."""

import asyncio
import logging
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from starlette.exceptions import HTTPException

from smsfaq.errors import StoreError
from smsfaq.indexing.stores.tables.storage import DAY
from smsfaq.line.faults import report
from smsfaq.line.incoming import Incoming
from smsfaq.line.log.message_log import DEFAULT_KEEP_DAYS, MessageLog
from smsfaq.line.outbox import Delivery, Outbox
from smsfaq.line.sending import SendError
from smsfaq.serve.gateways.gateway import Gateway
from smsfaq.text.masking import pseudonym

# All set by hand. The pauses are in seconds, and add up to about six hours.
PAUSES: tuple[float, ...] = (1, 2, 4, 8, 15, 30, *[60] * 10, *[300] * 70)
_SECONDS_TO_HOLD_WEBHOOK = 5
_MOST_REMEMBERED = 10_000
_THREADS = 32

_log = logging.getLogger(__name__)


class Replier:
    """Sends through the outbox, and retries. Addresses are kept in memory only."""

    def __init__(self, outbox: Outbox, log: MessageLog) -> None:
        self._outbox = outbox
        self._log = log
        self._threads = ThreadPoolExecutor(_THREADS)
        self._waiting: dict[str, asyncio.Task[None]] = {}
        self._unclaimed: dict[str, object] = {}
        self._next_expiry = 0.0

    async def deliver(self, gateway: Gateway, incoming: Incoming, text: str) -> None:
        """Send a reply, or raise a 503 so that the gateway keeps the message in case we stop."""
        # An apology must not use up the claim of the answer that a retry may get.
        id = f"{incoming.id}-{pseudonym(text, gateway.secret)[:8]}"
        first = self._start(id, gateway, incoming, text, is_first=id not in self._waiting)
        if id not in self._waiting and len(self._waiting) < _MOST_REMEMBERED:
            self._waiting[id] = asyncio.create_task(self._retry(first, id, gateway, incoming, text))
        with suppress(TimeoutError):
            if await asyncio.wait_for(asyncio.shield(first), _SECONDS_TO_HOLD_WEBHOOK):
                return
        raise HTTPException(503, "The reply is not sent yet. Repeating this request is safe.")

    async def close(self) -> None:
        """Stop retrying, and let the calls under way record their results."""
        if self._waiting:
            _log.warning("Replies that wait for their webhook to repeat: %d.", len(self._waiting))
        for task in self._waiting.values():
            task.cancel()
        await asyncio.to_thread(self._threads.shutdown, cancel_futures=True)
        self._outbox.close()

    async def _retry(
        self, first: asyncio.Future[bool], id: str, gateway: Gateway, incoming: Incoming, text: str
    ) -> None:
        try:
            if await first:
                return
            for pause in PAUSES:
                await asyncio.sleep(pause)
                if await self._start(id, gateway, incoming, text, is_first=False):
                    return
            _log.error("Gave up on a reply through %s.", gateway.name)
        finally:
            del self._waiting[id]

    def _start(
        self, id: str, gateway: Gateway, incoming: Incoming, text: str, *, is_first: bool
    ) -> asyncio.Future[bool]:
        """Start an attempt. Its result says whether the reply is settled."""

        def attempt() -> bool:
            try:
                delivery = self._send(id, gateway, incoming, text, is_first=is_first)
            except Exception as error:
                report(error)
                return False
            if delivery.error:
                _log.error(
                    "Reply through %s (%s): %s", gateway.name, delivery.status, delivery.error
                )
            return not delivery.is_pending

        if time.monotonic() >= self._next_expiry:
            self._next_expiry = time.monotonic() + DAY / 24
            self._threads.submit(self._expire)
        return asyncio.wrap_future(self._threads.submit(attempt))

    def _send(
        self, id: str, gateway: Gateway, incoming: Incoming, text: str, *, is_first: bool
    ) -> Delivery:
        if id in self._unclaimed:
            return Delivery(id, "sent")
        try:
            if self._outbox.delivery(id) and self._has_opted_out_since(incoming):
                return Delivery(id, "opted_out")
            return self._outbox.send(id, gateway, incoming.address, text)
        except StoreError:
            if not is_first or self._is_logged(incoming):
                raise
            return self._send_unclaimed(id, gateway, incoming, text)

    def _send_unclaimed(self, id: str, gateway: Gateway, incoming: Incoming, text: str) -> Delivery:
        """While the store is down, a sender must still hear that no answer is coming."""
        if len(self._unclaimed) >= _MOST_REMEMBERED:
            self._unclaimed.clear()
        if self._unclaimed.setdefault(id, mine := object()) is not mine:
            return Delivery(id, "sending")
        try:
            gateway.send(incoming.address, text)
        except SendError as error:
            if error.failure == "retry":
                self._unclaimed.pop(id, None)
            return Delivery(id, error.failure, error=str(error))
        return Delivery(id, "sent")

    def _is_logged(self, incoming: Incoming) -> bool:
        with suppress(StoreError):
            return bool(self._log.message(incoming.id))
        return False

    def _has_opted_out_since(self, incoming: Incoming) -> bool:
        if self._log.opted_out_with(incoming.sender) != "line":
            return False
        message = self._log.message(incoming.id)
        return not (message and (message.urgent or message.status in ("stopped", "keyword")))

    def _expire(self) -> None:
        try:
            self._outbox.expire(time.time() - DAY * (self._log.keep_days() or DEFAULT_KEEP_DAYS))
        except StoreError as error:
            report(error)
