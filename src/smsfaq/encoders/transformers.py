"""Any model that sentence-transformers loads."""

import hashlib
from collections.abc import Sequence

import numpy as np
from sentence_transformers import SentenceTransformer

from smsfaq.encoders.encoded import Encoded


class TransformersEncoder:
    """Encodes one text a run, since padding changes a vector's last digits."""

    def __init__(self, name: str) -> None:
        try:
            self._model = SentenceTransformer(name, device="cpu", local_files_only=True)
        except OSError:
            self._model = SentenceTransformer(name, device="cpu")
        digest = hashlib.sha256()
        for tensor in self._model.state_dict().values():
            digest.update(tensor.float().contiguous().numpy())
        self.weights_hash = digest.hexdigest()

    def encode(self, texts: Sequence[str]) -> list[Encoded]:
        """Encode each text."""
        encoded = []
        for text in texts:
            outputs = self._model.encode(text, output_value=None, show_progress_bar=False)
            vector = outputs["sentence_embedding"].float().numpy()
            pieces = outputs["token_embeddings"].float().numpy()
            encoded.append(Encoded(vector / np.linalg.norm(vector), pieces))
        return encoded
