"""Any model that sentence-transformers loads."""

from collections.abc import Sequence

import numpy as np
from sentence_transformers import SentenceTransformer

from smsfaq.indexing.ragged import Floats


class TransformersEncoder:
    """Encodes one text a run, since padding changes a vector's last digits."""

    def __init__(self, name: str) -> None:
        try:
            self._model = SentenceTransformer(name, device="cpu", local_files_only=True)
        except OSError:
            self._model = SentenceTransformer(name, device="cpu")

    def encode(self, texts: Sequence[str]) -> Floats:
        """Return a vector of length 1 for each text."""
        vectors = self._model.encode(
            list(texts), batch_size=1, normalize_embeddings=True, show_progress_bar=False
        )
        return np.asarray(vectors, np.float32)

    def piece_vectors(self, text: str) -> Floats:
        """Return the vector of each word piece, with the two that mark the ends."""
        vectors = self._model.encode(text, output_value="token_embeddings", show_progress_bar=False)
        return np.asarray(vectors.numpy(), np.float32)
