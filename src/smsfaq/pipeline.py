"""The way of a message: normalise, retrieve, rerank, decide."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Self

from smsfaq.decision.explanation import explain
from smsfaq.decision.verdict import (
    Ranking,
    Verdict,
    decide,
    decide_between_parts,
    open_questions,
    rank,
)
from smsfaq.encoders import Encoder
from smsfaq.errors import InputError
from smsfaq.indexing.bm25 import Bm25
from smsfaq.indexing.corpus import Corpus
from smsfaq.indexing.stores.store import Searcher
from smsfaq.records import Decision, Match, Outcome
from smsfaq.reranker.extraction import extract_features
from smsfaq.reranker.model import Reranker, shipped_reranker
from smsfaq.retrieval.candidates import Candidates, retrieve
from smsfaq.text.normalizer import Reading
from smsfaq.text.tokens import LONGEST_MESSAGE, require_short

_MATCHES = 5


@dataclass(frozen=True)
class Pipeline:
    """One version of an index, ready to answer. Safe to share between threads."""

    corpus: Corpus
    searcher: Searcher
    encoder: Encoder | None
    reranker: Reranker

    @classmethod
    def untrained(cls, corpus: Corpus, encoder: Encoder | None) -> Self:
        """Search in this process, and rerank with the shipped model."""
        return cls(corpus, Bm25(corpus), encoder, shipped_reranker(has_encoder=bool(encoder)))

    def answer(
        self, texts: Sequence[str], domain: str | None = None, *, explained: bool = False
    ) -> list[Outcome]:
        """Answer messages, each as if it came alone."""
        readings = [self.normalize(text) for text in texts]
        found = self.retrieve([reading for reading in readings if reading.words], domain)
        verdicts = iter(self.decide(self.rerank(found), domain))
        return [
            self._outcome(text, next(verdicts), explained) if reading.words else _refusal(text)
            for text, reading in zip(texts, readings, strict=True)
        ]

    def normalize(self, text: str) -> Reading:
        """Read a message. One that is too long has no words, and a stored question is unchanged."""
        tokens = self.corpus.tokens_of(text) if len(text) <= LONGEST_MESSAGE else []
        if tuple(tokens) in self.corpus.entries_by_tokens:
            return Reading.literal(tokens)
        return self.corpus.normalizer.read(tokens)

    def retrieve(self, readings: Sequence[Reading], domain: str | None = None) -> list[Candidates]:
        """Find each reading's candidates."""
        return retrieve(readings, self.corpus, self.searcher, self.encoder, domain)

    def rerank(self, found: Sequence[Candidates]) -> list[Ranking]:
        """Order each message's candidates by the probability that they answer it."""
        gathered = [extract_features(candidates, self.corpus) for candidates in found]
        return [rank(one, self.reranker.scores(one), self.corpus) for one in gathered]

    def decide(self, rankings: Sequence[Ranking], domain: str | None = None) -> list[Verdict]:
        """Answer, clarify or reject; a message with several questions is ranked again by parts."""
        reranker, corpus = self.reranker, self.corpus
        wholes = [decide(ranking, reranker, corpus) for ranking in rankings]
        split = [open_questions(whole, corpus) for whole in wholes]
        by_part = iter(self.rerank(self.retrieve(list(chain(*split)), domain)))
        return [
            decide_between_parts(whole, list(islice(by_part, len(parts))), reranker, corpus)
            for whole, parts in zip(wholes, split, strict=True)
        ]

    def _outcome(self, text: str, verdict: Verdict, explained: bool) -> Outcome:
        best, matches = verdict.ranking[:_MATCHES], []
        for ranked in best:
            entry = self.corpus.entries[ranked.entry]
            wording = self.corpus.wordings[ranked.wording]
            matches.append(Match(entry.id, wording, entry.answer, ranked.score, entry.domain))
        decisions: list[Decision] = ["reject", "answer", "clarify"]
        return Outcome(
            text,
            verdict.reading.text,
            decisions[min(verdict.offered, 2)],
            tuple(matches),
            verdict.offered,
            explanation=explain(verdict, best, self.reranker.threshold, self.corpus)
            if explained
            else None,
        )


def _refusal(text: str) -> Outcome:
    try:
        require_short(text)
    except InputError as error:
        return Outcome(text, "", "reject", error=str(error))
    return Outcome(text, "", "reject")
