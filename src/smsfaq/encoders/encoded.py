"""What an encoder makes of a text, in full and in the small form that an index keeps."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from smsfaq.ragged import Floats

BinaryCodes = NDArray[np.uint64]
"""A row of `CODE_BITS` bits for each word piece. Pieces that mean the same share most bits."""

CODE_BITS = 384

# This share of the text's mean is subtracted from each piece, so that a code describes the piece
# more than the sentence around it. Set by hand.
_SHARED = 0.6


class Encoded(NamedTuple):
    """A text as a whole, and piece by piece."""

    vector: Floats
    """Of length 1."""
    pieces: Floats
    """A vector for each word piece, with the two that mark the ends."""

    def binary_codes(self) -> BinaryCodes:
        """Reduce each word piece's vector to one bit for each dimension."""
        pieces = self.pieces
        shared = np.add.reduce(pieces) * (_SHARED / len(pieces))
        signs = (pieces[1:-1] if len(pieces) > 2 else pieces) > shared
        if signs.shape[1] != CODE_BITS:
            signs = signs.take(range(CODE_BITS), axis=1, mode="wrap")
        return np.packbits(signs, axis=1).view(np.uint64)
