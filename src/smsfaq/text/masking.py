"""Keep what identifies a person out of the log."""

import hmac
import re

MASK = "####"

# Seven digits are the shortest phone number. People space and punctuate them as they like.
_LONG_NUMBER = re.compile(r"[+(]{0,2}\d(?:[\s().\-/_*‐-―\u200b-\u200f]{0,3}\d){6,}")
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+")


def mask(text: str) -> str:
    """Hide phone, card and account numbers, and e-mail addresses."""
    return _LONG_NUMBER.sub(MASK, _EMAIL.sub(MASK, text) if "@" in text else text)


def pseudonym(value: str, secret: str) -> str:
    """Hash with a secret that the log does not hold, or trying every number would undo it."""
    return hmac.new(secret.encode(), f"smsfaq log {value}".encode(), "sha256").hexdigest()[:32]
