"""Read lines from a pipe or a file as they arrive."""

import codecs
import os
from collections.abc import Iterator
from itertools import chain

_CHUNK = 65536


def arriving_lines(descriptor: int) -> Iterator[list[str]]:
    """Yield the whole lines of each read. The text is UTF-8, or UTF-16 with a byte-order mark."""
    chunks = iter(lambda: os.read(descriptor, _CHUNK), b"")
    first = next(chunks, b"")
    is_utf16 = first.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    encoding = "utf-16" if is_utf16 else "utf-8-sig"
    unfinished: list[str] = []
    for chunk in codecs.iterdecode(chain([first], chunks), encoding, "replace"):
        unfinished.append(chunk)
        if "\n" in chunk:
            *lines, rest = "".join(unfinished).split("\n")
            unfinished = [rest]
            yield [line.removesuffix("\r") for line in lines]
    if last := "".join(unfinished):
        yield [last]
