"""What a gateway hands to the line."""

import re
from dataclasses import dataclass, field
from typing import Literal

Keyword = Literal["stop", "start", "help"]
Content = Literal["text", "media", "binary", "notice"]

KEYWORDS: dict[str, Keyword] = {
    **dict.fromkeys("stop stopall unsubscribe optout cancel end quit revoke".split(), "stop"),
    **dict.fromkeys("start unstop yes".split(), "start"),
    **dict.fromkeys("help info".split(), "help"),
}
AMBIGUOUS_STOPS = frozenset({"cancel", "end", "quit", "revoke"})
"""Opt-out words that could also be a question about an order, a pregnancy or smoking."""

_LONE_WORD = re.compile(r"\W*+([a-z]+|stop all|opt[ -]out)\W*+")
_SHORT_CODE = re.compile(r"\+?\d{1,6}")


@dataclass(frozen=True, slots=True)
class Incoming:
    """A message from a gateway. The id and the sender are keyed hashes already."""

    channel: str
    id: str
    sender: str
    text: str
    content: Content = "text"
    """`media` has no text. A `notice` comes from an operator or another service."""
    carrier_words: frozenset[str] = frozenset()
    """The keywords that the carrier acts on, and replies to, before the line sees them."""
    carrier_keyword: Keyword | None = None
    """The keyword that the carrier reports having acted on, whatever the message's words."""
    address: str = field(default="", repr=False)
    """What the channel's `send` needs to write back. It holds the number, so never log it."""

    @property
    def word(self) -> str:
        """The message's only word, or nothing if it has more."""
        found = _LONE_WORD.fullmatch(self.text.lower())
        return re.sub("[ -]", "", found[1]) if found else ""

    @property
    def keyword(self) -> Keyword | None:
        """What the message asks of the line, if it is a keyword."""
        return self.carrier_keyword or KEYWORDS.get(self.word)

    @property
    def is_for_carrier(self) -> bool:
        """A carrier is only known to act on the bare word, so `Stop!` is left to the line."""
        return bool(self.carrier_keyword) or self.text.strip().lower() in self.carrier_words


def is_short_code(address: str) -> bool:
    """Tell a service's short number from a phone's."""
    return bool(_SHORT_CODE.fullmatch(address))


def is_from_service(sender: str) -> bool:
    """Tell whether an SMS comes from a name or a short code. A reply to one may cost, or loop."""
    return is_short_code(sender) or any(map(str.isalpha, sender))
