"""What tickets and alerts cost while the alert target is down, and whether they survive kill -9."""

import json
import shutil
import socket
import threading
import time
from collections import Counter
from contextlib import closing
from itertools import count, cycle, islice
from pathlib import Path
from random import Random

from benchmarks.serve_load import call, request, send_all, serving
from smsfaq import Index
from smsfaq.indexing.stores.tables.log import LOG
from smsfaq.indexing.stores.tables.sqlite import SqliteStorage
from smsfaq.line.handoff.tickets import HANDOFF, Tickets
from smsfaq.readers import read_messages
from smsfaq.text.masking import mask

_HEALTH = Path(__file__).parent / "urgency" / "health"
_ROUND = 200  # messages
_MOST_SECONDS = 45
_MESSAGES_A_SENDER = 2
_SECONDS_TO_KILL = 3


def handoff(scratch: Path, messages: int) -> None:
    """Send a health line's messages to /chat."""
    plain, staffed, killed = (scratch / name for name in ("plain", "handoff", "killed"))
    Index.build(_HEALTH / "faq.csv", plain)
    shutil.copytree(plain, staffed)
    shutil.copytree(plain, killed)
    texts = [message.text for message in read_messages(_HEALTH / "messages.csv")]
    Random(0).shuffle(texts)
    with socket.socket() as target:
        target.bind(("127.0.0.1", 0))  # it never listens, so every connection is refused
        options = ("--handoff", "--notify", f"json://127.0.0.1:{target.getsockname()[1]}/")
        _compare(plain, staffed, options, texts, messages)
        _kill(killed, options, texts)


def _compare(
    plain: Path, staffed: Path, options: tuple[str, ...], texts: list[str], messages: int
) -> None:
    """The two take turns, so that a change in the machine's speed falls on both."""
    chats = (
        request("POST", "/chat", {"sender": str(place // _MESSAGES_A_SENDER), "text": text})
        for place, text in zip(count(), cycle(texts))
    )
    seconds, kinds, sent = Counter[str](), {"plain": Counter(), "handoff": Counter()}, 0
    with serving(plain) as (_, plain_port), serving(staffed, *options) as (_, staffed_port):
        ports = [("plain", plain_port), ("handoff", staffed_port)]
        for _, port in ports:
            call(port, "POST", "/chat", {"sender": "warm up", "text": texts[0]})
        while sent < messages and seconds.total() < _MOST_SECONDS:
            requests = list(islice(chats, _ROUND))
            for name, port in ports:
                started = time.perf_counter()
                replies = send_all(port, requests)
                seconds[name] += time.perf_counter() - started
                kinds[name].update(json.loads(r.body).get("kind", "error") for r in replies)
            sent += len(requests)
            ports.reverse()
    for name, counts in kinds.items():
        print(f"{name}: {sent} messages, {sent / seconds[name]:.0f} a second, {dict(counts)}")
    print(f"handoff has {seconds['plain'] / seconds['handoff']:.1%} of plain serving's throughput")


def _kill(folder: Path, options: tuple[str, ...], texts: list[str]) -> None:
    texts = list(islice(cycle([*texts, *["talk to a person"] * 10]), 10_000))
    requests = [
        request("POST", "/chat", {"sender": str(place), "text": text})
        for place, text in enumerate(texts)
    ]
    with serving(folder, *options) as (process, port):
        call(port, "GET", "/healthz")
        threading.Timer(_SECONDS_TO_KILL, process.kill).start()
        replies = [reply for reply in send_all(port, requests) if reply.is_ok]
    confirmed = Counter(mask(texts[reply.place]) for reply in replies)
    for_staff = Counter(
        mask(texts[reply.place])
        for reply in replies
        if json.loads(reply.body)["kind"] in ("urgent", "handoff")
    )
    with closing(SqliteStorage(folder / "smsfaq-log.sqlite", LOG)) as log:
        logged = {one.id: one.body["text"] for page in log.pages("messages", 0) for one in page}
    with closing(SqliteStorage(folder / "smsfaq-handoff.sqlite", HANDOFF)) as storage:
        in_tickets = [id for one in Tickets(storage).listed(is_open=True) for id in one.messages]
        in_alerts = [one.body["alert"]["id"] for page in storage.pages("alerts", 0) for one in page]
    for kind, expected, ids in (
        ("messages", confirmed, logged),
        ("tickets", for_staff, in_tickets),
        ("alerts", for_staff, in_alerts),
    ):
        lost = expected - Counter(logged[id] for id in ids)
        print(f"kill -9: {expected.total()} {kind} confirmed, {lost.total()} lost")
