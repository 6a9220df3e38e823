"""Turn a reading into a BM25 query that weighs every way of reading each word."""

from smsfaq.indexing.catalog import Catalog
from smsfaq.indexing.store import Query
from smsfaq.text.normalizer import Reading

_FIELD_WEIGHTS = {"stems": 1.0, "phonetic": 0.25, "skeletons": 0.25, "trigrams": 0.2}
# Search servers allow 1,024 clauses in a query. The rarest units carry the score anyway.
_MOST_UNITS = {"stems": 48, "phonetic": 16, "skeletons": 16, "trigrams": 24}


def build_query(reading: Reading, catalog: Catalog, domain: str | None = None) -> Query:
    """Search stems for all readings, keys for the words as typed, trigrams for the best reading."""
    readings: dict[str, float] = {}
    for word, rivals in zip(reading.words, reading.alternatives, strict=True):
        total = 1 + sum(rivals.values())
        for option, odds in (*rivals.items(), (word, 1.0)):
            readings[option] = max(readings.get(option, 0.0), (odds / total) ** 0.5)
    typed = dict.fromkeys(reading.typed, 1.0)
    sources = {
        "stems": readings,
        "phonetic": typed,
        "skeletons": typed,
        "trigrams": dict.fromkeys(reading.words, 1.0),
    }
    fields = {name: _weigh(name, words, catalog) for name, words in sources.items()}
    return Query(fields, domain)


def _weigh(name: str, words: dict[str, float], catalog: Catalog) -> dict[str, float]:
    units = catalog.texts.field(name).units
    weights: dict[str, float] = {}
    for word, weight in words.items():
        for unit in units.analyser(word):
            if unit in units.numbers:
                weights[unit] = max(weights.get(unit, 0.0), weight * _FIELD_WEIGHTS[name])
    if len(weights) <= _MOST_UNITS[name]:
        return weights
    rarest = sorted(weights, key=lambda unit: -weights[unit] * units.idf[units.numbers[unit]])
    return {unit: weights[unit] for unit in rarest[: _MOST_UNITS[name]]}
