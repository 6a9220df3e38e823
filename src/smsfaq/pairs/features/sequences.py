"""Measures of units in their order, from Amaral's paper. The text is the reference translation."""

import math
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import islice, pairwise

import numpy as np
from rapidfuzz.distance import LCSseq, Levenshtein

from smsfaq.ragged import Floats
from smsfaq.reranker.features.comparison import Comparison

# The limits of tercom, and sacrebleu's on the work for one pair.
_LONGEST_SHIFT = 10
_FARTHEST_SHIFT = 50
_MOST_SHIFTS_TRIED = 1000


def each_text(c: Comparison, measure: Callable[[list[str], list[str]], float]) -> Floats:
    """Apply a measure of the message's units and one text's units to every text."""
    return np.array([measure(c.message.units, text) for text in c.texts], np.float32)


def each_spelled(c: Comparison, measure: Callable[[str, str], float]) -> Floats:
    """As `each_text`, with one character standing for each unit, since strings are fast."""
    return each_text(c, lambda message, text: measure(*_spell(tuple(message), tuple(text))))


def common_subsequence(c: Comparison) -> Floats:
    """The length of the longest common subsequence."""
    return each_spelled(c, LCSseq.similarity)


def compression_distance(c: Comparison) -> Floats:
    """Normalised compression distance (Li et al. 2004) under Deflate."""

    def distance(message: list[str], text: list[str]) -> float:
        shorter, longer = sorted((_compressed_size(message), _compressed_size(text)))
        return (_compressed_size(message + text) - shorter) / longer

    return each_text(c, distance)


def bleu(c: Comparison, order: int) -> Floats:
    """BLEU (Papineni et al. 2002), adding one to the counts above unigrams (Lin and Och 2004)."""

    def score(message: str, text: str) -> float:
        shared = _shared_ngrams(message, text)
        precisions = [
            (shared[n] + (n > 1)) / (max(len(message) - n + 1, 1) + (n > 1))
            for n in range(1, order + 1)
        ]
        brevity = math.exp(min(0, 1 - len(text) / len(message)))
        return brevity * math.pow(math.prod(precisions), 1 / order)

    return each_spelled(c, score)


def meteor(c: Comparison) -> Floats:
    """METEOR (Banerjee and Lavie 2005) on exact matches, with NLTK's parameters and alignment."""

    def score(message: str, text: str) -> float:
        matches, unused_from = [], dict[str, int]()
        for position in reversed(range(len(message))):
            unit = message[position]
            if (found := text.rfind(unit, 0, unused_from.get(unit))) >= 0:
                unused_from[unit] = found
                matches.append((position, found))
        if not matches:
            return 0.0
        chunks = 1 + sum((i - k, j - m) != (1, 1) for (i, j), (k, m) in pairwise(matches))
        harmonic_mean = len(matches) / (0.9 * len(text) + 0.1 * len(message))
        return harmonic_mean * (1 - 0.5 * (chunks / len(matches)) ** 3)

    return each_spelled(c, score)


def word_error_rate(c: Comparison) -> Floats:
    """Insertions, deletions and substitutions for each unit of the text."""
    return each_spelled(c, lambda message, text: Levenshtein.distance(message, text) / len(text))


def translation_error_rate(c: Comparison) -> Floats:
    """TER (Snover et al. 2006): as the word error rate, but moving a phrase is one edit."""
    return each_spelled(c, lambda message, text: _edits_with_shifts(message, text) / len(text))


def unmatched_runs(c: Comparison, summary: Callable[[list[int]], int]) -> Floats:
    """Sum up the lengths of the message's stretches before, between and after shared units."""

    def measure(message: str, text: str) -> float:
        marks = "".join(" " if unit in text else "x" for unit in message)
        return summary([len(run) for run in marks.split(" ")])

    return each_spelled(c, measure)


def longest_addition(c: Comparison) -> Floats:
    """The most new units that the message has in one place, less those that they replace."""

    def measure(message: str, text: str) -> float:
        edits = SequenceMatcher(None, message, text, autojunk=False).get_opcodes()
        return max(
            sum(unit not in text for unit in message[start:end]) - (text_end - text_start)
            for _, start, end, text_start, text_end in edits
        )

    return np.maximum(each_spelled(c, measure), 0)


def ngrams(units: str, size: int) -> list[str]:
    """Return the runs of `size` units in a spelled text."""
    return [units[start : start + size] for start in range(len(units) - size + 1)]


@lru_cache(maxsize=256)
def _spell(message: tuple[str, ...], text: tuple[str, ...]) -> tuple[str, str]:
    letters = {unit: chr(number) for number, unit in enumerate(dict.fromkeys(message + text))}
    return "".join(map(letters.__getitem__, message)), "".join(map(letters.__getitem__, text))


def _compressed_size(units: list[str]) -> int:
    # Raw Deflate has no header to dilute a short text.
    return len(zlib.compress(" ".join(units).encode(errors="replace") + b" ", wbits=-15))


# Representations often spell a pair alike, so these two caches save most of the work.
@lru_cache(maxsize=256)
def _shared_ngrams(message: str, text: str) -> Counter[int]:
    shared: Counter[int] = Counter()
    for size in range(1, 10):
        shared[size] = (Counter(ngrams(message, size)) & Counter(ngrams(text, size))).total()
        if not shared[size]:
            break
    return shared


@lru_cache(maxsize=256)
def _edits_with_shifts(message: str, text: str) -> int:
    shifts, tries_left, edits = 0, _MOST_SHIFTS_TRIED, Levenshtein.distance(message, text)
    while tried := list(islice(_shifted(message, text), tries_left)):
        tries_left -= len(tried)
        fewest, _, best = min(
            ((Levenshtein.distance(moved, text), -size, moved) for size, moved in tried),
            key=lambda shift: shift[:2],
        )
        if fewest >= edits:
            break
        shifts, edits, message = shifts + 1, fewest, best
    return shifts + edits


def _shifted(message: str, text: str) -> Iterator[tuple[int, str]]:
    """Move each misplaced phrase of the message to where the text has it; give its size too."""
    right_in_message, right_in_text, after = set[int](), set[int](), [0]
    for tag, start, end, text_start, text_end in Levenshtein.opcodes(message, text).as_list():
        after += [min(start + step + 1, end) for step in range(text_end - text_start)]
        if tag == "equal":
            right_in_message.update(range(start, end))
            right_in_text.update(range(text_start, text_end))
    for start in range(len(message)):
        for end in range(start + 1, min(start + _LONGEST_SHIFT, len(message)) + 1):
            phrase, rest = message[start:end], message[:start] + message[end:]
            found = text.find(phrase, max(0, start - _FARTHEST_SHIFT))
            if found < 0:
                break
            if right_in_message.issuperset(range(start, end)):
                continue
            while 0 <= found <= start + _FARTHEST_SHIFT:
                if not right_in_text.issuperset(range(found, found + len(phrase))):
                    for target in dict.fromkeys(after[found : found + len(phrase) + 1]):
                        place = target - len(phrase) if target > end else target
                        yield len(phrase), rest[:place] + phrase + rest[place:]
                found = text.find(phrase, found + 1)
