"""Say why a message got its outcome, in terms that an operator can act on."""

from smsfaq.decision.verdict import Verdict
from smsfaq.indexing.corpus import Corpus
from smsfaq.records import Explanation
from smsfaq.reranker.ranking import Ranked

_MEASURES = {
    "meaning": "vector.cosine",
    "spelling": "trigrams.cosine",
    "message covered": "stems.message_coverage",
    "question covered": "stems.text_coverage",
}
_LEAST_ODDS = 0.05


def explain(verdict: Verdict, best: list[Ranked], corpus: Corpus) -> Explanation:
    """Describe the reading and the `best` entries of a verdict."""
    reading, language = verdict.reading, corpus.language
    readings = tuple(
        (word, tuple(sorted((r for r in odds if odds[r] > _LEAST_ODDS), key=lambda r: -odds[r])))
        for word, odds in zip(reading.words, reading.alternatives, strict=True)
    )
    evidence, missing = {}, {}
    for ranked in best:
        entry = corpus.entries[ranked.entry].id
        evidence[entry] = {
            label: round(max(ranked.feature(name), 0.0), 2)
            for label, name in _MEASURES.items()
            if name in ranked.evidence.features
        }
        stems = set(corpus.texts.field("stems", grouped=True).text(ranked.entry))
        missing[entry] = tuple(
            word
            for word in dict.fromkeys(ranked.evidence.reading.words)
            if language.is_content_word(word) and stems.isdisjoint(language.stems(word))
        )
    return Explanation(readings, evidence, missing, verdict.threshold, verdict.reason)
