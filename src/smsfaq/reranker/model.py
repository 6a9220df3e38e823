"""A trained reranker: trees, their calibration and the rejection threshold."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, Self

import numpy as np

from smsfaq.ragged import Floats
from smsfaq.reranker.evidence import Evidence
from smsfaq.reranker.forest import Forest

NEAR_MISS_TREES = 50
"""How many of a shipped forest's last trees mark down near misses."""


@dataclass(frozen=True)
class Reranker:
    """Gives each candidate the probability that it answers the message."""

    features: tuple[str, ...]
    forest: Forest
    threshold: float
    slope: float = 1.0
    intercept: float = 0.0
    sure: float = 0.6
    """Between the threshold and this score, the sender is asked to choose."""
    plausible: float = 0.3
    """A rejection suggests its best entries if their scores add up to this."""
    wrong_shares: tuple[tuple[float, float], ...] = ()
    """For rising values of `sure`, the share of direct answers wrong in cross-validation."""

    def probabilities(self, logits: Floats) -> Floats:
        """Calibrate the trees' output."""
        probabilities: Floats = 1 / (1 + np.exp(-self.slope * logits - self.intercept))
        return probabilities

    def scores(self, evidence: Evidence) -> Floats:
        """Return each candidate's probability."""
        scores = self.probabilities(self.forest.predict(evidence.table(self.features)))
        if evidence.known is not None:
            # A stored question or a label holds, whatever the trees have learnt.
            scores /= 20
            scores[evidence.known] = 1
        return scores

    def to_json(self) -> dict[str, Any]:
        """Return plain data."""
        return vars(self) | {"forest": self.forest.to_json()}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        """Read what `to_json` wrote."""
        parts = {
            "features": tuple(stored["features"]),
            "forest": Forest.from_json(stored["forest"]),
            "wrong_shares": tuple(map(tuple, stored.get("wrong_shares", ()))),
        }
        return cls(**{**stored, **parts})


@cache
def shipped_reranker(*, has_encoder: bool) -> Reranker:
    """Return the model that an index uses until it is trained."""
    name = "with-encoder.json" if has_encoder else "without-encoder.json"
    return Reranker.from_json(json.loads((files("smsfaq.reranker") / "models" / name).read_bytes()))
