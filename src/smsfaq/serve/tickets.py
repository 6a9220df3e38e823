"""The routes with which operators work tickets."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from fastapi import APIRouter, HTTPException, Query, Response
from pydantic import BaseModel, Field

from smsfaq.line.handoff.inbox import CannotReplyError, Inbox
from smsfaq.line.handoff.tickets import NoSuchTicketError
from smsfaq.line.handoff.views import TicketView, Turn
from smsfaq.serve.api import Text

_STATUSES = {"sent": 200, "sending": 202, "waiting": 202}


class Action(BaseModel):
    """Who acts."""

    by: Text = Field("", max_length=100, description="The operator's name, for the record.")


class Answer(Action):
    """An operator's reply."""

    text: Text
    id: Text | None = Field(None, description="Replies with the same id are sent once.")


@dataclass(frozen=True, slots=True)
class TicketList:
    """Each ticket has only its last message."""

    tickets: list[TicketView]


def ticket_routes(inbox: Inbox) -> APIRouter:
    """Return the routes."""
    router = APIRouter(tags=["Tickets"], responses={404: {"description": "No such ticket."}})
    sending: dict[int | str, dict[str, Any]] = {
        202: {"model": Turn, "description": "Being sent, or waiting to be collected."},
        409: {"description": "The ticket has ended, or the sender has opted out."},
        502: {"model": Turn, "description": "Stored, but the gateway failed. See `error`."},
    }

    @router.get("/tickets")
    def list_tickets(
        state: Literal["open", "closed"] = "open",
        most: Annotated[int, Query(ge=1, le=10_000)] = 100,
    ) -> TicketList:
        """List open tickets, urgent and oldest first, or ended ones, the latest first."""
        return TicketList(inbox.listed(is_open=state == "open", most=most))

    @router.get("/tickets/{id}")
    def show_ticket(id: str) -> TicketView:
        """Show a ticket with its conversation."""
        with _refusals():
            return inbox.show(id)

    @router.post("/tickets/{id}/reply", responses=sending)
    def reply_to_ticket(id: str, answer: Answer, response: Response) -> Turn:
        """Send a reply through the sender's gateway."""
        with _refusals():
            return _with_status(inbox.reply(id, answer.text, answer.by, answer.id), response)

    @router.post("/tickets/{id}/replies/{reply_id}/retry", responses=sending)
    def retry_reply(
        id: str, reply_id: str, response: Response, action: Action | None = None
    ) -> Turn:
        """Try a failed reply again."""
        with _refusals():
            return _with_status(inbox.retry(id, reply_id, action.by if action else ""), response)

    @router.post("/tickets/{id}/close")
    def close_ticket(id: str, action: Action | None = None) -> TicketView:
        """End a ticket and erase the sender's number. The line answers them again."""
        with _refusals():
            return inbox.close(id, action.by if action else "")

    return router


def _with_status(reply: Turn, response: Response) -> Turn:
    response.status_code = _STATUSES.get(reply.status or "", 502)
    return reply


@contextmanager
def _refusals() -> Iterator[None]:
    try:
        yield
    except NoSuchTicketError as error:
        raise HTTPException(404, str(error)) from None
    except CannotReplyError as error:
        raise HTTPException(409, str(error)) from None
