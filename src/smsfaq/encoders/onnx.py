"""Transformers with mean pooling, through ONNX Runtime."""

import os
import threading
import zlib
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from pathlib import Path

import numpy as np
import onnxruntime

from smsfaq.cores import CORES
from smsfaq.encoders.encoded import Encoded
from smsfaq.encoders.word_pieces import load_tokenizer
from smsfaq.ragged import Floats

MINILM_GRAPH = files(__package__) / "minilm.onnx"
"""Runs the default encoder's weights so that a text's vector does not depend on its batch."""
WEIGHTS = "weights"
"""What that graph calls the published file."""

_MINILM_CHECKSUM = 0xDF4D1C08
_MOST_TEXTS_A_RUN = 24


class OnnxEncoder:
    """Other 8-bit models than the default one scale by the batch, so they get one text a run."""

    def __init__(self, model: Path, tokenizer: Path) -> None:
        self._model = model
        self._is_minilm = zlib.crc32(model.read_bytes()) == _MINILM_CHECKSUM
        self._session = cache(self._start_session)
        self._inputs = {given.name for given in self._session(_threads()).get_inputs()}
        self._tokenizer = load_tokenizer(tokenizer)

    def encode(self, texts: Sequence[str]) -> list[Encoded]:
        """Encode each text. Texts of one length share a run."""
        ids = [self._tokenizer.encode(text).ids for text in texts]
        by_length = defaultdict(list)
        for row, own in enumerate(ids):
            by_length[len(own)].append(row)
        most = _MOST_TEXTS_A_RUN if self._is_minilm else 1
        encoded: dict[int, Encoded] = {}
        for rows in by_length.values():
            for run in (rows[start : start + most] for start in range(0, len(rows), most)):
                pieces = self._states([ids[row] for row in run])
                vectors = np.add.reduce(pieces, axis=1)
                vectors /= np.sqrt(np.add.reduce(vectors * vectors, axis=1, keepdims=True))
                encoded.update(zip(run, map(Encoded, vectors, pieces, strict=True), strict=True))
        return [encoded[row] for row in range(len(texts))]

    def _states(self, pieces: list[list[int]]) -> Floats:
        ids = np.array(pieces, np.int64)
        feed = {
            name: ids if name == "input_ids" else np.full_like(ids, name == "attention_mask")
            for name in self._inputs
        }
        return np.asarray(self._session(_threads()).run(None, feed)[0], np.float32)

    def _start_session(self, threads: int) -> onnxruntime.InferenceSession:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.add_session_config_entry("session.force_spinning_stop", "1")
        options.log_severity_level = 3
        graph = published = self._model.read_bytes()
        if self._is_minilm:
            graph = MINILM_GRAPH.read_bytes()
            options.add_external_initializers_from_files_in_memory(
                [WEIGHTS], [published], [len(published)]
            )
        return onnxruntime.InferenceSession(
            graph,
            options,
            ["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],  # on a CPU it is slower than its parts
        )


def _threads() -> int:
    """A lone call gains from a second core. Pools and servers keep the cores busy already."""
    is_alone = threading.current_thread() is threading.main_thread()
    return min(CORES, 2) if is_alone and os.environ.get("OMP_NUM_THREADS") != "1" else 1
