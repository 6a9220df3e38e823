"""The review queue: doubtful messages that have no label yet, grouped by meaning."""

import threading
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from smsfaq.cores import in_batches
from smsfaq.encoders import load_encoder
from smsfaq.index import Index
from smsfaq.labels.records import label_id
from smsfaq.line.log.message_log import MessageLog
from smsfaq.line.log.records import Message, status_of
from smsfaq.ragged import Floats
from smsfaq.records import Decision, Outcome
from smsfaq.serve.console.grouping import group_texts
from smsfaq.snapshot import Snapshot
from smsfaq.text.masking import MASK

# Set by hand.
_MOST_MESSAGES = 10_000
_SUGGESTIONS = 3
_LEAST_SUGGESTED_SCORE = 0.05


@dataclass(frozen=True, slots=True)
class Wording:
    """Messages that differ only in case and punctuation."""

    text: str
    count: int
    decision: Decision
    """What the index decides now."""
    picked: int
    """How many of its senders chose an entry from a menu or from suggestions."""
    declined: int
    """How many chose none of them."""

    @property
    def is_gap(self) -> bool:
        """Whether the FAQ seems to lack the answer. A sender who picked an entry found one."""
        if self.decision == "reject":
            return self.picked < self.count
        return self.decision == "clarify" and self.declined > 0


@dataclass(frozen=True, slots=True)
class Suggestion:
    """An entry that may answer a group."""

    id: str
    question: str
    answer: str
    score: float
    """The mean over the group's messages."""
    picks: int
    """How many senders chose it from a menu."""


@dataclass(frozen=True, slots=True)
class Group:
    """Messages that seem to ask the same thing."""

    count: int
    wordings: list[Wording]
    suggestions: list[Suggestion]


@dataclass(frozen=True, slots=True)
class _Asked:
    copies: Sequence[Message]
    outcome: Outcome

    @property
    def decision(self) -> Decision:
        """Return the current decision, allowing for masking.

        The masked part may be why the sender got no answer. So a masked message counts as
        answered only if the entry that answers it now was not a candidate then.
        """
        message, outcome = self.copies[0], self.outcome
        if MASK in message.text and outcome.decision == "answer":
            was_candidate = any(id == outcome.matches[0].id for id, _ in message.candidates)
            if was_candidate and message.decision != "answer":
                return "reject" if message.decision == "reject" else "clarify"
        return outcome.decision

    def wording(self) -> Wording:
        picked = sum(message.status == "picked" for message in self.copies)
        declined = sum(message.status == "declined" for message in self.copies)
        return Wording(self.outcome.text, len(self.copies), self.decision, picked, declined)

    def is_doubtful(self, threshold: float) -> bool:
        return self.decision != "answer" or status_of(self.outcome, threshold) != "answer"


class Review:
    """Asks the current index again, and leaves out the messages that it now answers well."""

    def __init__(self, index: Index, log: MessageLog, most_wordings: int = 1000) -> None:
        self._index = index
        self._log = log
        self._most_wordings = most_wordings
        self._lock = threading.Lock()
        self._version = ""
        self._outcomes: dict[str, Outcome] = {}
        self._vectors: dict[str, Floats] = {}

    def groups(self) -> list[Group]:
        """Return the groups, the largest first."""
        with self._lock:
            snapshot = self._index.current()
            if snapshot.version != self._version:
                self._version, self._outcomes, self._vectors = snapshot.version, {}, {}
            asked = [
                one
                for one in self._ask(self._unlabelled())
                if one.is_doubtful(snapshot.reranker.threshold)
                and any(map(str.isalpha, one.outcome.normalized))
            ]
            readings = [one.outcome.normalized for one in asked]
            places = group_texts(readings, self._encode(readings, snapshot))
        groups = [_group([asked[place] for place in group], snapshot) for group in places]
        return sorted(groups, key=lambda group: -group.count)

    def _unlabelled(self) -> list[list[Message]]:
        """Return the copies of each wording: the commonest first, and then the newest."""
        labelled = {label.id for label in self._index.labels() if label.is_in_force}
        copies = defaultdict(list)
        for message in self._log.doubtful(_MOST_MESSAGES):
            if (key := label_id(message.question)) not in labelled:
                copies[key].append(message)
        return sorted(copies.values(), key=len, reverse=True)[: self._most_wordings]

    def _ask(self, wordings: list[list[Message]]) -> list[_Asked]:
        texts = [copies[0].question for copies in wordings]
        new = [text for text in texts if text not in self._outcomes]
        known = self._outcomes | dict(zip(new, self._index.ask_many(new), strict=True))
        self._outcomes = {text: known[text] for text in texts}
        return [_Asked(copies, known[copies[0].question]) for copies in wordings]

    def _encode(self, readings: list[str], snapshot: Snapshot) -> list[Floats]:
        if (encoder := load_encoder(snapshot.contents.encoder)) is None:
            return []
        new = list(set(readings) - self._vectors.keys())
        vectors = (encoded.vector for encoded in in_batches(encoder.encode, new))
        known = self._vectors | dict(zip(new, vectors, strict=True))
        self._vectors = {reading: known[reading] for reading in readings}
        return [known[reading] for reading in readings]


def _group(members: list[_Asked], snapshot: Snapshot) -> Group:
    count = sum(len(one.copies) for one in members)
    picks = Counter(message.chosen for one in members for message in one.copies)
    scores: defaultdict[str, float] = defaultdict(float)
    for one in members:
        for match in one.outcome.matches:
            scores[match.id] += match.score * len(one.copies) / count
    likely = {id for id, score in scores.items() if picks[id] or score >= _LEAST_SUGGESTED_SCORE}
    ids = sorted(likely & snapshot.entries.keys(), key=lambda id: (-picks[id], -scores[id], id))
    entries = [snapshot.entries[id] for id in ids[:_SUGGESTIONS]]
    return Group(
        count,
        [one.wording() for one in members],
        [Suggestion(e.id, e.wordings[0], e.answer, scores[e.id], picks[e.id]) for e in entries],
    )
