"""The FAQ reranker's selection from the feature library: what speaks for each candidate."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from smsfaq.indexing.catalog import Catalog
from smsfaq.indexing.ragged import Floats, Ints, Spans
from smsfaq.indexing.vectors import VectorSpace
from smsfaq.reranker.features import clashes, overlap
from smsfaq.reranker.features.comparison import Comparison, Message
from smsfaq.retrieval.candidates import Candidates
from smsfaq.text.normalizer import Reading

MARGIN = "margin."
"""Before a feature's name: its lead over the best entry that asks something else."""
CONTEXT = "context."
"""Starts the names of features that describe the situation and favour no entry."""

_CLOSEST_WORDINGS = 3
_RARE = 0.6
_SLIGHT = 0.35
_WORDING_MEASURES = (
    overlap.message_coverage,
    overlap.text_coverage,
    overlap.mutual_coverage,
    overlap.shared_weight,
    overlap.message_gap,
    overlap.substitution,
    clashes.numbers,
    clashes.negation,
    clashes.question_word,
    clashes.opposites,
    clashes.direction,
)
_ENTRY_MEASURES = (overlap.message_coverage, overlap.message_gap)


@dataclass(frozen=True)
class Evidence:
    """Every array has one item for each of `entries`."""

    reading: Reading
    entries: Ints
    wordings: Ints
    """The closest of the entry's own wordings."""
    known: list[int] | None
    """The places of the right entries, if the message is a stored question or was labelled."""
    twins: Ints
    features: dict[str, Floats]

    def names(self) -> list[str]:
        """Return the name of every column of `table`."""
        compared = [name for name in self.features if not name.startswith(CONTEXT)]
        context = [name for name in self.features if name.startswith(CONTEXT)]
        return [*compared, *context, *(MARGIN + name for name in compared)]

    def contradicted(self) -> Ints:
        """Return the places of the entries that ask the same but for a number or an opposite."""
        features = self.features
        labels = features["stems.numbers"]
        clashing = (labels + features["stems.opposites"] + features["stems.direction"]).nonzero()[0]
        if not len(clashing):
            return clashing
        # An entry with many wordings has numbers in them only as examples.
        is_specific = features[CONTEXT + "wordings"][clashing] <= _CLOSEST_WORDINGS
        is_alike = features["stems.mutual_coverage"][clashing] > 0.4
        return clashing[is_specific & (is_alike | (self.other_gaps()[clashing] < _SLIGHT))]

    def other_gaps(self) -> Floats:
        """Return the weight of the message that each entry lacks, its rarest such word aside."""
        features = self.features
        lacking = features[CONTEXT + "message_weight"] * (1 - features["stems.message_coverage"])
        return lacking + features["stems.message_gap"]

    def is_one_word_off(self, place: int) -> bool:
        """Tell whether an entry asks the same but for a swapped rare word, or a negation."""
        features = self.features
        if features[CONTEXT + "wordings"][place] > _CLOSEST_WORDINGS:
            return False
        is_swapped = features["stems.substitution"][place] < -_RARE
        is_negated = (
            features["stems.negation"][place] and features["stems.text_coverage"][place] > 0.6
        )
        return bool(is_swapped or is_negated) and self.other_gaps()[place] < _SLIGHT

    def table(self, names: Sequence[str]) -> Floats:
        """Return a row for each entry and a column for each name. Margins must come last."""
        plain, first_margin = _parse(tuple(names))
        table = np.array([self.features[name] for name in plain], np.float32)
        values = table[first_margin:]
        is_leader = self.twins == self.twins.take(values.argmax(axis=1))[:, None]
        # An entry with no rival at all leads by its whole value.
        rest = np.where(is_leader, np.minimum(values, 0), values)
        best, second = values.max(axis=1, keepdims=True), rest.max(axis=1, keepdims=True)
        values -= np.where(is_leader, second, best)
        return table.T


@cache
def _parse(names: tuple[str, ...]) -> tuple[list[str], int]:
    return [n.removeprefix(MARGIN) for n in names], sum(not n.startswith(MARGIN) for n in names)


