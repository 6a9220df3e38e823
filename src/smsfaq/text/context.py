"""How likely a word is after another: the FAQ's word pairs, backed off to the language's words."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import chain, pairwise

from smsfaq.text.language import Language

EDGE = ""
"""Stands before the first word of a text."""

_LETTERS = ("b", "c", "d", "e", "k")
_NUMBER = "0"
# How the FAQ's counts are mixed with the language's frequencies. All are set by hand.
_ONE_NUMBER = 0.3
_MOST_FAQ_WEIGHT = 0.6
_FAQ_WORDS_FOR_HALF_WEIGHT = 800
_BACK_OFF = 2.0


class Context:
    """A Witten-Bell bigram model."""

    def __init__(self, language: Language, texts: Sequence[Sequence[str]]) -> None:
        self.counts = Counter(chain.from_iterable(texts))
        """How often the FAQ uses each word."""
        self._frequencies = language.frequencies
        total = self.counts.total()
        self._weight_of_a_use = _MOST_FAQ_WEIGHT / (total + _FAQ_WORDS_FOR_HALF_WEIGHT)
        self._language_weight = 1 - self._weight_of_a_use * total

        stream = [word for text in chain(texts, language.lists.phrases) for word in (EDGE, *text)]
        stream = [_NUMBER if word.isdigit() else word for word in stream]
        self.pairs = Counter(pairwise(stream))
        # After `vitamin b`, `vitamin c` is not `vitamin see`.
        lettered = {w for w, letter in self.pairs if letter in _LETTERS and w in self.counts}
        named = sorted(word for word in lettered if language.information(word) > 0.5)
        self.pairs.update((word, letter) for word in named for letter in _LETTERS)
        followers = Counter(first for first, _ in self.pairs)
        self._smoothing = {
            word: (back_off := _BACK_OFF * (followers[word] + 2), uses + back_off)
            for word, uses in Counter(stream[:-1]).items()
        }

    def probability(self, word: str, language_share: float = 1.0) -> float:
        """Return a word's probability by itself; `language_share` discounts its general use."""
        general = self._frequencies.get(word, 0.0) * self._language_weight * language_share
        return general + self.counts.get(word, 0) * self._weight_of_a_use

    def surprise(self, previous: str, word: str, probability: float) -> float:
        """Return -log P(word | previous), given the probability of `word` by itself."""
        # All numbers share their neighbours: `3 days` teaches `2 days`.
        previous = _NUMBER if previous.isdigit() else previous
        if word.isdigit():
            uses = _ONE_NUMBER * self.pairs.get((previous, _NUMBER), 0)
        else:
            uses = self.pairs.get((previous, word), 0)
        back_off, total = self._smoothing.get(previous, (1.0, 1.0))
        return -math.log((uses + back_off * probability) / total)
