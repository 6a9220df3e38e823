"""The paraphrase model: train it, store it, and judge pairs with it."""

import logging
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Self

import numpy as np

from smsfaq.pairs.labels import evaluation, is_graded, labels_of
from smsfaq.pairs.predictors import mean_probabilities
from smsfaq.pairs.reader import check_text, read_pairs
from smsfaq.pairs.records import Pair, PairEvaluation, PairOptions, PairScore
from smsfaq.pairs.storage import ModelParts, read_model, write_model

logger = logging.getLogger(__name__)

Pairs = Path | str | Iterable[Pair]
"""A file of labelled pairs, or the pairs themselves."""


class PairModel:
    """Judges whether two texts mean the same. Make one with `train` or `load`."""

    def __init__(self, parts: ModelParts) -> None:
        self._parts = parts
        self.classes = parts.classes
        self.features = parts.extractor.names
        self.language = parts.extractor.resources.language_code

    @classmethod
    def train(cls, pairs: Pairs, options: PairOptions | None = None) -> Self:
        """Learn from labelled pairs."""
        from smsfaq.pairs.fitting import fit

        return cls(fit(_listed(pairs), options or PairOptions()))

    @classmethod
    def load(cls, path: Path | str) -> Self:
        """Open a saved model. No code from the file is run."""
        return cls(read_model(Path(path)))

    def save(self, path: Path | str) -> None:
        """Write the model to one file, replacing any model there in one step."""
        write_model(Path(path), self._parts)

    def score(self, first: str, second: str) -> PairScore:
        """Judge one pair."""
        return self.score_many([(first, second)])[0]

    def score_many(self, pairs: Iterable[tuple[str, str]]) -> list[PairScore]:
        """Judge pairs of texts, each without regard to the others."""
        compare = self._parts.extractor.compare
        rows = [
            compare(check_text(first, "The first text"), [check_text(second, "The second text")])
            for first, second in pairs
        ]
        if not rows:
            return []
        table = mean_probabilities(self._parts.predictors, np.concatenate(rows)).clip(0, 1)
        shares = [dict(zip(self.classes, row, strict=True)) for row in table.tolist()]
        return [PairScore(max(p, key=p.__getitem__), 1 - p[self.classes[0]], p) for p in shares]

    def evaluate(self, pairs: Pairs) -> PairEvaluation:
        """Measure accuracy and F1. A model of two classes folds three into two."""
        listed, binary = _listed(pairs), len(self.classes) == 2
        labels = labels_of(listed, binary=binary)
        if not binary and not is_graded(listed):
            logger.warning("The model has three classes, so 0 is read as a loose paraphrase.")
        scores = self.score_many((pair.first, pair.second) for pair in listed)
        return evaluation(labels, np.array([score.label for score in scores]), self.classes)


def _listed(pairs: Pairs) -> Sequence[Pair]:
    return read_pairs(pairs) if isinstance(pairs, Path | str) else list(pairs)
