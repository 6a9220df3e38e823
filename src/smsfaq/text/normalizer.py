"""Turn an SMS into standard words, keeping the other ways in which it could be read."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from smsfaq.text.context import EDGE, Context
from smsfaq.text.language import Language, load_language
from smsfaq.text.lexicon import Lexicon, Option
from smsfaq.text.padding import Padding, by_first_word
from smsfaq.text.tokens import join_words, require_short, tokenize

# A guess at a word costs less in a noisy message. All five figures are set by hand.
_GUESS_IN_CLEAN_TEXT = 4.5
_GUESS_IN_NOISY_TEXT = 0.8
_FULLY_NOISY_SHARE = 0.4
_JOIN = 4.0
_LEAST_WEIGHT = 0.004


@dataclass(frozen=True, slots=True)
class Reading:
    """A normalised message."""

    typed: tuple[str, ...]
    words: tuple[str, ...]
    """The best reading."""
    alternatives: tuple[Mapping[str, float], ...]
    """For each word, what else it could be, with the odds against that word."""
    sources: tuple[str, ...]
    """The token behind each word. It is empty for a split, a join or one of the user's terms."""

    @classmethod
    def literal(cls, tokens: Sequence[str]) -> Reading:
        """Take tokens as they are."""
        return cls(tuple(tokens), tuple(tokens), ({},) * len(tokens), ("",) * len(tokens))

    def without_padding(self, padding: Padding) -> Reading:
        """Leave out greetings and the like, which would only blur a comparison."""
        kept = padding.kept_places(self.words)
        if len(kept) == len(self.words):
            return self
        return Reading(
            tuple(self.typed[place] for place in padding.kept_places(self.typed)),
            tuple(self.words[place] for place in kept),
            tuple(self.alternatives[place] for place in kept),
            tuple(self.sources[place] for place in kept),
        )

    @property
    def text(self) -> str:
        """The best reading as text."""
        return join_words(self.words)


@dataclass(slots=True)
class _Arc:
    """An option laid over the tokens from `start` up to `end`."""

    option: Option
    start: int
    end: int
    steps: list[tuple[float, _Arc]]
    """The cost of coming here from each arc that ends at `start`."""
    cost_before: float = 0.0
    cost_after: float = math.inf


class Normalizer:
    """A noisy-channel decoder that knows the vocabulary and word pairs of one FAQ."""

    def __init__(
        self,
        language: Language,
        texts: Sequence[Sequence[str]] = (),
        terms: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        """Learn from the FAQ's tokenised `texts`; `terms` are the user's own abbreviations."""
        self._language = language
        self._context = Context(language, texts)
        own = {" ".join(tokenize(short)): meanings for short, meanings in (terms or {}).items()}
        self._terms = own
        self._lexicon = Lexicon(language, self._context, own)
        longest_first = sorted(map(str.split, own), key=len, reverse=True)
        self._phrases = by_first_word(phrase for phrase in longest_first if len(phrase) > 1)

    def read(self, tokens: Sequence[str]) -> Reading:
        """Find the best reading of a tokenised message, and the close alternatives."""
        pieces = self._join_terms(list(tokens))
        ending_at = self._lattice(pieces)
        for arc in ending_at[-1]:
            arc.cost_after = 0.0
        for arcs in reversed(ending_at):
            for arc in arcs:
                for step, previous in arc.steps:
                    previous.cost_after = min(previous.cost_after, step + arc.cost_after)

        arc = min(ending_at[-1], key=lambda last: last.cost_before)
        least_cost, path = arc.cost_before, []
        while arc.steps:
            path.append(arc)
            arc = min(arc.steps, key=lambda step: step[0] + step[1].cost_before)[1]

        words: list[str] = []
        sources: list[str] = []
        alternatives: list[Mapping[str, float]] = []
        for best in reversed(path):
            rivals: dict[str, float] = {}
            for arc in (arc for arcs in ending_at[best.start + 1 : best.end + 2] for arc in arcs):
                odds = math.exp(least_cost - arc.cost_before - arc.cost_after)
                if arc.start < best.end and odds > _LEAST_WEIGHT:
                    for word in arc.option.words:
                        if word not in best.option.words and odds > rivals.get(word, 0.0):
                            rivals[word] = odds
            words += best.option.words
            alternatives += [rivals] * len(best.option.words)
            is_alone = len(best.option.words) == best.end - best.start == 1
            is_open = is_alone and pieces[best.start] not in self._terms
            sources += [pieces[best.start] if is_open else ""] * len(best.option.words)
        return Reading(tuple(tokens), tuple(words), tuple(alternatives), tuple(sources))

    def _join_terms(self, tokens: list[str]) -> list[str]:
        """Make one token of each of the user's terms that has several words."""
        for start, token in enumerate(tokens):
            for phrase in self._phrases.get(token, ()):
                if tuple(tokens[start : start + len(phrase)]) == phrase:
                    tokens[start : start + len(phrase)] = [" ".join(phrase)]
                    break
        return tokens

    def _lattice(self, tokens: Sequence[str]) -> list[list[_Arc]]:
        """Return the arcs that end at each position, each with the cheapest way to reach it."""
        noisy = sum(not self._lexicon.is_standard(token) for token in tokens)
        noise = min(1.0, noisy / (_FULLY_NOISY_SHARE * len(tokens) or 1))
        guess_cost = _GUESS_IN_CLEAN_TEXT + noise * (_GUESS_IN_NOISY_TEXT - _GUESS_IN_CLEAN_TEXT)
        surprise = self._context.surprise
        options = [self._lexicon.options(token) for token in tokens]
        ending_at = [[_Arc(Option((EDGE,), 0.0, 1.0, False), 0, 0, [])]]
        for end in range(1, len(tokens) + 1):
            spans = [(end - 1, option) for option in options[end - 1]]
            if end > 1:
                spans += [(end - 2, option) for option in self._joins(*options[end - 2 : end])]
            arcs = []
            for start, option in spans:
                words, cost, probability, is_guess = option
                cost += is_guess * guess_cost
                steps = [
                    (cost + surprise(previous.option.words[-1], words[0], probability), previous)
                    for previous in ending_at[start]
                ]
                before = min([step + previous.cost_before for step, previous in steps])
                arcs.append(_Arc(option, start, end, steps, before))
            ending_at.append(arcs)
        return ending_at

    def _joins(self, left: list[Option], right: list[Option]) -> list[Option]:
        """Read two tokens as one of the FAQ's words: `pass word`."""
        return [
            self._lexicon.option([word], one.cost + other.cost + _JOIN, is_guess=False)
            for one in left[:2]
            for other in right[:2]
            if (word := "".join(one.words + other.words)) in self._context.counts
            and len(word) > 4
            and word.isalpha()
            and len(self._language.stems(word)) == 1
        ]


def normalize(text: str, language: str = "en") -> str:
    """Return a message in standard words, with no FAQ to go by."""
    require_short(text)
    return _general_normalizer(language).read(tokenize(text)).text


@cache
def _general_normalizer(language: str) -> Normalizer:
    return Normalizer(load_language(language))
