"""Rewrite standard English the way that people text it."""

import random
from collections import defaultdict
from itertools import pairwise

from smsfaq.text import english
from smsfaq.text.language import load_language
from smsfaq.text.tokens import tokenize

_LISTS = load_language("en").lists
_OPENINGS = ["hi", "hello", "please tell me", "sir", "i want to know", "can you tell me", "please"]
_CLOSINGS = ["please", "thanks", "thank you", "please help", "please reply", "urgent"]


def _short_forms() -> dict[str, list[str]]:
    forms = defaultdict(list)
    for short, readings in _LISTS.abbreviations.items():
        for reading in readings[:2]:
            if len(short) < len(reading):
                forms[reading].append(short)
    return forms


_SHORT_FORMS = _short_forms()


def as_sms(text: str, rng: random.Random) -> str:
    """Return the text with anything from no noise to noise in most words."""
    words = tokenize(text)
    if rng.random() < 0.06:
        words = [*rng.choice(_OPENINGS).split(), *words]
    if rng.random() < 0.04:
        words = [*words, *rng.choice(_CLOSINGS).split()]
    level = rng.choice([0.0, 0.0, 0.08, 0.25, 0.5, 0.8])
    typed = [_shorten(word, rng) if rng.random() < level else word for word in words]
    return "".join(word + ("" if rng.random() < level / 30 else " ") for word in typed).strip()


def as_recalled(text: str, rng: random.Random) -> str:
    """Return a question as someone might copy it in a hurry, with words left out or moved."""
    words = tokenize(text)
    small, large = rng.choice([(0, 0), (0.3, 0.05), (0.6, 0.15), (0.9, 0.25)])
    kept = [w for w in words if rng.random() >= (small if w in _LISTS.function_words else large)]
    if len(kept) < 3:
        return text
    if rng.random() < 0.15:
        cut = rng.randrange(len(kept))
        kept = kept[cut:] + kept[:cut]
    return " ".join(kept)


def gibberish(rng: random.Random) -> str:
    """Return a few runs of random letters or digits."""
    alphabet = rng.choice(
        ["abcdefghijklmnopqrstuvwxyz"] * 3 + ["asdfghjkl", "0123456789", "0123456789"]
    )
    runs = ("".join(rng.choices(alphabet, k=rng.randint(1, 9))) for _ in range(rng.randint(1, 3)))
    return " ".join(runs)


def _shorten(word: str, rng: random.Random) -> str:
    if word in _SHORT_FORMS and rng.random() < (0.9 if len(word) < 5 else 0.4):
        return rng.choice(_SHORT_FORMS[word][:4])
    if len(word) < 4 or not word.isalpha():
        return word
    way = rng.random()
    if way < 0.2:
        word = english.spell_by_ear([word])[0]
    if way < 0.1 or 0.2 <= way < 0.7:
        chance = rng.choice([0.4, 0.7, 1.0])
        return word[0] + "".join(
            letter
            for before, letter in pairwise(word)
            if not ((letter in "aeiou" or letter == before) and rng.random() < chance)
        )
    if 0.7 <= way < 0.8 and len(word) > 5:
        return word[: rng.randint(3, len(word) - 2)]
    return _slip(word, rng) if way >= 0.8 else word


def _slip(word: str, rng: random.Random) -> str:
    at = rng.randrange(1, len(word) - 1)
    letter = rng.choice("aeiou" if word[at] in "aeiou" else "abcdefghijklmnopqrstuvwxyz")
    middle = rng.choice(["", letter, word[at] * 2, word[at] + letter, None])
    if middle is None:
        return word[:at] + word[at + 1] + word[at] + word[at + 2 :]
    return word[:at] + middle + word[at + 1 :]
