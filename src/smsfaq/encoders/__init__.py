"""Sentence encoders: ONNX models such as the shipped one, or any sentence-transformers model."""

from collections.abc import Hashable, Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Protocol

from smsfaq.encoders.encoded import Encoded
from smsfaq.encoders.minilm import MINILM, minilm_file
from smsfaq.encoders.onnx import OnnxEncoder
from smsfaq.errors import InputError

DEFAULT_ENCODER = "smsfaq"
NO_ENCODER = "none"
MODEL_FILE = "onnx/model_quantized.onnx"
TOKENIZER_FILE = "tokenizer.json"
SHIPPED_FOLDER = Path(__file__).with_name("model")


class Encoder(Hashable, Protocol):
    """Gives a text the same vectors whatever else is encoded with it."""

    def encode(self, texts: Sequence[str]) -> list[Encoded]:
        """Encode each text."""


class LoadedEncoder(Encoder, Protocol):
    """An encoder that was read from a model's files."""

    weights_hash: str


def encoder_name(given: str) -> str:
    """Return the name to store, which means the same from any working directory."""
    if given.lower() in (NO_ENCODER, DEFAULT_ENCODER):
        return given.lower()
    if Path(given).is_dir():
        return str(Path(given).resolve())
    return MINILM if given == MINILM.partition("/")[2] else given


@cache
def load_encoder(name: str) -> LoadedEncoder | None:
    """Load an encoder by its stored name. Once its files are cached, no network is used."""
    if name == NO_ENCODER:
        return None
    folder = SHIPPED_FOLDER if name == DEFAULT_ENCODER else Path(name)
    is_onnx = name in (DEFAULT_ENCODER, MINILM) or (folder / MODEL_FILE).is_file()
    if not is_onnx and not find_spec("sentence_transformers"):
        raise InputError(
            f"The encoder '{name}' needs sentence-transformers: install smsfaq with its "
            f"'transformers' extra, or give a folder with {TOKENIZER_FILE} and {MODEL_FILE}."
        )
    find = minilm_file if name == MINILM else folder.joinpath
    files = (find(MODEL_FILE), find(TOKENIZER_FILE)) if is_onnx else ()
    try:
        if files:
            return OnnxEncoder(*files)
        from smsfaq.encoders.transformers import TransformersEncoder  # an extra

        return TransformersEncoder(name)
    except Exception as error:  # the hub, the tokenizer and the runtime share no error class
        cause = f"{type(error).__name__}: {str(error).partition('\n')[0][:300]}"
        raise InputError(f"The encoder '{name}' could not be loaded: {cause}") from error
