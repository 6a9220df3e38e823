"""The embedded store: one zip file in a folder, replaced by a rename."""

import logging
import os
import stat
import time
import zipfile
import zlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from smsfaq import atomic
from smsfaq.errors import StoreError
from smsfaq.indexing.bm25 import Bm25
from smsfaq.indexing.contents import FILES_WITH_MESSAGES
from smsfaq.indexing.corpus import Corpus
from smsfaq.indexing.stores.damaged import mask_labels_in, whole_members
from smsfaq.indexing.stores.store import DamagedIndexError, Version, VersionChangedError

OWN_PREFIX = "smsfaq-"
"""Starts the name of every file that smsfaq puts in the folder."""

_CHECKSUMS_FILE = "seal"
_ZIP_TICK = 2  # a zip file keeps times to two seconds
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, OSError, EOFError, ValueError, RuntimeError)

_log = logging.getLogger(__name__)


class FolderStore:
    """Keeps an index in a folder that holds nothing else."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.location = str(folder)
        self._file = folder / f"{OWN_PREFIX}index.zip"

    def current(self) -> str | None:
        """Return the current version's name, or None if there is no index yet."""
        try:
            return _version_name(self._file.stat())
        except FileNotFoundError, NotADirectoryError:
            self._refuse_if_foreign()
            return None
        except OSError as error:
            raise self._unreadable(error) from error

    def load(self) -> Version | None:
        if self.current() is None:
            return None
        try:
            with self._file.open("rb") as file, zipfile.ZipFile(file) as archive:
                files = {name: archive.read(name) for name in archive.namelist()}
                if files.pop(_CHECKSUMS_FILE, None) != _checksums(archive):
                    raise self._damaged()
                return Version(_version_name(os.fstat(file.fileno())), files)
        except PermissionError as error:
            raise self._unreadable(error) from error
        except _ZIP_FAULTS as error:
            raise self._damaged() from error

    def searcher(self, version: str, corpus: Corpus) -> Bm25:
        """Return an inverted index in memory; building it is quicker than reading one."""
        return Bm25(corpus)

    def written_at(self, version: str) -> float:
        """Return when a version was published. Copying resets a file's time, not its members'."""
        times = [int(version.partition("-")[0], 16) / 1e9]
        with suppress(*_ZIP_FAULTS, KeyError), zipfile.ZipFile(self._file) as archive:
            written = archive.getinfo(_CHECKSUMS_FILE).date_time
            times.append(time.mktime((*written, 0, 0, -1)) + _ZIP_TICK)
        return min(times)

    def make_private(self) -> None:
        """Keep other accounts from reading the index, if this account may say so."""
        _make_private(self._file)
        self._protect_damaged_copy()

    def discard(self, version: str) -> None:
        """Do nothing: the rename left nothing of it."""

    def publish(self, files: Mapping[str, bytes], corpus: Corpus, replacing: str | None) -> str:
        from filelock import FileLock  # it loads asyncio, which readers need not wait for

        self.current()
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with FileLock(self._file.with_suffix(".lock")):
                if self.current() != replacing:
                    raise VersionChangedError(self.location)
                with atomic.replacing(
                    self._file, private=not FILES_WITH_MESSAGES.isdisjoint(files)
                ) as draft:
                    with zipfile.ZipFile(draft, "w") as archive:
                        for name, content in files.items():
                            archive.writestr(name, content)
                        archive.writestr(_CHECKSUMS_FILE, _checksums(archive))
                    self._set_aside_if_damaged()
                return _version_name(self._file.stat())
        except OSError as error:
            raise StoreError(
                f"Cannot write the index in {self.folder}: {error.strerror}. Nothing was changed. "
                "Make room or allow writing there, or give another --index."
            ) from error

    def _damaged(self) -> DamagedIndexError:
        files = {}
        with suppress(OSError):
            files = whole_members(self._file.read_bytes())
        if (listed := files.pop(_CHECKSUMS_FILE, None)) is not None:
            files = {n: c for n, c in files.items() if _line(n, zlib.crc32(c)).encode() in listed}
        return DamagedIndexError(self.location, files)

    def _unreadable(self, error: OSError) -> StoreError:
        return StoreError(
            f"Cannot read {self._file}: {error.strerror}. Allow reading, or give another --index."
        )

    def _refuse_if_foreign(self) -> None:
        names = [path.name for path in self.folder.glob("*")]
        if self.folder.is_file() or any(not name.startswith((OWN_PREFIX, ".")) for name in names):
            raise StoreError(
                f"{self.folder} is not an smsfaq index, and was left as it is. "
                "Give --index an index, or a new or empty folder to build one in."
            )

    def _set_aside_if_damaged(self) -> None:
        try:
            self.load()
        except DamagedIndexError:
            kept = self._file.replace(self._file.with_suffix(".damaged"))
            _log.warning("The damaged index was kept as %s.", kept)
        self._protect_damaged_copy()

    def _protect_damaged_copy(self) -> None:
        """An earlier release stored labels unmasked, and may have set the copy aside itself."""
        _make_private(copy := self._file.with_suffix(".damaged"))
        with suppress(OSError):  # there is none, or the folder is read-only
            mask_labels_in(copy)


def _make_private(path: Path) -> None:
    with suppress(OSError):
        if path.stat().st_mode & stat.S_IRWXO:
            path.chmod(atomic.OWNER_ONLY)


def _checksums(archive: zipfile.ZipFile) -> bytes:
    """List the files' checksums. A zip tool does not update this list, so an edit shows."""
    members = (member for member in archive.infolist() if member.filename != _CHECKSUMS_FILE)
    return "".join(sorted(_line(member.filename, member.CRC) for member in members)).encode()


def _line(name: str, checksum: int) -> str:
    return f"{name} {checksum:08x}\n"


def _version_name(status: os.stat_result) -> str:
    return f"{status.st_mtime_ns:x}-{status.st_ino:x}-{status.st_size:x}"
