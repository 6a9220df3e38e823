"""Features from the encoder: of whole texts, and of their word pieces."""

import math
from typing import NamedTuple

import numpy as np

from smsfaq.encoders.encoded import CODE_BITS, BinaryCodes
from smsfaq.indexing.vectors import VectorSpace
from smsfaq.ragged import Floats, Ints, Spans
from smsfaq.reranker.evidence import WORDING

type Features = dict[str, Floats]

_ANSWER_FEATURES = ("vector.centroid", "vector.whitened", "pieces.message")
# The scale of the encoder's training loss.
_SHARPNESS = 20


class Wordings(NamedTuple):
    """Some wordings of each candidate."""

    entries: Ints
    rows: Ints
    spans: Spans


def add_cosines(
    features: Features, vector: Floats, wordings: Wordings, space: VectorSpace
) -> Floats:
    """Add the sentence-vector features, and return each wording's cosine."""
    entries, rows, spans = wordings
    whitened, vectors = space.precision @ vector, space.vectors.take(rows, axis=0)
    cosines: Floats = vectors @ vector
    novelty, total = float(whitened @ vector), spans.sums(cosines)
    cohesion, scale = space.cohesions[entries], space.whitened_norms[entries] * math.sqrt(novelty)
    features["vector.cosine"] = best = spans.maxima(cosines)
    features["vector.soft"] = np.log(spans.sums(np.exp(_SHARPNESS * cosines))) / _SHARPNESS
    features["vector.centroid"] = total / space.sum_norms[entries]
    features["vector.belonging"] = total / spans.lengths - cohesion
    features["vector.whitened"] = spans.sums(vectors @ whitened) / scale
    # A subject that the whole FAQ shares raises every cosine, and says nothing for one entry.
    typical = float(space.mean @ vector)
    features[WORDING + "vector.lift"] = (best - typical) / max(1 - typical, 0.5)
    return cosines


def add_pieces(
    features: Features, codes: BinaryCodes, wordings: Wordings, space: VectorSpace
) -> None:
    """Match each word piece with the closest of the other text, as in BERTScore."""
    positions, pieces = space.pieces.select(wordings.rows)
    theirs = space.codes.take(positions, axis=0).T.copy()
    differing = np.bitwise_count(codes.T[:, :, None] ^ theirs[:, None, :])
    shared = CODE_BITS - np.add.reduce(differing, dtype=np.float32)
    found, met, spans = pieces.maxima(shared), np.maximum.reduce(shared), wordings.spans
    in_entry = spans.maxima(found)
    features["pieces.message"] = spans.maxima(np.add.reduce(found)) / len(codes)
    features["pieces.entry"] = np.add.reduce(in_entry) / len(codes)
    features["pieces.text"] = spans.maxima(pieces.sums(met) / pieces.lengths)
    features["pieces.message_worst"] = np.minimum.reduce(in_entry)
    features["pieces.text_worst"] = spans.maxima(-pieces.maxima(-met))


def add_answers(
    features: Features, vector: Floats, codes: BinaryCodes, entries: Ints, space: VectorSpace | None
) -> None:
    """Add how well the answers fit, or zeros if they are not encoded."""
    own: Features = {}
    if space:
        answers = Wordings(entries, entries, Spans.from_lengths(np.ones_like(entries)))
        add_cosines(own, vector, answers, space)
        add_pieces(own, codes, answers, space)
    nothing = np.zeros(len(entries))
    for name in _ANSWER_FEATURES:
        features[f"answer.{name}"] = own.get(name, nothing)
