"""The thesaurus measures of Loukachevitch, Shevelev and Mozharova, on `lemma/part` units."""

import math
from collections.abc import Callable
from functools import lru_cache

from rapidfuzz.distance import Prefix

from smsfaq.indexing.ragged import Floats
from smsfaq.reranker.features.comparison import Comparison
from smsfaq.reranker.features.sequences import each_text
from smsfaq.reranker.features.wordnet import Route, WordNet

WordMeasure = Callable[[Route, WordNet], float]

LONGEST_PATH = 40
"""Twice the depth of WordNet 3.0, so in effect no limit."""

_SHORTEST_ROOT = 4
_ROOT_SHARE = 0.6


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
    c: Comparison, wordnet: WordNet, measure: WordMeasure, relations: str, limit: int
) -> Floats:
    """Fernando and Stevenson's aWb / |a||b| on content words, each word's total capped at 1."""

    def similarity(message: list[str], text: list[str]) -> float:
        words, rows = _routes(wordnet, tuple(message), tuple(text), relations)
        unshared = sum(
            min(1, sum(measure(route, wordnet) for route in row if route.nodes <= limit))
            for row in rows
        )
        shared = words[0] - len(rows)
        return (shared + unshared) / math.sqrt(max(words[0] * words[1], 1))

    return each_text(c, similarity)


def _same_family(one: str, other: str) -> bool:
    """A RuThes concept holds a word's derivatives too. WordNet's do not, so spelling stands in."""
    if one[:_SHORTEST_ROOT] != other[:_SHORTEST_ROOT] or not one.isalpha():
        return one == other
    return Prefix.similarity(one, other) >= _ROOT_SHARE * min(len(one), len(other))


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
        if not any(_same_family(word, other) for other in theirs)
    ]
    return (len(ours), len(theirs)), rows
