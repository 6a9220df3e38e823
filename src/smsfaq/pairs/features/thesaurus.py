"""The thesaurus measures of Loukachevitch, Shevelev and Mozharova, on `lemma/part` units."""

import math
from collections.abc import Callable
from functools import lru_cache

from rapidfuzz.distance import LCSseq, Prefix

from smsfaq.pairs.features.wordnet import Route, WordNet

WordMeasure = Callable[[Route, WordNet], float]

LONGEST_PATH = 40
"""Twice the depth of WordNet 3.0, so in effect no limit."""

# These say when two spellings are one word family. They were set by hand.
_SHORTEST_ROOT = 4
_ROOT_SHARE = 0.6
_ABBREVIATION_LENGTHS = (3, 4)


def leacock_chodorow(route: Route, _: WordNet) -> float:
    """Leacock-Chodorow, scaled to end at 1."""
    return 1 - math.log(route.nodes, LONGEST_PATH)


def linear_path(route: Route, _: WordNet) -> float:
    """The linear variant of Leacock-Chodorow."""
    return 1 - route.nodes / LONGEST_PATH


def lin(route: Route, wordnet: WordNet) -> float:
    """The share of the two concepts' information that their subsumer has."""
    common, both = _information(route, wordnet)
    return common / both if both else 1.0


def jiang_conrath(route: Route, wordnet: WordNet) -> float:
    """The inverse of the information that the subsumer lacks, at most 1."""
    common, both = _information(route, wordnet)
    return 1 / max(both - common, 1)


WORD_MEASURES: dict[str, WordMeasure] = {
    "lch": leacock_chodorow,
    "path": linear_path,
    "lin": lin,
    "jcn": jiang_conrath,
}


def matrix_similarity(
    message: list[str], text: list[str], wordnet: WordNet, name: str, relations: str, limit: int
) -> float:
    """Fernando and Stevenson's aWb / |a||b| on content words, each word's total capped at 1."""
    words, rows = _routes(wordnet, tuple(message), tuple(text), relations)
    unshared = sum(
        min(1, sum(WORD_MEASURES[name](route, wordnet) for route in row if route.nodes <= limit))
        for row in rows
    )
    shared = words[0] - len(rows)
    return (shared + unshared) / math.sqrt(max(words[0] * words[1], 1))


def _same_family(one: str, other: str, wordnet: WordNet) -> bool:
    """Guess from spelling whether one word derives from the other or abbreviates it."""
    short, long = sorted((one, other), key=len)
    if short == long or not short.isalpha():
        return short == long
    has_root = Prefix.similarity(short, long) >= max(_SHORTEST_ROOT, _ROOT_SHARE * len(short))
    is_prefixed = len(short) > _SHORTEST_ROOT and long.endswith(short)
    is_abbreviated = (
        len(short) in _ABBREVIATION_LENGTHS
        and len(long) > len(short) + 1
        and short[0] == long[0]
        and LCSseq.similarity(short, long) == len(short)
        and not wordnet.concepts(short)
    )
    return has_root or is_prefixed or is_abbreviated


def _information(route: Route, wordnet: WordNet) -> tuple[float, float]:
    start, top, end = map(wordnet.information, route[1:])
    # Frequency is inherited only by hypernyms, so a whole can be rarer than its part.
    return 2 * min(start, top, end), start + end


@lru_cache(maxsize=64)
def _routes(
    wordnet: WordNet, message: tuple[str, ...], text: tuple[str, ...], relations: str
) -> tuple[tuple[int, int], list[list[Route]]]:
    """The number of words on each side, and the routes from each word that only the message has."""
    ours, theirs = (
        dict.fromkeys(unit.rpartition("/")[0] for unit in side if not unit.endswith("/other"))
        for side in (message, text)
    )
    rows = [
        [route for other in theirs if (route := wordnet.route(word, other, relations))]
        for word in ours
        if not any(_same_family(word, other, wordnet) for other in theirs)
    ]
    return (len(ours), len(theirs)), rows
