"""Split a text into an encoder's word pieces."""

import json
from pathlib import Path

import tokenizers

_TRUNCATION = {"direction": "Right", "max_length": 96, "strategy": "LongestFirst", "stride": 0}


def load_tokenizer(path: Path) -> tokenizers.CompiledTokenizer:
    """Return a tokenizer that cuts long texts and never pads."""
    settings = json.loads(path.read_bytes()) | {"padding": None, "truncation": _TRUNCATION}
    tokenizer = tokenizers.Tokenizer.from_str(json.dumps(settings))
    # The `transformers` extra installs version 0.x, which has no step of compiling.
    return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer  # type: ignore[return-value]
