"""Turn a reading into a BM25 query that weighs every way of reading each word."""

from collections.abc import Iterable

from smsfaq.indexing.corpus import Corpus
from smsfaq.indexing.fields import Units
from smsfaq.indexing.stores.store import Query
from smsfaq.text.normalizer import Reading

# The weights and counts here were set by hand, on FIRE's training messages.
_FIELD_WEIGHTS = {"stems": 1.0, "phonetic": 0.25, "skeletons": 0.25, "trigrams": 0.2}
_SYNONYM = 0.6
_MOST_SYNONYMS = 16
# The rarest units carry the score, and cost the least to look up.
_MOST_UNITS = {"stems": 32, "phonetic": 5, "skeletons": 5, "trigrams": 14}
# Past about 1,000 entries, a unit that a seventh of them have is slow to look up and says little.
_LARGE_FAQ_IDF = 8.0
_COMMON_IDF = 3.0


def build_query(reading: Reading, corpus: Corpus, domain: str | None = None) -> Query:
    """Search stems for all readings, keys for the words as typed, trigrams for the best reading."""
    reading = reading.without_padding(corpus.padding)
    best, typed = dict.fromkeys(reading.words, 1.0), dict.fromkeys(reading.typed, 1.0)
    readings = {
        rival: odds**0.5 for rivals in reading.alternatives for rival, odds in rivals.items()
    }
    sources = {"stems": readings | best, "phonetic": typed, "skeletons": typed, "trigrams": best}
    fields = {
        name: _weigh(words, corpus.texts.field(name).units, name) for name, words in sources.items()
    }
    fields["stems"] = _synonyms(best, corpus.texts.field("stems").units) | fields["stems"]
    return Query(fields, domain)


def _synonyms(words: Iterable[str], stems: Units) -> dict[str, float]:
    found = [
        synonym
        for word in words
        for unit in stems.of(word)
        for synonym in stems.language.synonyms(unit.name)
        if synonym in stems.numbers
    ]
    return dict.fromkeys(found[:_MOST_SYNONYMS], _SYNONYM)


def _weigh(words: dict[str, float], units: Units, field: str) -> dict[str, float]:
    found = sorted(
        [
            (weight * idf, unit, weight)
            for word, weight in words.items()
            for unit, number, idf, _ in units.of(word)
            if number >= 0
        ]
    )
    kept = found[-_MOST_UNITS[field] :]
    if units.unseen_idf > _LARGE_FAQ_IDF:
        kept = [item for item in kept if item[0] > _COMMON_IDF * item[2]] or kept[-1:]
    return {unit: _FIELD_WEIGHTS[field] * weight for _, unit, weight in kept}
