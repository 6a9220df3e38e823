"""Read what is left of a damaged zip file, and keep it without its secrets."""

import json
import re
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from smsfaq import atomic
from smsfaq.indexing.contents import TRAINING_FILE
from smsfaq.text.masking import mask

_ZIP_HEADER = struct.Struct("<8xH4xII4xHH")
_FILES_WITHOUT_MESSAGES = ("settings.json", "entries.json")
_LABELS = re.compile(rb'\{\s*"labels":\s*\[(.*?)(?:"examples":|PK\x03\x04|\Z)', re.DOTALL)
_STRING = rb'"(?:[^"\\]|\\.)*+"'
_LABEL = re.compile(rb"\[\s*%s,\s*%s,\s*\[(?:%s|[,\s])*+\]\s*\]" % (_STRING, _STRING, _STRING))


def whole_members(archive: bytes) -> dict[str, bytes]:
    """Read a damaged zip file by its members' headers. `zipfile` needs an intact directory."""
    members, view = {}, memoryview(archive)
    for header in re.finditer(b"PK\x03\x04", archive):
        with suppress(struct.error, zlib.error, UnicodeDecodeError):
            method, checksum, size, name_size, extra = _ZIP_HEADER.unpack_from(view, header.start())
            name_end = header.start() + _ZIP_HEADER.size + name_size
            content = bytes(view[name_end + extra :][:size])
            if method == zipfile.ZIP_DEFLATED:
                content = zlib.decompress(content, -zlib.MAX_WBITS)
            if zlib.crc32(content) == checksum:
                members[archive[name_end - name_size : name_end].decode()] = content
    return members


def mask_labels_in(path: Path) -> None:
    """Reduce a damaged index that was trained to its settings, entries and masked labels."""
    archive = path.read_bytes()
    members = whole_members(archive)
    labels = _LABELS.search(members.get(TRAINING_FILE, archive))
    if not labels and (TRAINING_FILE in members or TRAINING_FILE.encode() not in archive):
        return
    with atomic.replacing(path, private=True) as draft, zipfile.ZipFile(draft, "w") as kept:
        for name in members.keys() & _FILES_WITHOUT_MESSAGES:
            kept.writestr(name, members[name])
        kept.writestr("labels.json", json.dumps(list(_masked(labels[1] if labels else b""))))


def _masked(rows: bytes) -> Iterator[dict[str, object]]:
    """Read the rows one by one, so that a damaged one costs no other."""
    for row in _LABEL.findall(rows):
        with suppress(ValueError):
            _, text, matches = json.loads(row)
            yield {"text": mask(text), "matches": matches}
