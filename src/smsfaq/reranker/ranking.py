"""Order each question's candidates by the probability that they answer it."""

from collections.abc import Sequence
from typing import NamedTuple

from smsfaq.indexing.corpus import Corpus
from smsfaq.ragged import Floats
from smsfaq.reranker.evidence import Evidence
from smsfaq.reranker.extraction import extract_features
from smsfaq.reranker.model import Reranker
from smsfaq.retrieval.candidates import Candidates


class Ranked(NamedTuple):
    """A candidate, by its place in some evidence."""

    entry: int
    score: float
    evidence: Evidence
    place: int

    @property
    def wording(self) -> int:
        """The row of the entry's closest wording."""
        return int(self.evidence.wordings[self.place])

    def feature(self, name: str) -> float:
        """Return one of the features that gave the score."""
        return float(self.evidence.features[name][self.place])


Ranking = list[Ranked]


def rerank(corpus: Corpus, reranker: Reranker, found: Sequence[Candidates]) -> list[Ranking]:
    """Score and order each question's candidates."""
    extracted = [extract_features(candidates, corpus) for candidates in found]
    return [rank(evidence, reranker.scores(evidence)) for evidence in extracted]


def rank(evidence: Evidence, scores: Floats) -> Ranking:
    """Order the candidates by score and then by id."""
    entries, rounded = evidence.entries.tolist(), scores.astype(float).round(6).tolist()
    return [
        Ranked(entries[place], rounded[place], evidence, place)
        for place in sorted(range(len(entries)), key=rounded.__getitem__, reverse=True)
    ]
