"""Talk to an OpenAI-compatible chat endpoint."""

import logging
import os
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from functools import cache
from time import sleep, time
from typing import Any

import httpx2

from smsfaq.errors import InputError, SmsFaqError
from smsfaq.hosts import is_local

KEY_VARIABLE = "SMSFAQ_LLM_KEY"

_BUSY = {408, 429, 500, 502, 503, 504, 529}
_BAD_REQUEST = {400, 413, 422}
_ATTEMPTS = 8
_CONNECTION_ATTEMPTS = 3
_LONGEST_WAIT = 300
_TIMEOUT = httpx2.Timeout(900, connect=10)  # a local model on a processor takes minutes
_MOST_TOKENS = 4096

_tls_context = cache(httpx2.create_ssl_context)  # slow to make, so requests share one
_log = logging.getLogger(__name__)


class EndpointError(SmsFaqError):
    """A language model's server that cannot be used. What it wrote before is kept."""


class BadRequestError(EndpointError):
    """The server refused this prompt, and may take a shorter one."""


class Endpoint:
    """A model on a server. The key, if it needs one, defaults to $SMSFAQ_LLM_KEY."""

    def __init__(self, url: str, model: str, key: str | None = None) -> None:
        self._url = _completions_url(url)
        self._name = str(self._url.copy_with(query=None))
        self._key = (os.environ.get(KEY_VARIABLE, "") if key is None else key).strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError(f"${KEY_VARIABLE} holds a character that no key has. Set it again.")
        if self._key and self._url.scheme == "http" and not is_local(self._url.host):
            raise InputError(f"{self._name} would get the key unencrypted. Use https://.")
        self._settings: dict[str, Any] = {"model": model, "temperature": 0.8}
        self._settings["max_tokens"] = _MOST_TOKENS
        self._takes_schema = True

    def complete(self, prompt: str, schema: Mapping[str, object]) -> str:
        """Return the model's reply, which may be empty, malformed or cut off."""
        shape = {"type": "json_schema", "json_schema": {"name": "messages", "schema": schema}}
        while True:
            body = self._settings | {"messages": [{"role": "user", "content": prompt}]}
            response = self._post(body | ({"response_format": shape} if self._takes_schema else {}))
            if response.is_success:
                return self._without_key(_content(response))
            if response.status_code not in _BAD_REQUEST:
                raise EndpointError(self._complaint(response))
            if not self._drop_refused_setting(response.text):
                raise BadRequestError(self._complaint(response))

    def _post(self, body: Mapping[str, object]) -> httpx2.Response:
        headers = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        use_proxy = self._url.scheme == "https" or not is_local(self._url.host)
        attempt = 0
        while True:
            wait, attempt = 2.0**attempt, attempt + 1
            try:
                response = httpx2.post(
                    self._url,
                    json=body,
                    headers=headers,
                    timeout=_TIMEOUT,
                    trust_env=use_proxy,
                    verify=_tls_context(),
                )
            except httpx2.RequestError as error:
                reason = self._without_key(str(error) or type(error).__name__)
                if attempt >= _CONNECTION_ATTEMPTS:
                    raise EndpointError(
                        f"No reply from {self._name}: {reason}. Check --url and the server."
                    ) from None
            else:
                wait, reason = _retry_after(response) or wait, f"status {response.status_code}"
                if response.status_code not in _BUSY or attempt >= _ATTEMPTS:
                    return response
                if wait > _LONGEST_WAIT:
                    return response
            _log.info("The model's server is not ready (%s). Trying again in %.0f s.", reason, wait)
            sleep(wait)

    def _drop_refused_setting(self, complaint: str) -> bool:
        """Servers differ in the settings that they take, and name the one that they refuse."""
        for name in ("max_tokens", "max_completion_tokens", "temperature"):
            if name in complaint and name in self._settings:
                value = self._settings.pop(name)
                if name == "max_tokens" and "max_completion_tokens" in complaint:
                    self._settings["max_completion_tokens"] = value
                return True
        if self._takes_schema and "context" not in complaint:
            self._takes_schema = False
            return True
        return False

    def _complaint(self, response: httpx2.Response) -> str:
        status = response.status_code
        if status in (401, 403):  # the body may quote part of the key
            return f"{self._name} refused access ({status}). Put a valid key in ${KEY_VARIABLE}."
        said = " ".join(self._without_key(response.text).split())[:300]
        advice = "Try again later." if status in _BUSY else "Check --url and --model."
        return f"{self._name} replied with status {status}: {said or 'no reason'}. {advice}"

    def _without_key(self, text: str) -> str:
        # A stand-in such as "none", which local servers accept, is a word and no secret.
        is_word = self._key.isalpha() and len(self._key) < 8
        for form in (self._key, self._key.replace("/", "\\/")) if self._key else ():
            text = text if is_word else text.replace(form, "[key]")
        return text


def _completions_url(text: str) -> httpx2.URL:
    try:
        url = httpx2.URL(text.strip())
    except httpx2.InvalidURL:
        url = httpx2.URL()
    if url.scheme not in ("http", "https") or not url.host:
        raise InputError("The model's URL must be like http://localhost:8080/v1.")
    if url.userinfo:
        raise InputError(f"Take the password out of the URL, and put the key in ${KEY_VARIABLE}.")
    base = url.path.rstrip("/") or "/v1"
    return url.copy_with(path=base.removesuffix("/chat/completions") + "/chat/completions")


def _retry_after(response: httpx2.Response) -> float:
    value = response.headers.get("Retry-After", "")
    with suppress(ValueError):
        return max(0, float(value))
    with suppress(ValueError):
        return max(0, parsedate_to_datetime(value).timestamp() - time())
    return 0


def _content(response: httpx2.Response) -> str:
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        content = response.json()["choices"][0]["message"]["content"]
        if isinstance(content, list):
            return "".join(part["text"] for part in content if "text" in part)
        return content if isinstance(content, str) else ""
    return ""
