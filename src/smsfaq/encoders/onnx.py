"""Transformers with mean pooling, through ONNX Runtime."""

import hashlib
import json
import os
import threading
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import batched
from pathlib import Path

import numpy as np
import onnxruntime
import tokenizers

from smsfaq.cores import CORES
from smsfaq.encoders.encoded import Encoded
from smsfaq.ragged import Floats

# The batch size and the limit on word pieces are set by hand.
_BATCH_SIZE = 24
_TRUNCATION = {"direction": "Right", "max_length": 96, "strategy": "LongestFirst", "stride": 0}


class OnnxEncoder:
    """Only a graph whose one input is `input_ids`, as the shipped one's is, gets batches.

    Published 8-bit graphs scale by the whole batch, which changes the vectors.
    """

    def __init__(self, model: Path, tokenizer: Path) -> None:
        self._model = model
        self.weights_hash = hashlib.sha256(model.read_bytes()).hexdigest()
        self._session = cache(self._start_session)
        self._inputs = {given.name for given in self._session(_threads()).get_inputs()}
        self._tokenizer = load_tokenizer(tokenizer)

    def encode(self, texts: Sequence[str]) -> list[Encoded]:
        """Encode each text. Texts of one length share a run."""
        ids = [self._tokenizer.encode(text).ids for text in texts]
        by_length = defaultdict(list)
        for row, own in enumerate(ids):
            by_length[len(own)].append(row)
        most = _BATCH_SIZE if self._inputs == {"input_ids"} else 1
        encoded: dict[int, Encoded] = {}
        for rows in by_length.values():
            for run in batched(rows, most, strict=False):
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
        return onnxruntime.InferenceSession(
            self._model.read_bytes(),
            options,
            ["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],  # on a CPU it is slower than its parts
        )


def _threads() -> int:
    """A lone call gains from a second core. Pools and servers keep the cores busy already."""
    is_alone = threading.current_thread() is threading.main_thread()
    return min(CORES, 2) if is_alone and os.environ.get("OMP_NUM_THREADS") != "1" else 1


def load_tokenizer(path: Path) -> tokenizers.CompiledTokenizer:
    """Return a tokenizer that cuts long texts and never pads."""
    settings = json.loads(path.read_bytes()) | {"padding": None, "truncation": _TRUNCATION}
    tokenizer = tokenizers.Tokenizer.from_str(json.dumps(settings))
    # The `transformers` extra installs version 0.x, which has no step of compiling.
    return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer  # type: ignore[return-value]
