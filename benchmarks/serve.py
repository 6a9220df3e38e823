"""Measure `smsfaq serve`: python -m benchmarks.serve DATA_FOLDER [--part PART] [--messages N]."""

import argparse
import json
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import psutil

from benchmarks.serve_handoff import handoff
from benchmarks.serve_load import call, request, send_all, serving
from smsfaq import Index
from smsfaq.indexing.stores.tables.sqlite import SqliteStorage
from smsfaq.labels.records import wording_key
from smsfaq.line.log.message_log import LOG
from smsfaq.readers import read_messages
from smsfaq.text.masking import mask

_ROUNDS = 10
_LABELS = 100


def load(folder: Path, texts: list[str], messages: int) -> None:
    """Report speed and memory, and compare every outcome with the command line's."""
    texts = texts[:messages]
    command = [sys.executable, "-m", "smsfaq", "ask", "--json", "--index", str(folder)]
    printed = subprocess.run(command, input="\n".join(texts).encode(), capture_output=True)
    expected = {one["text"]: one for one in map(json.loads, printed.stdout.splitlines())}
    stream, seconds, memory, elapsed, errors, unlike = cycle(texts), [], [], 0.0, 0, 0
    with serving(folder) as (process, port):
        server = psutil.Process(process.pid)
        call(port, "GET", "/healthz")
        cpu_before = sum(server.cpu_times()[:2])
        for _ in range(_ROUNDS):
            sent = list(islice(stream, messages // _ROUNDS))
            requests = [request("POST", "/ask", {"text": text}) for text in sent]
            started = time.perf_counter()
            replies = send_all(port, requests)
            elapsed += time.perf_counter() - started
            seconds += [reply.seconds for reply in replies]
            errors += len(sent) - sum(reply.is_ok for reply in replies)
            unlike += sum(json.loads(r.body) != expected[sent[r.place]] for r in replies)
            memory.append(round(server.memory_info().rss / 1e6))
        cpu = 1000 * (sum(server.cpu_times()[:2]) - cpu_before) / len(seconds)
    median, p99 = 1000 * np.percentile(seconds, [50, 99])
    print(f"{len(seconds)} messages, {len(seconds) / elapsed:.0f} a second, {cpu:.2f} ms CPU each")
    print(f"p50 {median:.1f} ms, p99 {p99:.1f} ms, {errors} errors, {unlike} unlike `smsfaq ask`")
    print(f"MB resident after each tenth: {memory}")


def kill(folder: Path, texts: list[str]) -> None:
    """Kill the service under load, then look for all that it confirmed."""
    texts = list(islice(cycle(texts), 10_000))
    requests = [
        request("POST", "/ask", {"text": text})
        if place % 10
        else request("PUT", "/console/labels", {"texts": [f"label {place}"], "entry": None})
        for place, text in enumerate(texts)
    ]
    with serving(folder) as (process, port):
        call(port, "GET", "/healthz")
        since = time.time()
        threading.Timer(3, process.kill).start()
        places = [reply.place for reply in send_all(port, requests) if reply.is_ok]
    sent = {
        "messages": Counter(mask(texts[place]) for place in places if place % 10),
        "labels": Counter(mask(f"label {place}") for place in places if not place % 10),
    }
    with closing(SqliteStorage(folder / "smsfaq-log.sqlite", LOG)) as storage:
        logged = [record for page in storage.pages("messages", since) for record in page]
    kept = {
        "messages": Counter(record.body["text"] for record in logged),
        "labels": Counter(label.text for label in Index.open(folder).labels()),
    }
    for kind, confirmed in sent.items():
        lost = confirmed - kept[kind]
        print(f"kill -9: {confirmed.total()} {kind} confirmed, {lost.total()} lost")


def loop(data: Path, folder: Path) -> None:
    """Label from every other test message in review order, retrain, and measure on the rest."""
    index, messages = Index.build(data / "faq.csv", folder), read_messages(data / "test.csv")
    seen, held_out = messages[::2], messages[1::2]
    truth = {wording_key(mask(message.text)): message.matches for message in seen}
    before = index.evaluate(held_out)
    with serving(folder) as (_, port):
        call(port, "POST", "/ask/batch", {"texts": [message.text for message in seen]})
        groups = call(port, "GET", "/console/review")
        for text in [wording["text"] for group in groups for wording in group["wordings"]][
            :_LABELS
        ]:
            entry = next(iter(truth[wording_key(text)]), None)
            call(port, "PUT", "/console/labels", {"texts": [text], "entry": entry})
        print(call(port, "POST", "/console/retrain")["summary"])
    for name, result in {"before": before, "after": Index.open(folder).evaluate(held_out)}.items():
        print(
            f"{name}: P@1 {result.p_at_1:.3f}, first {result.first:.3f}, "
            f"{result.wrong_answers} wrong answers, on {result.messages} other messages"
        )


def main() -> None:
    """Run the parts that were asked for."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds fire/ and curekart/")
    parser.add_argument("--part", choices=["load", "kill", "loop", "handoff"], action="append")
    parser.add_argument(
        "--messages", type=int, default=50_000, help="for load; handoff takes 8,000 at most"
    )
    arguments = parser.parse_args()
    parts, fire = arguments.part or ["load", "kill", "loop", "handoff"], arguments.data / "fire"
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "fire")
        if {"load", "kill"} & set(parts):
            Index.build(fire / "eng-faq.xml", folder)
            texts = [" ".join(m.text.split()) for m in read_messages(fire / "eng-test.xml")]
        if "load" in parts:
            load(folder, texts, max(arguments.messages, _ROUNDS))
        if "kill" in parts:
            kill(folder, texts)
        if "loop" in parts:
            loop(arguments.data / "curekart", Path(scratch, "curekart"))
        if "handoff" in parts:
            handoff(Path(scratch), min(arguments.messages, 8000))


if __name__ == "__main__":
    main()
