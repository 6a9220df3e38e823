"""The files that an evaluation writes. They replace only their own kind, and only when whole."""

import codecs
import os
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from smsfaq.atomic import replacing
from smsfaq.errors import InputError

_OPENINGS = {
    "run file": rb"[^\n]*,(NULL|[01]\.\d{6})\n",
    "report": rb"\s*<!doctype html>(\s*<(html|meta) [^>]*>)*\s*<title>smsfaq evaluation: ",
}


def require_replaceable(path: Path | None, kind: str) -> None:
    """Refuse a path that holds anything but an earlier run file or report."""
    if path and path.is_file() and path.stat().st_size:
        with path.open("rb") as file:
            if not re.match(_OPENINGS[kind], file.read(10_000)):
                raise InputError(f"{path} is not a {kind}, so it is not overwritten. Name another.")


def make_private(descriptor: int) -> None:
    """Let only its owner read an open file that is about to hold senders' text."""
    with suppress(OSError):  # it may be another account's, or on a disk with no modes
        if stat.S_ISREG(os.fstat(descriptor).st_mode):
            os.fchmod(descriptor, 0o600)


@contextmanager
def writing(path: Path, *, private: bool = True) -> Iterator[codecs.StreamWriter]:
    """Yield a text file. After a fault or Ctrl-C, `path` is as it was."""
    try:
        with replacing(path) as file:
            if private:
                make_private(file.fileno())
            yield codecs.getwriter("utf-8")(file, "replace")
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror}. Make room or allow writing there, "
            "or name another file."
        ) from error
