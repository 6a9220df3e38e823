"""Fit the two shipped rerankers: one for an index with an encoder, and one for an index without."""

import json
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from tqdm import tqdm

from smsfaq.encoders import DEFAULT_ENCODER, NO_ENCODER, Encoder, load_encoder
from smsfaq.indexing.corpus import Corpus
from smsfaq.indexing.vector_cache import VectorCache
from smsfaq.pipeline import Pipeline
from smsfaq.ragged import Floats
from smsfaq.reading.messages import normalize
from smsfaq.reranker.evidence import CONTEXT, WORDING, Evidence
from smsfaq.reranker.extraction import extract_features
from smsfaq.reranker.fitting import Bools, TrainingSet, grow_forest
from smsfaq.reranker.forest import Forest
from smsfaq.reranker.model import NEAR_MISS_TREES, Reranker
from smsfaq.text.language import load_language

from .tasks import Task, draw_tasks

_TREES = 200
_NEAR_MISS_FEATURES = {
    *(WORDING + name for name in "swap near_miss numbers polarity reason opposites".split()),
    *(WORDING + "direction", "loose.stems.swap", CONTEXT + "wordings.own", CONTEXT + "is_large"),
}
# A confident wrong answer is among the worst outcomes, and offering the entry costs little.
_NEAR_MISS_COST = 4
_SLIGHT_DIFFERENCE = -0.3
# Chosen among a few round values on the development messages; the model card has the method.
_THRESHOLDS = {
    "with-encoder": {"threshold": 0.35, "sure": 0.7, "plausible": 0.25},
    "without-encoder": {"threshold": 0.25, "sure": 0.55, "plausible": 0.25},
}
# The trees lean on it so much that they rank real messages worse.
_UNUSED = ("margin.vector.whitened",)
_SURE_STEPS = (0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9, 0.93, 0.95, 0.97)


def build_rerankers(data: Path, folder: Path, seed: int) -> None:
    """Fit both models to the same tasks, and write them."""
    tasks = list(draw_tasks(data, seed))
    for name, encoder in [("with-encoder", DEFAULT_ENCODER), ("without-encoder", NO_ENCODER)]:
        model = _fit(tasks, load_encoder(encoder), _THRESHOLDS[name])
        stored = json.dumps(model.to_json(), separators=(",", ":"))
        (folder / f"{name}.json").write_text(stored + "\n", encoding="utf-8")


def _fit(tasks: Sequence[Task], encoder: Encoder | None, thresholds: dict[str, float]) -> Reranker:
    tables, sources, features = [], [], []
    for task in tqdm(tasks, "Reranker"):
        for evidence, is_right, is_answerable in ask(task, encoder):
            if not evidence.is_known:
                features = [name for name in evidence.names() if name not in _UNUSED]
                tables.append((evidence.table(features), is_right, is_answerable))
                sources.append((task.kind == "contrast", zlib.crc32(task.topic.encode()) % 2 == 0))
    rows, (is_contrast, is_first_half) = TrainingSet.collect(tables), np.array(sources).T
    first = np.flatnonzero(is_first_half)
    on_half = grow(rows.subset(first), is_contrast[first], features)
    shares = _wrong_shares(on_half, rows.subset(np.flatnonzero(~is_first_half & ~is_contrast)))
    forest = grow(rows, is_contrast, features)
    return Reranker(tuple(features), forest, wrong_shares=shares, **thresholds)


def grow(rows: TrainingSet, is_contrast: Bools, features: list[str]) -> Forest:
    """Learn likeness from ordinary FAQs, and then what a small difference takes off it.

    Learnt together, the contrasts teach the trees to trust any narrow lead in the cosine.
    """
    likeness = grow_forest(rows.subset(np.flatnonzero(~is_contrast)), features, _TREES)
    signs = [features.index(WORDING + name) for name in ("swap", "near_miss")]
    is_near = rows.table[:, signs].min(axis=1) < _SLIGHT_DIFFERENCE
    in_contrasts = is_near * np.where(rows.is_right, 1, _NEAR_MISS_COST)
    weights = np.where(is_contrast.repeat(rows.spans.lengths), in_contrasts, 1)
    return grow_forest(rows, features, NEAR_MISS_TREES, likeness, weights, _NEAR_MISS_FEATURES)


def ask(task: Task, encoder: Encoder | None) -> Iterator[tuple[Evidence, Bools, bool]]:
    """Yield each message's evidence, its right candidates, and whether it has an answer."""
    cache = VectorCache()
    vectors_of = encoder and (lambda texts: cache.get(texts, encoder))
    english = load_language("en")
    corpus = Corpus(task.entries, english, {}, vectors_of, task.examples, (), task.written)
    readings = {m: reading for m in task.messages if (reading := normalize(corpus, m.text)).words}
    found = Pipeline.assemble(corpus, encoder).candidates(list(readings.values()))
    for message, candidates in zip(readings, found, strict=True):
        evidence = extract_features(candidates, corpus)
        is_right = np.array([corpus.entries[e].id in message.matches for e in evidence.entries])
        yield evidence, is_right, bool(message.matches)


def _wrong_shares(forest: Forest, tested: TrainingSet) -> tuple[tuple[float, float], ...]:
    """Return the share of wrong answers above each score, on topics that the trees never saw."""
    logits = tested.logits(forest)
    best = tested.leaders(logits)
    scores: Floats = 1 / (1 + np.exp(-logits[best]))
    is_wrong = ~tested.is_right[best]
    return tuple((sure, round(float(is_wrong[scores >= sure].mean()), 3)) for sure in _SURE_STEPS)
