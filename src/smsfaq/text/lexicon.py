"""What one token can stand for, before the words around it are considered."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from smsfaq.text import english
from smsfaq.text.channel import LONGEST_WORD
from smsfaq.text.context import Context
from smsfaq.text.forms import skeleton
from smsfaq.text.language import Language
from smsfaq.text.speller import Speller
from smsfaq.text.tokens import tokenize

# Limits on the search, and costs as negative log probabilities. All are set by hand.
_MOST_OPTIONS = 6
_BEAM = 7.5
_SHORTENING = 0.7
_NEXT_READING = 0.5
_SHORTHAND_AS_ITSELF = 0.002
_NO_VOWEL_AS_ITSELF = 0.1
_SPLIT = 5.0
_SPLIT_AT_DIGIT = 1.5
_SOUNDED_DIGIT = 2.0
_OBSCURE = 2.5
_INITIALS = 1.5
_SPELLS_ANOTHER_WORD = 2.0
_FAQ_HAS_SHORTHAND = 2.0
# Bands of word frequency, as shares of running text. These are set by hand too.
_COMMONEST = 8e-4
_EVERYDAY = 1e-4
_COMMON = 1e-5
_REAL_WORD = 1e-6
_NEGATING_PREFIXES = frozenset(english.OPPOSITE_PREFIXES) - {"in"}
_ONE_SOUNDED_DIGIT = re.compile(r"([a-z]*)(10|[12489])([a-z]*)")
_STRETCHED = re.compile(r"([a-z])\1\1+")


class Option(NamedTuple):
    """One reading of a token."""

    words: tuple[str, ...]
    cost: float
    """The channel's cost, plus the surprise of each word but the first."""
    probability: float
    """Of the first word, by itself."""
    is_guess: bool
    """Whether the speller proposed it. A guess is less likely in a well-spelt message."""

    def total(self) -> float:
        """Return the whole cost with no context."""
        return self.cost - math.log(self.probability)


