"""Read lines from a pipe or a file as they arrive."""

import codecs
import os
from collections.abc import Iterator

_CHUNK = 65536


def arriving_lines(descriptor: int) -> Iterator[list[str]]:
    """Yield the whole lines of each read. The text is UTF-8, and bytes that are not become �."""
    chunks = iter(lambda: os.read(descriptor, _CHUNK), b"")
    unfinished: list[str] = []
    for chunk in codecs.iterdecode(chunks, "utf-8-sig", "replace"):
        unfinished.append(chunk)
        if "\n" in chunk:
            *lines, rest = "".join(unfinished).split("\n")
            unfinished = [rest]
            yield [line.removesuffix("\r") for line in lines]
    if last := "".join(unfinished):
        yield [last]
