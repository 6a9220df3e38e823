"""Measures that depend on the order of units. The text acts as the reference translation."""

import zlib
from collections.abc import Callable
from difflib import SequenceMatcher
from types import SimpleNamespace

from rapidfuzz.distance import Levenshtein

# Stems and synonyms are features of their own, so METEOR is told to match neither.
_EXACT_MATCHES = {
    "preprocess": str,
    "stemmer": SimpleNamespace(stem=str),
    "wordnet": SimpleNamespace(synsets=lambda _: []),
}


def compression_distance(message: list[str], text: list[str]) -> float:
    """Normalised compression distance (Li et al. 2004) under Deflate."""
    shorter, longer = sorted((_compressed_size(message), _compressed_size(text)))
    return (_compressed_size(message + text) - shorter) / longer


def bleu(message: list[str], text: list[str], order: int) -> float:
    """BLEU (Papineni et al. 2002), adding one to the counts above unigrams (Lin and Och 2004)."""
    from nltk.translate.bleu_score import SmoothingFunction, sentence_bleu  # slow to import

    return float(sentence_bleu([text], message, [1 / order] * order, SmoothingFunction().method2))


def meteor(message: list[str], text: list[str]) -> float:
    """METEOR (Banerjee and Lavie 2005) on exact matches."""
    from nltk.translate.meteor_score import single_meteor_score  # slow to import

    return float(single_meteor_score(text, message, **_EXACT_MATCHES))


def word_error_rate(message: list[str], text: list[str]) -> float:
    """Insertions, deletions and substitutions for each unit of the text."""
    return Levenshtein.distance(message, text) / len(text)


def unmatched_runs(message: list[str], text: list[str], summary: Callable[[list[int]], int]) -> int:
    """Summarise the lengths of the message's stretches before, between and after shared units."""
    known = set(text)
    marks = "".join(" " if unit in known else "x" for unit in message)
    return summary([len(run) for run in marks.split(" ")])


def longest_addition(message: list[str], text: list[str]) -> int:
    """The most new units that the message has in one place, less those that they replace."""
    known = set(text)
    edits = SequenceMatcher(None, message, text, autojunk=False).get_opcodes()
    additions = (
        sum(unit not in known for unit in message[start:end]) - (text_end - text_start)
        for _, start, end, text_start, text_end in edits
    )
    return max(0, *additions)


def _compressed_size(units: list[str]) -> int:
    # Raw Deflate has no header, which would outweigh a short text.
    return len(zlib.compress(" ".join(units).encode(errors="replace") + b" ", wbits=-15))
