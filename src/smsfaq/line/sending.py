"""What the line needs from a gateway in order to write to a sender."""

from typing import Literal, Protocol

from smsfaq.errors import SmsFaqError

Failure = Literal[
    "retry",  # nothing was sent, and a later attempt may work
    "final",  # nothing was sent, and the same attempt would fail again
    "opted_out",  # the carrier has the sender on its opt-out list
    "unknown",  # the gateway gave no clear answer, so the text may have been sent
]


class SendError(SmsFaqError):
    """A text was not sent. The message holds no number, text or secret, so it may be logged."""

    def __init__(self, message: str, failure: Failure) -> None:
        super().__init__(message)
        self.failure = failure


class Channel(Protocol):
    """A gateway's send API."""

    def parts(self, text: str) -> list[str]:
        """Split a text into messages that the gateway accepts."""

    def send(self, address: str, text: str) -> None:
        """Send a text to an `Incoming.address`, or raise `SendError`. It blocks."""
