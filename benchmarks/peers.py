"""The systems that smsfaq is compared with. Each sees lower-cased text without punctuation."""

from collections.abc import Sequence
from functools import cache, cached_property

import bm25s
import numpy as np
import scipy.sparse
from sentence_transformers import CrossEncoder, SentenceTransformer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from smsfaq import Entry, LabelledMessage, Match, Outcome
from smsfaq.eval.metrics import Evaluation, evaluate
from smsfaq.ragged import Floats, Spans
from smsfaq.text.tokens import join_words, tokenize

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
Ranking = Sequence[tuple[str, float]]


def plain(text: str) -> str:
    """Remove the case and punctuation, which give FIRE's labels away."""
    return join_words(tokenize(text))


@cache
def minilm() -> SentenceTransformer:
    """Load the usual encoder."""
    return SentenceTransformer(MINILM, device="cpu")


class Peers:
    """Scores of every message (rows) for every wording (columns)."""

    def __init__(self, entries: Sequence[Entry], messages: Sequence[LabelledMessage]) -> None:
        self._entries, self._messages = entries, messages
        self._spans = Spans.from_lengths(np.array([len(entry.wordings) for entry in entries]))
        self._wordings = [plain(wording) for entry in entries for wording in entry.wordings]
        self._texts = [plain(message.text) for message in messages]

    def evaluations(self, *, with_cross_encoder: bool) -> dict[str, Evaluation]:
        """Score each peer at the threshold that is best for these very messages."""
        grams = (self._grams[1] @ self._grams[0].T).toarray()
        vectors = self._vectors[1] @ self._vectors[0].T
        by_wording = {
            "bm25s": self._bm25(),
            "Character 2-4-gram TF-IDF": grams,
            "all-MiniLM-L6-v2": vectors,
            "The two above, summed": (grams + vectors) / 2,
        }
        if with_cross_encoder:
            by_wording["MiniLM, then a cross-encoder on 10"] = self._cross_encoded(vectors)
        scores = {name: self._spans.maxima(table) for name, table in by_wording.items()}
        if len(self._wordings) > 3 * len(self._entries):
            scores["Logistic regression on both"] = self._classified()
        return {name: self._at_best_threshold(table) for name, table in scores.items()}

    @cached_property
    def _grams(self) -> tuple[scipy.sparse.csr_matrix, scipy.sparse.csr_matrix]:
        model = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 4), sublinear_tf=True)
        return model.fit_transform(self._wordings), model.transform(self._texts)

    @cached_property
    def _vectors(self) -> list[Floats]:
        return [minilm().encode(texts) for texts in (self._wordings, self._texts)]

    def _bm25(self) -> Floats:
        model = bm25s.BM25()
        model.index([wording.split() for wording in self._wordings], show_progress=False)
        scores = np.array([model.get_scores(text.split() or ["_"]) for text in self._texts])
        return scores / scores.max()

    def _cross_encoded(self, vectors: Floats) -> Floats:
        best = np.argsort(-vectors, axis=1)[:, :10]
        pairs = [
            (t, self._wordings[w]) for t, own in zip(self._texts, best, strict=True) for w in own
        ]
        order = np.argsort([len(one) + len(other) for one, other in pairs])
        model = CrossEncoder("cross-encoder/ms-marco-MiniLM-L6-v2", device="cpu", max_length=128)
        logits = model.predict([pairs[n] for n in order])[order.argsort()].reshape(best.shape)
        scores = np.zeros_like(vectors)
        np.put_along_axis(scores, best, 1 / (1 + np.exp(-logits / 4)), axis=1)
        return scores

    def _classified(self) -> Floats:
        known, asked = map(scipy.sparse.hstack, zip(self._grams, self._vectors, strict=True))
        model = LogisticRegression(alpha=0.05, max_iter=500).fit(known, self._spans.row_numbers())
        return model.predict_proba(asked)

    def _at_best_threshold(self, scores: Floats) -> Evaluation:
        best = np.argsort(-scores, axis=1, kind="stable")[:, :5]
        rankings = [
            [(self._entries[entry].id, float(row[entry])) for entry in own]
            for row, own in zip(scores, best, strict=True)
        ]
        gains = [
            (ranking[0][0] in message.matches) - (not message.matches)
            for message, ranking in zip(self._messages, rankings, strict=True)
        ]
        tops = scores.max(axis=1)
        thresholds = np.unique(tops)
        threshold = thresholds[((tops >= thresholds[:, None]) @ gains).argmax()]
        return score_rankings(self._messages, rankings, float(threshold))


def score_rankings(
    messages: Sequence[LabelledMessage], rankings: Sequence[Ranking], threshold: float
) -> Evaluation:
    """Evaluate any system's best (entry id, score) lists."""
    outcomes = [
        Outcome(
            "",
            "",
            "answer" if ranking and ranking[0][1] >= threshold else "reject",
            tuple(Match(entry, "", "", score, "") for entry, score in ranking),
        )
        for ranking in rankings
    ]
    return evaluate(zip(messages, outcomes, strict=True), {})
