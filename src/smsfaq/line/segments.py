"""What a text costs as an SMS (3GPP TS 23.038)."""

import re
from dataclasses import dataclass
from typing import Literal

_BASIC = (
    "@£$¥èéùìòÇ\nØø\rÅåΔ_ΦΓΛΩΠΨΣΘΞÆæßÉ !\"#¤%&'()*+,-./0123456789:;<=>?"
    "¡ABCDEFGHIJKLMNOPQRSTUVWXYZÄÖÑÜ§¿abcdefghijklmnopqrstuvwxyzäöñüà"
)
_SEPTETS = dict.fromkeys(_BASIC, 1) | dict.fromkeys("^{}\\[]~|€", 2)
_PLAIN_FORMS = {
    "‘’‚‛′‹›`´ʼ": "'",
    "“”„‟″«»": '"',
    "‐‑‒–—―−•": "-",
    "…": "...",
    "\t\u00a0\u2002\u2003\u2007\u2009\u200a\u202f": " ",
    "\u2028\u2029": "\n",
    "\u00ad\u200b\u2060\ufeff": "",
}
_TO_PLAIN = {ord(mark): plain for marks, plain in _PLAIN_FORMS.items() for mark in marks}
# XML cannot hold these, and no phone shows them.
_UNSENDABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True, slots=True)
class Sms:
    """A text as it is sent."""

    text: str
    encoding: Literal["GSM-7", "UCS-2"]
    segments: int


def as_sms(text: str) -> Sms:
    """Make typographic punctuation plain if that alone keeps the text in GSM-7."""
    text = _UNSENDABLE.sub(" ", text)
    plain = text.translate(_TO_PLAIN)
    if _SEPTETS.keys() >= set(plain):
        return Sms(plain, "GSM-7", _segments([_SEPTETS[letter] for letter in plain], 160, 153))
    return Sms(text, "UCS-2", _segments([1 + (letter > "\uffff") for letter in text], 70, 67))


def _segments(sizes: list[int], alone: int, joined: int) -> int:
    if sum(sizes) <= alone:
        return int(bool(sizes))
    segments, used = 1, 0
    for size in sizes:  # a character of two units is never split between segments
        if used + size > joined:
            segments, used = segments + 1, 0
        used += size
    return segments
