"""Encrypt the address that a reply needs, with a key that is stored nowhere."""

from base64 import urlsafe_b64encode
from collections.abc import Mapping

from cryptography.fernet import Fernet, InvalidToken, MultiFernet
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF


class AddressCipher:
    """Uses the operator's key if there is one, else the secret of the address's gateway."""

    def __init__(self, gateway_secrets: Mapping[str, str], key: str = "") -> None:
        self._ciphers = {
            channel: MultiFernet([_fernet(one) for one in (key, secret) if one])
            for channel, secret in gateway_secrets.items()
        }

    def encrypt(self, channel: str, address: str) -> str:
        """Return the address encrypted, or nothing if no gateway could write to it."""
        cipher = self._ciphers.get(channel)
        return cipher.encrypt(address.encode()).decode() if cipher and address else ""

    def decrypt(self, channel: str, encrypted: str) -> str | None:
        """Return the address, or None if the key has changed."""
        try:
            return self._ciphers[channel].decrypt(encrypted).decode()
        except InvalidToken:
            return None


def _fernet(secret: str) -> Fernet:
    key = HKDF(SHA256(), 32, salt=None, info=b"smsfaq addresses").derive(secret.encode())
    return Fernet(urlsafe_b64encode(key))
