"""Everything that an index stores, and its format. Both stores keep these same files."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from smsfaq.errors import StoreError
from smsfaq.indexing.catalog import Catalog
from smsfaq.indexing.encoders import NO_ENCODER, load_encoder
from smsfaq.indexing.records import Entry, LabelledMessage
from smsfaq.indexing.store import DamagedIndexError
from smsfaq.indexing.vector_cache import VectorCache
from smsfaq.text.language import load_language

FORMAT = 1


@dataclass(frozen=True)
class Training:
    """What `train` learnt, and from what."""

    labels: Sequence[LabelledMessage]
    examples: Sequence[LabelledMessage]
    """The labels, normalised, if they serve as further wordings; otherwise none."""
    reranker: Mapping[str, Any]
    most_wrong: float | None


@dataclass(frozen=True)
class Contents:
    """The facts from which the rest of an index is worked out when it is opened."""

    entries: Sequence[Entry]
    language: str
    encoder: str
    terms: Mapping[str, Sequence[str]] = field(default_factory=dict)
    training: Training | None = None
    vectors: VectorCache = field(default_factory=VectorCache)

    def catalog(self, examples: Sequence[LabelledMessage] | None = None) -> Catalog:
        """Analyse the entries with what was trained or, to try them out, with given examples."""
        labels: Sequence[LabelledMessage] = ()
        if examples is None and self.training:
            examples, labels = self.training.examples, self.training.labels
        language, encoder = load_language(self.language), load_encoder(self.encoder)
        source = None if encoder is None else lambda texts: self.vectors.get(texts, encoder)
        return Catalog(self.entries, language, self.terms, source, examples or (), labels)

    def is_analysed_like(self, other: Self) -> bool:
        """Tell whether a model trained for `other` suits these contents too."""
        return self.language == other.language and self.vectors is other.vectors

    def to_files(self, catalog: Catalog) -> dict[str, bytes]:
        """Return the files to store, with just the vectors that `catalog` uses."""
        documents: dict[str, object] = {
            "settings.json": {
                "format": FORMAT,
                "language": self.language,
                "encoder": self.encoder,
                "terms": self.terms,
            },
            "entries.json": [[e.id, e.wordings, e.answer, e.domain] for e in self.entries],
        }
        if training := self.training:
            documents["training.json"] = {
                "labels": [[m.id, m.text, m.matches] for m in training.labels],
                "examples": [[m.id, m.text, m.matches] for m in training.examples],
                "reranker": training.reranker,
                "most_wrong": training.most_wrong,
            }
        files = {}
        if encoder := load_encoder(self.encoder):
            files = self.vectors.to_files(catalog.encoder_texts + catalog.encoder_answers, encoder)
        return files | {name: json.dumps(value).encode() for name, value in documents.items()}

    @classmethod
    def from_files(cls, files: Mapping[str, bytes], location: str) -> Self:
        """Read what `to_files` wrote."""
        try:
            settings = json.loads(files["settings.json"])
            if settings["format"] > FORMAT:
                raise StoreError(f"A later smsfaq wrote the index at {location}. Upgrade smsfaq.")
            rows = json.loads(files["entries.json"])
            entries = [Entry(id, tuple(wordings), *rest) for id, wordings, *rest in rows]
            vectors, training = VectorCache(), None
            if settings["encoder"] != NO_ENCODER:
                vectors = VectorCache.from_files(files)
            if "training.json" in files:
                stored = json.loads(files["training.json"])
                labels, examples = _messages(stored["labels"]), _messages(stored["examples"])
                training = Training(labels, examples, stored["reranker"], stored["most_wrong"])
            language, encoder, terms = (settings[key] for key in ("language", "encoder", "terms"))
            return cls(entries, language, encoder, terms, training, vectors)
        except (KeyError, TypeError, ValueError, EOFError) as error:
            raise DamagedIndexError(location) from error


def _messages(rows: list[Any]) -> list[LabelledMessage]:
    return [LabelledMessage(id, text, tuple(matches)) for id, text, matches in rows]
