"""Encodings by text, so that no wording is encoded twice."""

import io
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.typing import NDArray

from smsfaq.cores import in_batches
from smsfaq.encoders import Encoder
from smsfaq.encoders.encoded import CODE_BITS, BinaryCodes
from smsfaq.progress import track
from smsfaq.ragged import Ints, Spans

_ARRAYS = ("vectors.npy", "sketches.npy", "piece-counts.npy")  # the names are those of format 1


@dataclass(frozen=True)
class Encodings:
    """Encoded texts in their stored precision, so that an index answers alike after reopening."""

    vectors: NDArray[np.float16]
    codes: BinaryCodes
    piece_counts: Ints

    def take(self, rows: Ints) -> Encodings:
        """Return the encodings of some of the texts."""
        if np.array_equal(rows, np.arange(len(self.vectors))):
            return self
        pieces, spans = Spans.from_lengths(self.piece_counts).select(rows)
        return Encodings(self.vectors[rows], self.codes[pieces], spans.lengths)


@dataclass
class VectorCache:
    """Starts from an index's stored encodings, if it has any."""

    rows: dict[str, int] = field(default_factory=dict)
    kept: Encodings | None = None
    encoded: int = 0
    """How many texts had to be encoded."""

    def get(self, texts: Sequence[str], encoder: Encoder) -> Encodings:
        """Return a row for each text, encoding those not seen before."""
        if new := [text for text in dict.fromkeys(texts) if text not in self.rows]:
            self._add(new, encoder)
        assert self.kept is not None
        return self.kept.take(np.array([self.rows[text] for text in texts]))

    def _add(self, texts: list[str], encoder: Encoder) -> None:
        def encode(batch: Sequence[str]) -> list[tuple[NDArray[np.float16], BinaryCodes]]:
            return [
                (one.vector.astype(np.float16), one.binary_codes()) for one in encoder.encode(batch)
            ]

        texts.sort(key=len)  # texts of one length share a run of the encoder
        done = track(in_batches(encode, texts), len(texts), "Encoding")
        vectors, codes = zip(*done, strict=True)
        arrays = [np.array(vectors), np.vstack(codes), np.array(list(map(len, codes)))]
        first_row = len(self.kept.vectors) if self.kept else 0
        if self.kept:
            arrays = list(map(np.concatenate, zip(vars(self.kept).values(), arrays, strict=True)))
        self.kept = Encodings(*arrays)
        self.rows.update((text, row) for row, text in enumerate(texts, first_row))
        self.encoded += len(texts)

    def to_files(self, texts: Sequence[str], encoder: Encoder) -> dict[str, bytes]:
        """Return the files that keep these texts' encodings."""
        files = {"encoded.json": json.dumps(texts).encode()}
        for name, array in zip(_ARRAYS, vars(self.get(texts, encoder)).values(), strict=True):
            np.save(file := io.BytesIO(), array, allow_pickle=False)
            files[name] = file.getvalue()
        return files

    @classmethod
    def from_files(cls, files: Mapping[str, bytes]) -> Self:
        """Read what `to_files` wrote. Raises `ValueError` if the files do not fit together."""
        texts = json.loads(files["encoded.json"])
        vectors, codes, counts = (np.load(io.BytesIO(files[name])) for name in _ARRAYS)
        is_whole = (
            (vectors.dtype, codes.dtype, counts.dtype.kind) == (np.float16, np.uint64, "i")
            and vectors.shape[:-1] == counts.shape == (len(texts),)
            and codes.shape == (counts.sum(), CODE_BITS // 64)
            and counts.min() > 0
        )
        if not is_whole:
            raise ValueError("the encodings do not fit together")
        rows = {text: row for row, text in enumerate(texts)}
        return cls(rows, Encodings(vectors, codes, counts))
