"""Gather the entries worth a closer look, by BM25 and by vector."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from smsfaq.indexing.bm25 import best_rows
from smsfaq.indexing.catalog import Catalog
from smsfaq.indexing.ragged import Floats, Ints
from smsfaq.indexing.store import Searcher
from smsfaq.retrieval.query import build_query
from smsfaq.text.normalizer import Reading

_BY_BM25 = 10
_BY_VECTOR = 6
_FEWEST = 8


@dataclass(frozen=True, slots=True)
class Candidates:
    """A message and the entries that may answer it. No store's raw score goes any further."""

    reading: Reading
    vector: Floats | None
    entries: Ints


def retrieve(
    readings: Sequence[Reading],
    vectors: Sequence[Floats | None],
    catalog: Catalog,
    searcher: Searcher,
    domain: str | None = None,
) -> list[Candidates]:
    """Find each message's candidates, with one call to the store."""
    hits = searcher.search([build_query(r, catalog, domain) for r in readings], _BY_BM25)
    return [
        Candidates(reading, vector, _pool(reading, vector, set(found), catalog, domain))
        for reading, vector, found in zip(readings, vectors, hits, strict=True)
    ]


def _pool(
    reading: Reading, vector: Floats | None, found: set[int], catalog: Catalog, domain: str | None
) -> Ints:
    allowed = None if domain is None else np.flatnonzero(catalog.in_domain(domain))
    verbatim = catalog.entries_by_tokens.get(reading.typed, [])
    verbatim = [entry for entry in verbatim if domain in (None, catalog.domains[entry])]
    found.update(verbatim[:_BY_BM25])
    if vector is not None and catalog.space is not None:
        similarities = catalog.space.rough_similarities(vector)
        if allowed is None:
            found.update(best_rows(similarities, _BY_VECTOR).tolist())
        else:
            found.update(allowed[best_rows(similarities[allowed], _BY_VECTOR)].tolist())
    if len(found) < _FEWEST:
        rest = range(len(catalog.entries)) if allowed is None else allowed.tolist()
        found.update(list(islice((e for e in rest if e not in found), _FEWEST - len(found))))
    return np.array(sorted(found), np.intp)
