"""The published MiniLM, which pair models use and an index can name."""

import logging
from pathlib import Path

from smsfaq.errors import InputError

MINILM = "Xenova/all-MiniLM-L6-v2"

_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"

_log = logging.getLogger(__name__)


def minilm_file(name: str) -> Path:
    """Return one of its files, downloading it if it is not cached."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache  # slow to import

    cached = try_to_load_from_cache(MINILM, name, revision=_REVISION)
    if isinstance(cached, str):
        return Path(cached)
    _log.info("Downloading %s of %s", name, MINILM)
    try:
        return Path(hf_hub_download(MINILM, name, revision=_REVISION))
    except Exception as error:
        raise InputError(
            f"The encoder '{MINILM}' could not be downloaded ({type(error).__name__}). "
            "Connect and try again, or give --encoder FOLDER, a folder with a copy of it, "
            "or --encoder smsfaq, which needs no download."
        ) from error
