"""Find the words that a token may be a shortening or a misspelling of."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from smsfaq.text import english
from smsfaq.text.channel import LONGEST_WORD, Spellings
from smsfaq.text.context import Context
from smsfaq.text.forms import plain, sound
from smsfaq.text.language import Language

# Limits on the search, then costs as negative log probabilities. All are set by hand.
_COMMON_WORDS = 24_000
_SHORTLIST = 48
_MOST_WORDS = 8
_MOST_COST = 12.0
_MOST_COST_A_LETTER = 2.3
_BY_EAR = 1.5
_DROP_FIRST_VOWEL = 3.5
_RARE_WORD = 1.0
_TRANSPOSE = 4.5
_WRONG_FIRST_LETTER = 7.5
_SAME_FIRST_LETTER = str.maketrans("eiouv", "aaaaw")


@dataclass(frozen=True, slots=True)
class _Bucket:
    """The spellings that start with one sound. People rarely get the first letter wrong."""

    words: list[str]
    spellings: Spellings
    respelling_costs: NDArray[np.float32]
    prior_costs: NDArray[np.float32]


class Speller:
    """Searches the FAQ's words and the language's common ones."""

    def __init__(self, language: Language, context: Context) -> None:
        self._context = context
        self._frequencies = language.frequencies
        shorthand = language.lists.abbreviations
        common = islice(language.frequencies, _COMMON_WORDS)
        standard = [word for word in common if word in shorthand.get(word, (word,))]
        self._words = {
            word: spelling
            for word in [*standard, *sorted(context.counts)]
            if 1 < len(spelling := plain(word)) <= LONGEST_WORD and not _has_digit(word)
        }
        self._spellings: dict[str, list[tuple[str, str, float]]] = defaultdict(list)
        self._by_tail: dict[str, list[str]] = defaultdict(list)
        by_ear = list(self._words.values())
        by_ear = english.spell_by_ear(by_ear) if language.is_english else by_ear
        for (word, spelling), heard in zip(self._words.items(), by_ear, strict=False):
            self._add_spelling(word, spelling, 0.0)
            if heard != spelling:
                self._add_spelling(word, heard, _BY_EAR)
            if len(spelling) > 4 and spelling[0] in "aei":
                self._add_spelling(word, spelling[1:], _DROP_FIRST_VOWEL)
            if len(spelling) > 4 and word in context.counts:
                self._by_tail[spelling[1:]].append(word)
        self._bucket = cache(self._build_bucket)

    def words_for(self, token: str) -> dict[str, float]:
        """Return the likeliest words, each with the cost of typing `token` for it."""
        typed = plain(token)
        if not 1 < len(typed) <= LONGEST_WORD:
            return {}
        misspelt = [*self._by_tail.get(typed[1:], ()), *self._by_tail.get(typed, ())]
        found = dict.fromkeys(misspelt, _WRONG_FIRST_LETTER)
        for cut in range(len(typed) - 1):
            swapped = typed[:cut] + typed[cut + 1] + typed[cut] + typed[cut + 2 :]
            if swapped in self._words:
                found[swapped] = _TRANSPOSE
        if len(typed) > 5 and typed not in self._frequencies:
            # Words too rare to be in the buckets are still found when one vowel is missing.
            filled = (
                typed[:at] + v + typed[at:] for at in range(2, len(typed) + 1) for v in "aeiou"
            )
            found |= {word: _RARE_WORD for word in filled if word in self._frequencies}
        most_cost = min(_MOST_COST, _MOST_COST_A_LETTER * len(typed))
        first = _first_sound(typed)
        if first in self._spellings:
            bucket = self._bucket(first)
            rough = bucket.spellings.rough_costs(typed) + bucket.prior_costs
            rows = rough.argpartition(min(_SHORTLIST, len(rough) - 1))[: _SHORTLIST + 1]
            costs = bucket.spellings.costs(typed, rows)
            best = (costs + bucket.prior_costs[rows]).argsort()[:_MOST_WORDS]
            costs += bucket.respelling_costs[rows]
            for row, cost in zip(rows[best].tolist(), costs[best].tolist(), strict=True):
                if cost < found.get(bucket.words[row], most_cost):
                    found[bucket.words[row]] = cost
        return found

    def _add_spelling(self, word: str, spelling: str, cost: float) -> None:
        self._spellings[_first_sound(spelling)].append((word, spelling, cost))

    def _build_bucket(self, first: str) -> _Bucket:
        words, spellings, costs = map(list, zip(*self._spellings[first], strict=True))
        respelling = np.array(costs, np.float32)
        priors = np.array([self._context.probability(word) for word in words], np.float32)
        return _Bucket(
            words, Spellings.from_texts(spellings), respelling, respelling - np.log(priors)
        )


def _first_sound(spelling: str) -> str:
    return sound(spelling[0]).translate(_SAME_FIRST_LETTER)


def _has_digit(word: str) -> bool:
    return not word.isalpha() and any(character.isdigit() for character in word)
