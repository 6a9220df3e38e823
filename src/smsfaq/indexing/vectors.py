"""The wordings' sentence vectors, and statistics of them over the whole FAQ."""

import numpy as np
from threadpoolctl import threadpool_limits

from smsfaq.indexing.vector_cache import Encodings
from smsfaq.ragged import Floats, Spans

# The principal components used to find candidates, and the ridge penalty. Both are set by hand.
_SEARCH_DIMENSIONS = 64
_RIDGE = 1.0
# BLAS multiplies this many rows on one thread. More threads would take cores from the encoder.
_BLOCK = 4096


class VectorSpace:
    """Vectors grouped by entry."""

    def __init__(self, encodings: Encodings, entries: Spans) -> None:
        self.vectors = vectors = encodings.vectors.astype(np.float32)
        self.codes = encodings.codes
        self.pieces = Spans.from_lengths(encodings.piece_counts)
        """Each wording's rows among the codes."""
        self._entries = entries
        self.mean: Floats = vectors.mean(axis=0)
        # With a core taken, two threads need seconds for what one does in milliseconds.
        with threadpool_limits(1, "blas"):
            variances, axes = np.linalg.eigh(vectors.T @ vectors)
        self._main_axes = np.ascontiguousarray(axes[:, -_SEARCH_DIMENSIONS:])
        blocks = -(-len(vectors) // _BLOCK)
        reduced = np.zeros(
            (blocks * -(-len(vectors) // blocks), self._main_axes.shape[1]), np.float32
        )
        np.matmul(vectors, self._main_axes, out=reduced[: len(vectors)])
        self._reduced = reduced.reshape(blocks, -1, reduced.shape[1]).transpose(0, 2, 1).copy()
        # Ridge regression from vectors to entries, in closed form: it plays down the directions
        # that the whole FAQ shares, which is what a classifier trained on this FAQ would learn.
        self.precision: Floats = (axes / (variances + _RIDGE)) @ axes.T
        sums = entries.sums(vectors.T).T
        self.sum_norms: Floats = np.sqrt(np.einsum("ij,ij->i", sums, sums))
        pairs = entries.lengths * (entries.lengths - 1)
        alike = (self.sum_norms**2 - entries.lengths) / np.maximum(pairs, 1)
        self.cohesions: Floats = np.where(pairs > 0, alike, 1)
        """The mean cosine between each entry's own wordings."""
        self.whitened_norms: Floats = np.concatenate(
            [
                np.sqrt(np.einsum("ij,ij->i", block @ self.precision, block))
                for block in np.split(sums, range(_BLOCK, len(sums), _BLOCK))
            ]
        )

    def rough_similarities(self, vector: Floats) -> Floats:
        """Return each entry's best similarity along the main axes: enough to find candidates."""
        similarities = (vector @ self._main_axes @ self._reduced).ravel()
        return self._entries.maxima(similarities[: len(self.vectors)])
