import threading

import pytest

from smsfaq import cores


def test_an_interrupted_thread_leaves_the_turn_of_another_alone(monkeypatch):
    has_turn, may_end, faults = threading.Event(), threading.Event(), []
    monkeypatch.setattr(threading, "excepthook", faults.append)

    class Interrupted:
        """The real lock, with Ctrl-C arriving while the main thread waits for it."""

        lock = cores._turn
        release = lock.release

        def acquire(self):
            if has_turn.is_set():
                raise KeyboardInterrupt
            self.lock.acquire()

    def other():
        with cores.taking_turn():
            has_turn.set()
            may_end.wait()

    monkeypatch.setattr(cores, "_turn", Interrupted())
    thread = threading.Thread(target=other)
    with pytest.raises(KeyboardInterrupt), cores.taking_turn(), cores.yielding_turn():
        thread.start()
        has_turn.wait()
    is_free = Interrupted.lock.acquire(blocking=False)
    may_end.set()
    thread.join()
    assert (is_free, faults) == (False, [])
