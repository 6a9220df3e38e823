"""Time and memory as a generated FAQ grows."""

import random
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from wordfreq import top_n_list

from smsfaq import Index
from training.noise import as_recalled, as_sms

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


def growth(_: Path, sizes: tuple[int, ...] = SIZES) -> None:
    """Print a row for each size. Commands are timed as whole processes."""
    header(
        "Growth",
        *("Entries", "`index`", "After one edit", "Cold `ask`", "Median", "2,000 characters"),
        *("Batch", "`train` on 100", "Peak memory: `index`, `ask`"),
    )
    for size in sizes:
        rng = random.Random(0)
        faq = pd.DataFrame({"id": range(size), "question": list(questions(size))})
        faq["answer"] = [f"See page {number} of the guide." for number in range(size)]
        asked = faq.sample(1000, replace=True, random_state=0).rename(columns={"id": "matches"})
        asked["text"] = texts = [as_sms(as_recalled(text, rng), rng) for text in asked["question"]]
        long = [" ".join(rng.choices(texts, k=120))[:2000] for _ in range(20)]
        with TemporaryDirectory() as name:
            faq_file, labels, at = f"{name}/faq.csv", f"{name}/labels.csv", f"{name}/index"
            asked[["text", "matches"]].head(100).to_csv(labels, index=False)
            faq.to_csv(faq_file, index=False)
            built, to_build = run_python("-m", "smsfaq", "index", faq_file, "--index", at)
            faq.loc[0, "question"] = "what has changed"
            faq.to_csv(faq_file, index=False)
            rebuilt, _ = run_python("-m", "smsfaq", "index", faq_file, "--index", at)
            cold, _ = run_python("-m", "smsfaq", "ask", texts[0], "--index", at)
            piped, to_ask = run_python("-m", "smsfaq", "ask", "--json", "--index", at, lines=texts)
            ask = Index.open(at).ask
            medians = [np.median([timed(ask, text) for text in own]) for own in (texts, long)]
            trained, _ = run_python("-m", "smsfaq", "train", labels, "--index", at)
        row(
            f"{size:,}",
            *(f"{seconds:.1f} s" for seconds in (built, rebuilt, cold)),
            *(f"{1000 * seconds:.1f} ms" for seconds in medians),
            f"{len(texts) / (piped - cold):.0f} a second",
            f"{trained:.0f} s",
            f"{to_build:,.0f} MB, {to_ask:,.0f} MB",
        )
