"""`smsfaq serve` and `smsfaq export`."""

import os
import sys
from contextlib import closing
from enum import StrEnum
from typing import Annotated, Any

from typer import Argument, Option

import smsfaq
from smsfaq.cli.options import IndexLocation
from smsfaq.cli.output import say
from smsfaq.eval.files import make_private
from smsfaq.line.settings import API_KEY_VARIABLE, KANNEL_VARIABLE, TWILIO_VARIABLE, Settings

_MOST_GAP_WORDINGS = 5000


class Exported(StrEnum):
    """What `export` can write."""

    labels = "labels"
    gaps = "gaps"


def _setting(name: str, help: str, **limits: Any) -> Any:
    return Option(envvar=f"SMSFAQ_{name}", help=help, **limits)


def serve(
    location: IndexLocation = None,
    host: Annotated[str, Option(help="Any but a loopback address needs a key.")] = Settings.host,
    port: Annotated[int, Option(min=0, max=65535, help="0 picks a free one.")] = Settings.port,
    public_url: Annotated[
        str, _setting("PUBLIC_URL", "The service's address as Twilio calls it.")
    ] = Settings.public_url,
    fallback_text: Annotated[
        str, _setting("FALLBACK_TEXT", "The reply when the FAQ has no answer.")
    ] = Settings.fallback_text,
    menu_text: Annotated[str, _setting("MENU_TEXT", "A menu's first line.")] = Settings.menu_text,
    apology_text: Annotated[
        str, _setting("APOLOGY_TEXT", "The reply when the index or the log is down.")
    ] = Settings.apology_text,
    help_text: Annotated[
        str, _setting("HELP_TEXT", "The reply to HELP or INFO.")
    ] = Settings.help_text,
    stop_text: Annotated[str, _setting("STOP_TEXT", "The reply to STOP.")] = Settings.stop_text,
    start_text: Annotated[str, _setting("START_TEXT", "The reply to START.")] = Settings.start_text,
    limit_text: Annotated[
        str, _setting("LIMIT_TEXT", "Sent once at the hourly limit.")
    ] = Settings.limit_text,
    media_text: Annotated[
        str, _setting("MEDIA_TEXT", "The reply to a picture with no text.")
    ] = Settings.media_text,
    max_segments: Annotated[
        int, _setting("MAX_SEGMENTS", "Warn of longer answers. None is ever cut.", min=1)
    ] = Settings.max_segments,
    menu_minutes: Annotated[
        int, _setting("MENU_MINUTES", "How long a menu stays open.", min=1)
    ] = Settings.menu_minutes,
    replies_per_hour: Annotated[
        int, _setting("REPLIES_PER_HOUR", "The most that one sender gets.", min=1)
    ] = Settings.replies_per_hour,
    keep_days: Annotated[
        int | None,
        _setting(
            "KEEP_DAYS",
            "How long the log keeps a message, from now on. A new log starts at 30.",
            min=1,
            max=36_500,
        ),
    ] = Settings.keep_days,
    check: Annotated[
        bool, Option("--check", help="Only list every long or missing answer.")
    ] = False,
) -> None:
    """Serve the JSON API, the console and the SMS gateways.

    Secrets come from the environment. SMSFAQ_API_KEY guards the API and the console;
    SMSFAQ_TWILIO_TOKEN and SMSFAQ_KANNEL_SECRET each turn on a gateway.
    """
    if check:
        from smsfaq.line.replies import reply_warnings

        warnings = reply_warnings(smsfaq.Index.open(location).entries, max_segments, None)
        say("\n".join(warnings) or f"Every entry has an answer within {max_segments} segments.")
        return
    settings = Settings(
        host=host,
        port=port,
        api_key=_secret(API_KEY_VARIABLE),
        twilio_token=_secret(TWILIO_VARIABLE),
        kannel_secret=_secret(KANNEL_VARIABLE),
        public_url=public_url,
        fallback_text=fallback_text,
        menu_text=menu_text,
        apology_text=apology_text,
        help_text=help_text,
        stop_text=stop_text,
        start_text=start_text,
        limit_text=limit_text,
        media_text=media_text,
        max_segments=max_segments,
        menu_minutes=menu_minutes,
        replies_per_hour=replies_per_hour,
        keep_days=keep_days,
    )
    from smsfaq.serve.server import run

    run(smsfaq.Index.open(location), settings)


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
    # Without the mark, Excel would not take other scripts for UTF-8.
    sys.stdout.buffer.write(table.encode("utf-8" if table.isascii() else "utf-8-sig"))


def _secret(variable: str) -> str:
    return os.environ.get(variable, "").strip()
