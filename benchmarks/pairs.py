"""Both papers' tables and the best configurations: python -m benchmarks.pairs DATA_FOLDER."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated

import typer
from threadpoolctl import threadpool_limits

from benchmarks import pairs_amaral, pairs_russian
from benchmarks.pairs_corpus import Corpus, cell, print_table, with_encoder
from smsfaq.pairs import PairOptions
from smsfaq.pairs.feature_sets import AMARAL, KNOWLEDGE, LEXICAL, LOUKACHEVITCH, VECTORS

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def headline(msrp: Corpus, russian: Corpus) -> None:
    """Each paper's method, the default options and the best configuration."""
    default = LEXICAL + VECTORS
    english_best = tuple(dict.fromkeys(default + KNOWLEDGE + AMARAL))
    russian_best = LEXICAL + with_encoder(VECTORS, MULTILINGUAL) + KNOWLEDGE

    def rows() -> Iterator[tuple[str, ...]]:
        method = msrp.test(AMARAL, "rotation-forest")
        ours = (msrp.test(names, "ensemble") for names in (default, english_best))
        yield "MSRP", "0.773 / 0.837", cell(method), *map(cell, ours)
        for classes, paper in ((2, "0.773 / 0.817"), (3, "0.626 / 0.609")):
            method = russian.test(LOUKACHEVITCH, "random-forest", classes, tune=True)
            ours = (russian.test(names, "ensemble", classes) for names in (default, russian_best))
            yield f"ParaPhraser, {classes} classes", paper, cell(method), *map(cell, ours)

    print_table("Accuracy / F1", "Test set | Paper | Its method here | Default | Best", rows())


def main(
    data_folder: Path,
    only: Annotated[list[str] | None, typer.Option(help="Print only this table.")] = None,
    cache: Annotated[Path | None, typer.Option(help="A folder that keeps the features.")] = None,
) -> None:
    """DATA_FOLDER holds msrp/, paraphraser/ and wordnet-ru/."""
    msrp = Corpus(
        data_folder / "msrp/msr_paraphrase_train.txt",
        data_folder / "msrp/msr_paraphrase_test.txt",
        PairOptions(),
        cache,
    )
    russian = Corpus(
        data_folder / "paraphraser/paraphrases.xml",
        data_folder / "paraphraser/paraphrases_gold.xml",
        PairOptions("ru", thesaurus=data_folder / "wordnet-ru/wn-wikt-rus.tab"),
        cache,
    )
    tables: dict[str, Callable[[], None]] = {
        "speed": lambda: pairs_amaral.speed(msrp),
        "headline": lambda: headline(msrp, russian),
        "amaral-learners": lambda: pairs_amaral.learners(msrp),
        "one-feature": lambda: pairs_russian.one_feature(russian),
        "ablation": lambda: pairs_russian.ablation(russian),
        "russian-learners": lambda: pairs_russian.learners(russian),
        "selection": lambda: pairs_amaral.selection(msrp),
    }
    if not set(only or ()) <= tables.keys():
        raise typer.BadParameter(f"--only takes {', '.join(tables)}.")
    with threadpool_limits(1):
        for name in only or tables:
            tables[name]()


if __name__ == "__main__":
    typer.run(main)
