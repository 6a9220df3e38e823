"""The `smsfaq` command. Commands import what they need when they run, which keeps help quick."""

import logging
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from smsfaq.cli import asking, building, measuring, pairs, serving
from smsfaq.errors import SmsFaqError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(building.index)
app.command()(asking.ask)
app.command()(measuring.train)
app.command("eval")(measuring.evaluate)
app.command()(asking.normalize)
app.command()(building.info)
app.command()(serving.serve)
app.command()(serving.export)
app.add_typer(pairs.app, name="pairs")


def _print_version(is_wanted: bool) -> None:
    if is_wanted:
        typer.echo(f"smsfaq {version('smsfaq')}")
        raise typer.Exit


@app.callback()
def _smsfaq(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Answer noisy text messages from an FAQ, or say that it has no answer."""


def main() -> None:
    """Run a command. A fault that the user can mend is one message, with no traceback."""
    log = logging.getLogger("smsfaq")
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    try:
        app()
    except SmsFaqError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(f"Error: {error.filename or 'output'}: {error.strerror or error}.")
