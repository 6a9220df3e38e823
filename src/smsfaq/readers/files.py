"""From a path to bytes and text."""

import logging
import re
from collections.abc import Iterator
from pathlib import Path

import charset_normalizer

from smsfaq.errors import InputError
from smsfaq.readers.limits import MAX_FILE_BYTES

logger = logging.getLogger(__name__)

# Left to choose among all encodings, the library reads £5 as Ł5.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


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
    text = _decode_as(data, encoding, path) if encoding else _decode(data, path)
    if text is None or "\0" in text:
        raise InputError(
            f"{path} is not text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}. "
            "Save it as UTF-8 text or .xlsx, or name its encoding with --encoding."
        )
    return text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")


def lines_of(text: str) -> Iterator[str]:
    """Each line with its end, and with no copy of the whole text."""
    return (line[0] for line in re.finditer(r".*\n|.+", text))


def _decode(data: bytes, path: Path) -> str | None:
    # Text messages look like noise to the library, so its limit on noise is lifted.
    matches = charset_normalizer.from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=float("inf"), preemptive_behaviour=False
    )
    # Its own ranking prefers Â½ to the ½ of valid UTF-8.
    match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if match is None:
        return None
    if match.encoding == "cp1252":
        logger.warning("%s: read as Windows-1252. If letters look wrong, give --encoding.", path)
    return str(match)


def _decode_as(data: bytes, encoding: str, path: Path) -> str | None:
    try:
        # UTF-7 can spell half an emoji, which no encoding could store.
        return data.decode(encoding).encode(errors="replace").decode()
    except LookupError as error:
        raise InputError(
            f"{path}: the encoding {encoding!r} is unknown. Give --encoding a name such as cp1251."
        ) from error
    except UnicodeError:
        return None
