"""`smsfaq train` and `smsfaq eval`."""

import re
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import smsfaq
from smsfaq.cli.options import AsJson, Column, Encoding, IndexLocation, Sheet
from smsfaq.cli.output import say, say_json, say_table
from smsfaq.errors import InputError

if TYPE_CHECKING:
    from smsfaq.eval.metrics import Evaluation

QueriesFile = Annotated[
    Path, Argument(help="Labelled messages: a table id,text,matches, or FIRE XML.")
]

_MEASURES = {
    "p_at_1": "P@1",
    "p_at_5": "P@5",
    "first": "First",
    "mrr": "MRR",
    "mrr_fire": "FIRE MRR",
}


def train(
    queries_file: QueriesFile,
    location: IndexLocation = None,
    max_wrong: Annotated[
        str | None, Option(metavar="SHARE", help="A goal, such as 2%: at most 2% wrong answers.")
    ] = None,
    fresh: Annotated[bool, Option("--fresh", help="Forget earlier labels and the goal.")] = False,
    as_json: AsJson = False,
    text_column: Column = None,
    matches_column: Column = None,
    id_column: Column = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
) -> None:
    """Learn from labelled messages, together with those given before."""
    options = smsfaq.ReadOptions(
        encoding, None, None, id_column, None, text_column, matches_column, sheet
    )
    goal = None if max_wrong is None else _share(max_wrong)
    index = smsfaq.Index.open(location)
    report = index.train(queries_file, max_wrong=goal, fresh=fresh, options=options)
    if as_json:
        say_json(asdict(report))
        return
    say(report.summary())
    rows = [
        [name, figures.p_at_1, f"{figures.answered:.1%}", f"{figures.wrong:.1%}"]
        for name, figures in [("Without labels", report.before), ("Now", report.after)]
    ]
    say_table([["Cross-validated", "P@1", "Answered", "Answers wrong"], *rows])


def evaluate(
    queries_file: QueriesFile,
    location: IndexLocation = None,
    as_json: AsJson = False,
    run: Annotated[Path | None, Option(metavar="FILE", help="Write a FIRE run file.")] = None,
    report: Annotated[Path | None, Option(metavar="FILE.html", help="Write a report.")] = None,
    score_run: Annotated[
        Path | None, Option(metavar="FILE", help="Score this run file; no index is needed.")
    ] = None,
    language: Annotated[
        str, Option(metavar="CODE", help="Picks FIRE's labels for --score-run with no --index.")
    ] = "en",
    text_column: Column = None,
    matches_column: Column = None,
    id_column: Column = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
) -> None:
    """Measure an index, or any system's run file, on labelled messages."""
    from smsfaq.eval import metrics, runs
    from smsfaq.indexing.readers import read_messages

    _require_apart([queries_file, score_run, run, report])
    _require_replaceable(run, rb"[^\n]*,(NULL|[01]\.\d{6})\n", "a run file that smsfaq wrote")
    _require_replaceable(report, rb"\s*<!doctype html>", "a report")
    options = smsfaq.ReadOptions(
        encoding, None, None, id_column, None, text_column, matches_column, sheet
    )
    index = None if score_run and not location else smsfaq.Index.open(location)
    if index is None:
        messages = read_messages(queries_file, language, options)
    else:
        messages = index.labelled(queries_file, options)
    if index is None or score_run:
        assert score_run is not None
        results, threshold = iter(runs.read_run(score_run, messages, encoding)), None
    else:
        results, threshold = index.outcomes(messages), index.info().threshold
    if run:
        results = runs.writing_run(results, run)
    evaluation = metrics.evaluate(results, index.entries if index else {}, threshold)
    if as_json:
        say_json(evaluation.to_json())
    else:
        _describe(evaluation)
    if report:
        from smsfaq.eval.report import render_report

        report.write_text(render_report(evaluation, queries_file.name), "utf-8", "replace")


def _share(text: str) -> float:
    try:
        share = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        share = -1
    if not 0 < share < 1:
        raise InputError(f"--max-wrong is '{text}'. Give a share such as 2% or 0.02.")
    return share


def _require_apart(paths: list[Path | None]) -> None:
    files = [path.resolve() for path in paths if path]
    if len(set(files)) < len(files):
        raise InputError(
            "One file is named twice and would be overwritten. Give each its own name."
        )


def _require_replaceable(path: Path | None, opening: bytes, kind: str) -> None:
    if path and path.is_file() and path.stat().st_size:
        with path.open("rb") as file:
            if not re.match(opening, file.read(10_000)):
                raise InputError(f"{path} is not {kind}, so it is not overwritten. Name another.")


def _describe(evaluation: "Evaluation") -> None:
    unanswerable = evaluation.messages - evaluation.answerable
    say_table(
        [title, getattr(evaluation, key), "({:.3f} to {:.3f})".format(*evaluation.intervals[key])]
        for key, title in _MEASURES.items()
    )
    say(
        f"\nRight: {evaluation.in_domain_correct:,} of {evaluation.answerable:,} answerable. "
        f"Rejected: {evaluation.out_of_domain_correct:,} of {unanswerable:,} unanswerable. "
        f"Wrong answers: {evaluation.wrong_answers:,}. "
        f"Asked to clarify: {evaluation.decisions['clarify']:,}.\n"
    )
    rows = [
        [domain, row["messages"], *(row.get(key, "") for key in _MEASURES)]
        for domain, row in evaluation.domains.items()
    ]
    say_table([["Domain", "Messages", *_MEASURES.values()], *rows])
