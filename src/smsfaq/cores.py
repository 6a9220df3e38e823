"""Spread work over the cores. The encoder and the search server work outside the GIL.

NumPy gives up the GIL in hundreds of tiny calls a message. Threads that trade it back and forth at
each of them waste processor time, so they take turns at the pipeline's Python instead.
"""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice

CORES = os.process_cpu_count() or 1
WORKERS = min(CORES, 8)

# Batches grow, so that a short job uses every core too.
_FIRST_BATCH = 8
_LARGEST_BATCH = 128

# This kind of lock knows its owner, so Ctrl-C in one thread cannot release the turn of another.
_turn = threading.RLock()


def in_batches[Item, Result](
    work: Callable[[Sequence[Item]], Iterable[Result]], items: Iterable[Item]
) -> Iterator[Result]:
    """Yield the results in order, reading only a few batches ahead."""
    remaining, size = iter(items), _FIRST_BATCH
    pending: deque[Future[Iterable[Result]]] = deque()
    pool = ThreadPoolExecutor(WORKERS)
    try:
        while batch := list(islice(remaining, size)):
            if len(batch) < size and not pending:
                yield from work(batch)
                return
            pending.append(pool.submit(work, batch))
            size = min(size + size // 2, _LARGEST_BATCH)
            if len(pending) > WORKERS:
                yield from pending.popleft().result()
        for future in pending:
            yield from future.result()
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def taking_turn() -> Iterator[None]:
    """Hold the turn."""
    try:
        _turn.acquire()
        yield
    finally:
        _give_up_turn()


@contextmanager
def yielding_turn() -> Iterator[None]:
    """Give up the turn, if this thread has it, for work that does not need the GIL."""
    had_turn = _give_up_turn()
    try:
        yield
    finally:
        if had_turn:
            _turn.acquire()


def _give_up_turn() -> bool:
    try:
        _turn.release()
    except RuntimeError:
        return False
    return True
