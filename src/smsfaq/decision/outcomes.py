"""Turn a verdict into the outcome that users see."""

from smsfaq.decision.explanation import explain
from smsfaq.decision.verdict import Verdict
from smsfaq.errors import InputError
from smsfaq.indexing.corpus import Corpus
from smsfaq.records import Decision, Match, Outcome
from smsfaq.text.tokens import require_short

_MATCHES = 5
_DECISIONS: list[Decision] = ["reject", "answer", "clarify"]


def outcome_of(text: str, verdict: Verdict, corpus: Corpus, explained: bool) -> Outcome:
    """Describe the decision and the best entries."""
    best, matches = verdict.ranking[:_MATCHES], []
    for ranked in best:
        entry, wording = corpus.entries[ranked.entry], corpus.wordings[ranked.wording]
        matches.append(Match(entry.id, wording, entry.answer, ranked.score, entry.domain))
    return Outcome(
        text,
        verdict.reading.text,
        _DECISIONS[min(verdict.offered, 2)],
        tuple(matches),
        verdict.offered,
        explanation=explain(verdict, best, corpus) if explained else None,
        suggested=verdict.suggested,
    )


def unread(text: str) -> Outcome:
    """Reject a message that has no words, or is too long."""
    try:
        require_short(text)
    except InputError as error:
        return Outcome(text, "", "reject", error=str(error))
    return Outcome(text, "", "reject")
