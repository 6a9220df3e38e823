"""The gateways that bring messages. To add one, write its file and name it in `GATEWAYS`."""

from collections.abc import Mapping

from smsfaq.serve.gateways.africastalking import AfricasTalking
from smsfaq.serve.gateways.gateway import Gateway
from smsfaq.serve.gateways.kannel import Kannel
from smsfaq.serve.gateways.twilio import Twilio
from smsfaq.serve.gateways.whatsapp import WhatsApp

GATEWAYS: list[type[Gateway]] = [Twilio, Kannel, AfricasTalking, WhatsApp]


def enabled_gateways(environment: Mapping[str, str], public_url: str) -> list[Gateway]:
    """Return the gateways whose secrets are set."""
    enabled = (kind for kind in GATEWAYS if environment.get(kind.secret_variable, "").strip())
    return [kind(environment, public_url) for kind in enabled]
