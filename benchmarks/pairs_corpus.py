"""A paraphrase corpus whose feature columns are computed once, and the tables made from it."""

import time
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from smsfaq.pairs import PairEvaluation, PairOptions, read_pairs
from smsfaq.pairs.extractor import Extractor
from smsfaq.pairs.labels import evaluation, labels_of
from smsfaq.pairs.learners import fit_learner
from smsfaq.pairs.predictors import Array
from smsfaq.pairs.resources import Resources


class Corpus:
    """Rows are the training pairs, then the test pairs. Only the former give frequencies."""

    def __init__(self, train: Path, test: Path, options: PairOptions, cache: Path | None) -> None:
        self._options = options
        self._train, self._test = read_pairs(train), read_pairs(test)
        self.size = len(self._train) + len(self._test)
        self._file = cache / f"{train.stem}.npz" if cache else None
        self._columns = dict(np.load(self._file)) if self._file and self._file.exists() else {}
        self._results: dict[tuple[Any, ...], PairEvaluation] = {}

    @cached_property
    def resources(self) -> Resources:
        return Resources.from_options(self._options)

    def compute(self, names: Sequence[str], encoder: str = "") -> float:
        """Compute the named columns afresh, and return the CPU seconds taken."""
        start = time.process_time()
        resources = Resources(self._options.language, encoder) if encoder else self.resources
        texts = (text for pair in self._train for text in (pair.first, pair.second))
        rows = Extractor.fit(names, resources, texts).rows(self._train + self._test)
        self._columns.update(zip(with_encoder(names, encoder), rows.T, strict=True))
        if self._file:
            self._file.parent.mkdir(parents=True, exist_ok=True)
            np.savez(self._file, **self._columns)
        return time.process_time() - start

    def rows(self, names: Sequence[str]) -> tuple[Array, Array]:
        """Return the training rows and the test rows. See `with_encoder` for other encoders."""
        missing = [name.partition("@") for name in names if name not in self._columns]
        for encoder in {encoder for _, _, encoder in missing}:
            self.compute([name for name, _, own in missing if own == encoder], encoder)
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
            train, test = self.rows(names)
            fitted = fit_learner(learner, train, self.labels(classes), tune=tune)
            truth = labels_of(self._test, binary=classes == 2)
            self._results[key] = evaluation(truth, fitted.predict(test), fitted.classes_)
        return self._results[key]


def with_encoder(names: Sequence[str], encoder: str) -> tuple[str, ...]:
    """Name the columns of features that use another encoder than the default."""
    return tuple(f"{name}@{encoder}" if encoder else name for name in names)


def cell(result: PairEvaluation) -> str:
    """Write accuracy and F1."""
    return f"{result.accuracy:.3f} / {result.f1:.3f}"


def print_table(title: str, header: str, rows: Iterable[Sequence[object]]) -> None:
    """Print Markdown, a row as soon as it is known."""
    print(f"\n### {title}\n\n| {header} |\n{'|---' * (header.count('|') + 1)}|")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
