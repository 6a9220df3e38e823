"""`POST /chat`: the line, for any program that can send JSON."""

import json
import logging
import os
import secrets
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Literal

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field

from smsfaq.line.conversation import Line
from smsfaq.line.handoff.inbox import Inbox
from smsfaq.line.incoming import Incoming
from smsfaq.line.reply import Reply
from smsfaq.serve.settings import ServerSettings
from smsfaq.text.masking import pseudonym

_SECRET_VARIABLE = "SMSFAQ_CHAT_SECRET"

_log = logging.getLogger(__name__)


class ChatSender(BaseModel):
    """One sender."""

    model_config = ConfigDict(coerce_numbers_to_str=True)
    sender: str


class ChatMessage(BaseModel):
    """One message of a conversation."""

    model_config = ConfigDict(
        coerce_numbers_to_str=True,
        json_schema_extra={"example": {"sender": "contact-17", "text": "wat tym do u opn"}},
    )
    sender: str = Field(description="Any string. Only a keyed hash of it is stored.")
    text: str
    id: str | None = Field(None, description="A retry with the same id gets the same reply.")


def chat_routes(line: Line, settings: ServerSettings, inbox: Inbox | None) -> APIRouter:
    """Return the routes."""
    router = APIRouter(tags=["Asking"])

    @cache
    def secret() -> str:
        return os.environ.get(_SECRET_VARIABLE, "").strip() or settings.api_key or _own_secret()

    def hashed(sender: str) -> str:
        # JSON keeps the parts apart, and escapes half of an emoji.
        return pseudonym(json.dumps(["chat", sender]), secret())

    @router.post("/chat")
    async def chat(message: ChatMessage) -> Reply:
        """Return what a gateway would send: with menus, keywords, limits and the log."""
        sender = hashed(message.sender)
        id = pseudonym(json.dumps([sender, message.id or secrets.token_hex()]), secret())
        return await line.receive(Incoming("chat", id, sender, message.text))

    @router.post("/chat/replies")
    def collect_replies(client: ChatSender) -> dict[Literal["replies"], list[str]]:
        """Take what operators wrote to a sender, the oldest first. Each is given out once."""
        return {"replies": inbox.collect(hashed(client.sender)) if inbox else []}

    return router


def _own_secret() -> str:
    """Keep a random secret in the account's state folder, so that no copy of the log has it."""
    secret = secrets.token_hex()
    try:
        folder = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state") / "smsfaq"
        folder.mkdir(0o700, parents=True, exist_ok=True)
        # A link appears whole, and fails if another process came first.
        with NamedTemporaryFile(dir=folder, buffering=0) as draft, suppress(FileExistsError):
            draft.write(secret.encode())
            os.fsync(draft.fileno())
            os.link(draft.name, folder / "chat-secret")
        return (folder / "chat-secret").read_text().strip() or secret
    except OSError, RuntimeError:
        _log.warning("/chat will forget its senders at a restart. Set %s.", _SECRET_VARIABLE)
        return secret
