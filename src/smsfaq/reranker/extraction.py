"""Compare a question with each of its candidates, by words and by vectors."""

import numpy as np

from smsfaq.indexing.corpus import Corpus, Source
from smsfaq.ragged import Floats, Ints, Spans
from smsfaq.reranker.evidence import CONTEXT, WORDING, Evidence
from smsfaq.reranker.features import clashes, overlap, vectors
from smsfaq.reranker.features.comparison import Comparison, LooseComparison, MessageUnits
from smsfaq.reranker.features.vectors import Features, Wordings
from smsfaq.retrieval.candidates import Candidates
from smsfaq.text.normalizer import Reading

# The finer measures look at this many wordings of an entry. More gained nothing.
_CLOSEST_WORDINGS = 3
# A decoy says nothing against an entry that is this much closer, which is the same as no decoy.
_SAFE_LEAD = 0.5
# Between the sizes of the small and the large training FAQs.
_LARGE_FAQ = 300
_BEST_WORDING_MEASURES = (
    overlap.message_coverage,
    overlap.text_coverage,
    overlap.mutual_coverage,
    overlap.shared_weight,
    overlap.message_gap,
    overlap.substitution,
)
_OWN_WORDING_MEASURES = (
    overlap.swap,
    overlap.other_gaps,
    clashes.numbers,
    clashes.polarity,
    clashes.question_word,
    clashes.reason,
    clashes.opposites,
    clashes.direction,
)
_CHANGING_THE_MEANING = ("numbers", "polarity", "reason", "opposites", "direction")
_ENTRY_MEASURES = (overlap.message_coverage, overlap.message_gap)
_LOOSE_MEASURES = (
    overlap.message_coverage,
    overlap.text_coverage,
    overlap.mutual_coverage,
    overlap.message_gap,
    overlap.swap,
)


def extract_features(candidates: Candidates, corpus: Corpus) -> Evidence:
    """Return the features of the candidates that are not decoys."""
    reading = candidates.reading.without_padding(corpus.padding)
    encoded, space = candidates.encoded, corpus.space
    every = Wordings(candidates.entries, *corpus.spans.select(candidates.entries))
    closeness = _cosines(reading, "trigrams", every, corpus)
    features = {"trigrams.cosine": every.spans.maxima(closeness)}
    if encoded and space:
        closeness = closeness + vectors.add_cosines(features, encoded.vector, every, space)
    features["closeness.best"] = every.spans.maxima(closeness)
    _add_decoys(features, every, corpus)

    entries = every.entries[every.entries < corpus.shown]
    features = {name: values[: len(entries)] for name, values in features.items()}
    # Among thousands of entries, some always look like a message by chance.
    features[CONTEXT + "is_large"] = np.full(len(entries), corpus.shown >= _LARGE_FAQ)
    closest = _closest_wordings(features, every, closeness, entries, corpus)
    stems = MessageUnits(reading, corpus.texts.field("stems").units)
    _add_words(features, stems, closest, corpus)
    if encoded and space:
        vectors.add_pieces(features, codes := encoded.binary_codes(), closest, space)
        vectors.add_answers(features, encoded.vector, codes, entries, corpus.answer_space)
    else:
        _add_spellings(features, stems, closest, corpus)

    known = corpus.owners(candidates.reading)
    if known:
        # None of them is a candidate if they all lie outside the domain that was asked.
        known = [place for place, entry in enumerate(entries.tolist()) if entry in known] or None
    shown, duplicates = closest.rows.take(closest.spans.starts), corpus.duplicates[entries]
    return Evidence(candidates.reading, entries, shown, known, duplicates, features)


def _add_decoys(features: Features, every: Wordings, corpus: Corpus) -> None:
    """Add each entry's lead over the closest decoy of each source."""
    closeness, first_decoy = features["closeness.best"], every.entries.searchsorted(corpus.shown)
    sources = corpus.sources.take(every.rows.take(every.spans.starts[first_decoy:]))
    for source in (Source.WRITTEN, Source.LABELLED):
        decoy = closeness[first_decoy:].max(where=sources == source, initial=-_SAFE_LEAD)
        features[f"{WORDING}lead.{source.name.lower()}"] = np.minimum(closeness - decoy, _SAFE_LEAD)


