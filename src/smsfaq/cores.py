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
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
WORKERS = min(CORES, 8)

# Batches grow, so that a short job uses every core too.
_FIRST_BATCH = 8
_LARGEST_BATCH = 128

_turn = threading.Lock()
_thread = threading.local()


def in_batches(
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
    with _turn:
        _thread.has_turn = True
        try:
            yield
        finally:
            _thread.has_turn = False


@contextmanager
def yielding_turn() -> Iterator[None]:
    """Give up the turn, if this thread has it, for work that does not need the GIL."""
    if not getattr(_thread, "has_turn", False):
        yield
        return
    _turn.release()
    try:
        yield
    finally:
        _turn.acquire()
