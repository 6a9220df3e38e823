"""One version of an index, in memory."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from smsfaq.decision.urgency.judge import Urgency
from smsfaq.errors import InputError, StoreError
from smsfaq.indexing.contents import FORMAT, Contents
from smsfaq.indexing.corpus import Corpus
from smsfaq.indexing.stores.store import Store
from smsfaq.indexing.written import in_force
from smsfaq.pipeline import Pipeline
from smsfaq.records import Entry
from smsfaq.reranker.model import Reranker
from smsfaq.reranker.strictness import reranker_of


@dataclass(frozen=True, slots=True)
class IndexInfo:
    """What `smsfaq info` prints."""

    location: str
    version: str
    entries: int
    wordings: int
    written: int
    """How many written wordings its entries have, besides their own."""
    decoys: int
    urgent_entries: int
    danger_signs: int
    domains: tuple[str, ...]
    language: str
    encoder: str
    terms: int
    labels: int
    """How many labelled messages it was trained on."""
    threshold: float
    threshold_is_fixed: bool
    """Whether the user gave it, so that training leaves it alone."""
    sure: float
    """The least score of a direct answer."""
    max_wrong: float | None
    max_wrong_is_estimate: bool
    """Whether the labels are too few to measure the goal, so that it rests on other FAQs."""


@dataclass(frozen=True)
class Snapshot:
    """A loaded version. Its pipeline is built when the first message needs it."""

    store: Store
    version: str
    contents: Contents
    corpus: Corpus

    @classmethod
    def load(cls, store: Store) -> Self:
        """Read the current version."""
        if (version := store.load()) is None:
            raise StoreError(
                f"There is no index at {store.location}. Build one with `smsfaq index FAQ_FILE`, "
                "or name the right place with --index."
            )
        contents = Contents.from_files(version.files, store.location)
        return cls(store, version.name, contents, contents.corpus())

    @classmethod
    def publish(cls, store: Store, contents: Contents, replacing: str | None) -> Self:
        """Store a new version."""
        corpus = contents.corpus()
        version = store.publish(contents.to_files(corpus), corpus, replacing)
        if contents.is_stored_unmasked and replacing:
            store.discard(replacing)
        stored = replace(
            contents, stored_format=FORMAT, has_moved_encoder=False, is_stored_unmasked=False
        )
        return cls(store, version, stored, corpus)

    @cached_property
    def reranker(self) -> Reranker:
        """The trained model, or else the shipped one."""
        return reranker_of(self.contents)

    @cached_property
    def pipeline(self) -> Pipeline:
        """The stages, over this version."""
        encoder = self.contents.checked_encoder()
        searcher = self.store.searcher(self.version, self.corpus)
        urgency = Urgency(self.contents, self.corpus) if self.contents.judges_urgency else None
        return Pipeline.assemble(self.corpus, encoder, searcher, self.reranker, urgency)

    @cached_property
    def entries(self) -> Mapping[str, Entry]:
        """The entries by id."""
        return {entry.id: entry for entry in self.contents.entries}

    @cached_property
    def entries_by_key(self) -> Mapping[str, Entry]:
        """The entries by `Entry.key`, for whatever must find one again after a rebuild."""
        return {entry.key: entry for entry in self.contents.entries}

    @cached_property
    def _domains(self) -> dict[str, str]:
        return {e.domain.casefold(): e.domain for e in self.contents.entries if e.domain}

    def domain(self, name: str | None) -> str | None:
        """Check a domain's name, and return it as the pipeline takes it."""
        if name is None or name.casefold() in self._domains:
            return name and name.casefold()
        known = ", ".join(sorted(self._domains.values())[:20]) or "none"
        raise InputError(f"No entry has the domain '{name[:80]}'. The domains are: {known}.")

    def info(self) -> IndexInfo:
        """Describe this version."""
        contents = self.contents
        written = in_force(contents.written, contents.ids)
        return IndexInfo(
            location=self.store.location,
            version=self.version,
            entries=len(contents.entries),
            wordings=sum(len(entry.wordings) for entry in contents.entries),
            written=sum(bool(wording.matches) for wording in written),
            decoys=sum(not wording.matches for wording in written),
            urgent_entries=sum(entry.urgent for entry in contents.entries),
            danger_signs=len(contents.signs),
            domains=tuple(sorted(self._domains.values())),
            language=contents.language,
            encoder=contents.encoder,
            terms=len(contents.terms),
            labels=len(contents.training.labels) if contents.training else 0,
            threshold=self.reranker.threshold,
            threshold_is_fixed=contents.training_settings.threshold is not None,
            sure=max(self.reranker.sure, self.reranker.threshold),
            max_wrong=contents.training_settings.most_wrong,
            max_wrong_is_estimate=contents.estimated_goal is not None,
        )
