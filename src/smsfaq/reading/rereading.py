"""Let the best BM25 hit settle doubtful words: beside `highest`, `mtn` is a mountain."""

from collections.abc import Sequence

from rapidfuzz.distance import LCSseq

from smsfaq.indexing.corpus import Corpus
from smsfaq.text.language import Language
from smsfaq.text.normalizer import Reading

# All set by hand, from the misreadings of FIRE's training messages.
_LEAST_ODDS = 0.02
"""A rival reading below these odds is not taken, even if the entry has the word."""
_LEAST_COVERAGE = 0.4
"""The entry must have this share of the message before its words replace guesses."""
_COMMON = 2e-5
"""A word of this frequency, typed in full, was surely meant."""
_MOST_WORDINGS = 20


def reread(corpus: Corpus, readings: Sequence[Reading], hits: Sequence[list[int]]) -> list[Reading]:
    """Read each question again beside its best hit."""
    return [
        _beside(reading, own[0], corpus) if own else reading
        for reading, own in zip(readings, hits, strict=True)
    ]


def _beside(reading: Reading, entry: int, corpus: Corpus) -> Reading:
    """Swap in the entry's words for those that it lacks, where the typed token allows."""
    units, language = corpus.texts.field("stems").units, corpus.language
    start, count = corpus.spans.starts[entry], min(corpus.spans.lengths[entry], _MOST_WORDINGS)
    own = {word for tokens in corpus.tokens[start : start + count] for word in tokens}
    stems = {unit.name for word in own for unit in units.of(word)}

    def is_in_entry(word: str) -> bool:
        return all(unit.name in stems for unit in units.of(word))

    lacking = [at for at, word in enumerate(reading.words) if not is_in_entry(word)]
    weights = [units.of(word)[0].weight for word in reading.words]
    is_close = sum(weights[at] for at in lacking) < (1 - _LEAST_COVERAGE) * sum(weights)
    words, alternatives = list(reading.words), list(reading.alternatives)
    for at in lacking:
        if not (token := reading.sources[at]):
            continue
        fitting = {w: o for w, o in alternatives[at].items() if o > _LEAST_ODDS and is_in_entry(w)}
        if is_close and not fitting and _is_doubtful(token, words[at], language):
            fitting = {
                word: -len(word)
                for word in own
                if _is_typed_for(token, word) and language.may_be_slip_for(token, word)
            }
        if options := [
            w for w in sorted(fitting) if w not in words and language.is_content_word(w)
        ]:
            best = max(options, key=fitting.__getitem__)
            rivals = {word: odds for word, odds in alternatives[at].items() if word != best}
            words[at], alternatives[at] = best, rivals | {words[at]: 1.0}
    return Reading(reading.typed, tuple(words), tuple(alternatives), reading.sources)


def _is_doubtful(token: str, word: str, language: Language) -> bool:
    """Tell guesses and rare words from words that the sender surely meant."""
    is_sure = token == word and (
        not language.frequencies or language.frequencies.get(word, 0) > _COMMON
    )
    return len(token) > 1 and token.isalpha() and language.is_content_word(word) and not is_sure


def _is_typed_for(token: str, word: str) -> bool:
    """Tell whether the token is the word with letters left out, or a long one with a slip."""
    if token[0] != word[0] or len(word) < len(token) - 1:
        return False
    return LCSseq.similarity(token, word) >= len(token) - (
        len(token) > 5 and len(word) <= len(token) + 1
    )
