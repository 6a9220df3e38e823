"""From the candidates' scores to answer, clarify or reject."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from smsfaq.decision.near_misses import is_one_word_off
from smsfaq.indexing.corpus import Corpus
from smsfaq.reranker.model import Reranker
from smsfaq.reranker.ranking import Ranked, Ranking
from smsfaq.text.normalizer import Reading

MOST_OFFERED = 3
_CLEAR_LEAD = 0.35
_LEAST_RIVAL = 0.2
_LEAST_RELATED = 0.02
_MOST_KEYWORDS = 2


@dataclass(frozen=True, slots=True)
class Verdict:
    """Offering no entry is a rejection, one an answer, and more a request to clarify."""

    reading: Reading
    ranking: Ranking
    offered: int
    reason: str
    suggested: int = 0
    threshold: float = 0.0


def decide(
    corpus: Corpus, reranker: Reranker, messages: Sequence[Sequence[Ranking]]
) -> list[Verdict]:
    """Decide on each message, given the ranking of the whole and then those of its questions."""
    verdicts = [_decide_message(whole, parts, reranker, corpus) for whole, *parts in messages]
    return [replace(verdict, threshold=reranker.threshold) for verdict in verdicts]


def _decide_message(
    whole: Ranking, parts: list[Ranking], reranker: Reranker, corpus: Corpus
) -> Verdict:
    """Offer an entry for each question, if two or more have one and no entry has them all."""
    verdict, best = _decide_one(whole, reranker, corpus), whole[0]
    is_covered = verdict.offered and best.feature("stems.message_gap") > -0.2
    if is_covered or best.evidence.known is not None:
        return verdict
    found = [v.ranking[0] for part in parts if (v := _decide_one(part, reranker, corpus)).offered]
    found.sort(key=lambda ranked: (-ranked.score, ranked.entry))
    if len(choices := _distinct_answers(found, corpus)) < 2:
        return verdict
    return _offer(choices, verdict.ranking, "The message asks more than one question.")


def _decide_one(ranking: Ranking, reranker: Reranker, corpus: Corpus) -> Verdict:
    """Decide on a message that asks one question."""
    best, reading = ranking[0], ranking[0].evidence.reading
    if best.evidence.known is None:
        words = reading.without_padding(corpus.padding).words
        if not corpus.padding.has_subject(reading.words):
            if not _is_said_back(best, corpus):
                return Verdict(reading, ranking, 0, "The message has no content word.")
        elif len(words) <= _MOST_KEYWORDS and (about := _entries_about_keywords(ranking, corpus)):
            return _offer(about, ranking, "The message is a keyword that several entries have.")
    if best.score < reranker.threshold:
        return _reject(ranking, reranker, corpus, "No entry reaches the threshold.")
    is_sure = best.score == 1 or (
        best.score >= reranker.sure and not is_one_word_off(best.evidence, best.place, corpus)
    )
    least = best.score - _CLEAR_LEAD if is_sure else min(best.score, _LEAST_RIVAL)
    choices = _distinct_answers([other for other in ranking if other.score >= least], corpus)
    if len(choices) > 1:
        return _offer(choices, ranking, "Several entries fit, and none has a clear lead.")
    if is_sure:
        return Verdict(reading, ranking, 1, "The best entry is likely, and no other is close.")
    if len(choices := _related(ranking, corpus)) > 1:
        return _offer(choices, ranking, "The best entry is too doubtful to send unasked.")
    return _reject(ranking, reranker, corpus, "The only related entry is too doubtful to send.")


def _reject(ranking: Ranking, reranker: Reranker, corpus: Corpus, reason: str) -> Verdict:
    """Reject, with suggestions if one of the best entries may well be right."""
    choices = _related(ranking, corpus)
    if sum(choice.score for choice in choices) < min(reranker.plausible, reranker.threshold):
        return Verdict(ranking[0].evidence.reading, ranking, 0, reason)
    return replace(_offer(choices, ranking, reason), offered=0, suggested=len(choices))


def _related(ranking: Ranking, corpus: Corpus) -> Ranking:
    related = [ranked for ranked in ranking if ranked.score >= _LEAST_RELATED]
    return _distinct_answers(related, corpus)[:MOST_OFFERED]


def _is_said_back(best: Ranked, corpus: Corpus) -> bool:
    """Tell whether the entry has no more of a subject than the message, and says the same."""
    texts = best.evidence.reading.words, corpus.tokens[best.wording]
    are_greetings = all(map(corpus.padding.is_greeting, texts))
    return are_greetings or best.feature("stems.mutual_coverage") > 0.95


def _entries_about_keywords(ranking: Ranking, corpus: Corpus) -> Ranking:
    """Return the entries that have every keyword, unless the keywords all but spell one out."""
    having = [ranked for ranked in ranking if ranked.feature("stems.message_gap") > -0.15]
    if not having or ranking[0].feature("stems.text_coverage") > 0.65:
        return []
    choices = _distinct_answers(having, corpus)
    is_clear = ranking[0].score > 0.9 and ranking[0].feature("context.wordings") > 1
    return choices if len(choices) > 1 and not is_clear else []


def _distinct_answers(ranking: Ranking, corpus: Corpus) -> Ranking:
    """Keep one of the entries that would send the same reply: there is nothing to choose."""
    kept: dict[str | int, Ranked] = {}
    for ranked in ranking:
        reply = corpus.entries[ranked.entry].answer or int(corpus.duplicates[ranked.entry])
        kept.setdefault(reply, ranked)
    return list(kept.values())


def _offer(choices: Ranking, ranking: Ranking, reason: str) -> Verdict:
    choices = choices[:MOST_OFFERED]
    chosen = {choice.entry for choice in choices}
    least = choices[-1].score
    # The others go behind the choices, so none may keep a higher score.
    rest = [
        other._replace(score=min(other.score, least))
        for other in ranking
        if other.entry not in chosen
    ]
    return Verdict(ranking[0].evidence.reading, choices + rest, len(choices), reason)
