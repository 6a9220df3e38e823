"""The HTTP call that sends a text, and what its failures mean."""

from functools import cached_property
from typing import Any

import httpx2

from smsfaq.errors import InputError
from smsfaq.hosts import is_local
from smsfaq.line.sending import Failure, SendError

_TIMEOUT = httpx2.Timeout(20, connect=5)  # set by hand
# A kept connection may have been closed, and then nobody knows whether the text arrived.
_LIMITS = httpx2.Limits(max_keepalive_connections=0)
_BEFORE_SENDING = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError)


class SendApi:
    """A gateway's address for sending. Errors never quote a request or a response."""

    def __init__(self, url: str, variable: str) -> None:
        try:
            parsed = httpx2.URL(url)
        except httpx2.InvalidURL:
            parsed = httpx2.URL()
        if parsed.scheme not in ("http", "https") or not parsed.host or parsed.query:
            raise InputError(f"{variable} must be an http:// or https:// address with no query.")
        self._is_local = is_local(parsed.host)
        if parsed.scheme == "http" and not self._is_local:
            raise InputError(f"{variable} would get secrets unencrypted. Use https://.")
        self.url = url.rstrip("/")

    def call(self, method: str, path: str = "", **request: Any) -> httpx2.Response:
        """Return the response, whatever its status, or raise `SendError` if there is none."""
        try:
            return self._client.request(method, self.url + path, **request)
        except _BEFORE_SENDING as error:
            reason = type(error).__name__
            raise SendError(f"The gateway is out of reach ({reason}).", "retry") from None
        except httpx2.InvalidURL, httpx2.LocalProtocolError, UnicodeError:
            raise SendError("The text or a credential does not fit a request.", "final") from None
        except httpx2.RequestError as error:
            message = f"The gateway did not answer ({type(error).__name__}). It may have sent it."
            raise SendError(message, "unknown") from None

    @cached_property
    def _client(self) -> httpx2.Client:
        return httpx2.Client(timeout=_TIMEOUT, limits=_LIMITS, trust_env=not self._is_local)


def refusal(
    response: httpx2.Response, code: int | None = None, failure: Failure | None = None
) -> SendError:
    """Describe a response that is no success. Without `failure`, its HTTP status decides."""
    status = response.status_code
    if not failure:
        if response.is_success or status == 504:  # the request may have been carried out
            failure = "unknown"
        else:
            failure = "retry" if status in (408, 429) or status >= 500 else "final"
    with_code = "" if code is None else f", code {code}"
    return SendError(f"The gateway did not accept the text: HTTP {status}{with_code}.", failure)


def found_in(response: httpx2.Response, *path: str | int) -> object:
    """Return a value from the response's JSON. A proxy's error page has none."""
    try:
        value = response.json()
        for step in path:
            value = value[step]
    except ValueError, LookupError, TypeError, RecursionError:
        return None
    return value


def code_in(response: httpx2.Response, *path: str | int) -> int | None:
    """Return a number from the response's JSON."""
    code = found_in(response, *path)
    return code if isinstance(code, int) else None
