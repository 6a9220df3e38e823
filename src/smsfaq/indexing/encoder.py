"""Sentence encoders: MiniLM through ONNX Runtime, or any sentence-transformers model."""

import math
import os
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import Protocol

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from tokenizers import Tokenizer

from smsfaq.errors import InputError
from smsfaq.indexing.ragged import Floats

DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"
NO_ENCODER = "none"
THREADS = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_MODEL_FILE = "onnx/model_quantized.onnx"
_TOKENIZER_FILE = "tokenizer.json"
_MOST_PIECES = 96


class Encoder(Protocol):
    """Encodes one text a call: int8 vectors would otherwise depend on the rest of the batch."""

    def encode(self, text: str) -> Floats:
        """Return a vector of length 1."""


class OnnxEncoder:
    """A transformer with mean pooling."""

    def __init__(self, model: Path, tokenizer: Path) -> None:
        self._session = cache(partial(_start_session, model))
        self._inputs = [given.name for given in self._session(_threads()).get_inputs()]
        self._tokenizer = Tokenizer.from_file(str(tokenizer))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MOST_PIECES)

    def encode(self, text: str) -> Floats:
        """Return a vector of length 1."""
        vector: Floats = np.add.reduce(self.piece_vectors(text))
        return vector / math.sqrt(vector @ vector)

    def piece_vectors(self, text: str) -> Floats:
        """Return the vector of each word piece, with the two that mark the ends."""
        pieces = np.array([self._tokenizer.encode(text).ids], np.int64)
        known = {
            "input_ids": pieces,
            "attention_mask": pieces * 0 + 1,
            "token_type_ids": pieces * 0,
        }
        states = self._session(_threads()).run(None, {name: known[name] for name in self._inputs})
        return np.asarray(states[0][0], np.float32)


def _threads() -> int:
    """A lone call gains from a second core. Pools and servers keep the cores busy already."""
    is_alone = threading.current_thread() is threading.main_thread()
    return min(THREADS, 2) if is_alone and os.environ.get("OMP_NUM_THREADS") != "1" else 1


def _start_session(model: Path, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.force_spinning_stop", "1")
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])


class TransformersEncoder:
    """Any model that sentence-transformers loads."""

    def __init__(self, name: str) -> None:
        try:
            from sentence_transformers import SentenceTransformer
        except ImportError:
            raise InputError(
                f"The encoder '{name}' needs sentence-transformers: install smsfaq with its "
                f"'transformers' extra, or give a folder with {_TOKENIZER_FILE} and {_MODEL_FILE}."
            ) from None
        try:
            self._model = SentenceTransformer(name, device="cpu", local_files_only=True)
        except OSError:
            self._model = SentenceTransformer(name, device="cpu")

    def encode(self, text: str) -> Floats:
        """Return a vector of length 1."""
        vector = self._model.encode(text, normalize_embeddings=True, show_progress_bar=False)
        return np.asarray(vector, np.float32)

    def piece_vectors(self, text: str) -> Floats:
        """Return the vector of each word piece, with the two that mark the ends."""
        vectors = self._model.encode(text, output_value="token_embeddings", show_progress_bar=False)
        return np.asarray(vectors.numpy(), np.float32)


def encoder_name(given: str) -> str:
    """Return the name to store, which means the same from any working directory."""
    if given.lower() == NO_ENCODER:
        return NO_ENCODER
    if Path(given).is_dir():
        return str(Path(given).resolve())
    return DEFAULT_ENCODER if given == DEFAULT_ENCODER.partition("/")[2] else given


@cache
def load_encoder(name: str) -> Encoder | None:
    """Load an encoder by its stored name. Once its files are cached, no network is used."""
    try:
        if name == NO_ENCODER:
            return None
        if name == DEFAULT_ENCODER:
            return OnnxEncoder(_default_file(_MODEL_FILE), _default_file(_TOKENIZER_FILE))
        if (Path(name) / _MODEL_FILE).is_file():
            return OnnxEncoder(Path(name) / _MODEL_FILE, Path(name) / _TOKENIZER_FILE)
        return TransformersEncoder(name)
    except InputError:
        raise
    except Exception as error:  # the hub, the tokenizer and the runtime share no error class
        raise InputError(
            f"The encoder '{name}' could not be downloaded or loaded ({type(error).__name__}). "
            f"Index with --encoder FOLDER, a folder that holds its {_TOKENIZER_FILE} and "
            f"{_MODEL_FILE}, or with --encoder none to match on words alone."
        ) from error


def encode_all(encoder: Encoder, texts: Iterable[str]) -> Iterator[Floats]:
    """Encode texts in order, on every core."""
    pool = ThreadPoolExecutor(THREADS)
    try:
        yield from pool.map(encoder.encode, texts)
    finally:
        pool.shutdown(cancel_futures=True)


def _default_file(name: str) -> Path:
    cached = try_to_load_from_cache(DEFAULT_ENCODER, name, revision=_REVISION)
    if isinstance(cached, str):
        return Path(cached)
    return Path(hf_hub_download(DEFAULT_ENCODER, name, revision=_REVISION))
