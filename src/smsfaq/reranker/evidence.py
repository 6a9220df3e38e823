"""The FAQ reranker's selection from the feature library: what speaks for each candidate."""

from collections.abc import Sequence
from dataclasses import dataclass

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
_WORDING_MEASURES = (
    overlap.cosine,
    overlap.message_coverage,
    overlap.text_coverage,
    overlap.mutual_coverage,
    overlap.shared_weight,
    overlap.message_gap,
    overlap.text_gap,
    overlap.substitution,
    overlap.order,
    clashes.numbers,
    clashes.negation,
    clashes.question_word,
    clashes.opposites,
)
_ENTRY_MEASURES = (overlap.cosine, overlap.message_coverage, overlap.message_gap)


@dataclass(frozen=True)
class Evidence:
    """Every array has one item for each of `entries`."""

    reading: Reading
    entries: Ints
    wordings: Ints
    """The closest of the entry's own wordings."""
    verbatim: np.typing.NDArray[np.bool_]
    twins: Ints
    features: dict[str, Floats]

    def names(self) -> list[str]:
        """Return every name that `table` knows."""
        margins = [MARGIN + name for name in self.features if not name.startswith(CONTEXT)]
        return [*self.features, *margins]

    def table(self, names: Sequence[str]) -> Floats:
        """Return a row for each entry and a column for each name."""
        table = np.array([self.features[name.removeprefix(MARGIN)] for name in names], np.float32)
        first_margin = sum(not name.startswith(MARGIN) for name in names)
        values = table[first_margin:]
        is_leader = self.twins == self.twins[values.argmax(axis=1)][:, None]
        best = values.max(axis=1, keepdims=True)
        # An entry with no rival at all leads by its whole value.
        rest = np.where(is_leader, np.minimum(values.min(axis=1, keepdims=True), 0), values)
        values -= np.where(is_leader, rest.max(axis=1, keepdims=True), best)
        return np.ascontiguousarray(table.T)


def gather_evidence(candidates: Candidates, catalog: Catalog) -> Evidence:
    """Compare a message with its candidates."""
    reading, entries, texts = candidates.reading, candidates.entries, catalog.texts
    rows, spans = catalog.spans.select(entries)
    trigrams = Message(reading, texts.field("trigrams").units, catalog.language)
    closeness = overlap.cosine(Comparison(trigrams, texts.field("trigrams"), rows))
    features = {"trigrams.cosine": spans.maxima(closeness)}
    if candidates.vector is not None and catalog.space is not None:
        closeness += _add_vectors(features, candidates.vector, catalog.space, entries, rows, spans)

    # The finer measures look only at each entry's closest wordings.
    order = np.lexsort((-closeness, spans.row_numbers()))
    closest = order[np.arange(len(rows)) - spans.starts.repeat(spans.lengths) < _CLOSEST_WORDINGS]
    few = Spans.from_lengths(np.minimum(spans.lengths, _CLOSEST_WORDINGS))
    features["closeness.best"] = spans.maxima(closeness)
    features["closeness.mean"] = few.sums(closeness[closest]) / few.lengths
    features[CONTEXT + "wordings"] = spans.lengths.astype(np.float32)
    _add_words(features, reading, catalog, entries, rows[closest], few)
    whole_entries = Comparison(trigrams, texts.field("trigrams", grouped=True), entries)
    features["entry.trigrams.cosine"] = overlap.cosine(whole_entries)

    shown = order[np.lexsort((catalog.is_example[rows[order]], spans.row_numbers()))[spans.starts]]
    owners = catalog.owners(reading)
    verbatim = np.array([entry in owners for entry in entries.tolist()])
    return Evidence(reading, entries, rows[shown], verbatim, catalog.twins[entries], features)


def _add_vectors(
    features: dict[str, Floats],
    vector: Floats,
    space: VectorSpace,
    entries: Ints,
    rows: Ints,
    spans: Spans,
) -> Floats:
    """Add the sentence-vector features, and return each wording's cosine."""
    whitened, wordings = space.precision @ vector, space.vectors[rows]
    cosines: Floats = wordings @ vector
    novelty, counts, norms = whitened @ vector, spans.lengths, space.sum_norms[entries]
    total, ridge = spans.sums(cosines), spans.sums(wordings @ whitened)
    cohesion = np.where(counts > 1, (norms**2 - counts) / np.maximum(counts * (counts - 1), 1), 1)
    features.update(
        {
            "vector.cosine": spans.maxima(cosines),
            "vector.centroid": total / norms,
            "vector.mean": total / counts,
            "vector.belonging": total / counts - cohesion,
            "vector.ridge": ridge,
            "vector.whitened": ridge / space.whitened_norms[entries] / np.sqrt(novelty),
            CONTEXT + "cohesion": cohesion,
            CONTEXT + "novelty": np.full(len(entries), novelty),
        }
    )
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
    wordings = Comparison(stems, texts.field("stems"), rows)
    for measure in _WORDING_MEASURES:
        features[f"stems.{measure.__name__}"] = spans.maxima(measure(wordings))
    whole_entries = Comparison(stems, texts.field("stems", grouped=True), entries)
    for measure in _ENTRY_MEASURES:
        features[f"entry.stems.{measure.__name__}"] = measure(whole_entries)

    # The normaliser can be wrong, so the words as typed get a say too.
    typed = Reading.literal(reading.typed)
    for name in ("skeletons", "trigrams"):
        field = texts.field(name)
        comparison = Comparison(Message(typed, field.units, language), field, rows)
        features[f"typed.{name}.cosine"] = spans.maxima(overlap.cosine(comparison))

    weights, likeness, _ = stems.slots
    field = catalog.answers.field("stems")
    answers = Comparison(Message(reading, field.units, language), field, entries)
    filled = whole_entries.message_gaps * answers.spans.maxima(answers.likeness)
    features["answer.stems.gaps_filled"] = filled.sum(axis=0) / weights.sum()

    context = {
        "message_words": len(reading.words),
        "message_weight": weights.sum(),
        "unknown_share": weights @ (1 - likeness.max(axis=1)) / weights.sum(),
    }
    features.update({CONTEXT + name: np.full(len(entries), v) for name, v in context.items()})
    features[CONTEXT + "wording_weight"] = wordings.spans.sums(wordings.text_weights)[spans.starts]
