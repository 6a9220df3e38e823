"""The console's page and the API's reference page. They load nothing from other hosts."""

from importlib.resources import files
from pathlib import Path

from fastapi import APIRouter, Request
from fastapi.responses import FileResponse

_OURS = Path(__file__).parent
_SWAGGER_UI = Path(str(files("fastapi_offline") / "static"))
_FILES = {
    "/": _OURS / "console.html",
    "/docs": _OURS / "reference.html",
    **{f"/{name}": _OURS / name for name in ("console.css", "console.js", "reference.js")},
    **{f"/{name}": _SWAGGER_UI / name for name in ("swagger-ui.css", "swagger-ui-bundle.js")},
}


def page_routes() -> APIRouter:
    """Return a route for each file."""
    router = APIRouter(include_in_schema=False)
    for path in _FILES:
        router.get(path)(_send_file)
    return router


def _send_file(request: Request) -> FileResponse:
    return FileResponse(_FILES[request.scope["route"].path])
