"""Spread messages over the cores. The encoder and the search server work outside the GIL."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice

from smsfaq.indexing.encoder import THREADS
from smsfaq.outcome import Outcome

_BATCH = 24
# Beyond a few threads the Python share of the work is the limit.
_WORKERS = min(THREADS, 4)


def in_batches(
    answer: Callable[[Sequence[str]], list[Outcome]], texts: Iterable[str]
) -> Iterator[Outcome]:
    """Yield the outcomes in order, reading only a few batches ahead."""
    remaining = iter(texts)
    pending: deque[Future[list[Outcome]]] = deque()
    with ThreadPoolExecutor(_WORKERS) as pool:
        while batch := list(islice(remaining, _BATCH)):
            if len(batch) < _BATCH and not pending:
                yield from answer(batch)
                return
            pending.append(pool.submit(answer, batch))
            if len(pending) > 2 * _WORKERS:
                yield from pending.popleft().result()
        for future in pending:
            yield from future.result()
