"""An FAQ analysed for searching. All of it follows from the entries and their vectors."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from enum import IntEnum
from functools import cached_property
from itertools import compress, pairwise

import numpy as np
from numpy.typing import NDArray

from smsfaq.indexing.analysers import search_analysers
from smsfaq.indexing.fields import Texts
from smsfaq.indexing.vector_cache import Encodings
from smsfaq.indexing.vectors import VectorSpace
from smsfaq.ragged import Ints, Spans
from smsfaq.records import Entry, LabelledMessage
from smsfaq.text.language import Language
from smsfaq.text.masking import mask
from smsfaq.text.normalizer import Normalizer, Reading
from smsfaq.text.padding import Padding
from smsfaq.text.tokens import join_words, tokenize

Tokens = tuple[str, ...]
VectorSource = Callable[[Sequence[str]], Encodings]

_MOST_ANSWER_WORDS = 120
# An answer takes three times as long to encode as a question, so only a smaller FAQ's are.
_MOST_ENCODED_ANSWERS = 2000
_MOST_ENCODED_WORDS = 40
_DIGITS = re.compile(r"[0-9]+")


class Source(IntEnum):
    """Where a wording comes from. Only the FAQ's own are ever shown."""

    OWN = 0
    WRITTEN = 1
    LABELLED = 2


