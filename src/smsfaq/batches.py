"""Spread messages over the cores. The encoder and the search server work outside the GIL."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

from smsfaq.indexing.encoder import THREADS

Item = TypeVar("Item")
Result = TypeVar("Result")

_BATCH = 8
# Beyond a few threads the Python share of the work is the limit.
_WORKERS = min(THREADS, 3) + 1


def in_batches(
    work: Callable[[Sequence[Item]], list[Result]], items: Iterable[Item]
) -> Iterator[Result]:
    """Yield the results in order, reading only a few batches ahead."""
    remaining = iter(items)
    pending: deque[Future[list[Result]]] = deque()
    with ThreadPoolExecutor(_WORKERS) as pool:
        while batch := list(islice(remaining, _BATCH)):
            if len(batch) < _BATCH and not pending:
                yield from work(batch)
                return
            pending.append(pool.submit(work, batch))
            if len(pending) > 2 * _WORKERS:
                yield from pending.popleft().result()
        for future in pending:
            yield from future.result()
