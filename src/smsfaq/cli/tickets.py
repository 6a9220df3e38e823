"""`smsfaq tickets`."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option, Typer

from smsfaq.cli.options import AsJson, IndexLocation
from smsfaq.cli.output import say, say_json, say_table
from smsfaq.errors import InputError, SmsFaqError
from smsfaq.line.handoff.settings import KEY_VARIABLE

if TYPE_CHECKING:
    from smsfaq.line.handoff.inbox import Inbox
    from smsfaq.line.handoff.views import Turn

TicketId = Annotated[str, Argument(metavar="TICKET", help="The ticket's id.")]
Name = Annotated[str, Option("--by", envvar=["SMSFAQ_OPERATOR", "USER"], help="Your name.")]
PublicUrl = Annotated[str, Option(envvar="SMSFAQ_PUBLIC_URL", help="As given to `serve`.")]

app = Typer(rich_markup_mode=None, help="List, read, answer and close tickets.")


@app.callback(invoke_without_command=True)
def _tickets(context: Context, location: IndexLocation = None, as_json: AsJson = False) -> None:
    if not context.invoked_subcommand:
        list_tickets(location, as_json=as_json)
    elif location or as_json:
        raise InputError(f"Give the options after `{context.invoked_subcommand}`.")


@app.command("list")
def list_tickets(
    location: IndexLocation = None,
    closed: Annotated[bool, Option("--closed", help="List the ended ones instead.")] = False,
    most: Annotated[int, Option(min=1, help="How many to list.")] = 100,
    as_json: AsJson = False,
) -> None:
    """Print the open tickets, urgent and oldest first. With --json, one a line."""
    with _inbox(location) as inbox:
        tickets = inbox.listed(is_open=not closed, most=most)
    if as_json:
        for ticket in tickets:
            _say_as_json(ticket)
        return
    rows = [
        [
            ticket.id,
            f"{ticket.opened_at:%Y-%m-%d %H:%M}",
            ", ".join(ticket.reasons),
            ticket.channel,
            "reply failed" if ticket.failed_replies else "waiting" if ticket.waiting_since else "",
            " ".join(word for turn in ticket.conversation for word in turn.text.split()),
        ]
        for ticket in tickets
    ]
    say_table([["Id", "Opened (UTC)", "Reasons", "Channel", "Note", "Last message"], *rows])


@app.command()
def show(id: TicketId, location: IndexLocation = None, as_json: AsJson = False) -> None:
    """Print a ticket with its conversation."""
    with _inbox(location) as inbox:
        ticket = inbox.show(id)
    if as_json:
        _say_as_json(ticket)
        return
    opted_out = " The sender has opted out." * ticket.opted_out
    say(f"{ticket.id}: {ticket.state}, {ticket.channel}, {', '.join(ticket.reasons)}.{opted_out}")
    for turn in ticket.conversation:
        note = f" [{turn.id}: {turn.status}] {turn.error}" if turn.status else ""
        text = turn.text.replace("\n", "\n    ")  # so that no text can pass for another turn
        say(f"{turn.at:%Y-%m-%d %H:%M} {turn.by or turn.author}: {text}{note}".rstrip())


@app.command()
def reply(
    id: TicketId,
    text: Annotated[str, Argument(help="What to send.")],
    location: IndexLocation = None,
    by: Name = "",
    public_url: PublicUrl = "",
) -> None:
    """Send a reply. It needs the same variables as `serve`."""
    with _inbox(location, public_url) as inbox:
        _report(id, inbox.reply(id, text, by))


@app.command()
def retry(
    id: TicketId,
    reply_id: Annotated[str, Argument(metavar="REPLY", help="The id that `show` prints.")],
    location: IndexLocation = None,
    by: Name = "",
    public_url: PublicUrl = "",
) -> None:
    """Try a failed reply again."""
    with _inbox(location, public_url) as inbox:
        _report(id, inbox.retry(id, reply_id, by))


@app.command()
def close(id: TicketId, location: IndexLocation = None, by: Name = "") -> None:
    """End a ticket and erase the sender's number. The line answers them again."""
    with _inbox(location) as inbox:
        inbox.close(id, by)
    say("Closed.")


@contextmanager
def _inbox(location: str | None, public_url: str | None = None) -> Iterator[Inbox]:
    """Set up the gateways only if given the public URL, since only sending needs them."""
    from smsfaq.indexing.stores.locations import open_store
    from smsfaq.line.handoff.desk import inbox_beside
    from smsfaq.serve.gateways import enabled_gateways

    gateways = [] if public_url is None else enabled_gateways(os.environ, public_url)
    key = os.environ.get(KEY_VARIABLE, "").strip()
    with inbox_beside(open_store(location), gateways, key) as inbox:
        yield inbox


def _report(ticket_id: str, reply: Turn) -> None:
    outcomes = {
        "sent": "Sent.",
        "sending": "Another process is sending this reply.",
        "waiting": "Stored for the client of /chat to collect.",
    }
    if reply.status not in outcomes:
        again = f" To try again: smsfaq tickets retry {ticket_id} {reply.id}"
        raise SmsFaqError(reply.error + again * (reply.status != "opted_out"))
    say(outcomes[reply.status])


def _say_as_json(value: object) -> None:
    from pydantic_core import to_jsonable_python

    say_json(to_jsonable_python(value))
