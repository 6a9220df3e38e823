"""What senders get, the FIRE task's measures and the textbook ones, in constant memory."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from smsfaq.records import Entry, LabelledMessage, Outcome

# These three are set by hand.
_RESAMPLES = 2000
_SCORE_STEPS = 1000
_MOST_MISTAKES = 200
_NO_ANSWER = "(no answer)"


class _Case(NamedTuple):
    """All that the measures need to know of one message."""

    is_answerable: bool
    is_rejected: bool
    rank: int
    """Of the first right entry among the best five, or 0."""
    is_direct: bool
    """Whether the first entry's answer is sent unasked."""
    shown: int
    """How many entries the sender sees: as the answer, in a menu or as suggestions."""
    is_urgent: bool
    is_flagged: bool

    @property
    def is_mistake(self) -> bool:
        is_wrong = self.is_answerable if self.is_rejected else self.rank != 1
        return is_wrong or self.is_urgent != self.is_flagged

    @classmethod
    def of(cls, message: LabelledMessage, outcome: Outcome, expected: Iterable[Entry]) -> _Case:
        ranks = (n for n, match in enumerate(outcome.matches[:5], 1) if match.id in message.matches)
        is_rejected, is_direct = outcome.decision == "reject", outcome.decision == "answer"
        shown = 1 if is_direct else outcome.suggested if is_rejected else outcome.offered
        is_urgent = any(e.urgent for e in expected) if message.urgent is None else message.urgent
        return cls(
            bool(message.matches),
            is_rejected,
            next(ranks, 0),
            is_direct,
            shown,
            is_urgent,
            outcome.urgent,
        )


@dataclass(frozen=True, slots=True)
class Mistake:
    """A message that was not handled rightly, beside the entries that it should have found."""

    message: LabelledMessage
    outcome: Outcome
    expected: tuple[Entry, ...]


@dataclass(frozen=True, slots=True)
class ScoreBand:
    """The messages whose best match scored from `score` up to the next band."""

    score: float
    messages: int
    right: int


@dataclass(frozen=True, slots=True)
class Evaluation:
    """The measures are defined in the docs. One with nothing to average over is 0."""

    messages: int
    answerable: int
    p_at_1: float
    p_at_5: float
    first: float
    mrr: float
    mrr_fire: float
    reached: float
    direct_right: float
    wrong_share: float
    unanswerable_shown: float
    urgent_messages: int
    urgent_recall: float
    urgent_false_alarms: float
    in_domain_correct: int
    out_of_domain_correct: int
    wrong_answers: int
    """Decisions to answer, with a wrong entry."""
    decisions: Mapping[str, int]
    intervals: Mapping[str, tuple[float, float]]
    """95% bootstrap intervals."""
    domains: Mapping[str, Mapping[str, float]]
    threshold: float | None
    bands: tuple[ScoreBand, ...]
    mistakes: tuple[Mistake, ...]
    """The first few hundred."""
    mistaken: int
    """How many mistakes there are in all."""

    def to_json(self) -> dict[str, Any]:
        """Return the object that `eval --json` prints."""
        left_out = ("bands", "mistakes", "mistaken")
        return {key: value for key, value in asdict(self).items() if key not in left_out}


