"""What every gateway declares, and what they share."""

import json
import secrets
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Mapping
from typing import ClassVar

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from smsfaq.line.incoming import Incoming
from smsfaq.line.sending import SendError
from smsfaq.serve.settings import MAX_BODY_BYTES
from smsfaq.text.masking import pseudonym

type ReplyTo = Callable[[Incoming], Awaitable[str]]


class Gateway(ABC):
    """A webhook. A subclass's docstring describes it in `serve --help` and the API reference."""

    name: ClassVar[str]
    """The end of the webhook's path, and the channel in the log."""
    secret_variable: ClassVar[str]
    """The environment variable that turns the gateway on."""
    methods: ClassVar[tuple[str, ...]] = ("POST",)
    max_body_bytes: ClassVar[int] = MAX_BODY_BYTES

    def __init__(self, environment: Mapping[str, str], public_url: str) -> None:
        self.secret = environment[self.secret_variable].strip()

    @classmethod
    def path(cls) -> str:
        """Return the webhook's path."""
        return f"/sms/{cls.name}"

    @abstractmethod
    async def handle(self, request: Request, reply_to: ReplyTo) -> Response:
        """Check the secret, call `reply_to` for each message, and deliver any reply not empty.

        The API key does not cover a webhook, so this check is its only protection.
        """

    def incoming(self, text: str, *, id: str | None, sender: str, to: str) -> Incoming:
        """Hash the id and the numbers. A sender has a conversation with each number they text."""
        if not sender:
            raise HTTPException(400, "The message names no sender.")
        conversation = pseudonym(f"{sender} {to}", self.secret)
        message_id = pseudonym(f"{conversation} {id or secrets.token_hex()}", self.secret)
        address = json.dumps({"sender": sender, "to": to})
        return Incoming(self.name, message_id, conversation, text, address=address)

    def missing_to_send(self) -> list[str]:
        """Name the variables that must be set before `send` can work."""
        return []

    def parts(self, text: str) -> list[str]:
        """Split a text into messages that the gateway accepts."""
        return [text]

    def send(self, address: str, text: str) -> None:
        """Send a text to an `Incoming.address`, or raise `SendError`. It blocks."""
        raise SendError(f"The gateway {self.name} cannot send.", "final")
