"""Sentence encoders: MiniLM through ONNX Runtime, or any sentence-transformers model."""

import logging
from collections.abc import Hashable, Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Protocol

from huggingface_hub import hf_hub_download, try_to_load_from_cache

from smsfaq.encoders.encoded import Encoded
from smsfaq.encoders.onnx import OnnxEncoder
from smsfaq.errors import InputError

DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"
NO_ENCODER = "none"
MODEL_FILE = "onnx/model_quantized.onnx"
TOKENIZER_FILE = "tokenizer.json"

_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"

_log = logging.getLogger(__name__)


class Encoder(Hashable, Protocol):
    """Gives a text the same vectors whatever else is encoded with it."""

    def encode(self, texts: Sequence[str]) -> list[Encoded]:
        """Encode each text."""


class LoadedEncoder(Encoder, Protocol):
    """An encoder that was read from a model's files."""

    weights_hash: str


def encoder_name(given: str) -> str:
    """Return the name to store, which means the same from any working directory."""
    if given.lower() == NO_ENCODER:
        return NO_ENCODER
    if Path(given).is_dir():
        return str(Path(given).resolve())
    return DEFAULT_ENCODER if given == DEFAULT_ENCODER.partition("/")[2] else given


@cache
def load_encoder(name: str) -> LoadedEncoder | None:
    """Load an encoder by its stored name. Once its files are cached, no network is used."""
    if name == NO_ENCODER:
        return None
    folder = Path(name)
    is_onnx = name == DEFAULT_ENCODER or (folder / MODEL_FILE).is_file()
    if not is_onnx and not find_spec("sentence_transformers"):
        raise InputError(
            f"The encoder '{name}' needs sentence-transformers: install smsfaq with its "
            f"'transformers' extra, or give a folder with {TOKENIZER_FILE} and {MODEL_FILE}."
        )
    find = default_file if name == DEFAULT_ENCODER else folder.joinpath
    files = (find(MODEL_FILE), find(TOKENIZER_FILE)) if is_onnx else ()
    try:
        if files:
            return OnnxEncoder(*files)
        from smsfaq.encoders.transformers import TransformersEncoder  # an extra

        return TransformersEncoder(name)
    except Exception as error:  # the hub, the tokenizer and the runtime share no error class
        cause = f"{type(error).__name__}: {str(error).partition('\n')[0][:300]}"
        raise InputError(f"The encoder '{name}' could not be loaded: {cause}") from error


def default_file(name: str) -> Path:
    """Return one of the default encoder's files, downloading it if it is not cached."""
    cached = try_to_load_from_cache(DEFAULT_ENCODER, name, revision=_REVISION)
    if isinstance(cached, str):
        return Path(cached)
    _log.info("Downloading %s of %s", name, DEFAULT_ENCODER)
    try:
        return Path(hf_hub_download(DEFAULT_ENCODER, name, revision=_REVISION))
    except Exception as error:
        raise InputError(
            f"The encoder '{DEFAULT_ENCODER}' could not be downloaded ({type(error).__name__}). "
            "Connect and try again, or index with --encoder FOLDER, a folder that holds its "
            f"{TOKENIZER_FILE} and {MODEL_FILE}, or with --encoder none to match on words alone."
        ) from error
