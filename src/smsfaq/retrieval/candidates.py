"""Gather the entries worth a closer look, by BM25 and by vector."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from smsfaq.cores import yielding_turn
from smsfaq.encoders import Encoder
from smsfaq.encoders.encoded import Encoded
from smsfaq.indexing.bm25 import best_rows
from smsfaq.indexing.corpus import Corpus
from smsfaq.indexing.stores.store import Searcher
from smsfaq.ragged import Ints
from smsfaq.retrieval.query import build_query
from smsfaq.retrieval.rereading import reread
from smsfaq.text.normalizer import Reading

_BY_BM25 = 10
_BY_VECTOR = 6
_BY_ANSWER = 3
_FEWEST = 6


@dataclass(frozen=True, slots=True)
class Candidates:
    """A message and the entries that may answer it. No store's raw score goes any further."""

    reading: Reading
    encoded: Encoded | None
    entries: Ints


def retrieve(
    readings: Sequence[Reading],
    corpus: Corpus,
    searcher: Searcher,
    encoder: Encoder | None,
    domain: str | None = None,
) -> list[Candidates]:
    """Find each message's candidates, with one call to the store."""
    if not readings:
        return []
    queries = [build_query(reading, corpus, domain) for reading in readings]
    found = searcher.search(queries, _BY_BM25 + _BY_VECTOR * (encoder is None))
    readings = [
        reread(reading, hits[0], corpus) if hits else reading
        for reading, hits in zip(readings, found, strict=True)
    ]
    encodings: Iterable[Encoded | None] = [None] * len(readings)
    if encoder is not None:
        texts = [reading.without_padding(corpus.padding).text for reading in readings]
        with yielding_turn():
            encodings = encoder.encode(texts)
    return [
        Candidates(reading, encoded, _pool(reading, encoded, hits, corpus, domain))
        for reading, encoded, hits in zip(readings, encodings, found, strict=True)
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
