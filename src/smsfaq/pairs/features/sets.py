"""Measures of the units that two texts share or do not share."""

from collections.abc import Callable, Mapping
from itertools import product
from typing import Literal

import numpy as np
from rapidfuzz.distance import JaroWinkler
from rapidfuzz.process import cdist

from smsfaq.ragged import Floats
from smsfaq.reranker.features.comparison import Comparison

Whole = Literal["union", "message", "text"]

SHARED, DIFFERING, SWAPPED = "=", "-", "~"
"""The first character of each kind of word feature."""

_CLOSE_SPELLING = 0.9  # the Jaro-Winkler threshold of Cohen et al.
_K1, _B = 1.2, 0.75  # Lucene's defaults for BM25
# Set by hand. Texts that differ in many words give mostly chance swaps, and very many of them.
_MOST_SWAPS = 400


def shared_ratio(message: list[str], text: list[str], whole: Whole, size: int = 1) -> float:
    """The distinct n-grams that both have, as a share of `whole`. The union gives Jaccard."""
    ours, theirs = _ngrams(message, size), _ngrams(text, size)
    among = ours | theirs if whole == "union" else ours if whole == "message" else theirs
    return len(ours & theirs) / max(len(among), 1)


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
    differing = [{*c.message.units} ^ {*text} for text in c.texts]
    sums = [known.idf[sorted(known.numbers[unit] for unit in units)].sum() for units in differing]
    return np.array(sums, np.float32)


def count(
    message: list[str],
    text: list[str],
    among: Callable[[set[str], set[str]], set[str]],
    kind: Callable[[str], object],
) -> int:
    """Count the units of one kind in the set that `among` makes, such as the intersection."""
    return sum(bool(kind(unit)) for unit in among({*message}, {*text}))


def word_features(message: list[str], text: list[str]) -> list[str]:
    """Name each shared unit, each differing one, and each two that may stand for each other."""
    ours, theirs = {*message} - {*text}, {*text} - {*message}
    swaps = product(ours, theirs) if len(ours) * len(theirs) <= _MOST_SWAPS else ()
    return sorted(
        [SHARED + unit for unit in {*message} & {*text}]
        + [DIFFERING + unit for unit in ours | theirs]
        + [SWAPPED + " ".join(sorted(swap)) for swap in swaps]
    )


def summed_word_weights(message: list[str], text: list[str], weights: Mapping[str, float]) -> float:
    """The summed weights of the `word_features`."""
    return sum(weights.get(feature, 0) for feature in word_features(message, text))


def _ngrams(units: list[str], size: int) -> set[tuple[str, ...]]:
    return set(zip(*(units[start:] for start in range(size)), strict=False))
