"""Twilio's messaging webhook, and its send call."""

import logging
from collections.abc import Mapping
from dataclasses import replace
from urllib.parse import parse_qsl, quote
from xml.sax.saxutils import escape

from starlette.datastructures import FormData
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from smsfaq.errors import InputError
from smsfaq.line.incoming import AMBIGUOUS_STOPS, KEYWORDS, Incoming, is_short_code
from smsfaq.line.sending import SendError
from smsfaq.serve.gateways.gateway import Address, Gateway, ReplyTo
from smsfaq.serve.gateways.send_api import code_in, refusal

_MOST_MESSAGES = 10  # in one TwiML response
_CUT_MARK = "..."
_OPTED_OUT = 21610

_log = logging.getLogger(__name__)


class Twilio(Gateway):
    """Takes Twilio's signed form and replies in TwiML. Needs --public-url."""

    name = "twilio"
    secret_variable = "SMSFAQ_TWILIO_TOKEN"
    longest_message = 1600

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
        self.api = self.send_api("https://api.twilio.com/2010-04-01")

    async def handle(self, request: Request, reply_to: ReplyTo) -> Response:
        body = (await request.body()).decode(errors="replace")
        fields = parse_qsl(body, keep_blank_values=True)
        query = request.scope["query_string"].decode(errors="replace")
        url = f"{self._url}?{query}" if query else self._url
        signature = request.headers.get("x-twilio-signature", "")
        if not self._validator.validate(url, FormData(list(fields)), signature):
            raise HTTPException(403, "The signature is wrong. Check the token and --public-url.")
        reply = await reply_to(self._read(dict(fields)))
        messages = "".join(f"<Message>{escape(part)}</Message>" for part in self._capped(reply))
        twiml = f'<?xml version="1.0" encoding="UTF-8"?><Response>{messages}</Response>'
        return Response(twiml, media_type="text/xml")

    def send_part(self, address: Address, text: str) -> None:
        if not (account := address["account"]):
            raise SendError("Twilio's webhook named no account to send from.", "final")
        form = {"To": address["sender"], "From": address["to"], "Body": text}
        if address["service"]:
            form["MessagingServiceSid"] = address["service"]
        path = f"/Accounts/{quote(account, safe='')}/Messages.json"
        response = self.api.call("POST", path, data=form, auth=(account, self.secret))
        if not response.is_success:
            code = code_in(response, "code")
            raise refusal(response, code, "opted_out" if code == _OPTED_OUT else None)

    def _capped(self, reply: str) -> list[str]:
        parts = self.parts(reply)
        if len(parts) > _MOST_MESSAGES:
            _log.warning("An answer was cut to TwiML's %d messages. Shorten it.", _MOST_MESSAGES)
            parts[_MOST_MESSAGES - 1 :] = [parts[_MOST_MESSAGES - 1][: -len(_CUT_MARK)] + _CUT_MARK]
        return parts

    def _read(self, fields: dict[str, str]) -> Incoming:
        sender, to, text = (fields.get(name, "") for name in ("From", "To", "Body"))
        is_from_app = ":" in sender  # as in whatsapp:+15550100123
        service = fields.get("MessagingServiceSid", "")
        incoming = self.incoming(
            text,
            id=fields.get("MessageSid"),
            sender=sender,
            to=to,
            is_sms=not is_from_app,
            address={"account": fields.get("AccountSid", ""), "service": service},
        )
        has_media = fields.get("NumMedia", "0") not in ("", "0")
        if has_media and not text.strip() and incoming.content == "text":
            incoming = replace(incoming, content="media")
        if is_from_app or is_short_code(to):
            words = frozenset[str]()
        elif service:
            # Its owner may have taken these off the opt-out list. If not, Twilio drops the reply.
            words = frozenset(KEYWORDS) - AMBIGUOUS_STOPS
        else:
            words = frozenset(KEYWORDS)
        reported = KEYWORDS.get(fields.get("OptOutType", "").lower())
        return replace(incoming, carrier_words=words, carrier_keyword=reported)
