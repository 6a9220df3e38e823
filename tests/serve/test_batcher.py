import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from smsfaq import InputError
from smsfaq.serve.batcher import Batcher


def test_waiting_messages_share_a_call_and_a_bad_domain_fails_alone(bank):
    calls, free = [], threading.Event()

    def answer(texts, domain):
        calls.append(texts)
        return bank.ask_many(texts, domain=domain)

    asked = [("wen r u opn", None), ("lost crd", "no such"), ("hw 2 chng pin", None)]
    with ThreadPoolExecutor(1) as worker:
        worker.submit(free.wait)
        batcher = Batcher(answer, worker)
        first, bad, last = (batcher.submit(*one) for one in asked)
        free.set()
    assert sorted(calls) == [["lost crd"], ["wen r u opn", "hw 2 chng pin"]]
    assert [first.result(), last.result()] == [bank.ask("wen r u opn"), bank.ask("hw 2 chng pin")]
    with pytest.raises(InputError, match="domain"):
        bad.result()
