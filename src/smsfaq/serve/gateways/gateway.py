"""What every gateway declares, and what they share."""

import hmac
import json
import secrets
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Mapping
from typing import ClassVar

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from smsfaq.errors import InputError
from smsfaq.line.incoming import Content, Incoming, is_from_service
from smsfaq.line.segments import as_sms
from smsfaq.line.sending import SendError
from smsfaq.serve.gateways.send_api import SendApi
from smsfaq.serve.settings import MAX_BODY_BYTES
from smsfaq.text.masking import pseudonym

type ReplyTo = Callable[[Incoming], Awaitable[str]]
type Address = Mapping[str, str]


class Gateway(ABC):
    """A webhook. A subclass's docstring describes it in `serve --help` and the API reference."""

    name: ClassVar[str]
    """The end of the webhook's path, and the channel in the log."""
    secret_variable: ClassVar[str]
    """The environment variable that turns the gateway on."""
    methods: ClassVar[tuple[str, ...]] = ("POST",)
    max_body_bytes: ClassVar[int] = MAX_BODY_BYTES
    replies_by_send: ClassVar[bool] = False
    """If set, `reply_to` also sends the reply, once, so the response need not carry it."""
    needed_to_send: ClassVar[tuple[str, ...]] = ()
    """The settings that `send` needs, as named to `setting`."""
    longest_message: ClassVar[int | None] = None
    """In UTF-16 units."""

    def __init__(self, environment: Mapping[str, str], public_url: str) -> None:
        self.secret = environment[self.secret_variable].strip()
        self._environment = environment
        if self.replies_by_send and (missing := self.missing_to_send()):
            raise InputError(f"To reply through {self.name}, set {' and '.join(missing)}.")

    @classmethod
    def path(cls) -> str:
        """Return the webhook's path."""
        return f"/sms/{cls.name}"

    @abstractmethod
    async def handle(self, request: Request, reply_to: ReplyTo) -> Response:
        """Check the secret, and call `reply_to` for each message.

        The API key does not cover a webhook, so this check is its only protection.
        """

    def incoming(
        self,
        text: str,
        *,
        id: str | None,
        sender: str,
        to: str,
        is_sms: bool = True,
        address: Address | None = None,
    ) -> Incoming:
        """Hash the id and the numbers. A sender has a conversation with each number they text.

        An SMS from a name or a short code is a notice. `address` adds to what `send_part` gets.
        """
        if not sender:
            raise HTTPException(400, "The message names no sender.")
        conversation = pseudonym(f"{sender} {to}", self.secret)
        message_id = pseudonym(f"{conversation} {id or secrets.token_hex()}", self.secret)
        content: Content = "notice" if is_sms and is_from_service(sender) else "text"
        packed = json.dumps({"sender": sender, "to": to, **(address or {})})
        return Incoming(self.name, message_id, conversation, text, content, address=packed)

    def missing_to_send(self) -> list[str]:
        """Name the variables that must be set before `send` can work."""
        return [self.variable(name) for name in self.needed_to_send if not self.setting(name)]

    def parts(self, text: str) -> list[str]:
        """Split a text into messages that the gateway accepts, between words if possible."""
        text, parts = as_sms(text).text, []
        most_bytes = 2 * (self.longest_message or 2 * len(text))
        while text:
            part = text.encode("utf-16-le")[:most_bytes].decode("utf-16-le", "ignore")
            if len(part) < len(text):
                part = part[: max(part.rfind(" "), part.rfind("\n")) + 1] or part
            if part.strip():
                parts.append(part)
            text = text[len(part) :]
        return parts

    def send(self, address: str, text: str) -> None:
        """Send a text to an `Incoming.address`, or raise `SendError`. It blocks."""
        if missing := self.missing_to_send():
            raise SendError(f"To send through {self.name}, set {' and '.join(missing)}.", "final")
        for part in self.parts(text):
            self.send_part(json.loads(address), part)

    def send_part(self, address: Address, text: str) -> None:
        """Make one call to the gateway's send API, or raise `SendError`."""
        raise SendError(f"The gateway {self.name} cannot send.", "final")

    def variable(self, name: str) -> str:
        """Return the environment variable that holds one of this gateway's settings."""
        return f"SMSFAQ_{self.name}_{name}".upper()

    def setting(self, name: str) -> str:
        """Return one of this gateway's settings, or nothing."""
        return self._environment.get(self.variable(name), "").strip()

    def send_api(self, default_url: str) -> SendApi:
        """Return the send API, at the address that the operator gave, if any."""
        return SendApi(self.setting("send_url") or default_url, self.variable("send_url"))


def require_secret(given: bytes, expected: str, problem: str = "The secret is wrong.") -> None:
    """Refuse the request unless the two are equal. It takes the same time wherever they differ."""
    if not expected or not hmac.compare_digest(given, expected.encode()):
        raise HTTPException(403, problem)
