"""Amaral's FAQ system: an abbreviation list, BM25 candidates, 79 features and Rotation Forest."""

from collections.abc import Sequence

import numpy as np

from smsfaq.indexing.bm25 import best_rows, bm25_weights
from smsfaq.indexing.fields import Texts
from smsfaq.pairs.extractor import Extractor
from smsfaq.pairs.feature_sets import AMARAL
from smsfaq.pairs.learners import fit_learner
from smsfaq.pairs.resources import Resources
from smsfaq.ragged import Floats
from smsfaq.records import Entry, LabelledMessage
from smsfaq.text.language import load_language
from smsfaq.text.tokens import tokenize

CANDIDATES = 10


class AmaralFaq:
    """The paper scores every question. BM25 on stems and trigrams keeps this to a few."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self._ids = [entry.id for entry in entries for _ in entry.wordings]
        self._wordings = [wording for entry in entries for wording in entry.wordings]
        resources = Resources()
        self._extractor = Extractor.fit(AMARAL, resources, self._wordings)
        analysers = {name: resources.analyser(name) for name in ("stems", "trigrams")}
        texts = Texts(list(map(tokenize, self._wordings)), resources.language, analysers)
        self._fields = [
            (field, bm25_weights(field) * weight)
            for field, weight in ((texts.field("stems"), 1), (texts.field("trigrams"), 0.3))
        ]

    def candidates(self, text: str) -> tuple[list[str], Floats]:
        """Return the entry id and the 79 features of each of a message's candidate wordings."""
        listed = load_language("en").lists.abbreviations
        words = " ".join(listed.get(token, (token,))[0] for token in tokenize(text)).split()
        scores = np.zeros(len(self._ids), np.float32)
        for field, weights in self._fields:
            known = field.units.numbers
            asked = np.zeros(len(known), np.bool_)
            asked[[known[u] for w in words for u in field.units.analyser(w) if u in known]] = True
            scores += field.bags.spans.sums(weights * asked[field.bags.units])
        rows = best_rows(scores + 1, CANDIDATES).tolist()
        features = self._extractor.compare(" ".join(words), [self._wordings[row] for row in rows])
        return [self._ids[row] for row in rows], features

    def labelled_rows(self, messages: Sequence[LabelledMessage]) -> tuple[Floats, np.ndarray]:
        """Return the features of all the messages' candidates, and which candidates are right."""
        found = [(message, *self.candidates(message.text)) for message in messages]
        right = [entry in message.matches for message, ids, _ in found for entry in ids]
        return np.concatenate([features for _, _, features in found]), np.array(right, np.int64)


def rank_like_amaral(
    entries: Sequence[Entry],
    train_messages: Sequence[LabelledMessage],
    test_messages: Sequence[LabelledMessage],
) -> list[list[tuple[str, float]]]:
    """Return each test message's best five (entry id, probability). The paper rejects below 0.5."""
    faq = AmaralFaq(entries)
    forest = fit_learner("rotation-forest", *faq.labelled_rows(train_messages))
    found = [faq.candidates(message.text) for message in test_messages]
    odds = forest.predict_proba(np.concatenate([features for _, features in found]))[:, 1]
    rankings = []
    for (ids, _), own in zip(found, odds.reshape(len(found), -1).tolist(), strict=True):
        best = dict(sorted(zip(ids, own, strict=True), key=lambda match: match[1]))
        rankings.append(sorted(best.items(), key=lambda match: (-match[1], match[0]))[:5])
    return rankings
