"""Spread work over the cores. The encoder and the search server work outside the GIL.

NumPy gives up the GIL in hundreds of tiny calls a message. Threads that trade it back and forth at
each of them waste processor time, so they take turns at the pipeline's Python instead.
"""

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import chain, islice

CORES = os.process_cpu_count() or 1
WORKERS = min(CORES, 8)  # set by hand

# Batches grow, so that a short job uses every core too. The sizes are set by hand.
_FIRST_BATCH = 8
_LARGEST_BATCH = 128

# This kind of lock knows its owner, so Ctrl-C in one thread cannot release the turn of another.
_turn = threading.RLock()


def in_batches[Item, Result](
    work: Callable[[Sequence[Item]], Iterable[Result]], items: Iterable[Item]
) -> Iterator[Result]:
    """Yield the results in order, reading only a few batches ahead."""
    batches = _growing_batches(iter(items))
    if len(first := next(batches, [])) < _FIRST_BATCH:
        yield from work(first) if first else ()
        return
    pool = ThreadPoolExecutor(WORKERS)
    try:
        yield from chain.from_iterable(pool.map(work, chain([first], batches), buffersize=WORKERS))
    finally:
        pool.shutdown(cancel_futures=True)


def _growing_batches[Item](items: Iterator[Item]) -> Iterator[list[Item]]:
    size = _FIRST_BATCH
    while batch := list(islice(items, size)):
        yield batch
        size = min(size + size // 2, _LARGEST_BATCH)


@contextmanager
def taking_turn() -> Iterator[None]:
    """Hold the lock that lets one thread at a time run the pipeline."""
    try:
        _turn.acquire()
        yield
    finally:
        _give_up_turn()


@contextmanager
def yielding_turn() -> Iterator[None]:
    """Release that lock, if this thread holds it, for work that does not need the GIL."""
    had_turn = _give_up_turn()
    try:
        yield
    finally:
        if had_turn:
            _turn.acquire()


def _give_up_turn() -> bool:
    with suppress(RuntimeError):  # this thread does not hold the lock
        _turn.release()
        return True
    return False
