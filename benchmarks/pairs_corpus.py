"""A paraphrase corpus whose feature columns are computed once for all the tables."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from smsfaq.pairs import PairEvaluation, PairOptions, read_pairs
from smsfaq.pairs.extractor import Extractor
from smsfaq.pairs.labels import evaluation, labels_of
from smsfaq.pairs.learners import fit_learner
from smsfaq.pairs.measures import LEARNT
from smsfaq.pairs.predictors import Array
from smsfaq.pairs.resources import Resources
from smsfaq.pairs.word_weights import learn_word_weights


class PairCorpus:
    """Only the training pairs give frequencies, word weights and settings."""

    def __init__(self, train: Path, test: Path, options: PairOptions) -> None:
        self.resources = Resources.from_options(options)
        self._train, self._test = read_pairs(train), read_pairs(test)
        self._columns: dict[str, Array] = {}
        self._results: dict[tuple[Any, ...], PairEvaluation] = {}

    def rows(self, names: Sequence[str]) -> tuple[Array, Array]:
        """Return the training rows and the test rows."""
        if missing := [name for name in names if name not in self._columns]:
            rows = self._extractor(missing).rows(self._train + self._test)
            self._columns.update(zip(missing, rows.T, strict=True))
        table = np.column_stack([self._columns[name] for name in names])
        return table[: len(self._train)], table[len(self._train) :]

    def labels(self, classes: int) -> Array:
        """Return the training labels for the task with two or three classes."""
        return labels_of(self._train, binary=classes == 2)

    def test(
        self, names: Sequence[str], learner: str, classes: int = 2, *, tune: bool = False
    ) -> PairEvaluation:
        """Fit on the training pairs and score on the test pairs."""
        key = (tuple(names), learner, classes, tune)
        if key not in self._results:
            (train, test), labels = self.rows(names), self.labels(classes)
            if LEARNT in names:
                learn_word_weights(self._extractor(names), self._train, train, labels)
                test[:, [names.index(LEARNT)]] = self._extractor([LEARNT]).rows(self._test)
            fitted = fit_learner(learner, train, labels, tune=tune)
            truth = labels_of(self._test, binary=classes == 2)
            self._results[key] = evaluation(truth, fitted.predict(test), fitted.classes_)
        return self._results[key]

    def _extractor(self, names: Sequence[str]) -> Extractor:
        texts = (text for pair in self._train for text in (pair.first, pair.second))
        return Extractor.fit(names, self.resources, texts)


def cell(result: PairEvaluation) -> str:
    """Write accuracy and F1."""
    return f"{result.accuracy:.3f} / {result.f1:.3f}"
