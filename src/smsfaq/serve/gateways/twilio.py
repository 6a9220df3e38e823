"""Twilio's messaging webhook."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from urllib.parse import parse_qsl
from xml.sax.saxutils import escape

from starlette.datastructures import FormData
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from smsfaq.errors import InputError
from smsfaq.line.incoming import AMBIGUOUS_STOPS, KEYWORDS, Incoming, is_from_service, is_short_code
from smsfaq.serve.gateways.gateway import Gateway, ReplyTo

_LONGEST_MESSAGE = 1600  # Twilio's limit, in UTF-16 units


class Twilio(Gateway):
    """Takes Twilio's signed form and replies in TwiML. Needs --public-url."""

    name = "twilio"
    secret_variable = "SMSFAQ_TWILIO_TOKEN"

    def __init__(self, environment: Mapping[str, str], public_url: str) -> None:
        super().__init__(environment, public_url)
        if not public_url.startswith(("https://", "http://")):
            raise InputError(
                "Twilio signs the address that it calls, and a proxy hides that address. "
                "Give it with --public-url, such as https://sms.example.org."
            )
        try:
            from twilio.request_validator import RequestValidator
        except ImportError:
            raise InputError("To check Twilio's signature, install the 'twilio' extra.") from None
        self._validator = RequestValidator(self.secret)
        self._url = public_url.rstrip("/").removesuffix(self.path()) + self.path()

    async def handle(self, request: Request, reply_to: ReplyTo) -> Response:
        body = (await request.body()).decode(errors="replace")
        fields = parse_qsl(body, keep_blank_values=True)
        query = request.scope["query_string"].decode(errors="replace")
        url = f"{self._url}?{query}" if query else self._url
        signature = request.headers.get("x-twilio-signature", "")
        if not self._validator.validate(url, FormData(list(fields)), signature):
            raise HTTPException(403, "The signature is wrong. Check the token and --public-url.")
        reply = await reply_to(self._read(dict(fields)))
        messages = "".join(f"<Message>{escape(part)}</Message>" for part in _parts(reply))
        twiml = f'<?xml version="1.0" encoding="UTF-8"?><Response>{messages}</Response>'
        return Response(twiml, media_type="text/xml")

    def _read(self, fields: dict[str, str]) -> Incoming:
        sender, to, text = (fields.get(name, "") for name in ("From", "To", "Body"))
        incoming = self.incoming(text, id=fields.get("MessageSid"), sender=sender, to=to)
        is_from_app = ":" in sender  # as in whatsapp:+15550100123
        if not is_from_app and is_from_service(sender):
            incoming = replace(incoming, content="notice")
        elif not text.strip() and fields.get("NumMedia", "0") not in ("", "0"):
            incoming = replace(incoming, content="media")
        if is_from_app or is_short_code(to):
            words = frozenset[str]()
        elif fields.get("MessagingServiceSid"):
            # Its owner may have taken these off the opt-out list. If not, Twilio drops the reply.
            words = frozenset(KEYWORDS) - AMBIGUOUS_STOPS
        else:
            words = frozenset(KEYWORDS)
        reported = KEYWORDS.get(fields.get("OptOutType", "").lower())
        return replace(incoming, carrier_words=words, carrier_keyword=reported)


def _parts(text: str) -> Iterator[str]:
    """Split a text that Twilio would refuse into several messages, between words if possible."""
    while text:
        part = text.encode("utf-16-le")[: 2 * _LONGEST_MESSAGE].decode("utf-16-le", "ignore")
        if len(part) < len(text):
            part = part[: part.rfind(" ") + 1] or part
        yield part
        text = text[len(part) :]
