"""Find the numbers in a folded text, however they are spaced or spelt, with the words around."""

from collections.abc import Iterator
from dataclasses import dataclass

import regex

from smsfaq.text.secret_words import LETTER, secret_words

_TOKEN = regex.compile(rf"[0-9]+|{LETTER}+|#{{4}}|[$€£₹₦%]|/[=-](?![0-9])")
_CONJUNCTIONS = {"and", "then", "y", "et", "e", "und"}
_JOINED_DIGITS = regex.compile("(zero|one|two|three|four|five|six|seven|eight|nine)+")
_LONGEST_SEPARATOR = 3  # set by hand


@dataclass(frozen=True, slots=True)
class Numeral:
    """Digits and number words with nothing but punctuation between them."""

    start: int
    end: int
    digits: int
    before: str
    after: str


def numerals(text: str) -> Iterator[Numeral]:
    """Yield the numbers from left to right."""
    spelt, tokens = secret_words().spelt, list(_TOKEN.finditer(text))
    words = [token[0] for token in tokens] + ["", ""]
    sizes = list(map(_digits_in, words))

    def following(place: int) -> int | None:
        """Return the place of the token that carries the number on."""
        if words[place + 1] in _CONJUNCTIONS:
            is_joined = all(words[p] in spelt or sizes[p] == 1 for p in (place, place + 2))
            return place + 2 if is_joined else None
        if not sizes[place + 1]:
            return None
        separator = "".join(text[tokens[place].end() : tokens[place + 1].start()].split())
        # In `4821 do i`, a whole code is followed by a word that only looks like a digit.
        is_mixed = words[place].isdigit() != words[place + 1].isdigit()
        if len(separator) > _LONGEST_SEPARATOR or (is_mixed and max(sizes[place : place + 2]) > 3):
            return None
        return place + 1

    first = 0
    while first < len(tokens):
        last = first
        if sizes[first]:
            while place := following(last):
                last = place
            digits = sum(sizes[first : last + 1])
            start, end = tokens[first].start(), tokens[last].end()
            yield Numeral(start, end, digits, words[first - 1], words[last + 1])
        first = last + 1


def _digits_in(word: str) -> int:
    if word.isdigit():
        return len(word)
    joined = _JOINED_DIGITS.fullmatch(word)
    return len(joined.captures(1)) if joined else secret_words().spelt.get(word, 0)
