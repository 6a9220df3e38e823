"""Reads a file as bytes or as text."""

import logging
import re
from collections.abc import Iterator
from pathlib import Path

from smsfaq.errors import InputError
from smsfaq.readers.limits import MAX_FILE_BYTES

logger = logging.getLogger(__name__)

# Only the documented encodings are considered, because a short file gives little to go by.
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "cp1252"]


def read_bytes(path: Path) -> bytes:
    """The content of a file that is within the size limit."""
    try:
        with path.open("rb") as file:
            # A pipe has no size, so the read is capped too.
            too_large = path.stat().st_size > MAX_FILE_BYTES
            data = b"" if too_large else file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Give the path of a readable file.") from error
    if too_large or len(data) > MAX_FILE_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_FILE_BYTES // 10**6} MB. Split it.")
    return data


def read_text(path: Path, encoding: str | None = None) -> str:
    """The text of a file, with `\\n` line ends and no byte-order marks."""
    data = read_bytes(path)
    codec = encoding or _detect_encoding(data, path)
    try:
        # UTF-7 can give a lone surrogate, which could not be saved as UTF-8.
        text: str | None = data.decode(codec).encode(errors="replace").decode()
    except LookupError as error:
        raise InputError(
            f"{path}: the encoding {encoding!r} is unknown. Give --encoding a name such as cp1251."
        ) from error
    except UnicodeError:
        text = None
    if text is None or "\0" in text:
        raise InputError(
            f"{path} is not text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}. "
            "Save it as UTF-8 text or .xlsx, or name its encoding with --encoding."
        )
    return text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")


def _detect_encoding(data: bytes, path: Path) -> str:
    import chardet  # Imported here, so that asking does not wait for it.

    found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    if found == "Windows-1252":
        logger.warning("%s: read as Windows-1252. If letters look wrong, give --encoding.", path)
    return found or "utf-8"


def lines_of(text: str) -> Iterator[str]:
    """Each line with its line break. Unlike `splitlines`, this does not copy the whole text."""
    return (line[0] for line in re.finditer(r".*\n|.+", text))
