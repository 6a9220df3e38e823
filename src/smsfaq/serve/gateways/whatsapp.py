"""The WhatsApp Cloud API: its handshake, its signed posts and its send call."""

import asyncio
import hmac
import json
import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any
from urllib.parse import quote

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from smsfaq.line.incoming import Incoming
from smsfaq.line.sending import Failure
from smsfaq.serve.gateways.gateway import Address, Gateway, ReplyTo, require_secret
from smsfaq.serve.gateways.send_api import code_in, refusal

# Where each type of message keeps the sender's words, under the key that is its type.
_WORDS = (("body",), ("caption",), ("text",), ("button_reply", "title"), ("list_reply", "title"))
_NOT_FOR_A_REPLY = ("reaction", "system", "request_welcome", "revoke")
# Rate limits and outages can come as a 400, so the code decides.
_TRANSIENT_CODES = (2, 4, 80007, 130429, 131000, 131016, 131056, 131057, 133004)
_FAILURES: dict[int | None, Failure] = dict.fromkeys(_TRANSIENT_CODES, "retry")
_FAILURES[131050] = "opted_out"
_SENDERS_AT_ONCE = 8  # set by hand, so that a large post leaves room for other requests

_log = logging.getLogger(__name__)


class WhatsApp(Gateway):
    """Takes the WhatsApp Cloud API's signed posts, and sends the replies.

    Needs SMSFAQ_WHATSAPP_ACCESS_TOKEN, and SMSFAQ_WHATSAPP_VERIFY_TOKEN for the handshake.
    """

    name = "whatsapp"
    secret_variable = "SMSFAQ_WHATSAPP_APP_SECRET"
    methods = ("GET", "POST")
    max_body_bytes = 3 * 2**20
    replies_by_send = True
    needed_to_send = ("access_token",)
    longest_message = 4096

    def __init__(self, environment: Mapping[str, str], public_url: str) -> None:
        super().__init__(environment, public_url)
        self.api = self.send_api("https://graph.facebook.com/v25.0")

    async def handle(self, request: Request, reply_to: ReplyTo) -> Response:
        if request.method == "GET":
            return self._handshake(request.query_params)
        body = await request.body()
        require_secret(
            request.headers.get("x-hub-signature-256", "").encode(),
            "sha256=" + hmac.new(self.secret.encode(), body, "sha256").hexdigest(),
            f"The signature is wrong. Check {self.secret_variable}.",
        )
        post = json.loads(body)
        if not isinstance(_at(post, "entry"), list):
            raise HTTPException(400, "The body has no list named 'entry'.")
        await _reply_to_all(self._read(post), reply_to)
        return Response()

    def send_part(self, address: Address, text: str) -> None:
        # Someone who has a username may hide their number.
        phone = address["phone"]
        target = {"to": phone} if phone else {"recipient": address["sender"]}
        response = self.api.call(
            "POST",
            f"/{quote(address['to'], safe='')}/messages",
            headers={"Authorization": f"Bearer {self.setting('access_token')}"},
            json={"messaging_product": "whatsapp", "type": "text", "text": {"body": text}} | target,
        )
        if not response.is_success:
            code = code_in(response, "error", "code")
            raise refusal(response, code, _FAILURES.get(code))

    def _handshake(self, query: Mapping[str, str]) -> Response:
        token = query.get("hub.verify_token", "") if query.get("hub.mode") == "subscribe" else ""
        problem = f"The token is not {self.variable('verify_token')}."
        require_secret(token.encode(), self.setting("verify_token"), problem)
        return PlainTextResponse(query.get("hub.challenge", ""))

    def _read(self, post: object) -> Iterator[Incoming]:
        """Skip what cannot be read, since a refusal would hold up the post's other messages."""
        changes = (change for entry in _list(post, "entry") for change in _list(entry, "changes"))
        for change in changes:
            if _at(change, "field") not in ("messages", None):
                continue
            for status in _list(change, "value", "statuses"):
                for error in _list(status, "errors"):
                    code = code if isinstance(code := _at(error, "code"), int) else "none"
                    _log.error("WhatsApp could not deliver a text that it accepted: code %s.", code)
            our_id = _text(change, "value", "metadata", "phone_number_id")
            for message in _list(change, "value", "messages"):
                # The user id comes first, since it stays when someone hides their number.
                sender = _text(message, "from_user_id") or _text(message, "from")
                if our_id and sender:
                    yield self._message(message, sender, our_id)
                else:
                    _log.warning("A WhatsApp message names no sender or no receiver.")

    def _message(self, message: object, sender: str, our_id: str) -> Incoming:
        kind = _text(message, "type")
        text = next(filter(None, (_text(message, kind, *path) for path in _WORDS)), "")
        address = {"phone": _text(message, "from")}
        incoming = self.incoming(
            text, id=_text(message, "id"), sender=sender, to=our_id, is_sms=False, address=address
        )
        if kind in _NOT_FOR_A_REPLY:
            return replace(incoming, content="notice")
        return incoming if text.strip() or kind == "text" else replace(incoming, content="media")


async def _reply_to_all(messages: Iterable[Incoming], reply_to: ReplyTo) -> None:
    """Keep each sender's order. A reply that must wait does not stop the others."""
    by_sender = defaultdict[str, list[Incoming]](list)
    for incoming in messages:
        by_sender[incoming.sender].append(incoming)
    conversations, problems = iter(by_sender.values()), []

    async def work() -> None:
        for conversation in conversations:
            for incoming in conversation:
                try:
                    await reply_to(incoming)
                except HTTPException as problem:
                    problems.append(problem)

    await asyncio.gather(*(work() for _ in range(_SENDERS_AT_ONCE)))
    if problems:
        raise problems[0]


def _at(value: Any, *path: str) -> object:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _list(value: object, *path: str) -> list[object]:
    return found if isinstance(found := _at(value, *path), list) else []


def _text(value: object, *path: str) -> str:
    """JSON can hold half of a surrogate pair, which nothing else can store."""
    found = _at(value, *path)
    return found.encode(errors="replace").decode() if isinstance(found, str) else ""
