"""`smsfaq train` and `smsfaq eval`."""

from contextlib import nullcontext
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
    from smsfaq.labels.learning import Setting

_QUERIES = "Labelled messages: a table id,text,matches, or FIRE XML."
QueriesFile = Annotated[Path, Argument(help=_QUERIES)]

_STANDARD_OUTPUT = Path("/dev/stdout")
_MEASURES = {
    "p_at_1": "P@1",
    "p_at_5": "P@5",
    "first": "First",
    "mrr": "MRR",
    "mrr_fire": "FIRE MRR",
}
_FOR_SENDERS = {
    "reached": "Reached the right entry",
    "direct_right": "Answered rightly at once",
    "wrong_share": "Direct answers wrong",
    "unanswerable_shown": "Unanswerable shown an entry",
}
_URGENCY = {"urgent_recall": "Urgent flagged", "urgent_false_alarms": "Others flagged as urgent"}


def train(
    queries_file: Annotated[Path | None, Argument(help=_QUERIES)] = None,
    location: IndexLocation = None,
    max_wrong: Annotated[
        str | None,
        Option(metavar="SHARE|none", help="A goal, such as 5%: at most 5% wrong answers."),
    ] = None,
    threshold: Annotated[
        str | None, Option(metavar="SCORE|none", help="Reject below this score, such as 0.5.")
    ] = None,
    fresh: Annotated[bool, Option("--fresh", help="Forget earlier labels and settings.")] = False,
    as_json: AsJson = False,
    text_column: Column = None,
    matches_column: Column = None,
    id_column: Column = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
) -> None:
    """Learn from the stored labels, after adding those of a file if one is given.

    --max-wrong and --threshold need no labels, and are kept until you give them as none.
    """
    options = smsfaq.ReadOptions(
        encoding, sheet, id_column, text_column=text_column, matches_column=matches_column
    )
    goal = _setting("--max-wrong", max_wrong, "a share such as 2% or 0.02")
    least = _setting("--threshold", threshold, "a score between 0 and 1, such as 0.5")
    index = smsfaq.Index.open(location)
    report = index.train(
        queries_file, max_wrong=goal, threshold=least, fresh=fresh, options=options
    )
    if as_json:
        say_json(asdict(report))
        return
    say(report.summary())
    rows = [
        [name, figures.p_at_1, f"{figures.answered:.1%}", f"{figures.wrong:.1%}"]
        for name, figures in [("Without labels", report.before), ("Now", report.after)]
        if figures
    ]
    if rows:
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
    text_column: Column = None,
    matches_column: Column = None,
    id_column: Column = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
) -> None:
    """Measure an index, or any system's run file, on labelled messages."""
    from smsfaq.eval import files, metrics, runs
    from smsfaq.readers import MessageFile

    _require_apart([queries_file, score_run, run, report])
    files.require_replaceable(run, "run file")
    files.require_replaceable(report, "report")
    options = smsfaq.ReadOptions(
        encoding, sheet, id_column, text_column=text_column, matches_column=matches_column
    )
    index, threshold = None, None
    if score_run and not location:
        results = runs.read_run(score_run, MessageFile(queries_file, options=options), encoding)
    elif score_run:  # the index adds its language, domains and questions
        index = smsfaq.Index.open(location)
        results = runs.read_run(score_run, index.labelled(queries_file, options), encoding)
    else:
        index = smsfaq.Index.open(location)
        results = index.outcomes(index.labelled(queries_file, options))
        threshold = index.threshold
    if run:
        results = runs.writing_run(results, run)
    # Opened first, so that a bad path shows before the long part.
    with files.writing(report) if report else nullcontext() as page:
        evaluation = metrics.evaluate(results, index.entries if index else {}, threshold)
        if page:
            from smsfaq.eval.report import render_report

            page.write(render_report(evaluation, queries_file.name))
    if as_json:
        say_json(evaluation.to_json())
    else:
        _describe(evaluation)


def _setting(option: str, text: str | None, wanted: str) -> Setting:
    if text is None:
        return None
    if text.lower() == "none":
        return "none"
    try:
        share = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        share = -1
    if not 0 < share < 1:
        raise InputError(f"{option} is '{text}'. Give {wanted}, or none to clear it.")
    return share


def _require_apart(paths: list[Path | None]) -> None:
    redirected = _STANDARD_OUTPUT if _STANDARD_OUTPUT.is_file() else None
    files = [path.resolve() for path in [*paths, redirected] if path]
    if len(set(files)) < len(files):
        raise InputError(
            "One file is named twice and would be overwritten. Give each its own name."
        )


def _describe(evaluation: Evaluation) -> None:
    unanswerable = evaluation.messages - evaluation.answerable
    urgency = _URGENCY if evaluation.urgent_messages or evaluation.urgent_false_alarms else {}
    say_table(
        [title, getattr(evaluation, key), "({:.3f} to {:.3f})".format(*evaluation.intervals[key])]
        for key, title in (_MEASURES | _FOR_SENDERS | urgency).items()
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
