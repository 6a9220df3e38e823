"""The FAQ reranker's selection from the feature library."""

import math
from typing import NamedTuple

import numpy as np

from smsfaq.encoders.encoded import CODE_BITS, BinaryCodes
from smsfaq.indexing.corpus import Corpus
from smsfaq.indexing.vectors import VectorSpace
from smsfaq.ragged import Floats, Ints, Spans
from smsfaq.reranker.evidence import CONTEXT, Evidence
from smsfaq.reranker.features import clashes, overlap
from smsfaq.reranker.features.comparison import Comparison, LooseComparison, MessageUnits
from smsfaq.retrieval.candidates import Candidates
from smsfaq.text.normalizer import Reading

_CLOSEST_WORDINGS = 3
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
_LOOSE_MEASURES = (
    overlap.message_coverage,
    overlap.text_coverage,
    overlap.mutual_coverage,
    overlap.message_gap,
)

_Features = dict[str, Floats]


class _Wordings(NamedTuple):
    """Some wordings of each candidate."""

    entries: Ints
    rows: Ints
    spans: Spans


def extract_features(candidates: Candidates, corpus: Corpus) -> Evidence:
    """Compare a message with its candidates."""
    reading = candidates.reading.without_padding(corpus.padding)
    entries, encoded, space = candidates.entries, candidates.encoded, corpus.space
    every = _Wordings(entries, *corpus.spans.select(entries))
    closeness = _cosines(reading, "trigrams", every, corpus)
    features = {
        CONTEXT + "wordings": every.spans.lengths.astype(np.float32),
        "trigrams.cosine": every.spans.maxima(closeness),
    }
    if encoded and space:
        closeness = closeness + _add_vectors(features, encoded.vector, every, space)
    features["closeness.best"] = features["closeness.mean"] = every.spans.maxima(closeness)

    shown, closest = every.rows, every
    if len(every.rows) > len(entries):
        # The finer measures look only at each entry's closest wordings.
        rows, spans, owners = every.rows, every.spans, every.spans.row_numbers()
        shown = rows[np.lexsort((-closeness, corpus.sources[rows] > 0, owners))[spans.starts]]
        places = np.arange(len(rows)) - spans.starts[owners]
        kept = np.lexsort((-closeness, owners))[places < _CLOSEST_WORDINGS]
        spans = Spans.from_lengths(np.minimum(spans.lengths, _CLOSEST_WORDINGS))
        closest = _Wordings(entries, rows[kept], spans)
        features["closeness.mean"] = spans.sums(closeness[kept]) / spans.lengths

    stems = MessageUnits(reading, corpus.texts.field("stems").units)
    _add_words(features, stems, closest, corpus)
    if encoded and space:
        _add_pieces(features, codes := encoded.binary_codes(), closest, space)
        _add_encoded_answers(features, encoded.vector, codes, entries, corpus)
    else:
        _add_spellings(features, stems, closest, corpus)

    known = corpus.owners(candidates.reading)
    if known:
        # None of them is a candidate if they all lie outside the domain that was asked.
        known = [place for place, entry in enumerate(entries.tolist()) if entry in known] or None
    of_wording = features
    if closest is not every:
        of_wording = _wording_features(stems, shown, corpus)
    duplicates = corpus.duplicates[entries]
    return Evidence(candidates.reading, entries, shown, known, duplicates, features, of_wording)


def _wording_features(stems: MessageUnits, rows: Ints, corpus: Corpus) -> _Features:
    comparison = Comparison(stems, corpus.texts.field("stems"), rows)
    features = {f"stems.{measure.__name__}": measure(comparison) for measure in _WORDING_MEASURES}
    # Where an entry's own wordings have different numbers, those are only examples.
    features["stems.numbers"] *= ~corpus.has_example_numbers[corpus.spans.row_numbers()[rows]]
    return features


def _cosines(reading: Reading, name: str, wordings: _Wordings, corpus: Corpus) -> Floats:
    field = corpus.texts.field(name)
    return overlap.cosine(Comparison(MessageUnits(reading, field.units), field, wordings.rows))


