"""Rebuild the shipped rerankers: `python -m tools DATA_FOLDER`."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from tqdm import tqdm

from smsfaq.encoders import DEFAULT_ENCODER, NO_ENCODER, load_encoder
from smsfaq.indexing.contents import Contents
from smsfaq.indexing.vector_cache import VectorCache
from smsfaq.pipeline import Pipeline
from smsfaq.reranker.extraction import extract_features
from smsfaq.reranker.fitting import TrainingSet, grow_forest
from smsfaq.reranker.model import Reranker
from smsfaq.text.tokens import tokenize

from .tasks import Task, draw_tasks

_MODELS = Path(__file__).parents[1] / "src" / "smsfaq" / "reranker" / "models"
_SEED = 0
_TREES = 200
# The best for P@1 on held-out tasks; the model card has the method.
_THRESHOLDS = {NO_ENCODER: 0.3, DEFAULT_ENCODER: 0.45}


def learn(tasks: Sequence[Task], encoder: str) -> Reranker:
    """Fit one model to all the tasks."""
    vectors, rows, features = VectorCache(), [], []
    for task in tqdm(tasks, encoder, disable=None):
        corpus = Contents(task.entries, "en", encoder, vectors=vectors).corpus()
        messages = [message for message in task.messages if tokenize(message.text)]
        readings = [corpus.normalizer.read(tokenize(message.text)) for message in messages]
        found = Pipeline.assemble(corpus, load_encoder(encoder)).candidates(readings)
        for message, candidates in zip(messages, found, strict=True):
            evidence = extract_features(candidates, corpus)
            features = evidence.names()
            is_right = np.array([corpus.entries[e].id in message.matches for e in evidence.entries])
            rows.append((evidence.table(features), is_right, bool(message.matches)))
    forest = grow_forest(TrainingSet.collect(rows), features, _TREES)
    return Reranker(tuple(features), forest, _THRESHOLDS[encoder])


if __name__ == "__main__":
    drawn = list(draw_tasks(Path(sys.argv[1]), _SEED))
    for name, used in [("without-encoder", NO_ENCODER), ("with-encoder", DEFAULT_ENCODER)]:
        stored = json.dumps(learn(drawn, used).to_json(), separators=(",", ":"))
        (_MODELS / f"{name}.json").write_text(stored + "\n", encoding="utf-8")
