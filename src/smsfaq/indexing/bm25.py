"""BM25 in process, with Lucene's formula so that a search server finds the same entries."""

from collections.abc import Sequence

import numpy as np

from smsfaq.indexing.analysers import SEARCH_FIELDS
from smsfaq.indexing.catalog import Catalog
from smsfaq.indexing.fields import Field
from smsfaq.indexing.ragged import Floats, Ints, Spans
from smsfaq.indexing.store import Query

_K1 = 1.2
_B = 0.75


def bm25_weights(field: Field) -> Floats:
    """Return the BM25 score of each item of the field's bags."""
    bags, lengths = field.bags, field.spans.lengths
    texts_with = np.bincount(bags.units)
    idf = np.log1p((len(lengths) - texts_with + 0.5) / (texts_with + 0.5)).astype(np.float32)
    damping = (_K1 * (1 - _B + _B * lengths / lengths.mean())).astype(np.float32)
    weights: Floats = bags.counts / (bags.counts + damping.repeat(bags.spans.lengths))
    weights *= idf[bags.units]
    return weights


def best_rows(scores: Floats, limit: int) -> Ints:
    """Return the rows of the highest scores, best first and lowest row first among equals."""
    least = np.partition(scores, -limit)[-limit] if len(scores) > limit else -np.inf
    rows = np.flatnonzero(scores >= least)
    return rows[np.argsort(-scores[rows], kind="stable")[:limit]]


class Bm25:
    """An inverted index over all the search fields. Each wording is a document."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._numbers: dict[str, tuple[dict[str, int], int]] = {}
        rows, weights, lengths = [], [], []
        offset = 0
        for name in SEARCH_FIELDS:
            field = catalog.texts.field(name)
            self._numbers[name] = (field.units.numbers, offset)
            offset += len(field.units.numbers)
            order = np.argsort(field.bags.units, kind="stable")
            rows.append(field.bags.spans.row_numbers()[order].astype(np.int32))
            weights.append(bm25_weights(field)[order])
            lengths.append(np.bincount(field.bags.units))
        self._rows, self._weights = np.concatenate(rows), np.concatenate(weights)
        self._postings = Spans.from_lengths(np.concatenate(lengths))

    def search(self, queries: Sequence[Query], limit: int) -> list[list[int]]:
        """Return each query's best entries, each entry judged by its best wording."""
        return [self._search(query, limit) for query in queries]

    def _search(self, query: Query, limit: int) -> list[int]:
        units: list[int] = []
        boosts: list[float] = []
        for name, weights in query.fields.items():
            numbers, offset = self._numbers[name]
            units += [numbers[unit] + offset for unit in weights]
            boosts += weights.values()
        if not units:
            return []
        positions, spans = self._postings.select(np.array(units, np.intp))
        gains = self._weights[positions] * np.array(boosts, np.float32).repeat(spans.lengths)
        scores = np.bincount(self._rows[positions], gains, len(self._catalog.tokens))
        best = scores.astype(np.float32)
        if len(best) > len(self._catalog.entries):
            best = self._catalog.spans.maxima(best)
        if query.domain is not None:
            best *= self._catalog.in_domain(query.domain)
        found = np.flatnonzero(best > 0)
        entries: list[int] = found[best_rows(best[found], limit)].tolist()
        return entries
