"""Let one thread at a time run the pipeline's Python, while the others encode or wait for a server.

NumPy gives up the GIL in hundreds of tiny calls a message. Threads that trade it back and forth at
each of them use more processor time than threads that take turns.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

_turn = threading.Lock()
_thread = threading.local()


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
