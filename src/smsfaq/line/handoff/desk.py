"""Put the parts of handoff together, beside an index."""

import logging
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from typing import Protocol, Self

from smsfaq.errors import InputError
from smsfaq.indexing.stores.store import Store
from smsfaq.indexing.stores.tables.locations import has_tables, open_tables
from smsfaq.indexing.stores.tables.storage import DAY
from smsfaq.line.faults import report
from smsfaq.line.handoff.addresses import AddressCipher
from smsfaq.line.handoff.alerts import queues_for, undelivered
from smsfaq.line.handoff.handoff import Handoff
from smsfaq.line.handoff.inbox import Inbox
from smsfaq.line.handoff.settings import HandoffSettings
from smsfaq.line.handoff.targets import targets_of
from smsfaq.line.handoff.tickets import HANDOFF, Tickets
from smsfaq.line.log.message_log import MessageLog
from smsfaq.line.outbox import Outbox
from smsfaq.line.sending import Channel
from smsfaq.line.settings import LineSettings

_SECONDS_BETWEEN_EXPIRIES = 300  # set by hand

_log = logging.getLogger(__name__)


class NamedChannel(Channel, Protocol):
    """What handoff needs of a gateway."""

    @property
    def name(self) -> str:
        """The channel in the log."""

    @property
    def secret(self) -> str:
        """The secret of its webhook."""

    def missing_to_send(self) -> list[str]:
        """Name the variables that must be set before `send` can work."""


class Desk:
    """The tickets and alerts of one line."""

    def __init__(
        self,
        store: Store,
        log: MessageLog,
        gateways: Sequence[NamedChannel],
        settings: HandoffSettings,
        line_settings: LineSettings,
    ) -> None:
        targets = targets_of(settings.notify)
        self._log, self._gateways, self._settings = log, gateways, settings
        self._storage, self._outbox = open_tables(store, HANDOFF), Outbox.beside(store)
        self._queues, self._tickets = queues_for(self._storage, targets), Tickets(self._storage)
        cipher = AddressCipher({one.name: one.secret for one in gateways}, settings.key)
        channels = {gateway.name: gateway for gateway in gateways}
        tickets = self._tickets if settings.is_on else None
        self.handoff = Handoff(line_settings, log, self._queues, tickets, cipher)
        self.inbox = Inbox(self._tickets, log, self._outbox, channels, cipher)

    @classmethod
    def if_needed(
        cls,
        store: Store,
        log: MessageLog,
        gateways: Sequence[NamedChannel],
        settings: HandoffSettings,
        line_settings: LineSettings,
    ) -> Self | None:
        """Tickets that were left open must still expire once handoff is turned off."""
        is_needed = settings.is_on or settings.notify or has_tables(store, HANDOFF)
        return cls(store, log, gateways, settings, line_settings) if is_needed else None

    @contextmanager
    def running(self) -> Iterator[None]:
        """Deliver alerts and expire tickets until the block ends."""
        stopping = threading.Event()

        def keep_expiring() -> None:
            while not stopping.wait(_SECONDS_BETWEEN_EXPIRIES):
                try:
                    self.expire()
                except Exception as error:  # expiry must go on, even if one round fails
                    report(error)

        with closing(self), ExitStack() as stack:
            self.expire()
            self._warn()
            for queue in self._queues:
                stack.enter_context(queue.delivering())
            (thread := threading.Thread(target=keep_expiring, daemon=True)).start()
            stack.callback(thread.join)
            stack.callback(stopping.set)
            yield

    def expire(self) -> None:
        """End overdue tickets, and forget tickets and alerts when the log forgets messages."""
        days = self._log.keep_days()
        before = time.time() - days * DAY if days else 0
        self._tickets.expire(before)
        self._storage.expire("alerts", before)
        self._outbox.expire(before)

    def close(self) -> None:
        """Close the databases."""
        self._storage.close()
        self._outbox.close()

    def _warn(self) -> None:
        if waiting := undelivered(self._storage):
            _log.warning("Alerts still to be delivered through --notify: %d.", waiting)
        if not self._settings.is_on:
            return
        if not self._queues:
            _log.warning("Nobody is told of new tickets. Add --notify, or watch `smsfaq tickets`.")
        for gateway in self._gateways:
            if missing := ", ".join(gateway.missing_to_send()):
                _log.warning("Operators cannot reply through %s. Set %s.", gateway.name, missing)


@contextmanager
def inbox_beside(store: Store, gateways: Sequence[NamedChannel], key: str) -> Iterator[Inbox]:
    """Open the tickets for a command, which delivers no alerts."""
    if not has_tables(store, HANDOFF):
        raise InputError("This index has no tickets. Check --index, or run `serve --handoff`.")
    with closing(MessageLog.beside(store)) as log:
        desk = Desk(store, log, gateways, HandoffSettings(key=key), LineSettings())
        with closing(desk):
            yield desk.inbox
