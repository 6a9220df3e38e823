"""`smsfaq chat`."""

import asyncio
import sys
from contextlib import closing
from dataclasses import asdict
from itertools import chain
from typing import Any

from typer import Context

import smsfaq
from smsfaq.cli.asking import message_batches
from smsfaq.cli.line_options import LinePath, line_and_location, with_line_options
from smsfaq.cli.options import AsJson, IndexLocation
from smsfaq.cli.output import say, say_json


@with_line_options
def chat(
    context: Context,
    location: IndexLocation = None,
    line_path: LinePath = None,
    as_json: AsJson = False,
    **line_options: Any,
) -> None:
    """Talk to the line as one sender, a message a line. Nothing is kept, and nobody is alerted."""
    from smsfaq.line.rehearsal import Rehearsal

    settings, location = line_and_location(context, line_path, location, line_options)
    index = smsfaq.Index.open(location)
    index.ask("warm up")  # loading the encoder must not count against the first reply's time
    with closing(Rehearsal(index, settings)) as line:
        for text in chain.from_iterable(message_batches(None)):
            reply = asyncio.run(line.receive("terminal", text))
            if as_json:
                say_json(asdict(reply))
            else:
                say(reply.reply or "(Nothing is sent.)")
            sys.stdout.flush()
