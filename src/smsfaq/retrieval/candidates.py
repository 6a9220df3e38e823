"""Gather the entries worth a closer look, by BM25 and by vector."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from smsfaq.encoders.encoded import Encoded
from smsfaq.indexing.bm25 import best_rows
from smsfaq.indexing.corpus import Corpus
from smsfaq.indexing.stores.store import Searcher
from smsfaq.ragged import Ints
from smsfaq.retrieval.query import build_query
from smsfaq.text.normalizer import Reading

# Set by hand, to hold the right entry for nearly all of FIRE's training messages.
_BY_BM25 = 10
_BY_VECTOR = 6
_BY_ANSWER = 3
# An outcome lists five matches, and a margin needs one more.
_FEWEST = 6


@dataclass(frozen=True, slots=True)
class Candidates:
    """A question and the entries that may answer it. No store's raw score goes any further."""

    reading: Reading
    encoded: Encoded | None
    entries: Ints


def search(
    corpus: Corpus, searcher: Searcher, readings: Sequence[Reading], domain: str | None
) -> list[list[int]]:
    """Return each question's best entries by BM25, with one call to the store."""
    queries = [build_query(reading, corpus, domain) for reading in readings]
    return searcher.search(queries, _BY_BM25 + _BY_VECTOR * (corpus.space is None))


def gather(
    corpus: Corpus,
    readings: Sequence[Reading],
    encodings: Sequence[Encoded | None],
    hits: Sequence[list[int]],
    domain: str | None,
) -> list[Candidates]:
    """Join each question's hits with the entries that are nearest by vector."""
    return [
        Candidates(reading, encoded, _pool(reading, encoded, own, corpus, domain))
        for reading, encoded, own in zip(readings, encodings, hits, strict=True)
    ]


def _pool(
    reading: Reading, encoded: Encoded | None, hits: list[int], corpus: Corpus, domain: str | None
) -> Ints:
    owners = [e for e in corpus.owners(reading) or () if domain in (None, corpus.domains[e])]
    found = {*hits, *owners[:_BY_BM25]}
    for space, most in [(corpus.space, _BY_VECTOR), (corpus.answer_space, _BY_ANSWER)]:
        if encoded and space:
            similarities = space.rough_similarities(encoded.vector)
            if domain is not None:
                similarities *= corpus.in_domain(domain)
            found.update(best_rows(similarities, most).tolist())
    if (lacking := _FEWEST - sum(entry < corpus.shown for entry in found)) > 0:
        rest = (e for e in range(corpus.shown) if domain in (None, corpus.domains[e]))
        found.update(list(islice((entry for entry in rest if entry not in found), lacking)))
    return np.array(sorted(found), np.intp)
