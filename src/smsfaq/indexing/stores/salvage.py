"""Read what is still whole in a damaged zip file."""

import re
import struct
import zlib
from contextlib import suppress
from zipfile import ZIP_DEFLATED

_HEADER = struct.Struct("<8xH4xII4xHH")


def whole_members(archive: bytes) -> dict[str, bytes]:
    """Go by each member's own header, since `zipfile` needs the directory at the file's end."""
    members, view = {}, memoryview(archive)
    for header in re.finditer(b"PK\x03\x04", archive):
        with suppress(struct.error, zlib.error, UnicodeDecodeError):
            method, checksum, size, name_size, extra = _HEADER.unpack_from(view, header.start())
            name_end = header.start() + _HEADER.size + name_size
            content = bytes(view[name_end + extra :][:size])
            if method == ZIP_DEFLATED:
                content = zlib.decompress(content, -zlib.MAX_WBITS)
            if zlib.crc32(content) == checksum:
                members[archive[name_end - name_size : name_end].decode()] = content
    return members
