"""The stage that flags urgent messages. It looks at every entry, whatever the domain asked."""

from collections.abc import Sequence
from dataclasses import replace

from smsfaq.decision.urgency.by_meaning import MeaningJudge
from smsfaq.decision.urgency.by_words import WordJudge
from smsfaq.decision.urgency.clauses import Words
from smsfaq.decision.urgency.model import DangerModel, shipped_danger_model
from smsfaq.decision.urgency.references import Reference, known_messages, references
from smsfaq.encoders import DEFAULT_ENCODER, load_encoder
from smsfaq.encoders.encoded import Encoded
from smsfaq.indexing.contents import Contents
from smsfaq.indexing.corpus import Corpus
from smsfaq.ragged import Floats
from smsfaq.records import Entry, Match, Outcome
from smsfaq.text.masking import mask
from smsfaq.text.normalizer import Reading
from smsfaq.text.tokens import LONGEST_MESSAGE, join_words, tokenize

# Of a message that is too long to answer, this many characters are judged at each end.
_READ_AT_EACH_END = 2500
_LONGEST_WORD = 50


class Urgency:
    """Judges with the shipped encoder if the index is English, and otherwise by words."""

    def __init__(
        self, contents: Contents, corpus: Corpus, model: DangerModel | None = None
    ) -> None:
        self._corpus = corpus
        self._entries = {entry.id: entry for entry in contents.entries}
        self._shares_encoder = contents.encoder == DEFAULT_ENCODER
        self._has_labels = bool(contents.urgency_labels or contents.training)
        self._known: dict[tuple[str, ...], tuple[bool, Entry | None]] = {
            tuple(tokenize(wording)): (True, entry)
            for entry in contents.entries
            if entry.urgent
            for wording in entry.wordings
        } | {tuple(tokenize(text)): known for text, known in known_messages(contents).items()}
        self._known.pop((), None)
        own = references(contents, corpus)
        self.judge: MeaningJudge | WordJudge
        if own and corpus.language.is_english and (encoder := load_encoder(DEFAULT_ENCODER)):
            stored = self._stored_vectors(own)
            self.judge = MeaningJudge(own, stored, encoder, model or shipped_danger_model())
        else:
            self.judge = WordJudge(own, corpus.language)

    def flag(
        self,
        outcomes: Sequence[Outcome],
        messages: Sequence[Sequence[Reading]],
        asked: Sequence[Reading],
        encodings: Sequence[Encoded | None],
    ) -> list[Outcome]:
        """Mark the urgent outcomes, and name the entry to send where one is clear."""
        padding, flagged = self._corpus.padding, list(outcomes)
        open_cases: dict[int, Words] = {}
        for at, (outcome, readings) in enumerate(zip(outcomes, messages, strict=True)):
            if not outcome.error and (known := self._known_of(outcome.text)):
                if known[0]:
                    flagged[at] = self._flagged(outcome, known[1], 1, is_certain=True)
            elif readings or outcome.error:
                whole = readings[0] if readings else self._read_ends(outcome.text)
                if whole.words:
                    open_cases[at] = whole.without_padding(padding).words
        if isinstance(self.judge, WordJudge):
            for at, words in open_cases.items():
                nearest = self.judge.nearest_danger(words)
                if nearest or self._shows_urgent_entry(outcomes[at]):
                    flagged[at] = self._flagged_near(outcomes[at], nearest)
        elif open_cases:
            vectors = {
                reading.without_padding(padding).text: encoded.vector
                for reading, encoded in zip(asked, encodings, strict=True)
                if encoded and self._shares_encoder
            }
            weighed = self.judge.weigh(list(open_cases.values()), vectors)
            for at, (score, nearest) in zip(open_cases, weighed, strict=True):
                if score >= self.judge.threshold:
                    flagged[at] = self._flagged_near(outcomes[at], nearest)
        return flagged

    def _known_of(self, text: str) -> tuple[bool, Entry | None] | None:
        """Labels are stored masked."""
        known = self._known.get(tuple(tokenize(text)))
        return known or (self._known.get(tuple(tokenize(mask(text)))) if self._has_labels else None)

    def _read_ends(self, text: str) -> Reading:
        if len(text) > 2 * _READ_AT_EACH_END:
            text = f"{text[:_READ_AT_EACH_END]} {text[-_READ_AT_EACH_END:]}"
        tokens = [token for token in tokenize(text) if len(token) <= _LONGEST_WORD]
        return self._corpus.normalizer.read(tokens[-LONGEST_MESSAGE:])

    def _shows_urgent_entry(self, outcome: Outcome) -> bool:
        return any(self._entries[m.id].urgent for m in outcome.matches[: outcome.offered])

    def _flagged_near(self, outcome: Outcome, nearest: tuple[Reference, float] | None) -> Outcome:
        entry, score = (nearest[0].entry, nearest[1]) if nearest else (None, 0)
        return self._flagged(outcome, entry, score, is_certain=False)

    def _flagged(
        self, outcome: Outcome, entry: Entry | None, score: float, *, is_certain: bool
    ) -> Outcome:
        match = None
        if entry:
            match = Match(entry.id, entry.wordings[0], entry.answer, score, entry.domain)
        if outcome.decision == "answer" and self._shows_urgent_entry(outcome):
            answered = outcome.matches[0]
            is_other = is_certain and match and match.id != answered.id
            match = match if is_other else answered
        return replace(outcome, urgent=True, urgent_match=match)

    def _stored_vectors(self, own: Sequence[Reference]) -> dict[str, Floats]:
        if not self._shares_encoder or (space := self._corpus.space) is None:
            return {}
        return {join_words(r.words): space.vectors[r.row] for r in own if r.row is not None}
