"""Amaral's tables on MSRP."""

import time

from benchmarks.pairs_corpus import PairCorpus, cell
from benchmarks.table import header, row
from smsfaq.pairs.feature_sets import AMARAL
from smsfaq.pairs.rotation_forest import RotationForest
from smsfaq.pairs.selection import backward, cross_validated, forward

_LEARNERS = {
    "adaboost": "0.704 / 0.767",
    "random-forest": "0.748 / 0.825",
    "rotation-forest": "0.773 / 0.837",
    "lightgbm": "",
}
_SELECTIONS = {forward: "0.752 / 0.832 (8)", backward: "0.773 / 0.837 (79)"}
# Selection fits thousands of forests, so it uses small ones on part of the training pairs.
_SMALL_FOREST = RotationForest(2, min_samples_leaf=0.04, random_state=0)
_SELECTION_ROWS = 1500


def speed(msrp: PairCorpus) -> None:
    """Time the 79 features."""
    start = time.process_time()
    msrp.resources.analyser("clusters100")
    print(f"\nInducing the clusters: {time.process_time() - start:.0f} CPU seconds.")
    start = time.process_time()
    pairs = sum(map(len, msrp.rows(AMARAL)))
    print(f"The 79 features of {pairs:,} pairs: {time.process_time() - start:.0f} CPU seconds.")


def learners(msrp: PairCorpus) -> None:
    """The paper's Table 2."""
    header("Amaral's learners", "Learner", "Paper", "Here")
    for name, paper in _LEARNERS.items():
        row(name, paper, cell(msrp.test(AMARAL, name)))


def selection(msrp: PairCorpus) -> None:
    """The paper's Table 3."""
    rows = msrp.rows(AMARAL)[0][:_SELECTION_ROWS]
    quality = cross_validated(_SMALL_FOREST, rows, msrp.labels(2)[:_SELECTION_ROWS])
    header("Amaral's selection", "Strategy", "Paper (features)", "Here (features)", "Kept")
    for select, paper in _SELECTIONS.items():
        names = [AMARAL[column] for column in select(quality, len(AMARAL))]
        result = f"{cell(msrp.test(names, 'rotation-forest'))} ({len(names)})"
        row(select.__name__, paper, result, ", ".join(names))
