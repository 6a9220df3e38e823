"""`smsfaq serve` and `smsfaq export`."""

import os
import sys
from contextlib import closing
from enum import StrEnum
from typing import Annotated, Any

from typer import Argument, Context, Option
from typer.core import TyperCommand

import smsfaq
from smsfaq.cli.line_options import LinePath, line_and_location, with_line_options
from smsfaq.cli.options import IndexLocation
from smsfaq.cli.output import say
from smsfaq.eval.files import make_private
from smsfaq.line.handoff.settings import KEY_VARIABLE, HandoffSettings
from smsfaq.serve.settings import API_KEY_VARIABLE, ServerSettings

_MOST_GAP_WORDINGS = 5000  # set by hand; grouping compares every pair


class Exported(StrEnum):
    """What `export` can write."""

    labels = "labels"
    gaps = "gaps"


class ServeCommand(TyperCommand):
    """Lists the gateways under the help. Importing them only then keeps other commands quick."""

    def format_epilog(self, ctx: Any, formatter: Any) -> None:
        from smsfaq.serve.gateways import GATEWAYS

        for kind in GATEWAYS:
            formatter.write_paragraph()
            formatter.write_text(f"{kind.secret_variable} turns on {kind.path()}. {kind.__doc__}")


@with_line_options
def serve(
    context: Context,
    location: IndexLocation = None,
    line_path: LinePath = None,
    host: Annotated[str, Option(help="Any but loopback needs a key.")] = ServerSettings.host,
    port: Annotated[int, Option(min=0, max=65535, help="0 picks one.")] = ServerSettings.port,
    public_url: Annotated[
        str, Option(envvar="SMSFAQ_PUBLIC_URL", help="The service's address as gateways call it.")
    ] = "",
    handoff: Annotated[
        bool, Option("--handoff", envvar="SMSFAQ_HANDOFF", help="Open tickets for a person.")
    ] = False,
    notify: Annotated[
        list[str] | None,
        Option(metavar="APPRISE_URL", envvar="SMSFAQ_NOTIFY", help="Alert the staff. Repeatable."),
    ] = None,
    check: Annotated[bool, Option("--check", help="Only list long or missing answers.")] = False,
    **line_options: Any,
) -> None:
    """Serve the JSON API, the console and the SMS gateways.

    Secrets come from the environment. SMSFAQ_API_KEY guards the API and the console.
    """
    from smsfaq.line.replies import reply_warnings
    from smsfaq.serve.gateways import enabled_gateways

    line, location = line_and_location(context, line_path, location, line_options)
    if check:
        entries, limit = smsfaq.Index.open(location).entries, line.max_segments
        warnings = "\n".join(reply_warnings(entries, limit, None))
        say(warnings or f"Every entry has an answer within {limit} segments.")
        return
    api_key = os.environ.get(API_KEY_VARIABLE, "").strip()
    staff = HandoffSettings(handoff, notify or (), os.environ.get(KEY_VARIABLE, "").strip())
    server = ServerSettings(host, port, api_key, enabled_gateways(os.environ, public_url), staff)
    from smsfaq.serve.server import run

    run(smsfaq.Index.open(location), server, line)


def export(
    what: Annotated[
        Exported, Argument(help="The stored labels, or the messages that are still rejected.")
    ],
    location: IndexLocation = None,
) -> None:
    """Print the labels, or the gaps in the message log, as CSV that `train` reads."""
    from smsfaq.line.log.message_log import MessageLog
    from smsfaq.serve.console.export import gaps_csv, labels_csv
    from smsfaq.serve.console.review import Review

    index = smsfaq.Index.open(location)
    if what is Exported.labels:
        table = labels_csv(index.labels())
    else:
        with closing(MessageLog.beside(index.current().store)) as log:
            table = gaps_csv(Review(index, log, _MOST_GAP_WORDINGS).groups())
    make_private(sys.stdout.fileno())
    # Excel reads a file as UTF-8 only if it starts with a byte-order mark.
    sys.stdout.buffer.write(table.encode("utf-8" if table.isascii() else "utf-8-sig"))
