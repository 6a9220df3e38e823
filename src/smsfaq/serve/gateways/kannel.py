"""Kannel's `get-url` service, and its `sendsms` call."""

from collections.abc import Mapping
from dataclasses import replace
from urllib.parse import parse_qsl

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from smsfaq.line.incoming import Incoming
from smsfaq.line.segments import as_sms
from smsfaq.serve.gateways.gateway import Address, Gateway, ReplyTo, require_secret
from smsfaq.serve.gateways.send_api import refusal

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
    needed_to_send = ("username", "password")
    longest_message = 2000  # set by hand, to keep the call's address short

    def __init__(self, environment: Mapping[str, str], public_url: str) -> None:
        super().__init__(environment, public_url)
        self.api = self.send_api("http://127.0.0.1:13013/cgi-bin/sendsms")

    async def handle(self, request: Request, reply_to: ReplyTo) -> Response:
        # Latin-1 keeps every byte until the charset is known.
        query = request.scope["query_string"].decode("latin-1")
        fields = dict(parse_qsl(query, encoding="latin-1"))
        require_secret(fields.get("secret", "").encode("latin-1"), self.secret)
        reply = await reply_to(self._read(fields))
        # Without this header, Kannel sends GSM-7 and turns other letters into question marks.
        coding = {"X-Kannel-Coding": "2"} if as_sms(reply).encoding == "UCS-2" else {}
        return PlainTextResponse(reply, headers=coding)

    def send_part(self, address: Address, text: str) -> None:
        query = {
            "username": self.setting("username"),
            "password": self.setting("password"),
            "from": address["to"],
            "to": address["sender"].replace(" ", ""),  # Kannel reads spaces as a list
            "smsc": address["smsc"],
            "text": text,
            "charset": "UTF-8",
            "coding": "2" if as_sms(text).encoding == "UCS-2" else "0",
        }
        response = self.api.call("GET", params={key: v for key, v in query.items() if v})
        if response.status_code != 202:
            raise refusal(response)

    def _read(self, fields: dict[str, str]) -> Incoming:
        sender, charset = fields.get("from", ""), fields.get("charset", "").upper().replace("-", "")
        encoding = _CHARSETS.get(charset, "utf-8")
        text = fields.get("text", "").encode("latin-1").decode(encoding, "replace")
        to, address = fields.get("to", ""), {"smsc": fields.get("smsc", "")}
        incoming = self.incoming(text, id=fields.get("id"), sender=sender, to=to, address=address)
        if charset == "8BIT":  # the bytes are not logged, since they cannot be masked
            return replace(incoming, text="", content="binary")
        return incoming
