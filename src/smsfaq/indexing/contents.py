"""Everything that an index stores, and its format. Both stores keep these same files."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, astuple, dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from smsfaq.encoders import DEFAULT_ENCODER, NO_ENCODER, Encoder, load_encoder
from smsfaq.encoders.minilm import MINILM
from smsfaq.errors import StoreError
from smsfaq.indexing.corpus import Corpus
from smsfaq.indexing.identity import with_keys
from smsfaq.indexing.stores.store import DamagedIndexError
from smsfaq.indexing.vector_cache import VectorCache
from smsfaq.indexing.written import WrittenWording, in_force, unlabelled
from smsfaq.records import Entry, LabelledMessage
from smsfaq.text.language import load_language
from smsfaq.text.masking import mask
from smsfaq.text.tokens import MASK, tokenize

FORMAT = 2
TRAINING_FILE = "training.json"
_WRITTEN_FILE = "written.json"
_URGENCY_LABELS_FILE = "urgency-labels.json"
FILES_WITH_MESSAGES = frozenset([TRAINING_FILE, _URGENCY_LABELS_FILE])
_SIGNS_FILE = "signs.json"
_MALFORMED = (KeyError, TypeError, ValueError, EOFError)


@dataclass(frozen=True, slots=True)
class TrainingSettings:
    """How strict the user wants the index to be. They hold with or without labels."""

    most_wrong: float | None = None
    threshold: float | None = None


@dataclass(frozen=True)
class Training:
    """What `train` learnt, and from what. The next training starts from the label store."""

    labels: Sequence[LabelledMessage]
    """Where an entry has left the FAQ, its key stands for its id."""
    examples: Sequence[LabelledMessage]
    """The labels, normalised, if they serve as further wordings; otherwise none."""
    reranker: Mapping[str, Any]
    most_wrong: float | None
    """The goal, if these labels were enough to measure it."""
    shipped_hash: str = ""
    """The hash of the shipped reranker that it started from. Empty if it must be trained again."""


@dataclass(frozen=True)
class Contents:
    """The facts from which the rest of an index is worked out when it is opened."""

    entries: Sequence[Entry]
    language: str
    encoder: str
    terms: Mapping[str, Sequence[str]] = field(default_factory=dict)
    training: Training | None = None
    vectors: VectorCache = field(default_factory=VectorCache)
    encoder_hash: str = ""
    """The hash of the weights that made the vectors. Format 1 has none."""
    written: Sequence[WrittenWording] = ()
    stored_format: int = FORMAT
    has_moved_encoder: bool = False
    """Whether the files that these contents came from hold an earlier default encoder's vectors."""
    is_stored_unmasked: bool = False
    """Whether the files that these contents came from hold something that is now masked."""
    training_settings: TrainingSettings = field(default_factory=TrainingSettings)
    signs: Sequence[WrittenWording] = ()
    """Danger signs, each tied to the entries to send for it, if it has any."""
    urgency_labels: Mapping[str, bool] = field(default_factory=dict)
    """Whether each labelled message is urgent. It holds whatever becomes of the entries."""

    @property
    def judges_urgency(self) -> bool:
        """Tell whether any message can be flagged as urgent."""
        return bool(self.signs) or any(entry.urgent for entry in self.entries)

    @property
    def estimated_goal(self) -> float | None:
        """The goal for wrong answers, unless training measured it."""
        goal = self.training_settings.most_wrong
        return None if self.training and self.training.most_wrong == goal else goal

    @cached_property
    def keys(self) -> Mapping[str, str]:
        """The entries' keys by id."""
        return {entry.id: entry.key for entry in self.entries}

    @cached_property
    def ids(self) -> Mapping[str, str]:
        """The entries' ids by key."""
        return {entry.key: entry.id for entry in self.entries}

    def corpus(self, examples: Sequence[LabelledMessage] | None = None) -> Corpus:
        """Analyse the entries with what was trained or, to try them out, with given examples."""
        labels: Sequence[LabelledMessage] = ()
        if examples is None and self.training:
            examples, labels = self.training.examples, self.training.labels
        language, encoder = load_language(self.language), load_encoder(self.encoder)
        source = None if encoder is None else lambda texts: self.vectors.get(texts, encoder)
        usable = [example for example in examples or () if not _is_mostly_secret(example.text)]
        written = in_force(unlabelled(self.written, labels), self.ids)
        return Corpus(self.entries, language, self.terms, source, usable, labels, written)

    def has_same_weights(self) -> bool:
        """Tell whether the encoder still has the weights that made the vectors."""
        encoder = load_encoder(self.encoder)
        return encoder is None or self.encoder_hash in ("", encoder.weights_hash)

    def checked_encoder(self) -> Encoder | None:
        """Load the encoder, or refuse it if its weights have changed."""
        if not self.has_same_weights():
            raise StoreError(
                f"The encoder '{self.encoder}' has changed since the index was built. "
                "Run `smsfaq index` again."
            )
        return load_encoder(self.encoder)

    def is_analysed_like(self, other: Self) -> bool:
        """Tell whether a model trained for `other` suits these contents too."""
        ours, theirs = ({wording.text for wording in one.written} for one in (self, other))
        return self.language == other.language and self.vectors is other.vectors and ours == theirs

    def to_files(self, corpus: Corpus) -> dict[str, bytes]:
        """Return the files to store, with just the vectors that `corpus` uses."""
        documents: dict[str, object] = {
            "settings.json": {
                "format": FORMAT,
                "language": self.language,
                "encoder": self.encoder,
                "encoder_hash": self.encoder_hash,
                "terms": self.terms,
                "training": asdict(self.training_settings),
            },
            "entries.json": [
                [e.id, e.wordings, e.answer, e.domain, e.key, e.urgent, e.menu_title]
                for e in self.entries
            ],
        }
        if self.signs:
            documents[_SIGNS_FILE] = list(map(astuple, self.signs))
        if self.urgency_labels:
            documents[_URGENCY_LABELS_FILE] = self.urgency_labels
        if self.written:
            documents[_WRITTEN_FILE] = list(map(astuple, self.written))
        if training := self.training:
            # Labels are renumbered, since a message's own id may be its sender's phone number.
            numbers = {label.id: str(number) for number, label in enumerate(training.labels)}
            documents[TRAINING_FILE] = {
                "labels": [[numbers[m.id], m.text, m.matches] for m in training.labels],
                "examples": [[numbers.get(m.id, ""), m.text, m.matches] for m in training.examples],
                "reranker": training.reranker,
                "most_wrong": training.most_wrong,
                "shipped_hash": training.shipped_hash,
            }
        files = {}
        if encoder := load_encoder(self.encoder):
            files = self.vectors.to_files(corpus.encoder_texts + corpus.encoder_answers, encoder)
        return files | {name: json.dumps(value).encode() for name, value in documents.items()}

    @classmethod
    def from_files(cls, files: Mapping[str, bytes], location: str) -> Self:
        """Read what `to_files` wrote."""
        try:
            contents = cls._from_settings(files, location)
            if contents.encoder != NO_ENCODER:
                contents = replace(contents, vectors=VectorCache.from_files(files))
            return (
                contents._with_entries(files)
                ._with_written(files)
                ._with_training(files)
                ._with_signs(files)
                ._with_urgency_labels(files)
                ._with_shipped_encoder()
            )
        except _MALFORMED as error:
            raise DamagedIndexError(location, files) from error

    @classmethod
    def salvage(cls, files: Mapping[str, bytes], location: str) -> Self:
        """Read what is left of a damaged index. If its settings are lost, it has no language."""
        contents = cls((), "", NO_ENCODER)
        with suppress(*_MALFORMED):
            contents = cls._from_settings(files, location)
        for read in (
            cls._with_entries,
            cls._with_written,
            cls._with_training,
            cls._with_signs,
            cls._with_urgency_labels,
        ):
            with suppress(*_MALFORMED):
                contents = read(contents, files)
        return contents._with_shipped_encoder()

    def _with_shipped_encoder(self) -> Self:
        """Move from an earlier default encoder to the shipped one, without loading the earlier."""
        is_default = self.encoder == (MINILM if self.stored_format == 1 else DEFAULT_ENCODER)
        shipped = load_encoder(DEFAULT_ENCODER) if is_default else None
        if shipped is None or shipped.weights_hash == self.encoder_hash:
            return self
        return replace(
            self,
            encoder=DEFAULT_ENCODER,
            encoder_hash=shipped.weights_hash,
            vectors=VectorCache(),
            training=self.training and replace(self.training, shipped_hash=""),
            has_moved_encoder=True,
        )

    @classmethod
    def _from_settings(cls, files: Mapping[str, bytes], location: str) -> Self:
        settings = json.loads(files["settings.json"])
        if settings["format"] > FORMAT:
            raise StoreError(f"A later smsfaq wrote the index at {location}. Upgrade smsfaq.")
        language, encoder, terms = (settings[key] for key in ("language", "encoder", "terms"))
        weights, format = settings.get("encoder_hash", ""), settings["format"]
        contents = cls((), language, encoder, terms, encoder_hash=weights, stored_format=format)
        return replace(contents, training_settings=TrainingSettings(**settings.get("training", {})))

    def _with_entries(self, files: Mapping[str, bytes]) -> Self:
        entries = [_entry(*row) for row in json.loads(files["entries.json"])]
        has_keys = all(entry.key for entry in entries)  # format 1 has none
        return replace(self, entries=entries if has_keys else with_keys(entries))

    def _with_written(self, files: Mapping[str, bytes]) -> Self:
        return replace(self, written=_wordings(files.get(_WRITTEN_FILE, b"[]")))

    def _with_signs(self, files: Mapping[str, bytes]) -> Self:
        return replace(self, signs=_wordings(files.get(_SIGNS_FILE, b"[]")))

    def _with_urgency_labels(self, files: Mapping[str, bytes]) -> Self:
        stored = dict(json.loads(files.get(_URGENCY_LABELS_FILE, b"{}")))
        labels = {mask(text): urgent for text, urgent in stored.items()}
        is_unmasked = self.is_stored_unmasked or labels != stored
        return replace(self, urgency_labels=labels, is_stored_unmasked=is_unmasked)

    def _with_training(self, files: Mapping[str, bytes]) -> Self:
        if TRAINING_FILE not in files:
            return self
        stored = json.loads(files[TRAINING_FILE])
        typed, examples = _messages(stored["labels"]), _messages(stored["examples"])
        labels = [replace(label, text=mask(label.text)) for label in typed]
        masked = [label for label, before in zip(labels, typed, strict=True) if label != before]
        if masked and examples:
            # Normalising can spell a secret so that masking misses it, so use the masked label.
            duplicates = {(label.id, label.matches) for label in masked}
            examples = [e for e in examples if (e.id, e.matches) not in duplicates] + masked
        shipped = stored.get("shipped_hash", "")  # format 1 has none
        training = Training(labels, examples, stored["reranker"], stored["most_wrong"], shipped)
        goal = self.training_settings.most_wrong or training.most_wrong  # format 1 has it only here
        settings = replace(self.training_settings, most_wrong=goal)
        return replace(
            self, training=training, training_settings=settings, is_stored_unmasked=bool(masked)
        )


def _is_mostly_secret(text: str) -> bool:
    """Tell a label such as `pin ####`, whose one or two words would mislead as an example."""
    return MASK in text and sum(word != MASK for word in tokenize(text)) <= 2


def _entry(
    id: str,
    wordings: list[str],
    answer: str,
    domain: str,
    key: str = "",
    urgent: bool = False,
    title: str = "",
) -> Entry:
    return Entry(id, tuple(wordings), answer, domain, key=key, urgent=urgent, menu_title=title)


def _wordings(file: bytes) -> list[WrittenWording]:
    return [
        WrittenWording(text, tuple(ids), tuple(keys), overruled_by)
        for text, ids, keys, overruled_by in json.loads(file)
    ]


def _messages(rows: list[Any]) -> list[LabelledMessage]:
    return [LabelledMessage(id, text, tuple(matches)) for id, text, matches in rows]
