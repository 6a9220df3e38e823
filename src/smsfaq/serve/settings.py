"""Where the server listens, and who may reach it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from ipaddress import ip_address
from typing import TYPE_CHECKING

from smsfaq.errors import InputError
from smsfaq.line.handoff.settings import HandoffSettings

if TYPE_CHECKING:
    from smsfaq.serve.gateways.gateway import Gateway

API_KEY_VARIABLE = "SMSFAQ_API_KEY"
MAX_BODY_BYTES = 64_000  # set by hand, well above the longest message


@dataclass(frozen=True)
class ServerSettings:
    """The settings of the HTTP server. The replies are governed by `LineSettings`."""

    host: str = "127.0.0.1"
    port: int = 8000
    api_key: str = field(default="", repr=False)
    gateways: Sequence[Gateway] = ()
    handoff: HandoffSettings = field(default_factory=HandoffSettings)

    def __post_init__(self) -> None:
        if not self.api_key and not is_loopback(self.host):
            raise InputError(
                f"Other machines can reach '{self.host}', so it needs a key. "
                f"Set {API_KEY_VARIABLE} to a long random text, or leave out --host."
            )


def is_loopback(host: str) -> bool:
    """Tell whether a name or address can only mean this machine."""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
