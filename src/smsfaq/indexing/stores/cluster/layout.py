"""What one version's index holds: a document for each wording, and the files in chunks."""

import hashlib
import json
from base64 import b64encode
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from typing import Any, Self

from smsfaq.errors import StoreError
from smsfaq.indexing.analysers import SEARCH_FIELDS
from smsfaq.indexing.corpus import Corpus
from smsfaq.indexing.stores.store import DamagedIndexError

FORMAT = 1
CHUNK_BYTES = 2**21  # set by hand, well under the servers' limit on a request
LONGEST_UNIT = 120
"""Longer units are cut, since the server would split them."""

Document = tuple[str, dict[str, Any]]

# Python has analysed the text already, so any server finds what the embedded store finds.
_ANALYSED = {"type": "text", "analyzer": "whitespace", "index_options": "freqs"}
_PROPERTIES = {
    **dict.fromkeys(SEARCH_FIELDS, _ANALYSED),
    "entry": {"type": "integer"},
    "domain": {"type": "keyword"},
    "chunk": {"type": "binary"},
}
_LONGEST_DOMAIN = 200  # set by hand


@dataclass(frozen=True, slots=True)
class StoredFile:
    """How to fetch one file, and check it."""

    name: str
    chunks: int
    sha256: str

    @classmethod
    def describe(cls, name: str, content: bytes) -> Self:
        """Describe a file that is about to be stored."""
        return cls(name, -(-len(content) // CHUNK_BYTES), hashlib.sha256(content).hexdigest())

    @property
    def ids(self) -> list[str]:
        """The ids of its chunks, in order."""
        return [f"{self.name}-{number}" for number in range(self.chunks)]

    def documents(self, content: bytes) -> Iterator[Document]:
        """Cut the file into chunks."""
        for id, start in zip(self.ids, range(0, len(content), CHUNK_BYTES), strict=True):
            yield id, {"chunk": b64encode(content[start : start + CHUNK_BYTES]).decode()}


@dataclass(frozen=True, slots=True)
class Manifest:
    """Kept in the mapping's `_meta`, so an index is marked as ours from its first moment."""

    alias: str
    index: str
    files: list[StoredFile]
    wordings: int
    analysis: str
    """The `fingerprint` of the wordings' documents."""
    settings: dict[str, int]
    format: int = FORMAT

    @property
    def documents(self) -> int:
        """How many documents the whole index has."""
        return self.wordings + sum(file.chunks for file in self.files)

    def definition(self) -> dict[str, Any]:
        """Return the index's settings and mapping."""
        meta = {"smsfaq": asdict(self)}
        mappings = {"dynamic": "strict", "_meta": meta, "properties": _PROPERTIES}
        return {"settings": self.settings, "mappings": mappings}

    @classmethod
    def read(cls, definition: Mapping[str, Any], location: str) -> Self:
        """Read the manifest of an index that smsfaq made."""
        try:
            if (stored := stored_manifest(definition))["format"] > FORMAT:
                raise StoreError(f"A later smsfaq wrote the index at {location}. Upgrade smsfaq.")
            files: Any = [StoredFile(**file) for file in stored["files"]]
            return cls(**{**stored, "files": files})
        except (KeyError, TypeError) as error:
            raise DamagedIndexError(location) from error


def stored_manifest(definition: Mapping[str, Any]) -> dict[str, Any]:
    """Return an index's manifest as stored, which is empty unless smsfaq made the index."""
    stored = definition.get("mappings", {}).get("_meta", {}).get("smsfaq")
    return stored if isinstance(stored, dict) else {}


def wording_documents(corpus: Corpus) -> Iterator[Document]:
    """Yield each wording's units, with its entry's number and domain."""
    fields = {name: corpus.texts.field(name) for name in SEARCH_FIELDS}
    for row, entry in enumerate(corpus.spans.row_numbers().tolist()):
        units = {
            name: " ".join([unit[:LONGEST_UNIT] for unit in field.text(row)])
            for name, field in fields.items()
        }
        yield str(row), {"entry": entry, "domain": domain_key(corpus.domains[entry]), **units}


def domain_key(domain: str) -> str:
    """Return the domain itself, unless it would not fit in a keyword field."""
    if len(domain) <= _LONGEST_DOMAIN and domain.isprintable():
        return domain
    return hashlib.sha256(ascii(domain).encode()).hexdigest()


def fingerprint(corpus: Corpus) -> str:
    """Digest what `wording_documents` yields. It changes if a release analyses differently."""
    digest = hashlib.sha256(json.dumps(corpus.domains.tolist()).encode())
    arrays = [corpus.spans.lengths]
    for field in map(corpus.texts.field, SEARCH_FIELDS):
        digest.update(json.dumps(field.units.names).encode())
        arrays += [field.sequence, field.spans.lengths]
    for array in arrays:
        digest.update(array.astype("<i4").tobytes())
    return digest.hexdigest()
