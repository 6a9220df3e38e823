"""Measures of the units that two texts share or do not share."""

from collections.abc import Callable, Mapping
from itertools import product
from typing import Literal

import numpy as np
from rapidfuzz.distance import JaroWinkler
from rapidfuzz.process import cdist

from smsfaq.pairs.features.sequences import each_spelled, each_text, ngrams
from smsfaq.ragged import Floats
from smsfaq.reranker.features.comparison import Comparison

Whole = Literal["union", "message", "text"]

SHARED, DIFFERING, SWAPPED = "=", "-", "~"
"""The first character of each kind of cue."""

_CLOSE_SPELLING = 0.9
_K1 = 1.2
_B = 0.75
# Among more, chance pairs drown the real ones, and their number grows with the square.
_MOST_SWAPS = 400


def shared_ratio(c: Comparison, whole: Whole, size: int = 1) -> Floats:
    """The distinct n-grams that both have, as a share of `whole`. The union gives Jaccard."""

    def ratio(message: str, text: str) -> float:
        ours, theirs = set(ngrams(message, size)), set(ngrams(text, size))
        among = ours | theirs if whole == "union" else ours if whole == "message" else theirs
        return len(ours & theirs) / max(len(among), 1)

    return each_spelled(c, ratio)


def soft_tfidf(c: Comparison) -> Floats:
    """Soft-TF-IDF (Cohen et al. 2003): each unit pairs with the text's closest spelling.

    The field must hold the message, so that every unit has a weight.
    """
    known = c.field.units
    units = list(dict.fromkeys(c.message.units))
    others = [known.names[number] for number in c.text_units.tolist()]
    likeness = cdist(units, others, scorer=JaroWinkler.similarity, score_cutoff=_CLOSE_SPELLING)
    closest = likeness == c.spans.maxima(likeness).repeat(c.spans.lengths, axis=1)
    partners = c.spans.maxima(likeness * closest * c.field.tfidf[c.positions])
    scores: Floats = c.message.tfidf[[known.numbers[unit] for unit in units]] @ partners
    return scores


def bm25(c: Comparison, mean_length: float) -> Floats:
    """BM25 with the message as the query, in a collection whose texts have `mean_length` units."""
    counts = c.field.bags.counts[c.positions]
    damping = _K1 * (1 - _B + _B * c.field.spans.lengths[c.rows] / mean_length)
    gains = c.field.units.idf[c.text_units] * counts / (counts + damping.repeat(c.spans.lengths))
    return c.spans.sums((gains * (c.message.tfidf[c.text_units] > 0)).astype(np.float32))


def differing_idf(c: Comparison) -> Floats:
    """The summed IDF of the units that only one side has. The field must hold the message."""
    known = c.field.units
    return each_text(
        c,
        lambda one, other: float(
            known.idf[sorted(known.numbers[u] for u in {*one} ^ {*other})].sum()
        ),
    )


def count(
    c: Comparison, among: Callable[[set[str], set[str]], set[str]], kind: Callable[[str], object]
) -> Floats:
    """How many units of one kind are `among` the two sides', such as in their intersection."""
    return each_text(c, lambda one, other: sum(bool(kind(u)) for u in among({*one}, {*other})))


def cues(message: list[str], text: list[str]) -> list[str]:
    """Name each shared unit, each differing one, and each two that may stand for each other."""
    ours, theirs = {*message} - {*text}, {*text} - {*message}
    swaps = product(ours, theirs) if len(ours) * len(theirs) <= _MOST_SWAPS else ()
    return sorted(
        [SHARED + unit for unit in {*message} & {*text}]
        + [DIFFERING + unit for unit in ours | theirs]
        + [SWAPPED + " ".join(sorted(swap)) for swap in swaps]
    )


def weighted_cues(c: Comparison, weights: Mapping[str, float]) -> Floats:
    """The summed weights of the `cues`."""
    return each_text(c, lambda one, other: sum(weights.get(cue, 0) for cue in cues(one, other)))


def length(c: Comparison, side: Literal["message", "text"], size: Callable[[str], int]) -> Floats:
    """The summed size of one side's units."""
    return each_text(c, lambda message, text: sum(map(size, text if side == "text" else message)))
