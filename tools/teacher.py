"""Vectors from a larger model, which keep general knowledge in the encoder while it learns."""

from collections.abc import Sequence

import torch
from sentence_transformers import SentenceTransformer
from torch import Tensor
from torch.nn import functional

from .bert import BASE, HAS_BFLOAT16, MOST_PIECES

TEACHER = "sentence-transformers/all-mpnet-base-v2"


def teacher_vectors(texts: Sequence[str]) -> dict[str, Tensor]:
    """Return the teacher's vectors, turned to lie as near as they can to the base model's."""
    theirs, ours = _encode(TEACHER, texts), _encode(BASE, texts)
    # Orthogonal Procrustes (Schönemann 1966).
    left, _, right = torch.linalg.svd(theirs.T @ ours, full_matrices=False)
    return dict(zip(texts, functional.normalize(theirs @ left @ right), strict=True))


def _encode(name: str, texts: Sequence[str]) -> Tensor:
    model = SentenceTransformer(name, device="cpu")
    model.max_seq_length = MOST_PIECES
    if HAS_BFLOAT16:
        model.to(torch.bfloat16)
    return functional.normalize(model.encode(texts, batch_size=64, convert_to_tensor=True).float())