class Corpus:
    """Entries are numbered in order of id, so the order of rows in a file changes nothing.

    Labelled `examples` and `written` wordings become hidden wordings of their entries. One that has
    no answer becomes a decoy: an entry that is found but never shown. Decoys are numbered last.
    `labels` count only for the very message that was labelled.
    """

    def __init__(
        self,
        entries: Sequence[Entry],
        language: Language,
        terms: Mapping[str, Sequence[str]],
        vectors_of: VectorSource | None,
        examples: Sequence[LabelledMessage] = (),
        labels: Sequence[LabelledMessage] = (),
        written: Sequence[LabelledMessage] = (),
    ) -> None:
        self.language = language
        self._terms = terms
        self._vectors_of = vectors_of
        self._analysers = search_analysers(language)
        self._domain_masks: dict[str, NDArray[np.bool_]] = {}
        self.entries = sorted(entries, key=lambda entry: _in_id_order(entry.id))
        self.shown = len(self.entries)
        """How many entries are not decoys."""

        by_entry = [{tuple(tokenize(w)): w for w in sorted(e.wordings)} for e in self.entries]
        numbers = {entry.id: number for number, entry in enumerate(self.entries)}
        self._labelled = _entries_by_message(labels, numbers)
        hidden: dict[Tokens, Source] = {}
        for source, messages in [(Source.LABELLED, examples), (Source.WRITTEN, written)]:
            if messages:
                added = self._add_hidden(_entries_by_message(messages, numbers), by_entry)
                hidden |= dict.fromkeys(added, source)
        self.spans = Spans.from_lengths(np.array([len(own) for own in by_entry], np.intp))
        """Each entry's rows among the wordings."""
        self.tokens = [tokens for own in by_entry for tokens in own]
        self.wordings = [wording for own in by_entry for wording in own.values()]
        """As the FAQ has them. A hidden one is empty, since it may be someone's private message."""
        self.sources = np.array([hidden.get(tokens, Source.OWN) for tokens in self.tokens], np.int8)

    def _add_hidden(
        self, messages: dict[Tokens, list[int]], by_entry: list[dict[Tokens, str]]
    ) -> list[Tokens]:
        """Add and return the messages that are not wordings already."""
        new = sorted(messages.keys() - {tokens for own in by_entry for tokens in own})
        for tokens in new:
            for entry in messages[tokens]:
                by_entry[entry][tokens] = ""
            if not messages[tokens]:
                self.entries.append(Entry("", ()))
                by_entry.append({tokens: ""})
        return new

    @cached_property
    def source_counts(self) -> Ints:
        """How many wordings each entry (rows) has from each `Source` (columns)."""
        marks = self.sources[:, None] == np.array(list(Source))
        counts: Ints = np.add.reduceat(marks, self.spans.starts, dtype=np.intp)
        return counts

    @cached_property
    def padding(self) -> Padding:
        """What comparisons leave out."""
        return Padding(self.language, compress(self.tokens, self.wordings))

    @cached_property
    def _unpadded(self) -> list[Sequence[str]]:
        kept_places = self.padding.kept_places
        return [[tokens[place] for place in kept_places(tokens)] for tokens in self.tokens]

    @cached_property
    def texts(self) -> Texts:
        """The wordings, grouped by entry."""
        return Texts(self._unpadded, self.language, self._analysers, self.spans)

    @cached_property
    def answers(self) -> Texts | None:
        """The opening words of each entry's answer, if any has one."""
        if not any(entry.answer for entry in self.entries):
            return None
        openings = [tokenize(entry.answer)[:_MOST_ANSWER_WORDS] for entry in self.entries]
        return Texts(openings, self.language, self._analysers)

    @cached_property
    def normalizer(self) -> Normalizer:
        """A normaliser that knows this FAQ's words."""
        return Normalizer(self.language, self.tokens, self._terms)

    @cached_property
    def encoder_texts(self) -> list[str]:
        """The wordings as the encoder sees them, without case, punctuation or padding."""
        return list(map(join_words, self._unpadded))

    @cached_property
    def space(self) -> VectorSpace | None:
        """The wordings' vectors, if the index has an encoder."""
        if self._vectors_of is None:
            return None
        return VectorSpace(self._vectors_of(self.encoder_texts), self.spans)

    @cached_property
    def encoder_answers(self) -> list[str]:
        """Each entry's answer as the encoder sees it, or none if the answers are not encoded."""
        entries = self.entries
        if self.shown > _MOST_ENCODED_ANSWERS or not any(entry.answer for entry in entries):
            return []
        return [
            join_words(tokenize(entry.answer)[:_MOST_ENCODED_WORDS]) or self.encoder_texts[row]
            for entry, row in zip(entries, self.spans.starts.tolist(), strict=True)
        ]

    @cached_property
    def answer_space(self) -> VectorSpace | None:
        """The vectors of `encoder_answers`."""
        if self._vectors_of is None or not self.encoder_answers:
            return None
        one_each = Spans.from_lengths(np.ones_like(self.spans.lengths))
        return VectorSpace(self._vectors_of(self.encoder_answers), one_each)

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
    def question_keys(self) -> list[bytes]:
        """Each wording's stems as a key, without the words that leave a question the same."""
        field, language = self.texts.field("stems"), self.language
        fillers = [
            field.units.numbers.get(language.stems(w)[0], -1) for w in language.lists.fillers
        ]
        is_kept = ~np.isin(field.sequence, fillers)
        stems = field.sequence[is_kept].astype(np.int32).tobytes()
        ends = (4 * is_kept.cumsum()[field.spans.starts + field.spans.lengths - 1]).tolist()
        return [stems[start:end] for start, end in pairwise([0, *ends])]

    @cached_property
    def duplicates(self) -> Ints:
        """For each entry, the first one whose own wordings have the same `question_keys`."""
        first: dict[frozenset[bytes], int] = {}
        # An entry's own wordings come before its hidden ones.
        counts = self.source_counts[:, Source.OWN].tolist()
        spans = zip(self.spans.starts.tolist(), counts, strict=True)
        keys = (frozenset(self.question_keys[start : start + count]) for start, count in spans)
        return np.array([first.setdefault(own, entry) for entry, own in enumerate(keys)])

    @cached_property
    def has_example_numbers(self) -> NDArray[np.bool_]:
        """Mark the entries in which no one number is common to those that have any."""
        owners = self.spans.row_numbers()
        numbered = defaultdict(list)
        for entry, tokens, wording in zip(owners.tolist(), self.tokens, self.wordings, strict=True):
            if wording and (numbers := {token for token in tokens if token[0].isdigit()}):
                numbered[entry].append(numbers)
        varied = [entry for entry, own in numbered.items() if not set.intersection(*own)]
        return np.isin(np.arange(len(self.entries)), varied)

    def tokens_of(self, text: str) -> list[str]:
        """Return a message's words: as its label has them, masked, if it has a label."""
        tokens = tokenize(text)
        if self._labelled and tuple(tokens) not in self.entries_by_tokens:
            masked = tokenize(mask(text))
            return masked if tuple(masked) in self._labelled else tokens
        return tokens

    def owners(self, reading: Reading) -> list[int] | None:
        """Return the entries known to answer this very message, or None if nothing is known."""
        return self.entries_by_tokens.get(reading.typed) or self._labelled.get(reading.typed)

    @cached_property
    def entries_by_tokens(self) -> dict[Tokens, list[int]]:
        """The entries that have each of the FAQ's own wordings."""
        owners = defaultdict(list)
        for row, entry in enumerate(self.spans.row_numbers().tolist()):
            if self.wordings[row]:
                owners[self.tokens[row]].append(entry)
        return dict(owners)


def _entries_by_message(
    messages: Sequence[LabelledMessage], numbers: Mapping[str, int]
) -> dict[Tokens, list[int]]:
    """Leave out the messages with no words, and those whose entries have all been removed."""
    return {
        tokens: entries
        for message in messages
        if (tokens := tuple(tokenize(message.text)))
        and (
            (entries := [numbers[m] for m in message.matches if m in numbers])
            or not message.matches
        )
    }


def _in_id_order(id: str) -> tuple[str, str]:
    """Sort as people do, with `q9` before `q10`."""
    return _DIGITS.sub(lambda digits: digits[0].zfill(20), id), id
