"""Write a file whole or not at all."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

OWNER_ONLY = 0o600


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[BinaryIO]:
    """Yield a draft that becomes `path` if the block ends well. A device or pipe is just opened.

    A `private` file is its owner's alone, unless the old one was shared with just a group.
    """
    if path.exists() and not path.is_file():
        with path.open("wb") as file:
            yield file
        return
    target = Path(os.path.realpath(path))  # a link stays a link
    draft = target.with_name(f".{target.name}.draft")
    try:
        draft.unlink(missing_ok=True)
        draft.touch(OWNER_ONLY if private else 0o666)
        with draft.open("wb") as file:
            with suppress(OSError):  # there may be no old file, or no modes on this disk
                old = target.stat()
                mode = stat.S_IMODE(old.st_mode)
                if not (private and mode & stat.S_IRWXO):
                    draft.chmod(mode)
                if hasattr(os, "chown"):  # or root would lock a service out of its own index
                    os.chown(draft, old.st_uid, old.st_gid)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        with suppress(OSError):
            draft.unlink()
