"""Kannel's `get-url` service."""

import hmac
from dataclasses import replace
from urllib.parse import parse_qsl

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from smsfaq.line.incoming import Incoming, is_from_service
from smsfaq.line.segments import as_sms
from smsfaq.serve.gateways.gateway import Gateway, ReplyTo

# Kannel's names without their hyphens. Text that it calls GSM arrives as UTF-8.
_CHARSETS = {
    "UTF16BE": "utf-16-be",
    "UCS2": "utf-16-be",
    "WINDOWS1252": "cp1252",
    "ISO88591": "latin-1",
}


class Kannel(Gateway):
    """Takes Kannel's query `secret=SECRET&id=%I&from=%p&to=%P&charset=%C&text=%b`."""

    name = "kannel"
    secret_variable = "SMSFAQ_KANNEL_SECRET"
    methods = ("GET",)

    async def handle(self, request: Request, reply_to: ReplyTo) -> Response:
        # Latin-1 keeps every byte until the charset is known.
        query = request.scope["query_string"].decode("latin-1")
        fields = dict(parse_qsl(query, encoding="latin-1"))
        given_secret = fields.get("secret", "").encode("latin-1")
        if not hmac.compare_digest(given_secret, self.secret.encode()):
            raise HTTPException(403, "The secret is wrong.")
        reply = await reply_to(self._read(fields))
        # Without this header, Kannel sends GSM-7 and turns other letters into question marks.
        coding = {"X-Kannel-Coding": "2"} if as_sms(reply).encoding == "UCS-2" else {}
        return PlainTextResponse(reply, headers=coding)

    def _read(self, fields: dict[str, str]) -> Incoming:
        sender, charset = fields.get("from", ""), fields.get("charset", "").upper().replace("-", "")
        encoding = _CHARSETS.get(charset, "utf-8")
        text = fields.get("text", "").encode("latin-1").decode(encoding, "replace")
        incoming = self.incoming(text, id=fields.get("id"), sender=sender, to=fields.get("to", ""))
        if charset == "8BIT":  # the bytes are not logged, since they cannot be masked
            return replace(incoming, text="", content="binary")
        return replace(incoming, content="notice") if is_from_service(sender) else incoming
