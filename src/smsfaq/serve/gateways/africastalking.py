"""Africa's Talking: its callback for incoming SMS, and its send call."""

from collections.abc import Mapping
from urllib.parse import parse_qsl

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from smsfaq.line.sending import Failure
from smsfaq.serve.gateways.gateway import Address, Gateway, ReplyTo, require_secret
from smsfaq.serve.gateways.send_api import code_in, found_in, refusal

_ACCEPTED = (100, 101, 102)
# 406 is a number on the sender id's blacklist. 500 and 501 are the service's own faults.
_FAILURES: dict[int | None, Failure] = {406: "opted_out", 500: "retry", 501: "retry"}


class AfricasTalking(Gateway):
    """Takes Africa's Talking's form, with `?secret=SECRET` in the address, and sends the reply.

    Needs SMSFAQ_AFRICASTALKING_USERNAME and SMSFAQ_AFRICASTALKING_API_KEY.
    """

    name = "africastalking"
    secret_variable = "SMSFAQ_AFRICASTALKING_SECRET"
    replies_by_send = True
    needed_to_send = ("username", "api_key")
    longest_message = 900  # set by hand, to six GSM-7 segments

    def __init__(self, environment: Mapping[str, str], public_url: str) -> None:
        super().__init__(environment, public_url)
        self._is_premium = self.setting("premium").lower() in ("1", "true", "yes")
        host = "content" if self._is_premium else "api"
        if self.setting("username") == "sandbox":
            host = "api.sandbox"
        self.api = self.send_api(f"https://{host}.africastalking.com/version1/messaging")

    async def handle(self, request: Request, reply_to: ReplyTo) -> Response:
        require_secret(request.query_params.get("secret", "").encode(), self.secret)
        fields = dict(parse_qsl((await request.body()).decode(errors="replace")))
        sender, to, text, link = (fields.get(key, "") for key in ("from", "to", "text", "linkId"))
        if not sender and "phoneNumber" in fields:  # a delivery report or an opt-out callback
            return Response()
        incoming = self.incoming(
            text, id=fields.get("id"), sender=sender, to=to, address={"link": link}
        )
        if "," in sender and incoming.content == "text":  # the send call would read a list
            raise HTTPException(400, "The message names several senders.")
        await reply_to(incoming)
        return Response()

    def send_part(self, address: Address, text: str) -> None:
        form = {
            "username": self.setting("username"),
            "to": address["sender"],
            "from": address["to"],
            "message": text,
            "bulkSMSMode": "0" if self._is_premium else "1",
            "linkId": address["link"] if self._is_premium else "",
        }
        response = self.api.call(
            "POST",
            data={key: value for key, value in form.items() if value},
            headers={"apiKey": self.setting("api_key"), "Accept": "application/json"},
        )
        # A refusal is a 201 too. One of the sender id lists no recipient.
        code = code_in(response, "SMSMessageData", "Recipients", 0, "statusCode")
        if code not in _ACCEPTED:
            is_understood = response.is_success and found_in(response, "SMSMessageData")
            raise refusal(response, code, _FAILURES.get(code, "final") if is_understood else None)
