"""BM25 in process, with Lucene's formula so that a search server finds the same entries."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from smsfaq.indexing.analysers import SEARCH_FIELDS
from smsfaq.indexing.corpus import Corpus
from smsfaq.indexing.fields import Field
from smsfaq.indexing.stores.store import Query
from smsfaq.ragged import Floats, Ints

# Lucene's defaults.
_K1 = 1.2
_B = 0.75


def bm25_weights(field: Field) -> Floats:
    """Return the BM25 score of each item of the field's bags."""
    bags, lengths = field.bags, field.spans.lengths
    texts_with = np.bincount(bags.units)
    idf = np.log1p((len(lengths) - texts_with + 0.5) / (texts_with + 0.5)).astype(np.float32)
    damping = (_K1 * (1 - _B + _B * _rounded(lengths) / lengths.mean())).astype(np.float32)
    weights: Floats = bags.counts / (bags.counts + damping.repeat(bags.spans.lengths))
    weights *= idf[bags.units]
    return weights


def _rounded(lengths: Ints) -> Ints:
    """Round lengths down as Lucene stores them: beyond 24, to four significant bits."""
    excess = np.maximum(lengths - 24, 0)
    rounded: Ints = lengths - excess % 2 ** np.maximum(np.frexp(excess)[1] - 4, 0)
    return rounded


def best_rows(scores: Floats, limit: int) -> Ints:
    """Return the rows of the highest positive scores, best first and lowest first among equals."""
    # The blocks' maxima give a lower bound that few rows reach, so only those rows are sorted.
    starts = np.arange(0, len(scores), max(1, len(scores) // (8 * limit)))
    bests = np.maximum.reduceat(scores, starts)
    bests.sort()
    rows = (scores >= max(bests[-min(limit, len(bests))], 1e-9)).nonzero()[0]
    return rows.take((-scores.take(rows)).argsort(kind="stable")[:limit])


class Bm25:
    """An inverted index over all the search fields. Each wording is a document."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._postings = {name: _Postings(corpus.texts.field(name)) for name in SEARCH_FIELDS}

    def search(self, queries: Sequence[Query], limit: int) -> list[list[int]]:
        """Return each query's best entries, each entry judged by its best wording."""
        return [self._search(query, limit) for query in queries]

    def _search(self, query: Query, limit: int) -> list[int]:
        found = [
            (*self._postings[name].of(unit), boost)
            for name, boosts in query.fields.items()
            for unit, boost in boosts.items()
        ]
        if not found:
            return []
        rows, weights, boosts = zip(*found, strict=True)
        gains = np.concatenate(weights) * np.array(boosts).repeat(list(map(len, rows)))
        scores = np.bincount(np.concatenate(rows), gains, len(self._corpus.tokens))
        best = self._corpus.spans.maxima(scores.astype(np.float32))
        if query.domain is not None:
            best *= self._corpus.in_domain(query.domain)
        entries: list[int] = best_rows(best, limit).tolist()
        return entries


class _Postings:
    """One field's wordings and scores, by unit."""

    def __init__(self, field: Field) -> None:
        order = np.argsort(
            field.bags.units.astype(np.min_scalar_type(len(field.units.names))), kind="stable"
        )
        self._numbers = field.units.numbers
        self._rows = field.bags.spans.row_numbers()[order].astype(np.int32)
        self._weights = bm25_weights(field)[order]
        self._bounds: list[int] = [0, *np.bincount(field.bags.units).cumsum().tolist()]

    def of(self, unit: str) -> tuple[NDArray[np.int32], Floats]:
        number = self._numbers[unit]
        span = slice(self._bounds[number], self._bounds[number + 1])
        return self._rows[span], self._weights[span]
