"""Middleware for authentication, body limits, security headers and the access log."""

import hmac
import logging
import time
from base64 import b64decode
from collections.abc import Collection
from urllib.parse import urlsplit

from fastapi import HTTPException
from fastapi.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from smsfaq.line.faults import report
from smsfaq.serve.api import BATCH_PATH, HEALTH_PATH
from smsfaq.serve.gateways import GATEWAYS
from smsfaq.serve.settings import API_KEY_VARIABLE, MAX_BODY_BYTES, ServerSettings, is_loopback

Headers = dict[bytes, bytes]

# Set by hand, for 1,000 texts at once.
_LARGE_BODY_BYTES = {BATCH_PATH: 1_000_000, "/console/labels": 1_000_000}
_PROXY_HEADERS = {b"forwarded", b"x-forwarded-for", b"x-forwarded-host", b"x-real-ip"}
_SAFETY_HEADERS = [
    (
        b"content-security-policy",
        b"default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'",
    ),
    (b"x-content-type-options", b"nosniff"),
    (b"cache-control", b"no-store"),
]

_access_log = logging.getLogger("smsfaq.access")


class Guard:
    """Protects every path but the webhooks. It is plain ASGI, for speed."""

    def __init__(self, app: ASGIApp, settings: ServerSettings, paths: Collection[str]) -> None:
        self._app = app
        self._settings = settings
        self._paths = paths
        self._webhooks = {kind.path(): kind.max_body_bytes for kind in GATEWAYS}
        self._body_limits = _LARGE_BODY_BYTES | self._webhooks

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Refuse a request, or pass it on."""
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started, status = time.perf_counter(), 0
        path, headers = scope["path"], dict(scope["headers"])
        most_bytes = self._body_limits.get(path, MAX_BODY_BYTES)

        async def send_safely(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message["headers"], *_SAFETY_HEADERS]
            await send(message)

        try:
            self._admit(path, headers)
            if int(headers.get(b"content-length", 0)) > most_bytes:
                raise _too_large(most_bytes)
            await self._app(scope, _limited(receive, most_bytes), send_safely)
        except Exception as error:
            if not isinstance(error, HTTPException):
                report(error)
                error = HTTPException(500, "The service failed. Its output says where.")
            if not status:
                response = JSONResponse({"detail": error.detail}, error.status_code, error.headers)
                await response(scope, receive, send_safely)
        # A query holds texts, numbers and secrets, and so may a mistyped path.
        shown = path if path in self._paths else "-"
        elapsed = 1000 * (time.perf_counter() - started)
        _access_log.info("%s %s %d %.0f ms", scope["method"], shown, status, elapsed)
        return None

    def _admit(self, path: str, headers: Headers) -> None:
        settings = self._settings
        if path in self._webhooks or (path == HEALTH_PATH and not settings.gateways):
            return
        if _is_from_another_site(path, headers):
            raise HTTPException(403, "Pages on other sites may not use this service.")
        if settings.api_key:
            if not hmac.compare_digest(_given_key(headers), settings.api_key.encode()):
                raise HTTPException(
                    401,
                    "Send the key as 'Authorization: Bearer KEY'. In a browser it is the password.",
                    {"WWW-Authenticate": 'Basic realm="smsfaq", charset="UTF-8"'},
                )
        # A gateway implies a proxy or tunnel, through which anyone arrives from loopback.
        elif settings.gateways or not _is_local(headers):
            raise HTTPException(
                403, f"Behind a gateway, proxy or host name, this needs {API_KEY_VARIABLE} set."
            )


def _is_from_another_site(path: str, headers: Headers) -> bool:
    """Detect a cross-site request, to which a browser would add the remembered password."""
    if site := headers.get(b"sec-fetch-site"):
        is_link_to_console = path == "/" and headers.get(b"sec-fetch-dest") == b"document"
        return site not in (b"same-origin", b"none") and not is_link_to_console
    origin = headers.get(b"origin")
    return origin is not None and origin.partition(b"://")[2] != headers.get(b"host")


def _is_local(headers: Headers) -> bool:
    """Another site can point its own name at 127.0.0.1, but that name then shows in Host."""
    try:
        host = urlsplit(b"//" + headers.get(b"host", b"localhost")).hostname or b""
        return is_loopback(host.decode()) and _PROXY_HEADERS.isdisjoint(headers)
    except ValueError:
        return False


def _given_key(headers: Headers) -> bytes:
    scheme, _, credentials = headers.get(b"authorization", b"").partition(b" ")
    if b"x-api-key" in headers or scheme.lower() != b"basic":
        return headers.get(b"x-api-key", credentials)
    try:
        return b64decode(credentials).partition(b":")[2]
    except ValueError:
        return b""


def _limited(receive: Receive, most_bytes: int) -> Receive:
    """Stop reading at the limit, since a chunked body does not state its length."""
    received = 0

    async def receive_some() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        if received > most_bytes:
            raise _too_large(most_bytes)
        return message

    return receive_some


def _too_large(most_bytes: int) -> HTTPException:
    return HTTPException(413, f"The body is over {most_bytes:,} bytes.", {"Connection": "close"})
