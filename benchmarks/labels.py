"""What labels add, when drawn at random and in the order in which a review would bring them."""

import random
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from smsfaq import Index, LabelledMessage
from smsfaq.line.log.records import status_of

from .table import header, row

_SETS = {
    "sofmattress": ("sofmattress/faq.csv", "sofmattress/test.csv"),
    "curekart": ("curekart/faq.csv", "curekart/test.csv"),
    "deepset-en": ("deepset-en/faq.csv", "deepset-en/test.csv"),
    "FIRE": ("fire/eng-faq.xml", "fire/eng-test.xml"),
}
_COUNTS = (30, 100, 300)
_DRAWS = 5


def learning_curve(data: Path) -> None:
    """Each draw halves a set anew, labels from one half and measures on the other."""
    columns = (f"{count} labels" for count in _COUNTS)
    header("Labels (mean P@1 / wrong share)", "Set", "Order", "No labels", *columns)
    for name, (faq, test) in _SETS.items():
        with TemporaryDirectory() as folder:
            index = Index.build(data / faq, folder)
            print_curves(name, index, list(index.labelled(data / test)))


def print_curves(name: str, index: Index, messages: list[LabelledMessage]) -> None:
    """Print a row for each order of labelling."""
    outcomes = dict(index.outcomes(messages))
    doubtful = {m for m in messages if status_of(outcomes[m], index.threshold) != "answer"}
    shuffled = [random.Random(draw).sample(messages, len(messages)) for draw in range(_DRAWS)]

    def measure(figures: list[tuple[float, float]]) -> str:
        return "{:.3f} / {:.3f}".format(*np.mean(figures, axis=0)) if figures else ""

    def on_second_half(order: list[LabelledMessage]) -> tuple[float, float]:
        evaluation = index.evaluate(order[1::2])
        return evaluation.p_at_1, evaluation.wrong_share

    before = measure([on_second_half(order) for order in shuffled])
    for title, is_queued in [("Random", lambda _: True), ("Review", doubtful.__contains__)]:
        cells = []
        for count in _COUNTS:
            figures = []
            for order in shuffled if count <= len(messages) // 2 else ():
                index.train(list(filter(is_queued, order[::2]))[:count], fresh=True)
                figures.append(on_second_half(order))
            cells.append(measure(figures))
        row(name, title, before, *cells)
