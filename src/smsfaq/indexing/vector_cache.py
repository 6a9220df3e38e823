"""Vectors by text, so that no wording is encoded twice."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from smsfaq.indexing.encoders import Encoder, encode_all
from smsfaq.progress import track

Halves = NDArray[np.float16]


class VectorCache:
    """Holds half-precision vectors, so a fresh index and a stored one answer alike."""

    def __init__(self, texts: Sequence[str] = (), vectors: Halves | None = None) -> None:
        self._vectors = {} if vectors is None else dict(zip(texts, vectors, strict=True))
        self.encoded = 0
        """How many texts had to be encoded."""

    def get(self, texts: Sequence[str], encoder: Encoder) -> Halves:
        """Return a row for each text, encoding those not seen before."""
        new = [text for text in dict.fromkeys(texts) if text not in self._vectors]
        vectors = track(encode_all(encoder, new), len(new), "Encoding")
        for text, vector in zip(new, vectors, strict=True):
            self._vectors[text] = vector.astype(np.float16)
        self.encoded += len(new)
        return np.array([self._vectors[text] for text in texts])

    def came_from(self, encoder: Encoder) -> bool:
        """Tell whether the encoder is still the one that made these vectors."""
        for text, stored in self._vectors.items():
            fresh = encoder.encode([text])[0]
            return fresh.shape == stored.shape and bool(fresh @ stored > 0.95)
        return True
