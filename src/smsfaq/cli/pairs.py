"""`smsfaq pairs`: paraphrase identification."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import smsfaq
from smsfaq.cli.options import AsJson, Encoding, Sheet
from smsfaq.cli.output import say, say_json

if TYPE_CHECKING:
    from smsfaq.pairs import Pair

app = typer.Typer(help="Learn and judge whether two texts mean the same.", no_args_is_help=True)

PairsFile = Annotated[
    Path, typer.Argument(help="MSRP, ParaPhraser, or a table with text1, text2 and label.")
]
ModelPath = Annotated[Path, typer.Option("--model", help="The model's file.")]

_VERDICTS = {
    2: {0: "not a paraphrase", 1: "paraphrase"},
    3: {-1: "not a paraphrase", 0: "loose paraphrase", 1: "precise paraphrase"},
}


@app.command()
def train(
    pairs_file: PairsFile,
    model: ModelPath,
    language: Annotated[str, typer.Option(help="The texts' language, such as en or ru.")] = "en",
    binary: Annotated[
        bool, typer.Option("--binary", help="Fold loose and precise paraphrases into one class.")
    ] = False,
    features: Annotated[
        str,
        typer.Option(help="default, rich, amaral, loukachevitch or feature names, with commas."),
    ] = "default",
    learner: Annotated[
        str,
        typer.Option(
            help="ensemble, adaboost, random-forest, rotation-forest, lightgbm, linear-svm, "
            "rbf-svm or gradient-boosting."
        ),
    ] = "ensemble",
    tune: Annotated[
        bool, typer.Option("--tune", help="Choose the learner's settings by cross-validation.")
    ] = False,
    select: Annotated[
        str | None, typer.Option(help="Select features greedily: forward or backward. Slow.")
    ] = None,
    encoder: Annotated[
        str | None, typer.Option(help="A sentence encoder's name or folder, or none.")
    ] = None,
    thesaurus: Annotated[
        Path | None, typer.Option(help="An Open Multilingual Wordnet .tab file for the language.")
    ] = None,
    clusters: Annotated[
        list[Path] | None, typer.Option(help="A file of Turian's word clusters. Give three.")
    ] = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
) -> None:
    """Train a model on labelled pairs."""
    from smsfaq.pairs import PairModel, PairOptions
    from smsfaq.pairs.storage import check_replaceable

    check_replaceable(model)
    pairs = _read(pairs_file, encoding, sheet)
    options = PairOptions(
        language, binary, features, learner, tune, select, encoder, thesaurus, tuple(clusters or ())
    )
    typer.echo(f"Training on {len(pairs):,} pairs…", err=True)
    trained = PairModel.train(pairs, options)
    trained.save(model)
    say(f"Saved {model}: {len(trained.classes)} classes, {len(trained.features)} features.")
    if select:
        say(f"Selected: {','.join(trained.features)}")


@app.command("eval")
def evaluate(
    pairs_file: PairsFile,
    model: ModelPath,
    as_json: AsJson = False,
    encoding: Encoding = None,
    sheet: Sheet = None,
) -> None:
    """Measure a model's accuracy and F1 on labelled pairs."""
    result = smsfaq.PairModel.load(model).evaluate(_read(pairs_file, encoding, sheet))
    if as_json:
        say_json(asdict(result))
    else:
        say(f"accuracy {result.accuracy:.3f}, F1 {result.f1:.3f} on {result.pairs:,} pairs")


@app.command()
def score(first: str, second: str, model: ModelPath, as_json: AsJson = False) -> None:
    """Print the probability that two texts are paraphrases, and the likeliest class."""
    result = smsfaq.PairModel.load(model).score(first, second)
    if as_json:
        say_json(asdict(result))
    else:
        say(f"{result.score:.3f} {_VERDICTS[len(result.probabilities)][result.label]}")


def _read(path: Path, encoding: str | None, sheet: str | None) -> list[Pair]:
    from smsfaq.pairs import read_pairs

    return read_pairs(path, smsfaq.ReadOptions(encoding, sheet))
