"""Measures of the units that two texts share or do not share, from the two papers."""

from collections.abc import Callable
from typing import Literal

import numpy as np
from rapidfuzz.distance import JaroWinkler
from rapidfuzz.process import cdist

from smsfaq.indexing.ragged import Floats
from smsfaq.reranker.features.comparison import Comparison
from smsfaq.reranker.features.sequences import each_spelled, each_text, ngrams

Whole = Literal["union", "message", "text"]

_CLOSE_SPELLING = 0.9
_K1 = 1.2
_B = 0.75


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
        c, lambda one, other: known.idf[sorted(known.numbers[u] for u in {*one} ^ {*other})].sum()
    )


def differing(c: Comparison, kind: Callable[[str], object]) -> Floats:
    """How many distinct units of one kind only one side has."""
    return each_text(c, lambda one, other: sum(bool(kind(unit)) for unit in {*one} ^ {*other}))


def unmatched(c: Comparison, kind: Callable[[str], object]) -> Floats:
    """How many distinct units of one kind only the message has."""
    return each_text(c, lambda one, other: sum(bool(kind(unit)) for unit in {*one} - {*other}))


def shared(c: Comparison, kind: Callable[[str], object]) -> Floats:
    """How many distinct units of one kind both have."""
    return each_text(c, lambda one, other: sum(bool(kind(unit)) for unit in {*one} & {*other}))


def length(c: Comparison, side: Literal["message", "text"], size: Callable[[str], int]) -> Floats:
    """The summed size of one side's units."""
    return each_text(c, lambda message, text: sum(map(size, text if side == "text" else message)))
