"""From the candidates' scores to an answer, a menu or a rejection."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from smsfaq.indexing.corpus import Corpus
from smsfaq.reranker.model import Reranker
from smsfaq.reranker.ranking import Ranked, Ranking
from smsfaq.text.normalizer import Reading

MOST_OFFERED = 3

# All set by hand, on the training FAQs.
_CLEAR_LEAD = 0.35
"""An entry is sent unasked only if it leads the next by this much."""
_LEAST_RELATED = 0.01
"""An entry that scores less is never offered or suggested."""
_MOST_KEYWORDS = 2
_NEGLIGIBLE_WEIGHT = 0.15
"""A missing word that weighs less, as `the` does, is not counted as missing."""


@dataclass(frozen=True, slots=True)
class Verdict:
    """Offering no entry is a rejection, one an answer, and more a menu."""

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
    verdict, best = _decide_question(whole, reranker, corpus), whole[0]
    if (verdict.offered and _has_all_words(best)) or best.evidence.is_known:
        return verdict
    verdicts = (_decide_question(part, reranker, corpus) for part in parts)
    found = [own.ranking[0] for own in verdicts if own.offered or own.suggested]
    found = [ranked for ranked in found if ranked.score >= reranker.threshold]
    found.sort(key=lambda ranked: (-ranked.score, ranked.entry))
    if len(choices := _distinct_answers(found, corpus)) < 2:
        return verdict
    return _offer(choices, verdict.ranking, "The message asks more than one question.")


def _decide_question(ranking: Ranking, reranker: Reranker, corpus: Corpus) -> Verdict:
    best, reading = ranking[0], ranking[0].evidence.reading
    if not best.evidence.is_known:
        words = reading.without_padding(corpus.padding).words
        if not corpus.padding.has_subject(reading.words):
            if not _is_same_phrase(best, corpus):
                return Verdict(reading, ranking, 0, "The message has no content word.")
        elif len(words) <= _MOST_KEYWORDS and (about := _entries_about_keywords(ranking, corpus)):
            return _offer(about, ranking, "The message is a keyword that several entries have.")
    related = _distinct_answers([r for r in ranking if r.score >= _LEAST_RELATED], corpus)
    if best.score < reranker.threshold or not related:
        return _reject(related, ranking, reranker, "No entry reaches the threshold.")
    if best.score >= reranker.sure:
        if len(close := [r for r in related if r.score >= best.score - _CLEAR_LEAD]) > 1:
            return _offer(close, ranking, "Several entries fit, and none has a clear lead.")
        return Verdict(reading, ranking, 1, "The best entry is likely, and no other is close.")
    if len(related) > 1:
        return _offer(related, ranking, "The best entry is too doubtful to send unasked.")
    return _reject(related, ranking, reranker, "The only related entry is too doubtful to send.")


def _reject(related: Ranking, ranking: Ranking, reranker: Reranker, reason: str) -> Verdict:
    """Reject, with suggestions if one of the best entries may well be right."""
    chance = sum(ranked.score for ranked in related[:MOST_OFFERED])
    if not related or chance < min(reranker.plausible, reranker.threshold):
        return Verdict(ranking[0].evidence.reading, ranking, 0, reason)
    menu = _offer(related, ranking, reason)
    return replace(menu, offered=0, suggested=menu.offered)


def _has_all_words(ranked: Ranked) -> bool:
    return -ranked.feature("stems.message_gap") < _NEGLIGIBLE_WEIGHT


def _is_same_phrase(best: Ranked, corpus: Corpus) -> bool:
    """Let `hi` find the entry `Hello`, and `who are you` the entry that says just that."""
    texts = best.evidence.reading.words, corpus.tokens[best.wording]
    are_greetings = all(map(corpus.padding.is_greeting, texts))
    return are_greetings or best.feature("stems.mutual_coverage") > 0.95


def _entries_about_keywords(ranking: Ranking, corpus: Corpus) -> Ranking:
    """Return the entries that have every keyword, unless the keywords all but spell one out."""
    if ranking[0].feature("stems.text_coverage") > 0.65:
        return []
    choices = _distinct_answers(list(filter(_has_all_words, ranking)), corpus)
    is_clear = ranking[0].score > 0.9 and ranking[0].feature("context.wordings.own") > 1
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
