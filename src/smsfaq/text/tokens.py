"""Split text into words, whatever its script, case or punctuation."""

import unicodedata
from collections.abc import Sequence

import regex

from smsfaq.errors import InputError

LONGEST_MESSAGE = 2000
MASK = "####"
"""Stands for a secret in a stored message."""

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー]"
_LATIN = r"[\p{Latin}0-9][\p{Latin}0-9\p{M}]*"
_OTHER_LETTER = rf"[[\p{{L}}\p{{N}}]--[\p{{Latin}}0-9]--{_UNSPACED}]"
_WORD = regex.compile(
    rf"""
      [a-z]++(?![^ ?])                  # the usual case, tried first for speed
    | [0-9]+(?:[.,:][0-9]+)+            # 3.5, 1,000, 10:30
    | (?<!\#)\#{{4}}(?!\#)              # a mask: `pin ####` is not the message `pin`
    | (?:ab|[abo])[+-](?![\w+])         # blood groups
    | [<>](?=\ ?[0-9]) | (?<![0-9])\p{{Sc}}(?!\ ?[0-9])   # >18, a currency by itself
    | [a-z](?:[/&][a-z]\b|\+\+?(?!\w)|\#(?!\w))   # a/c, t&c, c++, c#
    | (?:[cdjlmnst]|(?:jus|lors|puis)?qu)'(?=[aeiouyhàâéèêîôûœ])   # the l' of l'eau
    | {_LATIN}(?:'{_LATIN})*
    | [{_UNSPACED}&&\p{{L}}]\p{{M}}*    # scripts without spaces: a character is a word
    | {_OTHER_LETTER}[{_OTHER_LETTER}\p{{M}}]*
    """,
    regex.VERBOSE | regex.V1,
)
_INVISIBLE = regex.compile(r"[\p{Cf}\p{Variation_Selector}\p{Me}]|(?<=i)\u0307")
_SYMBOL = regex.compile(r"[\p{So}\u200b]")
_AMPERSAND = regex.compile(r"(?<!\b[a-z])&|&(?![a-z]\b)")
_DOTTED_INITIALS = regex.compile(r"(?<![\w.])(?:[a-z]\.)+[a-z]\b")
_SPACE_BETWEEN_UNSPACED = regex.compile(rf"(?<={_UNSPACED}\p{{M}}*) (?={_UNSPACED})")
# Dotless i joins i because upper case cannot tell them apart.
_SAME_LETTERS = str.maketrans("’‘ʼı", "'''i")


def tokenize(text: str) -> list[str]:
    """Return the case-folded words of `text`. A mask counts as one, but only among others."""
    if not text.isascii():
        # Symbols go first, or compatibility forms would turn ™ into letters.
        text = unicodedata.normalize("NFKC", _SYMBOL.sub(" ", text)).casefold()
        text = _INVISIBLE.sub("", text).translate(_SAME_LETTERS)
        text = unicodedata.normalize("NFKC", text)
    text = text.lower()
    if "&" in text:
        text = _AMPERSAND.sub(" and ", text)
    if "." in text:
        text = _DOTTED_INITIALS.sub(lambda initials: initials[0].replace(".", ""), text)
    words = _WORD.findall(text)
    return words if words.count(MASK) < len(words) else []


def join_words(words: Sequence[str]) -> str:
    """Write words as text, with spaces only in the scripts that use them."""
    text = " ".join(words).replace("' ", "'")
    return text if text.isascii() else _SPACE_BETWEEN_UNSPACED.sub("", text)


def whole_characters(text: str) -> str:
    """Replace lone surrogates, such as half of an emoji, which JSON allows and UTF-8 does not."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def require_short(text: str) -> None:
    """Refuse a message over the length limit."""
    if len(text) > LONGEST_MESSAGE:
        raise InputError(
            f"The message has {len(text):,} characters; the limit is {LONGEST_MESSAGE:,}."
        )