def evaluate(
    results: Iterable[tuple[LabelledMessage, Outcome]],
    entries: Mapping[str, Entry],
    threshold: float | None = None,
) -> Evaluation:
    """Score the outcomes of any system."""
    by_domain: dict[str, Counter[_Case]] = defaultdict(Counter)
    decisions = Counter(dict.fromkeys(["answer", "clarify", "reject"], 0))
    scored: Counter[int] = Counter()
    right: Counter[int] = Counter()
    mistakes: list[Mistake] = []
    for message, outcome in results:
        expected = tuple(entries[match] for match in message.matches if match in entries)
        case = _Case.of(message, outcome, expected)
        domain = (expected[0].domain if expected else "") if message.matches else _NO_ANSWER
        by_domain[domain or "(no domain)"][case] += 1
        decisions[outcome.decision] += 1
        if outcome.matches:
            band = int(outcome.matches[0].score * _SCORE_STEPS)
            scored[band] += 1
            right[band] += case.rank == 1
        if case.is_mistake and len(mistakes) < _MOST_MISTAKES:
            mistakes.append(Mistake(message, outcome, expected))

    cases = sum(by_domain.values(), Counter[_Case]())
    return Evaluation(
        messages=cases.total(),
        answerable=sum(count for case, count in cases.items() if case.is_answerable),
        urgent_messages=sum(count for case, count in cases.items() if case.is_urgent),
        **_observed(cases),
        in_domain_correct=sum(n for c, n in cases.items() if c.rank == 1 and not c.is_rejected),
        out_of_domain_correct=sum(
            n for c, n in cases.items() if c.is_rejected and not c.is_answerable
        ),
        wrong_answers=sum(n for c, n in cases.items() if c.is_direct and c.rank != 1),
        decisions=dict(decisions),
        intervals=_intervals(cases),
        domains={name: _domain_row(name, own) for name, own in sorted(by_domain.items())},
        threshold=threshold,
        bands=tuple(ScoreBand(b / _SCORE_STEPS, scored[b], right[b]) for b in sorted(scored)),
        mistakes=tuple(mistakes),
        mistaken=sum(count for case, count in cases.items() if case.is_mistake),
    )


def _measures(cases: list[_Case], counts: NDArray[np.int64]) -> dict[str, NDArray[np.float64]]:
    """Compute the measures for each row of counts of the cases."""
    answerable, rejected, rank, direct, shown, urgent, flagged = np.array(cases, np.int64).T
    answered, found = answerable * (1 - rejected), rank > 0
    rightly_rejected, everything = (1 - answerable) * rejected, np.ones(len(cases))
    ratios = {
        "p_at_1": (answered * (rank == 1) + rightly_rejected, everything),
        "p_at_5": (answered * found + rightly_rejected, everything),
        "first": (rank == 1, answerable),
        "mrr": (found / np.maximum(rank, 1), answerable),
        "mrr_fire": (answered * found / np.maximum(2 * rank - 1, 1), answered),
        "reached": (found & (rank <= shown), answerable),
        "direct_right": (direct * (rank == 1), answerable),
        "wrong_share": (direct * (rank != 1), direct),
        "unanswerable_shown": ((1 - answerable) * (shown > 0), 1 - answerable),
        "urgent_recall": (urgent * flagged, urgent),
        "urgent_false_alarms": ((1 - urgent) * flagged, 1 - urgent),
    }
    return {
        name: counts @ top / np.maximum(counts @ base, 1) for name, (top, base) in ratios.items()
    }


def _observed(cases: Counter[_Case]) -> dict[str, Any]:
    measures = _measures(list(cases), np.array(list(cases.values())))
    return {name: float(value) for name, value in measures.items()}


def _domain_row(name: str, cases: Counter[_Case]) -> dict[str, float]:
    measures = _observed(cases)
    if name == _NO_ANSWER:
        shown = ["p_at_1", "p_at_5", "unanswerable_shown"]
    else:
        shown = [key for key in measures if not key.startswith(("unanswerable", "urgent"))]
    return {"messages": cases.total(), **{key: measures[key] for key in shown}}


def _intervals(cases: Counter[_Case]) -> dict[str, tuple[float, float]]:
    # Messages fall into a few kinds, so a bootstrap sample is a multinomial draw of their counts.
    kinds = sorted(cases)
    shares = np.array([cases[kind] for kind in kinds]) / cases.total()
    samples = np.random.default_rng(0).multinomial(cases.total(), shares, _RESAMPLES)
    return {
        name: (float(np.quantile(values, 0.025)), float(np.quantile(values, 0.975)))
        for name, values in _measures(kinds, samples).items()
    }
