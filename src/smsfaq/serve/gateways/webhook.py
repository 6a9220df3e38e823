"""Connect a gateway's route to the line."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from json import JSONDecodeError
from typing import Any

from fastapi import APIRouter, FastAPI, HTTPException, Request, Response

from smsfaq.indexing.stores.store import Store
from smsfaq.line.conversation import Line
from smsfaq.line.incoming import Incoming
from smsfaq.line.log.message_log import MessageLog
from smsfaq.line.outbox import Outbox
from smsfaq.serve.gateways.gateway import Gateway
from smsfaq.serve.gateways.replier import Replier

_PROBLEMS: dict[int | str, dict[str, Any]] = {
    400: {"description": "The body is not readable, or the sender is missing."},
    403: {"description": "The signature or secret is wrong."},
    503: {"description": "The reply is not sent yet. Repeating the request is safe."},
}


def webhook_routes(gateway: Gateway, line: Line, log: MessageLog, store: Store) -> APIRouter:
    """Return a gateway's routes."""
    replier = Replier(Outbox.beside(store), log) if gateway.replies_by_send else None

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        if replier:
            await replier.close()

    async def reply_to(incoming: Incoming) -> str:
        text = (await line.receive(incoming)).reply
        if text and replier:
            await replier.deliver(gateway, incoming, text)
        return text

    async def receive(request: Request) -> Response:
        try:
            return await gateway.handle(request, reply_to)
        except JSONDecodeError, UnicodeDecodeError, RecursionError:
            raise HTTPException(400, "The body is not readable JSON.") from None

    router = APIRouter(tags=["Gateways"], responses=_PROBLEMS, lifespan=lifespan)
    for method in gateway.methods:
        router.add_api_route(
            gateway.path(),
            receive,
            methods=[method],
            name=gateway.name,
            description=gateway.__doc__,
            response_class=Response,
            openapi_extra={"security": []},
        )
    return router
