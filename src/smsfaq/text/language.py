"""A language's stemmer, word frequencies and word lists."""

import math
import re
import threading
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache

import langcodes
import Stemmer
import wordfreq

from smsfaq.errors import InputError
from smsfaq.text import english
from smsfaq.text.forms import plain
from smsfaq.text.wordlists import WordLists

_CODE = re.compile(r"([a-z]{2,3})(?:[-_][a-z0-9]+)*")
_DIGITS_OR_LETTERS = re.compile(r"[\d.,:]+|\D+")
_THOUSANDS_COMMA = re.compile(r",(?=(?:\d\d,)*\d{3}\b)")
_YEAR = re.compile(r"(19|20)?[0-9]{2}")
_LISTED_AS = {"no": "nb", "tl": "fil", "hr": "sh", "sr": "sh", "bs": "sh"}
# wordfreq has 100 bands to a power of ten. Words beyond this band, set by hand, are mostly junk.
_RAREST_BAND = 730
_COMPOUND = 1e-11  # the least product of the two halves' frequencies, set by hand


class Language:
    """Any language works; one without a stemmer or some list just goes without."""

    def __init__(self, code: str) -> None:
        self.code = code
        self.is_english = code == "en"
        self.lists = WordLists.load(code)
        spell_out = english.spell_out if self.is_english else lambda word: (word,)
        self.spell_out = lru_cache(maxsize=10_000)(spell_out)
        self._stemmer_lock = threading.Lock()
        try:
            self._stemmer = Stemmer.Stemmer(code, 0)
        except KeyError:
            self._stemmer = None

    @cached_property
    def frequencies(self) -> dict[str, float]:
        """Each known word's share of running text, the commonest first."""
        listed, lists = word_frequencies(self.code, "best"), self.lists
        # wordfreq has the l' of l'eau without its apostrophe.
        elided = (word for word in (*lists.function_words, *lists.negations) if word.endswith("'"))
        listed.update({word: listed[word[:-1]] for word in elided if word[:-1] in listed})
        return listed

    def synonyms(self, stem: str) -> Sequence[str]:
        """Return the stems that often stand for one. A year may come without its century."""
        if year := _YEAR.fullmatch(stem):
            return [stem[2:]] if year[1] else [f"19{stem}", f"20{stem}"]
        return self._synonyms.get(stem, ())

    @cached_property
    def _synonyms(self) -> dict[str, list[str]]:
        table: dict[str, list[str]] = {}
        for words in self.lists.synonyms:
            stems = [self.stems(word)[0] for word in words]
            for stem in stems:
                table.setdefault(stem, []).extend(other for other in stems if other != stem)
        return table

    def stems(self, word: str) -> list[str]:
        """Return the index terms of a word: `didn't` has two, and so has `500mg`."""
        runs = [run for whole in self.spell_out(word) for run in _DIGITS_OR_LETTERS.findall(whole)]
        runs = [part for run in runs for part in self._split_compound(run)]
        stems = [self._stem(_THOUSANDS_COMMA.sub("", plain(run))) for run in runs]
        return [stem for stem in stems if stem] or [word]

    def _stem(self, word: str) -> str:
        if word in self._fixed_stems or self._stemmer is None:
            return self._fixed_stems.get(word, word)
        with self._stemmer_lock:
            return str(self._stemmer.stemWord(word))

    @cached_property
    def _fixed_stems(self) -> dict[str, str]:
        """Words that bypass the stemmer. Every word of a group gets the first one as its stem."""
        lists = self.lists
        groups: list[Sequence[str]] = [[word] for word in lists.function_words]
        groups += [*lists.question_words, *lists.numbers, lists.negations]
        return {plain(word): plain(group[0]) for group in groups for word in group}

    def _split_compound(self, word: str) -> tuple[str, ...]:
        """Split an unknown word that is two common ones run together: `telephonebased`."""
        known = self.frequencies
        if not 7 < len(word) < 30 or word in known or word.startswith(("dis", "non")):
            return (word,)
        splits = ((word[:cut], word[cut:]) for cut in range(3, len(word) - 3))
        left, right = max(splits, key=lambda pair: known.get(pair[0], 0) * known.get(pair[1], 0))
        return (left, right) if known.get(left, 0) * known.get(right, 0) > _COMPOUND else (word,)

    def may_be_slip_for(self, token: str, word: str) -> bool:
        """Tell a misspelling from a long word that only looks like another, as `emigration` does.

        Frequency lists hold both, but a misspelling is far rarer than the word that was meant.
        """
        frequency = self.frequencies.get(token, 0.0)
        is_listed = len(token) > 7 and frequency > 1e-7
        return not is_listed or self.frequencies.get(word, 0.0) > 30 * frequency

    def is_content_word(self, word: str) -> bool:
        """Tell words that say what a message is about from function words."""
        if function_words := self.lists.function_words:
            return not function_words.issuperset(self.spell_out(word))
        return self.information(word) > 0.1

    def information(self, word: str) -> float:
        """Rate how much a word says by itself, from near 0 for `the` to 1 for a rare word."""
        if self.lists.function_words.issuperset(words := self.spell_out(word)):
            return 0.3 if words[0] in self.lists.asking else 0.1
        if word[0].isdigit() or word in self.lists.negations:
            return 0.6
        if not self.frequencies:
            return min(1.0, 0.15 * len(word))
        rarity = -math.log10(self.frequencies.get(word, 1e-9))
        return min(1.0, max(0.1, (rarity - 1.8) / 3.6))


_shared_language = cache(Language)


def load_language(code: str) -> Language:
    """Return the language of an ISO 639 code, such as `en`, `hi` or `pt-BR`."""
    match = _CODE.fullmatch(code.lower())
    if match is None:
        raise InputError(f"'{code}' is not a language code. Use one such as en, hi, es or sw.")
    return _shared_language(langcodes.Language.get(match[1]).language or match[1])


def word_frequencies(code: str, size: str) -> dict[str, float]:
    """Return one of wordfreq's lists, or nothing for a language that it lacks."""
    listed = _LISTED_AS.get(code, code)
    if listed not in wordfreq.available_languages(size):
        return {}
    frequencies: dict[str, float] = {}
    for band, words in enumerate(wordfreq.get_frequency_list(listed, size)[:_RAREST_BAND]):
        frequencies.update(dict.fromkeys(words, 10 ** (-band / 100)))
    return frequencies
