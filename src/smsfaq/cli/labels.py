"""`smsfaq labels`."""

from dataclasses import asdict
from typing import Annotated

from typer import Argument, Option, Typer

import smsfaq
from smsfaq.cli.options import AsJson, IndexLocation
from smsfaq.cli.output import say, say_json, say_table
from smsfaq.errors import InputError

_NEXT_STEP = "Run `smsfaq train` to put that into effect."

app = Typer(no_args_is_help=True, rich_markup_mode=None, help="List, change and remove labels.")


@app.command("list")
def list_labels(location: IndexLocation = None, as_json: AsJson = False) -> None:
    """Print every label, the oldest first. With --json, one a line."""
    labels = smsfaq.Index.open(location).labels()
    if as_json:
        for label in labels:
            say_json(asdict(label) | {"at": label.at.isoformat(timespec="seconds")})
        return
    rows = [
        [
            label.id,
            f"{label.at:%Y-%m-%d %H:%M}",
            label.origin,
            {True: "yes", False: "no", None: ""}[label.urgent],
            label.state,
            ", ".join(label.matches) or "(no answer)",
            " ".join(label.text.split()),
        ]
        for label in labels
    ]
    say_table([["Id", "Set (UTC)", "From", "Urgent", "State", "Entries", "Message"], *rows])


@app.command("set")
def set_label(
    message: Annotated[str, Argument(help="A message, or the id of its label.")],
    entry_ids: Annotated[
        list[str] | None, Argument(metavar="[ENTRY_ID]...", help="The entries that answer it.")
    ] = None,
    no_answer: Annotated[bool, Option("--no-answer", help="The FAQ has no answer.")] = False,
    urgent: Annotated[
        bool | None, Option("--urgent/--not-urgent", help="Whether it is an emergency.")
    ] = None,
    location: IndexLocation = None,
) -> None:
    """Label a message, replacing what its label says of the entries, the urgency or both."""
    keeps_entries = urgent is not None and not entry_ids and not no_answer
    if bool(entry_ids) == no_answer and not keeps_entries:
        raise InputError("Give either the ids of the entries that answer it, or --no-answer.")
    matches = None if keeps_entries else entry_ids or ()
    smsfaq.Index.open(location).set_labels(message, matches, urgent=urgent, origin="command")
    say(f"Labelled. {_NEXT_STEP}")


@app.command("remove")
def remove_labels(
    messages: Annotated[
        list[str], Argument(metavar="MESSAGE...", help="Messages, or the ids of their labels.")
    ],
    location: IndexLocation = None,
) -> None:
    """Take labels back."""
    if not (removed := smsfaq.Index.open(location).remove_labels(messages)):
        raise InputError("There is no such label. `smsfaq labels list` shows them all.")
    say(f"Removed {removed:,} of {len(messages):,}. {_NEXT_STEP}")
