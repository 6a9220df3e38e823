"""Work that goes on beside the requests: following rebuilds and expiring messages."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain, repeat

from smsfaq.errors import SmsFaqError
from smsfaq.index import Index
from smsfaq.line.faults import report
from smsfaq.line.log.message_log import DEFAULT_KEEP_DAYS, MessageLog
from smsfaq.line.log.records import HOUR
from smsfaq.line.replies import reply_warnings
from smsfaq.line.settings import LineSettings

# Shorter than the interval of `Index`, so that this thread, not a request, loads a new version.
_SECONDS_BETWEEN_LOOKS = 0.5
_ENTRIES_NAMED = 20  # set by hand
# Seconds, set by hand. A cluster frees the unmasked copies of rows only some time after start-up.
_FIRST_PAUSES = (60, 300)

_log = logging.getLogger(__name__)


@contextmanager
def background_work(index: Index, log: MessageLog, settings: LineSettings) -> Iterator[None]:
    """Do the first round at once, and the rest on a thread until the block ends."""
    stopping = threading.Event()
    version, next_expiry = "", 0.0
    pauses = chain(_FIRST_PAUSES, repeat(HOUR))

    def one_round() -> None:
        nonlocal version, next_expiry
        with suppress(SmsFaqError):  # requests and the health check report a store that is down
            if (about := index.info()).version != version:
                version = about.version
                _log.info("Using %s entries from %s.", f"{about.entries:,}", about.location)
                for warning in reply_warnings(index.entries, settings.max_segments, _ENTRIES_NAMED):
                    _log.warning(warning)
        if time.monotonic() >= next_expiry:
            next_expiry = time.monotonic() + next(pauses)
            log.expire()

    def keep_going() -> None:
        while not stopping.wait(_SECONDS_BETWEEN_LOOKS):
            try:
                one_round()
            except Exception as error:  # expiry must go on, even if one round fails
                report(error)

    _settle_keep_days(log, settings.keep_days)
    one_round()
    thread = threading.Thread(target=keep_going, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join()


def _settle_keep_days(log: MessageLog, given: int | None) -> None:
    if given is not None:
        log.set_keep_days(given)
    if days := log.keep_days():
        _log.info("Messages are kept for %d days.", days)
    else:
        _log.warning(
            "This log does not say how long to keep messages, so none is deleted. "
            "Start once with --keep-days, such as --keep-days %d.",
            DEFAULT_KEEP_DAYS,
        )
