"""Connect a gateway's route to the line."""

from json import JSONDecodeError
from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response

from smsfaq.line.conversation import Line
from smsfaq.line.incoming import Incoming
from smsfaq.serve.gateways.gateway import Gateway
from smsfaq.serve.gateways.replier import Replier

_PROBLEMS: dict[int | str, dict[str, Any]] = {
    400: {"description": "The body is not readable, or the sender is missing."},
    403: {"description": "The signature or secret is wrong."},
    503: {"description": "The reply is not sent yet. Repeating the request is safe."},
}


def webhook_routes(gateway: Gateway, line: Line, replier: Replier | None) -> APIRouter:
    """Return a gateway's routes. One that replies by a send call needs the replier."""

    async def reply_to(incoming: Incoming) -> str:
        text = await line.receive(incoming)
        if text and replier and gateway.replies_by_send:
            await replier.deliver(gateway, incoming, text)
        return text

    async def receive(request: Request) -> Response:
        try:
            return await gateway.handle(request, reply_to)
        except JSONDecodeError, UnicodeDecodeError, RecursionError:
            raise HTTPException(400, "The body is not readable JSON.") from None

    router = APIRouter(tags=["Gateways"], responses=_PROBLEMS)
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
