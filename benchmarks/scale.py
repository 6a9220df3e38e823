"""Time and memory as a generated FAQ grows: python -m benchmarks.scale [SERVER_URL]."""

import random
import sys
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from training.noise import as_recalled, as_sms
from wordfreq import top_n_list

from smsfaq import Entry, Index

from .serve_load import call, serving
from .speed import run_python, timed
from .table import header, row

SIZES = (50, 7251, 100_000)
_FRAMES = [
    "how do i {} my {} {}",
    "what is the {} of {} {}",
    "can i {} a {} in {} {}",
    "why is the {} {} not {}",
    "where can i find {} {} for {}",
    "when will {} {} be {} to the {}",
    "is there a {} for {} {} and {} {}",
]


def questions(count: int) -> Iterator[str]:
    """Fill frames by Zipf's law from 150,000 words, so the vocabulary keeps growing."""
    rng = random.Random(count)
    words = [word for word in top_n_list("en", 150_000)[300:] if word.isalpha()]
    weights = list(accumulate(1 / (rank + 50) for rank in range(len(words))))
    for _ in range(count):
        yield rng.choice(_FRAMES).format(*rng.choices(words, cum_weights=weights, k=5))


def growth(server: str | None) -> None:
    """Print a column for each size, in folders or on a server. Commands are whole processes."""
    with TemporaryDirectory() as name:
        columns = [_measure(size, Path(name), f"{server or name}/growth-{size}") for size in SIZES]
    header("Growth", "Entries", *(f"{size:,}" for size in SIZES))
    for name in columns[0]:
        row(name, *(column[name] for column in columns))


def _measure(size: int, folder: Path, at: str) -> dict[str, str]:
    rng = random.Random(0)
    faq = pd.DataFrame({"id": range(size), "question": list(questions(size))})
    faq["answer"] = [f"See page {number} of the guide." for number in range(size)]
    asked = faq.sample(1000, replace=True, random_state=0).rename(columns={"id": "matches"})
    asked["text"] = texts = [as_sms(as_recalled(text, rng), rng) for text in asked["question"]]
    long = [" ".join(rng.choices(texts, k=120))[:2000] for _ in range(20)]
    faq_file, labels = folder / "faq.csv", folder / "labels.csv"
    asked[["text", "matches"]].head(100).to_csv(labels, index=False)

    def command(*arguments: object, lines: Sequence[str] = ()) -> tuple[float, float]:
        return run_python("-m", "smsfaq", *arguments, "--index", at, lines=lines)

    def medians(ask: Callable[[str], object]) -> str:
        short, slow = (np.median([timed(ask, text) for text in own]) for own in (texts, long))
        return f"{1000 * short:.1f} ms, {1000 * slow:.0f} ms"

    faq.to_csv(faq_file, index=False)
    built, to_build = command("index", faq_file)
    faq.loc[0, "question"] = "what has changed"
    faq.to_csv(faq_file, index=False)
    seconds = {
        "`index`": built,
        "`index` after one edit": command("index", faq_file)[0],
        "`info`": command("info")[0],
        "`normalize`, one message": command("normalize", texts[0])[0],
        "`ask`, one message": command("ask", texts[0])[0],
        "`ask`, 1,000 messages": (piped := command("ask", "--json", lines=texts))[0],
        "`eval`, 100 messages": command("eval", labels)[0],
    }
    in_python = medians(Index.open(at).ask)
    with serving(at) as (_, port):
        over_http = medians(lambda text: call(port, "POST", "/ask", {"text": text}))
    seconds["`train`, 100 messages"] = command("train", labels)[0]
    return {name: f"{value:.1f} s" for name, value in seconds.items()} | {
        "Python: median, short and 2,000 characters": in_python,
        "HTTP: the same": over_http,
        "Peak memory: `index`, `ask`": f"{to_build:,.0f} MB, {piped[1]:,.0f} MB",
    }


def evaluation_memory() -> None:
    """Print the peak memory of `eval` as the messages grow, each with new words."""
    rng = random.Random(0)
    header("`eval` on 50 entries", "Messages", "Time", "Peak memory")
    with TemporaryDirectory() as name:
        at, labels = Path(name, "index"), Path(name, "labels.csv")
        Index.build([Entry(str(n), (text,), "So.") for n, text in enumerate(questions(50))], at)
        for size in (10_000, 100_000):
            texts = [as_sms(text, rng) for text in questions(size)]
            pd.DataFrame({"text": texts, "matches": ""}).to_csv(labels, index=False)
            seconds, megabytes = run_python("-m", "smsfaq", "eval", labels, "--index", at)
            row(f"{size:,}", f"{seconds:.0f} s", f"{megabytes:.0f} MB")


if __name__ == "__main__":
    growth(server := sys.argv[1] if sys.argv[1:] else None)
    if server is None:
        evaluation_memory()
