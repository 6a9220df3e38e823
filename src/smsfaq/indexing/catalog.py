"""An FAQ analysed for searching. All of it follows from the entries and their vectors."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from smsfaq.indexing.analysers import search_analysers
from smsfaq.indexing.fields import Texts
from smsfaq.indexing.ragged import Floats, Ints, Spans
from smsfaq.indexing.records import Entry
from smsfaq.indexing.vectors import VectorSpace
from smsfaq.text.language import Language
from smsfaq.text.normalizer import Normalizer
from smsfaq.text.tokens import join_words, tokenize

VectorSource = Callable[[Sequence[str]], Floats]

_MOST_ANSWER_WORDS = 120


class Catalog:
    """Entries are numbered in order of id, so the order of rows in a file changes nothing."""

    def __init__(
        self,
        entries: Sequence[Entry],
        language: Language,
        terms: Mapping[str, Sequence[str]],
        vectors_of: VectorSource | None,
    ) -> None:
        self.entries = sorted(entries, key=lambda entry: (entry.id, entry.wordings))
        self.language = language
        self._terms = terms
        self._vectors_of = vectors_of
        self._analysers = search_analysers(language)
        self._domain_masks: dict[str, NDArray[np.bool_]] = {}
        by_entry = [
            sorted({tuple(tokenize(wording)): wording for wording in sorted(e.wordings)}.items())
            for e in self.entries
        ]
        self.spans = Spans.from_lengths(np.array([len(own) for own in by_entry], np.intp))
        """Each entry's rows among the wordings."""
        self.tokens = [tokens for own in by_entry for tokens, _ in own]
        self.wordings = [wording for own in by_entry for _, wording in own]

    @cached_property
    def texts(self) -> Texts:
        """The wordings, grouped by entry."""
        return Texts(self.tokens, self.language, self._analysers, self.spans)

    @cached_property
    def answers(self) -> Texts:
        """The opening words of each entry's answer."""
        openings = [tokenize(entry.answer)[:_MOST_ANSWER_WORDS] for entry in self.entries]
        return Texts(openings, self.language, self._analysers)

    @cached_property
    def normalizer(self) -> Normalizer:
        """A normaliser that knows this FAQ's words."""
        return Normalizer(self.language, self.tokens, self._terms)

    @cached_property
    def space(self) -> VectorSpace | None:
        """The wordings' vectors, if the index has an encoder."""
        if self._vectors_of is None:
            return None
        return VectorSpace(self._vectors_of(list(map(join_words, self.tokens))), self.spans)

    @cached_property
    def domains(self) -> NDArray[np.object_]:
        """Each entry's domain, case-folded."""
        return np.array([entry.domain.casefold() for entry in self.entries], object)

    def in_domain(self, domain: str) -> NDArray[np.bool_]:
        """Mark the entries of a case-folded domain."""
        if domain not in self._domain_masks:
            self._domain_masks[domain] = self.domains == domain
        return self._domain_masks[domain]

    @cached_property
    def twins(self) -> Ints:
        """For each entry, the first entry that has the very same wordings."""
        first: dict[tuple[tuple[str, ...], ...], int] = {}
        spans = zip(self.spans.starts.tolist(), self.spans.lengths.tolist(), strict=True)
        wordings = (tuple(self.tokens[start : start + length]) for start, length in spans)
        return np.array([first.setdefault(own, entry) for entry, own in enumerate(wordings)])

    @cached_property
    def entries_by_tokens(self) -> dict[tuple[str, ...], list[int]]:
        """The entries that have each wording."""
        owners: dict[tuple[str, ...], list[int]] = {}
        for tokens, entry in zip(self.tokens, self.spans.row_numbers().tolist(), strict=True):
            owners.setdefault(tokens, []).append(entry)
        return owners
