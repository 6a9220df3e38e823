"""Answer waiting messages as one batch, which makes better use of the processor's cache."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future

_MOST_TOGETHER = 6  # set by hand


class Batcher[Result]:
    """A free worker takes whatever has arrived, so no message waits for a batch to fill."""

    def __init__(
        self, answer: Callable[[list[str], str | None], Sequence[Result]], workers: Executor
    ) -> None:
        self._answer = answer
        self._workers = workers
        self._waiting: list[tuple[str, str | None, Future[Result]]] = []
        self._lock = threading.Lock()

    def submit(self, text: str, domain: str | None) -> Future[Result]:
        """Queue a message."""
        future: Future[Result] = Future()
        future.set_running_or_notify_cancel()
        with self._lock:
            self._waiting.append((text, domain, future))
        self._workers.submit(self._answer_some)
        return future

    def _answer_some(self) -> None:
        with self._lock:
            taken, self._waiting = self._waiting[:_MOST_TOGETHER], self._waiting[_MOST_TOGETHER:]
        for domain in {domain for _, domain, _ in taken}:
            batch = [(text, future) for text, own, future in taken if own == domain]
            try:
                results = self._answer([text for text, _ in batch], domain)
            except Exception as error:  # each request reports it
                for _, future in batch:
                    future.set_exception(error)
            else:
                for (_, future), result in zip(batch, results, strict=True):
                    future.set_result(result)
