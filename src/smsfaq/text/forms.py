"""Forms of one word that survive the ways in which people shorten and misspell it."""

import re
import unicodedata
from functools import cache

import jellyfish
import regex

VOWELS = "aeiouyаеиоуыэюя"

# Accents, the Devanagari nukta, and Arabic and Hebrew points are often left off when typing.
_OPTIONAL_MARKS = regex.compile(r"[\u0300-\u036f\u093c\u064b-\u0652\u05b0-\u05c7']")
# Hindi writes a nasal before a consonant either as a half letter or as a dot.
_HALF_NASAL = re.compile("[ङञणनम]्(?=[क-घच-झट-ढत-धप-भशस])")
_STROKED = str.maketrans("łøđ\u0901", "lod\u0902")
_VOWEL = regex.compile(rf"[{VOWELS}\p{{M}}]")
_INDIC = "DEVANAGARI BENGALI GURMUKHI GUJARATI ORIYA TAMIL TELUGU KANNADA MALAYALAM".split()
_REPEAT = re.compile(r"(\D)\1+")


def plain(word: str) -> str:
    """Drop the accents and apostrophes, and write digits of any script as 0-9."""
    if word.isascii():
        return word.replace("'", "")
    if word.isdecimal():
        return "".join(str(unicodedata.decimal(digit)) for digit in word)
    bare = _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFD", word))
    return _HALF_NASAL.sub("\u0902", unicodedata.normalize("NFC", bare).translate(_STROKED))


def is_vowel(character: str) -> bool:
    """Tell vowels, and the vowel signs of Indic scripts, from other characters."""
    return _VOWEL.match(character) is not None


def skeleton(word: str) -> str:
    """Keep the first letter and the consonants, without doubles: `tickets` gives `tckts`."""
    word = plain(word)
    return _REPEAT.sub(r"\1", word[:1] + _VOWEL.sub("", word[1:]))


@cache
def sound(character: str) -> str:
    """Return the Latin letter that starts an Indic letter's name, or else the character itself.

    It puts together the letters that writers confuse, such as the three kinds of `s`.
    """
    script, is_letter, name = unicodedata.name(character, "").partition(" LETTER ")
    return name.split()[-1][0].lower() if is_letter and script in _INDIC else character


def phonetic_key(word: str) -> str:
    """Return the Metaphone key of a Latin word, and the consonant sounds of any other."""
    word = plain(word)
    if not word.isascii():
        return "".join(map(sound, skeleton(word)))
    return (word.isalpha() and jellyfish.metaphone(word).lower()) or word


def character_ngrams(word: str, size: int = 3) -> list[str]:
    """Return the runs of `size` characters, with `_` marking both ends of the word."""
    padded = f"_{plain(word)}_"
    return [padded[start : start + size] for start in range(len(padded) - size + 1)]