class Lexicon:
    """Draws on the abbreviation lists, the speller, splits and initials."""

    def __init__(
        self, language: Language, context: Context, terms: Mapping[str, Sequence[str]]
    ) -> None:
        self._language = language
        self._context = context
        self._speller = Speller(language, context)
        self._shorthand = language.lists.abbreviations
        self._terms = terms
        self._initials = _phrases_by_initials(language, context)
        self.options = lru_cache(maxsize=12_000)(self._find_options)

    def is_standard(self, token: str) -> bool:
        """Tell ordinary words and numbers from shorthand and misspellings."""
        if token in self._shorthand:
            return self._shorthand[token][0] == token
        return token[0].isdigit() or self._context.probability(token) > _REAL_WORD

    def option(self, words: Sequence[str], cost: float, *, is_guess: bool = False) -> Option:
        """Make the option of reading a token as `words`."""
        for previous, word in pairwise(words):
            cost += self._context.surprise(previous, word, self._probability(word))
        return Option(tuple(words), cost, self._probability(words[0]), is_guess)

    def _find_options(self, token: str) -> list[Option]:
        if token in self._terms:
            # The user's terms override all else. Context picks among several meanings.
            meanings = (tokenize(meaning) or [token] for meaning in self._terms[token])
            return [self.option(words, 0.0)._replace(cost=0.0) for words in meanings]
        listed = self._shorthand.get(token, ())
        options = list(self._listed(token, listed))
        if token not in listed:
            options.append(self._as_itself(token))
        if not self._is_settled(token):
            options += self._guesses(token, is_listed=bool(listed))
        options.sort(key=Option.total)
        best: dict[tuple[str, ...], Option] = {}
        for option in options:
            if option.total() < options[0].total() + _BEAM:
                best.setdefault(option.words, option)
        return list(best.values())[:_MOST_OPTIONS]

    def _is_settled(self, token: str) -> bool:
        """Tell the tokens for which no guess at another word could win."""
        frequency = self._language.frequencies.get(token, 0)
        if token in self._shorthand:
            return token in self._shorthand[token] or frequency > _COMMON
        is_expected = token in self._context.counts or len(token) > 6
        is_plain_word = frequency > (_REAL_WORD if is_expected else _COMMON)
        return (
            frequency > _COMMONEST
            or (is_plain_word and len(token) > 4)
            or token in self._language.lists.negations
            or len(token) > LONGEST_WORD
        )

    def _listed(self, token: str, readings: Sequence[str]) -> Iterator[Option]:
        """Give the listed readings costs that, without context, keep them in their order."""
        may_be_a_term = len(token) > 1 and token in self._context.counts
        is_word = token.isalpha() and token in readings[:1]
        least_total = 0.0
        for words in map(str.split, readings):
            is_itself = words == [token]
            option = self.option(words, 0.0, is_guess=not is_itself and is_word)
            rarity = -math.log(self._language.frequencies.get(words[0], _REAL_WORD))
            # A listed phrase is a set expression, far likelier than its words in a row.
            cost = min(option.cost, 2.5) + _SHORTENING * (not is_itself)
            cost = max(cost + _SPELLS_ANOTHER_WORD * option.is_guess, least_total - rarity)
            least_total = cost + rarity + _NEXT_READING
            yield option._replace(cost=cost + _FAQ_HAS_SHORTHAND * (may_be_a_term > is_itself))

    def _as_itself(self, token: str) -> Option:
        # Frequency lists come from the web, so they count shorthand among the words.
        share = 1.0
        if token in self._shorthand:
            share = _SHORTHAND_AS_ITSELF
        elif token.isascii() and token.isalpha() and skeleton(token) == token:
            share = 1.0 if token[0] in "aeiou" else _NO_VOWEL_AS_ITSELF
        return Option((token,), 0.0, self._probability(token, share), False)

    def _probability(self, word: str, language_share: float = 1.0) -> float:
        unseen = (
            _EVERYDAY
            if word[0].isdigit() and not word[-1].isalpha()
            else math.exp(-15.5 - 0.5 * min(len(word), 12))
        )
        return self._context.probability(word, language_share) + unseen

    def _guesses(self, token: str, *, is_listed: bool) -> Iterator[Option]:
        if any(character.isdigit() for character in token):
            if self._language.is_english and not is_listed:
                yield from self._read_digit(token)
            return
        if token.endswith("'s") and self._context.probability(token[:-2]) > _REAL_WORD:
            return
        if (unstretched := _STRETCHED.sub(r"\1", token)) != token:
            yield from (o._replace(cost=o.cost + 1) for o in self.options(unstretched))
        # People avoid a shortening that spells some other word.
        frequencies = self._language.frequencies
        is_word = len(token) > 2 and frequencies.get(token, 0) > _COMMON
        penalty = 1.5 if is_listed else _SPELLS_ANOTHER_WORD * is_word
        for word, cost in self._speller.words_for(token).items():
            # People do not cut a rare word to three letters, unless the FAQ uses that word.
            is_obscure = word not in self._context.counts and frequencies.get(word, 0) < _EVERYDAY
            if word != token and self._language.may_be_slip_for(token, word):
                cost += penalty + _OBSCURE * (is_obscure and len(token) <= 3)
                yield self.option([word], cost, is_guess=True)
        for phrase in self._initials.get(token, ()):
            yield self.option(phrase, _INITIALS, is_guess=True)
        if self._context.probability(token) < _REAL_WORD and not is_listed:
            # A prefix is no word of its own: `deactivate` is not `the activate`.
            for cut in (c for c in range(1, len(token)) if token[:c] not in _NEGATING_PREFIXES):
                if (left := self._part(token[:cut])) and (right := self._part(token[cut:])):
                    yield self.option([*left, *right], _SPLIT, is_guess=True)

    def _part(self, part: str) -> list[str]:
        """Read half of a run-together token, if it is a word or an abbreviation as it stands."""
        if part in self._shorthand and (len(part) > 1 or part in "ur"):
            return self._shorthand[part][0].split()
        least = _REAL_WORD if len(part) > 3 else _EVERYDAY
        is_word = (len(part) > 1 or part in "ai") and self._context.probability(part) > least
        return [part] if is_word else []

    def _read_digit(self, token: str) -> Iterator[Option]:
        """Read `hw2` and `in4mation`. A number or a code with more digits stays as it is."""
        match = _ONE_SOUNDED_DIGIT.fullmatch(token)
        if match is None or token.isdigit() or english.spell_out(token) != (token,):
            return
        before, digit, after = match.groups()
        sounded = before + english.SOUNDED_DIGITS[digit] + after
        if len(before + after) > 1 or digit == "10":
            for word, cost in self._speller.words_for(sounded).items():
                if cost < 4:
                    yield self.option([word], cost + _SOUNDED_DIGIT, is_guess=True)
        sides = [self.options(side)[0].words if side else () for side in (before, after)]
        if digit in "24" and all(len(side) != 1 or side in "ud" for side in (before, after)):
            for reading in (english.SOUNDED_DIGITS[digit], digit):
                yield self.option([*sides[0], reading, *sides[1]], _SPLIT_AT_DIGIT, is_guess=True)


def _phrases_by_initials(language: Language, context: Context) -> dict[str, list[tuple[str, ...]]]:
    """Index the FAQ's set phrases of two or three words, such as `prime minister`."""
    counts = context.counts
    following: dict[str, list[str]] = {}
    for (first, second), uses in context.pairs.items():
        is_set = first and second and 4 * uses >= max(counts[first], counts[second]) > 0
        if is_set and min(language.information(first), language.information(second)) > 0.3:
            following.setdefault(first, []).append(second)
    pairs = [(first, second) for first, seconds in following.items() for second in seconds]
    triples = [(*pair, third) for pair in pairs for third in following.get(pair[1], ())]
    phrases: dict[str, list[tuple[str, ...]]] = {}
    for phrase in sorted([*pairs, *triples], key=lambda words: (-counts[words[0]], words)):
        same_initials = phrases.setdefault("".join(word[0] for word in phrase), [])
        if len(same_initials) < 3:
            same_initials.append(phrase)
    return phrases