def gather_evidence(candidates: Candidates, catalog: Catalog) -> Evidence:
    """Compare a message with its candidates."""
    reading, entries, field = (
        candidates.reading,
        candidates.entries,
        catalog.texts.field("trigrams"),
    )
    rows, spans = catalog.spans.select(entries)
    closeness = overlap.cosine(
        Comparison(Message(reading, field.units, catalog.language), field, rows)
    )
    features = {"trigrams.cosine": spans.maxima(closeness)}
    if candidates.vector is not None and catalog.space is not None:
        cosines = _add_vectors(features, candidates.vector, catalog.space, entries, rows, spans)
        closeness = closeness + cosines
    features["closeness.best"] = features["closeness.mean"] = spans.maxima(closeness)
    features[CONTEXT + "wordings"] = spans.lengths.astype(np.float32)

    shown = rows
    if len(rows) > len(entries):
        # The finer measures look only at each entry's closest wordings.
        owners = spans.row_numbers()
        shown = rows[np.lexsort((-closeness, catalog.is_example[rows], owners))[spans.starts]]
        places = np.arange(len(rows)) - spans.starts[owners]
        closest = np.lexsort((-closeness, owners))[places < _CLOSEST_WORDINGS]
        rows, spans = (
            rows[closest],
            Spans.from_lengths(np.minimum(spans.lengths, _CLOSEST_WORDINGS)),
        )
        features["closeness.mean"] = spans.sums(closeness[closest]) / spans.lengths
    _add_words(features, reading, catalog, entries, rows, spans)

    known = catalog.owners(reading)
    if known:
        # None of them is a candidate if they all lie outside the domain that was asked.
        known = [place for place, entry in enumerate(entries.tolist()) if entry in known] or None
    return Evidence(reading, entries, shown, known, catalog.twins[entries], features)


def _add_vectors(
    features: dict[str, Floats],
    vector: Floats,
    space: VectorSpace,
    entries: Ints,
    rows: Ints,
    spans: Spans,
) -> Floats:
    """Add the sentence-vector features, and return each wording's cosine."""
    whitened, wordings = space.precision @ vector, space.vectors.take(rows, axis=0)
    cosines: Floats = wordings @ vector
    novelty, total = float(whitened @ vector), spans.sums(cosines)
    cohesion, scale = space.cohesions[entries], space.whitened_norms[entries] * math.sqrt(novelty)
    features["vector.cosine"] = spans.maxima(cosines)
    features["vector.centroid"] = total / space.sum_norms[entries]
    features["vector.belonging"] = total / spans.lengths - cohesion
    features["vector.whitened"] = spans.sums(wordings @ whitened) / scale
    features[CONTEXT + "cohesion"] = cohesion
    features[CONTEXT + "novelty"] = np.full(len(entries), novelty)
    return cosines


def _add_words(
    features: dict[str, Floats],
    reading: Reading,
    catalog: Catalog,
    entries: Ints,
    rows: Ints,
    spans: Spans,
) -> None:
    """Add the features of words, against the wordings in `rows`, whole entries and answers."""
    texts, language = catalog.texts, catalog.language
    stems = Message(reading, texts.field("stems").units, language)
    wordings = whole = Comparison(stems, texts.field("stems"), rows)
    for measure in _WORDING_MEASURES:
        features[f"stems.{measure.__name__}"] = spans.maxima(measure(wordings))
    if len(rows) > len(entries):
        whole = Comparison(stems, texts.field("stems", grouped=True), entries)
    for measure in _ENTRY_MEASURES:
        features[f"entry.stems.{measure.__name__}"] = measure(whole)

    # The normaliser can be wrong, so the words as typed get a say too.
    field = texts.field("skeletons")
    typed = Comparison(Message(Reading.literal(reading.typed), field.units, language), field, rows)
    features["typed.skeletons.cosine"] = spans.maxima(overlap.cosine(typed))

    filled: Floats = np.zeros(len(entries))
    if catalog.answers is not None:
        field = catalog.answers.field("stems")
        answers = Comparison(Message(reading, field.units, language), field, entries)
        filled = np.add.reduce(whole.message_gaps * answers.spans.maxima(answers.likeness))
    features["answer.stems.gaps_filled"] = filled / stems.weight

    known = [max(own.values(), default=0.0) for own in stems.options]
    features[CONTEXT + "known_share"] = np.full(len(entries), stems.weights @ known / stems.weight)
    features[CONTEXT + "message_weight"] = np.full(len(entries), stems.weight)
    features[CONTEXT + "wording_weight"] = wordings.text_weights.take(spans.starts)
