"""Measures that match each word piece with the closest piece of the other text, in context."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from smsfaq.encoders import Encoder
from smsfaq.ragged import Floats

Summary = Callable[[Floats, Floats], float]
"""Makes one number of each piece's best cosine and the length of each piece's vector."""

# The cosine of 0.6 and the window of four pieces were set by hand.
SUMMARIES: dict[str, Summary] = {
    "aligned": lambda best, _: float(best.mean()),  # BERTScore (Zhang et al. 2020)
    "aligned_weighted": lambda best, lengths: float(best @ lengths / lengths.sum()),
    "aligned_worst": lambda best, _: float(best.min()),
    "aligned_quartile": lambda best, _: float(np.sort(best)[len(best) // 4]),
    "unaligned": lambda best, _: float((1 - best).sum()),
    "unaligned_far": lambda best, _: float(np.maximum(0.6 - best, 0).sum()),
    "unaligned_run": lambda best, _: float(np.convolve(1 - best, np.ones(4)).max()),
}


def vector_cosine(message: list[str], text: list[str], encoder: Encoder) -> float:
    """The cosine of the two sentence vectors."""
    one, other = (_pieces(encoder, " ".join(side)).sum(axis=0) for side in (message, text))
    return float(one @ other / np.sqrt((one @ one) * (other @ other)))


def alignment(message: list[str], text: list[str], encoder: Encoder, summary: Summary) -> float:
    """How well the text accounts for the message's pieces."""
    return summary(*_align(encoder, " ".join(message), " ".join(text)))


@lru_cache(maxsize=64)
def _pieces(encoder: Encoder, text: str) -> Floats:
    return encoder.encode([text])[0].pieces


@lru_cache(maxsize=64)
def _align(encoder: Encoder, message: str, text: str) -> tuple[Floats, Floats]:
    ours, theirs = _pieces(encoder, message), _pieces(encoder, text)
    ours = ours[1:-1] if len(ours) > 2 else ours  # without the start and end tokens
    lengths = np.linalg.norm(ours, axis=1)
    return (ours @ theirs.T / np.linalg.norm(theirs, axis=1)).max(axis=1) / lengths, lengths
