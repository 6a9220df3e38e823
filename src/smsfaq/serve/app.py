"""Put the service together."""

from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, closing, nullcontext
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse

from smsfaq.cores import WORKERS
from smsfaq.errors import InputError, StoreError
from smsfaq.index import Index
from smsfaq.indexing.stores.store import VersionChangedError
from smsfaq.line.conversation import Line
from smsfaq.line.faults import report
from smsfaq.line.handoff.desk import Desk
from smsfaq.line.log.message_log import MessageLog
from smsfaq.line.rehearsal import Rehearsal
from smsfaq.line.settings import LineSettings
from smsfaq.serve.api import api_routes
from smsfaq.serve.background import background_work
from smsfaq.serve.chat import chat_routes
from smsfaq.serve.console.pages import page_routes
from smsfaq.serve.console.routes import console_routes
from smsfaq.serve.gateways.webhook import webhook_routes
from smsfaq.serve.guard import Guard
from smsfaq.serve.settings import ServerSettings
from smsfaq.serve.tickets import ticket_routes


@dataclass(frozen=True, slots=True)
class Problem:
    """What went wrong, and how to fix it."""

    detail: str


_PROBLEMS: dict[int | str, dict[str, Any]] = {
    status: {"model": Problem, "description": description}
    for status, description in {
        400: "The body is not readable.",
        401: "The key is missing or wrong.",
        403: "The request comes from another site, or through a proxy while no key is set.",
        413: "The body is too large.",
        422: "The request cannot be used.",
        503: "The index or the log is out of reach. This never means 'no answer'.",
    }.items()
}


def create_app(index: Index, settings: ServerSettings, line_settings: LineSettings) -> FastAPI:
    """Return the service as an ASGI application."""
    store = index.current().store
    log = MessageLog.beside(store)
    desk = Desk.if_needed(store, log, settings.gateways, settings.handoff, line_settings)
    line = Line(index, log, line_settings, desk.handoff if desk else None)
    workers = ThreadPoolExecutor(WORKERS)
    rehearsal = Rehearsal(index, line_settings)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with (
            background_work(index, log, line_settings),
            desk.running() if desk else nullcontext(),
            workers,
            closing(line),
            closing(rehearsal),
        ):
            yield
        log.close()

    app = FastAPI(
        title="smsfaq",
        summary="Answer noisy text messages from an FAQ, or say that it has no answer.",
        version=version("smsfaq"),
        docs_url=None,  # FastAPI's own pages load scripts from other hosts
        redoc_url=None,
        redirect_slashes=False,
        responses=_PROBLEMS,
        lifespan=lifespan,
        exception_handlers=dict.fromkeys((RequestValidationError, InputError, StoreError), _refuse),
    )
    routers = [
        api_routes(index, log, workers),
        chat_routes(line, settings, desk.inbox if desk else None),
        *([ticket_routes(desk.inbox)] if desk else []),
        *(webhook_routes(gateway, line, log, store) for gateway in settings.gateways),
        console_routes(index, log, line_settings, rehearsal),
        page_routes(),
    ]
    for router in routers:
        app.include_router(router)
    paths = {getattr(route, "path", "") for router in routers for route in router.routes}
    app.add_middleware(Guard, settings=settings, paths=paths | {"/openapi.json"})
    if settings.api_key:
        document = app.openapi()
        document["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
        document["security"] = [{"key": []}]
    return app


async def _refuse(_: Request, error: Exception) -> JSONResponse:
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        hint = " Send JSON as Content-Type: application/json." * (place == "body")
        status, detail = 422, f"{place}: {first['msg']}.{hint}"
    elif isinstance(error, InputError):
        status, detail = 422, str(error)
    elif isinstance(error, VersionChangedError):
        status, detail = 409, str(error)
    else:
        report(error)  # it names paths and hosts, which are for the operator alone
        status, detail = 503, "The index or the log is out of reach. The service's output says why."
    return JSONResponse({"detail": detail}, status)
