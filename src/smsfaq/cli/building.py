"""`smsfaq index` and `smsfaq info`."""

import logging
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import smsfaq
from smsfaq.cli.options import AsJson, Column, Encoding, IndexLocation, Sheet
from smsfaq.cli.output import say, say_json, say_table

_SHOWN = 3
_FINDINGS = {
    "conflicts": "The same question with different answers",
    "lookalikes": "Too alike to tell apart",
    "empty_answers": "Empty answers",
    "wordless": "Questions with no words",
}


def index(
    faq_files: Annotated[
        list[Path],
        Argument(metavar="FAQ_FILE...", help="CSV, TSV, xlsx, JSON, YAML, Markdown or FIRE XML."),
    ],
    location: IndexLocation = None,
    language: Annotated[
        str | None, Option(metavar="CODE", help="The FAQ's language, such as hi. Default: en.")
    ] = None,
    encoder: Annotated[
        str | None,
        Option(metavar="NAME|FOLDER|none", help="Default: smsfaq for English, otherwise none."),
    ] = None,
    terms: Annotated[
        Path | None, Option(metavar="FILE", help="Your abbreviations: short form, meaning.")
    ] = None,
    wordings: Annotated[
        Path | None, Option(metavar="FILE", help="Written wordings and decoys: text, matches.")
    ] = None,
    no_wordings: Annotated[
        bool, Option("--no-wordings", help="Remove the written wordings.")
    ] = False,
    urgent: Annotated[
        Path | None, Option(metavar="FILE", help="Danger signs: text, and optionally matches.")
    ] = None,
    no_urgent: Annotated[bool, Option("--no-urgent", help="Remove the danger signs.")] = False,
    all_findings: Annotated[bool, Option("--all-findings", help="List every finding.")] = False,
    question_column: Column = None,
    answer_column: Column = None,
    id_column: Column = None,
    domain_column: Column = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
) -> None:
    """Build an index. A rebuild keeps the training, and any setting that is not given."""
    if wordings and no_wordings:
        raise smsfaq.InputError("Give either --wordings or --no-wordings.")
    if urgent and no_urgent:
        raise smsfaq.InputError("Give either --urgent or --no-urgent.")
    options = smsfaq.ReadOptions(
        encoding, sheet, id_column, question_column, answer_column, domain_column
    )
    built = smsfaq.Index.build(
        faq_files,
        location,
        language=language,
        encoder=encoder,
        terms=terms,
        wordings=() if no_wordings else wordings,
        urgent=() if no_urgent else urgent,
        options=options,
    )
    about, report = built.info(), built.report
    assert report is not None
    say(
        f"Indexed {about.entries:,} entries with {about.wordings:,} wordings in {about.location} "
        f"(language {about.language}, encoder {about.encoder})."
    )
    if about.written or about.decoys:
        say(f"It also has {about.written:,} written wordings and {about.decoys:,} decoys.")
    if about.urgent_entries or about.danger_signs:
        say(
            f"It flags urgent messages, with {about.urgent_entries:,} urgent entries "
            f"and {about.danger_signs:,} danger signs."
        )
    changes = ", ".join(f"{len(ids):,} {kind}" for kind, ids in asdict(report.changes).items())
    trained = f" Kept the training on {about.labels:,} messages." if about.labels else ""
    say(f"{changes}; {report.encoded:,} texts encoded.{trained}")
    for kind, title in _FINDINGS.items():
        if items := getattr(report.findings, kind):
            shown = items if all_findings else items[:_SHOWN]
            more = ["... --all-findings lists the rest"] * (len(shown) < len(items))
            lines = "\n  ".join([*shown, *more])
            logging.getLogger(__name__).warning("%s (%s):\n  %s", title, f"{len(items):,}", lines)


def info(location: IndexLocation = None, as_json: AsJson = False) -> None:
    """Describe an index."""
    about = asdict(smsfaq.Index.open(location).info())
    if as_json:
        say_json(about)
    else:
        about["domains"] = ", ".join(about["domains"]) or "none"
        if about.pop("threshold_is_fixed"):
            about["threshold"] = f"{about['threshold']:.3f} (set with --threshold)"
        basis = "an estimate from other FAQs" if about.pop("max_wrong_is_estimate") else "measured"
        about["max_wrong"] = f"{about['max_wrong']:.1%} ({basis})" if about["max_wrong"] else "none"
        say_table(about.items())
