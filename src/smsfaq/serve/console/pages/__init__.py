"""The console's page and the API's reference page. They load nothing from other hosts."""

from collections.abc import Callable
from importlib.resources import files
from typing import Any

from fastapi import APIRouter, Response
from fastapi.responses import HTMLResponse
from jinja2 import Template

_FILES = {
    "/": ("console.html", "text/html"),
    "/console.css": ("console.css", "text/css"),
    "/console.js": ("console.js", "text/javascript"),
}


def page_routes(openapi: Callable[[], dict[str, Any]]) -> APIRouter:
    """Return the routes of the pages, given the source of the OpenAPI document."""
    router = APIRouter(include_in_schema=False)
    for path, (name, media_type) in _FILES.items():
        router.get(path)(_sender(_read(name), media_type))

    @router.get("/docs")
    def reference() -> Response:
        return HTMLResponse(Template(_read("reference.html"), autoescape=True).render(openapi()))

    return router


def _sender(content: str, media_type: str) -> Callable[[], Response]:
    return lambda: Response(content, media_type=media_type)


def _read(name: str) -> str:
    return files(__name__).joinpath(name).read_text("utf-8")
