"""The `smsfaq` command. Commands import what they need when they run, which keeps help quick."""

import gc
import logging
import os
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

import typer

from smsfaq.cli import asking, building, chat, enrich, labels, measuring, pairs, serving, tickets
from smsfaq.cli.output import PrintableFormatter, open_output, printable
from smsfaq.errors import SmsFaqError

_INTERRUPTED = 130

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(building.index)
app.command()(enrich.enrich)
app.command()(asking.ask)
app.command()(chat.chat)
app.command()(measuring.train)
app.command("eval")(measuring.evaluate)
app.command()(asking.normalize)
app.command()(building.info)
app.command(cls=serving.ServeCommand)(serving.serve)
app.command()(serving.export)
app.add_typer(labels.app, name="labels")
app.add_typer(tickets.app, name="tickets")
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
    """Run a command. A fault that the user can fix is one message, with no traceback."""
    log = logging.getLogger("smsfaq")
    log.addHandler(handler := logging.StreamHandler())
    handler.setFormatter(PrintableFormatter())
    log.setLevel(logging.INFO)
    # The matrices are small. On a busy machine, BLAS threads spin for seconds on each other.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")  # or it prints a line for every retry
    # Opening an index creates millions of lasting objects, so garbage is collected less often.
    gc.set_threshold(50_000, 20, 100)
    sys.stdin = sys.stdin or Path(os.devnull).open()  # noqa: SIM115 (None if the shell closed it)
    try:
        # Closing flushes here, where a full disk or a closed pipe can still be handled.
        with open_output() as sys.stdout:
            app()
    except SystemExit as end:
        if end.code == _INTERRUPTED:
            log.error("Interrupted.")
        raise
    except SmsFaqError as error:
        sys.exit(printable(f"Error: {error}"))
    except BrokenPipeError:
        sys.exit(1)
    except OSError as error:
        place = error.filename or "standard output"
        sys.exit(printable(f"Error: {place}: {error.strerror or error}."))
