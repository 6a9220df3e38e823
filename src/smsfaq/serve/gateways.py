"""The webhooks of Twilio and Kannel. Each checks its own secret."""

import hmac
import secrets
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import parse_qsl
from xml.sax.saxutils import escape

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.datastructures import FormData
from fastapi.responses import PlainTextResponse

from smsfaq.errors import InputError
from smsfaq.line.conversation import Line
from smsfaq.line.incoming import (
    AMBIGUOUS_STOPS,
    KEYWORDS,
    Content,
    Gateway,
    Incoming,
    is_from_service,
    is_short_code,
)
from smsfaq.line.segments import as_sms
from smsfaq.line.settings import Settings
from smsfaq.text.masking import pseudonym

TWILIO_PATH = "/sms/twilio"
KANNEL_PATH = "/sms/kannel"

_KANNEL = Gateway("kannel")
_TWILIO_NUMBER = Gateway("twilio", frozenset(KEYWORDS))
# Its owner may have freed these words. If not, Twilio drops the reply, which does no harm.
_TWILIO_SERVICE = Gateway("twilio", frozenset(KEYWORDS) - AMBIGUOUS_STOPS)
_TWILIO_SHORT_CODE_OR_APP = Gateway("twilio")

_LONGEST_TWILIO_MESSAGE = 1600
# Kannel's names, less their hyphens. What it calls GSM is UTF-8 by the time it is sent on.
_KANNEL_CHARSETS = {
    "UTF16BE": "utf-16-be",
    "UCS2": "utf-16-be",
    "WINDOWS1252": "cp1252",
    "ISO88591": "latin-1",
}
_REFUSALS: dict[int | str, dict[str, Any]] = {
    400: {"description": "The sender is missing."},
    403: {"description": "The signature or secret is wrong."},
}


def gateway_routes(line: Line, settings: Settings) -> APIRouter:
    """Return the routes of the gateways whose secrets are set."""
    router = APIRouter(tags=["Gateways"], responses=_REFUSALS)
    if settings.twilio_token:
        _add_twilio(router, line, settings.twilio_token, settings.public_url.rstrip("/"))
    if settings.kannel_secret:
        _add_kannel(router, line, settings.kannel_secret)
    return router


def _add_twilio(router: APIRouter, line: Line, token: str, public_url: str) -> None:
    try:
        from twilio.request_validator import RequestValidator
    except ImportError:
        raise InputError(
            "Checking Twilio's signature needs its package: install smsfaq with its 'twilio' extra."
        ) from None
    validator = RequestValidator(token)
    address = public_url.removesuffix(TWILIO_PATH) + TWILIO_PATH

    @router.post(TWILIO_PATH, response_class=Response, openapi_extra={"security": []})
    async def twilio(request: Request) -> Response:
        """Take Twilio's signed form, and reply in TwiML."""
        body = (await request.body()).decode(errors="replace")
        form = FormData(list(parse_qsl(body, keep_blank_values=True)))
        query = request.scope["query_string"].decode(errors="replace")
        signature = request.headers.get("x-twilio-signature", "")
        if not validator.validate(f"{address}?{query}" if query else address, form, signature):
            raise HTTPException(403, "The signature is wrong. Check the token and --public-url.")
        fields = {name: str(value) for name, value in form.items()}
        reply = await line.receive(_from_twilio(fields, token))
        messages = "".join(f"<Message>{escape(part)}</Message>" for part in _parts(reply))
        twiml = f'<?xml version="1.0" encoding="UTF-8"?><Response>{messages}</Response>'
        return Response(twiml, media_type="text/xml")


def _from_twilio(fields: Mapping[str, str], token: str) -> Incoming:
    sender, to, text = (fields.get(name, "") for name in ("From", "To", "Body"))
    is_from_app = ":" in sender  # as in whatsapp:+15550100123
    if is_from_app or is_short_code(to):
        gateway = _TWILIO_SHORT_CODE_OR_APP
    else:
        gateway = _TWILIO_SERVICE if fields.get("MessagingServiceSid") else _TWILIO_NUMBER
    content: Content = "text"
    if not is_from_app and is_from_service(sender):
        content = "notice"
    elif not text.strip() and fields.get("NumMedia", "0") not in ("", "0"):
        content = "media"
    names = _pseudonyms(fields.get("MessageSid"), sender, to, token)
    return Incoming(
        gateway, *names, text, content, KEYWORDS.get(fields.get("OptOutType", "").lower())
    )


def _add_kannel(router: APIRouter, line: Line, secret: str) -> None:
    @router.get(KANNEL_PATH, response_class=PlainTextResponse, openapi_extra={"security": []})
    async def kannel(request: Request) -> Response:
        """Take the query `secret=…&id=%I&from=%p&to=%P&charset=%C&text=%b`, and reply in text."""
        # Latin-1 keeps every byte, until the charset is known.
        query = request.scope["query_string"].decode("latin-1")
        fields = dict(parse_qsl(query, encoding="latin-1"))
        if not hmac.compare_digest(fields.get("secret", "").encode("latin-1"), secret.encode()):
            raise HTTPException(403, "The secret is wrong.")
        reply = await line.receive(_from_kannel(fields, secret))
        # Unless told, Kannel sends GSM-7 and turns other letters into question marks.
        coding = {"X-Kannel-Coding": "2"} if as_sms(reply).encoding == "UCS-2" else {}
        return PlainTextResponse(reply, headers=coding)


def _from_kannel(fields: Mapping[str, str], secret: str) -> Incoming:
    sender, charset = fields.get("from", ""), fields.get("charset", "").upper().replace("-", "")
    names = _pseudonyms(fields.get("id"), sender, fields.get("to"), secret)
    if charset == "8BIT":  # the bytes are not logged, since they cannot be masked
        return Incoming(_KANNEL, *names, "", "binary")
    encoding = _KANNEL_CHARSETS.get(charset, "utf-8")
    text = fields.get("text", "").encode("latin-1").decode(encoding, "replace")
    return Incoming(_KANNEL, *names, text, "notice" if is_from_service(sender) else "text")


def _pseudonyms(id: str | None, sender: str | None, to: str | None, secret: str) -> tuple[str, str]:
    """Name the message and its conversation. A sender has one with each number that they text."""
    if not sender:
        raise HTTPException(400, "The message names no sender.")
    conversation = pseudonym(f"{sender} {to or ''}", secret)
    return pseudonym(f"{conversation} {id or secrets.token_hex()}", secret), conversation


def _parts(text: str) -> Iterator[str]:
    """Split a text that Twilio would refuse into several messages, between words if possible."""
    while text:
        fitting = text.encode("utf-16-le")[: 2 * _LONGEST_TWILIO_MESSAGE]
        part = fitting.decode("utf-16-le", "ignore")
        if len(part) < len(text):
            part = part[: part.rfind(" ") + 1] or part
        yield part
        text = text[len(part) :]
