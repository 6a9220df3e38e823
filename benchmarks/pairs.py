"""Both papers' tables and the best configurations: python -m benchmarks.pairs DATA."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
from threadpoolctl import threadpool_limits

from benchmarks import pairs_amaral, pairs_russian
from benchmarks.pairs_corpus import PairCorpus, cell
from benchmarks.table import header, row
from smsfaq.pairs import PairOptions
from smsfaq.pairs.feature_sets import AMARAL, LOUKACHEVITCH, feature_names

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def headline(msrp: PairCorpus, russian: PairCorpus) -> None:
    """Each paper's method and the default options."""
    header("Accuracy / F1", "Test set", "Paper", "Its method here", "Default")
    method = msrp.test(AMARAL, "rotation-forest")
    row("MSRP", "0.773 / 0.837", cell(method), _ensemble(msrp, "default", 2))
    for classes, paper in ((2, "0.773 / 0.817"), (3, "0.626 / 0.609")):
        method = russian.test(LOUKACHEVITCH, "random-forest", classes, tune=True)
        default = _ensemble(russian, "default", classes)
        row(f"ParaPhraser, {classes} classes", paper, cell(method), default)


def best(msrp: PairCorpus, multilingual: PairCorpus) -> None:
    """Every resource at once."""
    header("Accuracy / F1", "Test set", "Best")
    row("MSRP", _ensemble(msrp, "rich,amaral", 2))
    for classes in (2, 3):
        row(f"ParaPhraser, {classes} classes", _ensemble(multilingual, "rich", classes))


def _ensemble(corpus: PairCorpus, features: str, classes: int) -> str:
    return cell(corpus.test(feature_names(features, corpus.resources), "ensemble", classes))


def main(
    data: Path,
    only: Annotated[list[str] | None, typer.Option(help="Print only this table.")] = None,
) -> None:
    """DATA holds msrp/, paraphraser/ and wordnet-ru/."""
    english = data / "msrp/msr_paraphrase_train.txt", data / "msrp/msr_paraphrase_test.txt"
    headlines = data / "paraphraser/paraphrases.xml", data / "paraphraser/paraphrases_gold.xml"
    options = PairOptions("ru", thesaurus=data / "wordnet-ru/wn-wikt-rus.tab")
    msrp, russian = PairCorpus(*english, PairOptions()), PairCorpus(*headlines, options)
    tables: dict[str, Callable[[], None]] = {
        "speed": lambda: pairs_amaral.speed(msrp),
        "headline": lambda: headline(msrp, russian),
        "best": lambda: best(msrp, PairCorpus(*headlines, replace(options, encoder=MULTILINGUAL))),
        "amaral-learners": lambda: pairs_amaral.learners(msrp),
        "selection": lambda: pairs_amaral.selection(msrp),
        "one-feature": lambda: pairs_russian.one_feature(russian),
        "ablation": lambda: pairs_russian.ablation(russian),
        "russian-learners": lambda: pairs_russian.learners(russian),
    }
    if not set(only or ()) <= tables.keys():
        raise typer.BadParameter(f"--only takes {', '.join(tables)}.")
    with threadpool_limits(1):
        for name, table in tables.items():
            if not only or name in only:
                table()


if __name__ == "__main__":
    typer.run(main)
