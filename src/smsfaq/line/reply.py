"""What the line hands back to a channel."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["answer", "menu", "fallback", "urgent", "keyword", "small_talk", "handoff", "silent"]


@dataclass(frozen=True, slots=True)
class Reply:
    """What a sender gets. An empty `reply` sends nothing, and its kind is `silent`."""

    reply: str
    kind: Kind
    entry: str | None = None
    """The id of the entry whose answer is sent."""
    urgent: bool = False
    choices: tuple[str, ...] = ()
    """A menu's choices, from number 1 on."""
