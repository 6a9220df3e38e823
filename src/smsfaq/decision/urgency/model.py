"""The shipped general model of danger to life, safety and money. `tools/danger.py` fits it."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any, Self

import numpy as np

from smsfaq.decision.urgency.clauses import Words
from smsfaq.ragged import Floats

MODEL_FILE = Path(__file__).with_name("danger.json")


@dataclass(frozen=True)
class DangerModel:
    """One hidden layer over the shipped encoder's vector, plus weights of words and word pairs."""

    hidden: Floats
    hidden_bias: Floats
    output: Floats
    bias: float
    term_weights: Mapping[str, float]
    thresholds: tuple[float, float]
    """For an index with few urgent wordings for each entry, and for one with many."""
    encoder_hash: str

    def logits(self, vectors: Floats, clauses: Sequence[Words]) -> Floats:
        """Return the log odds that each clause tells of danger."""
        weights = self.term_weights
        by_words = [sum(weights.get(term, 0) for term in terms(words)) for words in clauses]
        by_meaning = np.maximum(vectors @ self.hidden + self.hidden_bias, 0) @ self.output
        logits: Floats = by_meaning + np.array(by_words, np.float32) + self.bias
        return logits

    def to_json(self) -> dict[str, Any]:
        """Return what `from_json` reads."""
        return {
            name: value.astype(float).round(3).tolist() if isinstance(value, np.ndarray) else value
            for name, value in vars(self).items()
        }

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        """Read a stored model."""
        arrays = {n: np.array(stored[n], np.float32) for n in ("hidden", "hidden_bias", "output")}
        return cls(**{**stored, **arrays, "thresholds": tuple(stored["thresholds"])})


def terms(words: Words) -> list[str]:
    """Return the words and pairs of words, once each. A pair tells `no pain` from `no pulse`."""
    return list(dict.fromkeys([*words, *map(" ".join, pairwise(words))]))


@cache
def shipped_danger_model() -> DangerModel:
    """Load the model that comes with the package."""
    return DangerModel.from_json(json.loads(MODEL_FILE.read_bytes()))
