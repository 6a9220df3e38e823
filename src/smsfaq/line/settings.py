"""What an operator can set, and which combinations are refused."""

from dataclasses import dataclass, field
from ipaddress import ip_address

from smsfaq.errors import InputError

API_KEY_VARIABLE = "SMSFAQ_API_KEY"
TWILIO_VARIABLE = "SMSFAQ_TWILIO_TOKEN"
KANNEL_VARIABLE = "SMSFAQ_KANNEL_SECRET"


@dataclass(frozen=True)
class Settings:
    """A gateway is on if its secret is set."""

    host: str = "127.0.0.1"
    port: int = 8000
    api_key: str = field(default="", repr=False)
    twilio_token: str = field(default="", repr=False)
    kannel_secret: str = field(default="", repr=False)
    public_url: str = ""
    fallback_text: str = "Sorry, we have no answer to that. Please try other words."
    menu_text: str = "Which do you mean? Reply with a number."
    apology_text: str = "Sorry, we cannot look that up just now. Please try again later."
    help_text: str = "Text us your question and we will reply. Send STOP to get no more messages."
    stop_text: str = "You will get no more messages from us. Send START to get replies again."
    start_text: str = "Welcome. Text us your question and we will reply."
    limit_text: str = "You have reached our limit of messages for now. Please try again in an hour."
    media_text: str = "Sorry, we can only read text. Please type your question."
    max_segments: int = 3
    menu_minutes: int = 30
    replies_per_hour: int = 20
    keep_days: int | None = None
    """None leaves the log's own setting as it is."""

    def __post_init__(self) -> None:
        if not self.api_key and not is_loopback(self.host):
            raise InputError(
                f"Other machines can reach '{self.host}', so it needs a key. "
                f"Set {API_KEY_VARIABLE} to a long random text, or leave out --host."
            )
        if self.twilio_token and not self.public_url.startswith(("https://", "http://")):
            raise InputError(
                "Twilio signs the address that it calls, and a proxy hides that address. "
                "Give it with --public-url, such as https://sms.example.org."
            )

    @property
    def has_gateway(self) -> bool:
        """A gateway means a proxy or tunnel, through which anyone arrives from loopback."""
        return bool(self.twilio_token or self.kannel_secret)


def is_loopback(host: str) -> bool:
    """Tell whether a name or address can only mean this machine."""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
