"""The way of a message: read, retrieve, rerank, decide, and judge its urgency."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import Self

from smsfaq.decision.outcomes import outcome_of, unread
from smsfaq.decision.urgency.judge import Urgency
from smsfaq.decision.verdict import Verdict, decide
from smsfaq.encoders import Encoder
from smsfaq.encoders.encoded import Encoded
from smsfaq.indexing.bm25 import Bm25
from smsfaq.indexing.corpus import Corpus
from smsfaq.indexing.stores.store import Searcher
from smsfaq.reading.messages import encode, read
from smsfaq.reading.rereading import reread
from smsfaq.records import Outcome
from smsfaq.reranker.model import Reranker, shipped_reranker
from smsfaq.reranker.ranking import Ranking, rerank
from smsfaq.retrieval.candidates import Candidates, gather, search
from smsfaq.text.normalizer import Reading

type Readings = Sequence[Reading]
type Hits = Sequence[list[int]]
type Encodings = Sequence[Encoded | None]


@dataclass(frozen=True)
class Pipeline:
    """Each stage takes a batch, and `dataclasses.replace` swaps one. Threads can share it."""

    corpus: Corpus
    read: Callable[[Sequence[str]], list[list[Reading]]]
    search: Callable[[Readings, str | None], Hits]
    reread: Callable[[Readings, Hits], Readings]
    encode: Callable[[Readings], Encodings]
    gather: Callable[[Readings, Encodings, Hits, str | None], list[Candidates]]
    rerank: Callable[[Sequence[Candidates]], list[Ranking]]
    decide: Callable[[Sequence[Sequence[Ranking]]], list[Verdict]]
    flag: (
        Callable[[Sequence[Outcome], Sequence[Readings], Readings, Encodings], list[Outcome]] | None
    )
    """Marks the urgent outcomes. It may reuse the messages' readings, and what was encoded."""

    @classmethod
    def assemble(
        cls,
        corpus: Corpus,
        encoder: Encoder | None,
        searcher: Searcher | None = None,
        reranker: Reranker | None = None,
        urgency: Urgency | None = None,
    ) -> Self:
        """Use the standard stages. By default, search in this process with the shipped model."""
        reranker = reranker or shipped_reranker(has_encoder=encoder is not None)
        return cls(
            corpus,
            read=partial(read, corpus),
            search=partial(search, corpus, searcher or Bm25(corpus)),
            reread=partial(reread, corpus),
            encode=partial(encode, corpus, encoder),
            gather=partial(gather, corpus),
            rerank=partial(rerank, corpus, reranker),
            decide=partial(decide, corpus, reranker),
            flag=urgency.flag if urgency else None,
        )

    def answer(
        self, texts: Sequence[str], domain: str | None = None, *, explained: bool = False
    ) -> list[Outcome]:
        """Answer messages, each as if it came alone."""
        messages = self.read(texts)
        asked, encodings, hits = self._retrieve(list(chain(*messages)), domain)
        rankings = iter(self.rerank(self.gather(asked, encodings, hits, domain)))
        verdicts = iter(self.decide([list(islice(rankings, len(own))) for own in messages if own]))
        outcomes = [
            outcome_of(text, next(verdicts), self.corpus, explained) if questions else unread(text)
            for text, questions in zip(texts, messages, strict=True)
        ]
        return self.flag(outcomes, messages, asked, encodings) if self.flag else outcomes

    def candidates(self, questions: Readings, domain: str | None = None) -> list[Candidates]:
        """Run the stages between reading and reranking."""
        return self.gather(*self._retrieve(questions, domain), domain)

    def _retrieve(
        self, questions: Readings, domain: str | None
    ) -> tuple[Readings, Encodings, Hits]:
        hits = self.search(questions, domain)
        questions = self.reread(questions, hits)
        return questions, self.encode(questions), hits