def _closest_wordings(
    features: Features, every: Wordings, closeness: Floats, entries: Ints, corpus: Corpus
) -> Wordings:
    """Return each entry's closest own wording and then its closest others, and add how close."""
    spans = Spans.from_lengths(every.spans.lengths[: len(entries)])
    rows = every.rows[: spans.lengths.sum()]
    closeness = closeness[: len(rows)]
    if len(rows) > len(entries):
        owners, is_hidden = spans.row_numbers(), corpus.sources[rows] != Source.OWN
        precedence = -closeness
        precedence[np.lexsort((precedence, is_hidden, owners))[spans.starts]] = -np.inf
        places = np.arange(len(rows)) - spans.starts[owners]
        kept = np.lexsort((precedence, owners))[places < _CLOSEST_WORDINGS]
        rows, closeness = rows[kept], closeness[kept]
        spans = Spans.from_lengths(np.minimum(spans.lengths, _CLOSEST_WORDINGS))
    features["closeness.own"] = closeness.take(spans.starts)
    features["closeness.mean"] = spans.sums(closeness) / spans.lengths
    for source, counts in zip(Source, corpus.source_counts[entries].T, strict=True):
        features[f"{CONTEXT}wordings.{source.name.lower()}"] = counts
    return Wordings(entries, rows, spans)


def _cosines(reading: Reading, name: str, wordings: Wordings, corpus: Corpus) -> Floats:
    field = corpus.texts.field(name)
    return overlap.cosine(Comparison(MessageUnits(reading, field.units), field, wordings.rows))


def _add_spellings(
    features: Features, stems: MessageUnits, wordings: Wordings, corpus: Corpus
) -> None:
    """With no encoder to know related words, go by their letters, and by those that were typed."""
    loose = LooseComparison(stems, corpus.texts.field("stems"), wordings.rows)
    for measure in _LOOSE_MEASURES:
        features[f"loose.stems.{measure.__name__}"] = wordings.spans.maxima(measure(loose))
    typed = _cosines(Reading.literal(stems.reading.typed), "skeletons", wordings, corpus)
    features["typed.skeletons.cosine"] = wordings.spans.maxima(typed)


def _add_words(features: Features, stems: MessageUnits, wordings: Wordings, corpus: Corpus) -> None:
    """Add the features of words, against single wordings, whole entries and answers."""
    entries, rows, spans = wordings
    field = corpus.texts.field("stems")
    single = own = whole = Comparison(stems, field, rows)
    if len(rows) > len(entries):
        own = Comparison(stems, field, rows.take(spans.starts))
        whole = Comparison(stems, corpus.texts.field("stems", grouped=True), entries)
    for measure in _BEST_WORDING_MEASURES:
        features[f"stems.{measure.__name__}"] = spans.maxima(measure(single))
    for measure in _ENTRY_MEASURES:
        features[f"entry.stems.{measure.__name__}"] = measure(whole)
    for measure in _OWN_WORDING_MEASURES:
        features[WORDING + measure.__name__] = measure(own)
    features[WORDING + "numbers"] *= ~corpus.has_example_numbers[entries]
    # A clash means most where all else is alike, which monotone trees cannot learn alone.
    clash = np.minimum.reduce([features[WORDING + name] for name in _CHANGING_THE_MEANING])
    features[WORDING + "near_miss"] = clash * np.exp(features[WORDING + "other_gaps"])

    filled: Floats = np.zeros(len(entries))
    if corpus.answers is not None:
        field = corpus.answers.field("stems")
        answers = Comparison(MessageUnits(stems.reading, field.units), field, entries)
        filled = np.add.reduce(whole.message_gaps * answers.spans.maxima(answers.likeness))
    features["answer.stems.gaps_filled"] = filled / stems.weight