def _add_vectors(
    features: _Features, vector: Floats, wordings: _Wordings, space: VectorSpace
) -> Floats:
    """Add the sentence-vector features, and return each wording's cosine."""
    entries, rows, spans = wordings
    whitened, vectors = space.precision @ vector, space.vectors.take(rows, axis=0)
    cosines: Floats = vectors @ vector
    novelty, total = float(whitened @ vector), spans.sums(cosines)
    cohesion, scale = space.cohesions[entries], space.whitened_norms[entries] * math.sqrt(novelty)
    features["vector.cosine"] = spans.maxima(cosines)
    features["vector.centroid"] = total / space.sum_norms[entries]
    features["vector.belonging"] = total / spans.lengths - cohesion
    features["vector.whitened"] = spans.sums(vectors @ whitened) / scale
    features[CONTEXT + "cohesion"] = cohesion
    features[CONTEXT + "novelty"] = np.full(len(entries), novelty)
    return cosines


def _add_pieces(
    features: _Features, codes: BinaryCodes, wordings: _Wordings, space: VectorSpace
) -> None:
    """Match each word piece with the closest of the other text, as in BERTScore."""
    positions, pieces = space.pieces.select(wordings.rows)
    theirs = space.codes.take(positions, axis=0).T.copy()
    differing = np.bitwise_count(codes.T[:, :, None] ^ theirs[:, None, :])
    shared = CODE_BITS - np.add.reduce(differing, dtype=np.float32)
    found, spans = pieces.maxima(shared), wordings.spans
    features["pieces.message"] = spans.maxima(np.add.reduce(found)) / len(codes)
    features["pieces.entry"] = np.add.reduce(spans.maxima(found)) / len(codes)
    features["pieces.text"] = spans.maxima(pieces.sums(np.maximum.reduce(shared)) / pieces.lengths)


def _add_encoded_answers(
    features: _Features, vector: Floats, codes: BinaryCodes, entries: Ints, corpus: Corpus
) -> None:
    """Add how well the answers fit, or zeros if they are not encoded."""
    own: _Features = {}
    if space := corpus.answer_space:
        answers = _Wordings(entries, entries, Spans.from_lengths(np.ones_like(entries)))
        _add_vectors(own, vector, answers, space)
        _add_pieces(own, codes, answers, space)
    nothing = np.zeros(len(entries))
    for name in ("vector.centroid", "vector.whitened", "pieces.message"):
        features[f"answer.{name}"] = own.get(name, nothing)


def _add_spellings(
    features: _Features, stems: MessageUnits, wordings: _Wordings, corpus: Corpus
) -> None:
    """With no encoder to know related words, go by their letters, and by those that were typed."""
    loose = LooseComparison(stems, corpus.texts.field("stems"), wordings.rows)
    for measure in _LOOSE_MEASURES:
        features[f"loose.stems.{measure.__name__}"] = wordings.spans.maxima(measure(loose))
    typed = _cosines(Reading.literal(stems.reading.typed), "skeletons", wordings, corpus)
    features["typed.skeletons.cosine"] = wordings.spans.maxima(typed)


def _add_words(
    features: _Features, stems: MessageUnits, wordings: _Wordings, corpus: Corpus
) -> None:
    """Add the features of words, against single wordings, whole entries and answers."""
    entries, rows, spans = wordings
    single = whole = Comparison(stems, corpus.texts.field("stems"), rows)
    for measure in _WORDING_MEASURES:
        features[f"stems.{measure.__name__}"] = spans.maxima(measure(single))
    if len(rows) > len(entries):
        whole = Comparison(stems, corpus.texts.field("stems", grouped=True), entries)
    for measure in _ENTRY_MEASURES:
        features[f"entry.stems.{measure.__name__}"] = measure(whole)

    filled: Floats = np.zeros(len(entries))
    if corpus.answers is not None:
        field = corpus.answers.field("stems")
        answers = Comparison(MessageUnits(stems.reading, field.units), field, entries)
        filled = np.add.reduce(whole.message_gaps * answers.spans.maxima(answers.likeness))
    features["answer.stems.gaps_filled"] = filled / stems.weight

    known = [max(own.values(), default=0.0) for own in stems.options]
    features[CONTEXT + "known_share"] = np.full(len(entries), stems.weights @ known / stems.weight)
    features[CONTEXT + "message_weight"] = np.full(len(entries), stems.weight)
    features[CONTEXT + "wording_weight"] = single.text_weights.take(spans.starts)
