"""Speed on FIRE's FAQ beside sentence-transformers, in one run. Both may use every core."""

import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from smsfaq import Index
from smsfaq.cores import CORES
from smsfaq.encoders import DEFAULT_ENCODER, load_encoder
from smsfaq.readers import read_faq, read_messages

from .table import header, row

_BLOCK = 200
_ROUNDS = 3
_START = """
import os, sys
os.environ["HF_HUB_OFFLINE"] = "1"
from sentence_transformers import SentenceTransformer
SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2").encode(sys.stdin.read().splitlines())
"""
# A small parent reports the peak, since a child inherits the peak of the process that starts it.
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def run_python(*arguments: object, lines: Sequence[str] = ()) -> tuple[float, float]:
    """Return the seconds and peak megabytes of a whole process."""
    command = [sys.executable, "-c", _MEASURE, sys.executable, *map(str, arguments)]
    seconds, megabytes = subprocess.check_output(command, input="\n".join(lines).encode()).split()
    return float(seconds), float(megabytes)


def timed(call: Callable[..., object], *arguments: object) -> float:
    """Return the seconds that a call takes."""
    start = time.perf_counter()
    call(*arguments)
    return time.perf_counter() - start


def against_peer(data: Path) -> None:
    """Print each time beside the peer's."""
    import bm25s
    import torch
    from sentence_transformers.util import semantic_search

    from .peers import minilm, plain

    torch.set_num_threads(CORES)
    faq = data / "fire/eng-faq.xml"
    wordings = [wording for entry in read_faq([faq]) for wording in entry.wordings]
    texts = [" ".join(m.text.split()) for m in read_messages(data / "fire/eng-test.xml")]
    corpus = minilm().encode(wordings, convert_to_tensor=True)
    keywords, encoder = bm25s.BM25(), load_encoder(DEFAULT_ENCODER)
    keywords.index([wording.split() for wording in wordings], show_progress=False)
    assert encoder is not None

    def peer(asked: str | list[str]) -> object:
        return semantic_search(minilm().encode(asked, convert_to_tensor=True), corpus, top_k=5)

    def compare(name: str, ours: float, theirs: float, unit: str) -> None:
        ratio = ours / theirs if unit.endswith("second") else theirs / ours
        row(name, f"{ours:.3g} {unit}", f"{theirs:.3g} {unit}", f"{ratio:.1f}")

    header("Speed", "", "smsfaq", "sentence-transformers", "Ratio")
    with TemporaryDirectory() as folder:
        at = ("--index", folder)
        built, _ = run_python("-m", "smsfaq", "index", faq, *at)
        compare("Index, whole process", built, run_python("-c", _START, lines=wordings)[0], "s")
        cold = np.median([run_python("-m", "smsfaq", "ask", text, *at)[0] for text in texts[:3]])
        start = np.median([run_python("-c", _START, lines=[text])[0] for text in texts[:3]])
        compare("One message, whole process", cold, start, "s")

        systems: dict[str, Callable[[str], object]] = {
            "smsfaq": Index.open(folder).ask,
            "peer": peer,
            "The ONNX encoder alone": lambda text: encoder.encode([plain(text)]),
            "bm25s alone": lambda t: keywords.retrieve(
                [plain(t).split()], k=5, show_progress=False
            ),
        }
        # Blocks alternate, so that a change in the machine's pace falls on all alike.
        times: dict[str, list[float]] = {name: [] for name in systems}
        for first in range(0, len(texts), _BLOCK):
            for name, ask in systems.items():
                times[name] += [1000 * timed(ask, text) for text in texts[first : first + _BLOCK]]
        ours, theirs = times.pop("smsfaq"), times.pop("peer")
        compare("Median for a message", np.median(ours), np.median(theirs), "ms")
        compare("99th percentile", np.quantile(ours, 0.99), np.quantile(theirs, 0.99), "ms")
        for name, own in times.items():
            compare(f"{name}, median", np.median(own), np.median(theirs), "ms")

        rates = []
        for _ in range(_ROUNDS):
            (index := Index.open(folder)).ask("warm up")  # a new one, so its word caches are cold
            piped, megabytes = run_python("-m", "smsfaq", "ask", "--json", *at, lines=texts)
            rates.append([timed(peer, texts), timed(index.ask_many, texts), piped - cold])
        rate, batch, piped = len(texts) / np.median(rates, axis=0)
        compare("Batch, Python", batch, rate, "a second")
        compare("Batch, `ask` on standard input, less start-up", piped, rate, "a second")
    row("Peak memory of that batch", f"{megabytes:.0f} MB", "", "")
    helped = min(run_python("-m", "smsfaq", "--help")[0] for _ in range(5))
    row("`smsfaq --help`", f"{helped:.2f} s", "", "")
