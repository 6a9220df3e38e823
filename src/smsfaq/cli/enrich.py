"""`smsfaq enrich`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import smsfaq
from smsfaq.cli.options import Column, Encoding, Sheet
from smsfaq.cli.output import say
from smsfaq.errors import InputError, SmsFaqError

_SHOWN = 5


def enrich(
    faq_files: Annotated[
        list[Path], Argument(metavar="FAQ_FILE...", help="As for `smsfaq index`.")
    ],
    out: Annotated[Path, Option(metavar="FILE", help="The CSV file to write or bring up to date.")],
    url: Annotated[
        str | None,
        Option(
            "--url",
            metavar="URL",
            help="An OpenAI-compatible endpoint, which is sent the FAQ's text. Its key comes from "
            "$SMSFAQ_LLM_KEY. Default: write prompts to paste into a chat assistant.",
        ),
    ] = None,
    model: Annotated[str | None, Option(metavar="NAME", help="The endpoint's model.")] = None,
    per_entry: Annotated[int, Option(metavar="N", help="Wordings to ask for.")] = 8,
    decoys: Annotated[
        int | None, Option(metavar="N", help="Default: 3 for each entry, up to 90.")
    ] = None,
    show_dropped: Annotated[
        bool, Option("--show-dropped", help="List the texts left out, and why.")
    ] = False,
    language: Annotated[str | None, Option(metavar="CODE", help="As for `smsfaq index`.")] = None,
    encoder: Annotated[str | None, Option(metavar="NAME", help="As for `smsfaq index`.")] = None,
    question_column: Column = None,
    answer_column: Column = None,
    id_column: Column = None,
    domain_column: Column = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
) -> None:
    """Have a language model write ways to ask for each entry. Run it again to resume or update."""
    from smsfaq.enrich import Endpoint, enrich

    if (url is None) != (model is None):
        raise InputError("Give both --url and --model, or neither to get prompts to paste.")
    result = enrich(
        faq_files,
        out,
        None if url is None or model is None else Endpoint(url, model),
        per_entry=per_entry,
        decoys=decoys,
        language=language,
        encoder=encoder,
        options=smsfaq.ReadOptions(
            encoding, sheet, id_column, question_column, answer_column, domain_column
        ),
    )
    if result.wordings or result.decoys or result.dropped:
        say(
            f"{result.wordings:,} wordings and {result.decoys:,} decoys in {out}; "
            f"{len(result.dropped):,} texts dropped."
        )
    for dropped in result.dropped if show_dropped else ():
        say(f"  {dropped.written_for or 'decoy'}: '{dropped.text}' {dropped.reason}")
    if result.prompts:
        say("Paste each prompt into a chat assistant, and its reply into the file beside it:")
        for path in result.prompts:
            say(f"  {path} -> {path.name.replace('prompt', 'reply')}")
        say("Then run this command again.")
    elif not result.is_complete:
        names = ", ".join(result.waiting[:_SHOWN]) + ", ..." * (len(result.waiting) > _SHOWN)
        raise SmsFaqError(
            f"The model gave no usable reply for {names or 'some decoys'}. "
            "Run this command again to ask for just what is missing."
        )
    elif result.wordings:
        say(f"Read them over, then give `smsfaq index` the option --wordings {out}")
