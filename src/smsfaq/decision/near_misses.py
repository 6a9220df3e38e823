"""Small differences that the trees weigh too lightly. Such an entry is offered, and never sent."""

from collections.abc import Sequence

from smsfaq.indexing.corpus import Corpus
from smsfaq.reranker.evidence import SLIGHT, Evidence
from smsfaq.text.language import Language

_RARE = 0.6
_CONTENT_WORD = 0.2

_Words = Sequence[str]


def is_one_word_off(evidence: Evidence, place: int, corpus: Corpus) -> bool:
    """Tell whether an entry asks the same but for one word, a negation, a `why` or a century."""
    features, language = evidence.of_wording, corpus.language
    texts = evidence.reading.words, corpus.tokens[evidence.wordings[place]]
    ours, theirs = (
        [word for at in corpus.padding.kept_places(text) for word in language.spell_out(text[at])]
        for text in texts
    )
    if _assumes_century(ours, theirs, language):
        return True
    # `ne ... pas` and `no ... nada` are one difference.
    echoes = [word for word in ours if word in language.lists.negations][1:]
    if evidence.other_gaps()[place] - sum(map(language.information, echoes)) >= SLIGHT:
        return False
    swapped, pair = -features["stems.substitution"][place], _only_swap(ours, theirs, language)
    is_alike = features["stems.mutual_coverage"][place] > 0.65
    return bool(
        swapped > _RARE
        # In the very same frame a common word decides too: `price of water`, `ship to OK`.
        or (pair and swapped > _CONTENT_WORD and all(map(language.is_content_word, pair)))
        or (corpus.padding.is_greeting(pair[:1]) and pair[0] != ours[0])
        or (features["stems.negation"][place] and features["stems.text_coverage"][place] > 0.6)
        or _negate_differently(ours, theirs, language)
        or (is_alike and _only_one_asks_why(ours, theirs, language))
    )


def _only_swap(ours: _Words, theirs: _Words, language: Language) -> _Words:
    """Return the two words by which the very same frame differs, or none."""
    own, other = ([w for w in text if w not in language.lists.fillers] for text in (ours, theirs))
    if len(own) != len(other):
        return ()
    pairs = zip(own, other, strict=True)
    swaps = [(a, b) for a, b in pairs if a != b and language.stems(a) != language.stems(b)]
    return swaps[0] if len(swaps) == 1 else ()


def _assumes_century(ours: _Words, theirs: _Words, language: Language) -> bool:
    """`99` may be the year 1999, and just as well another plan, form or price."""
    own, other = (
        _stems([w for w in words if w[0].isdigit()], language) for words in (ours, theirs)
    )
    return any(not other.isdisjoint(language.synonyms(number)) for number in own - other)


def _negate_differently(ours: _Words, theirs: _Words, language: Language) -> bool:
    """Tell `log in without a password` from `not log in with a password`."""
    if not ((own := _negated(ours, language)) and (other := _negated(theirs, language))):
        return False
    only_own = (own - other) & _stems(theirs, language)
    only_other = (other - own) & _stems(ours, language)
    return bool(only_own and only_other if len(own) == len(other) else only_own or only_other)


def _negated(words: _Words, language: Language) -> set[str]:
    """Return the first content stem after each negation."""
    negated, is_pending = [], False
    for word in words:
        if word in language.lists.negations:
            is_pending = True
        elif is_pending and language.is_content_word(word):
            negated.append(word)
            is_pending = False
    return _stems(negated, language)


def _only_one_asks_why(ours: _Words, theirs: _Words, language: Language) -> bool:
    """Other question words often stand for each other, as `when` and `in which year` do."""
    own, other = (_asks_why(words, language) for words in (ours, theirs))
    return own != other and not language.lists.asking.isdisjoint(theirs if own else ours)


def _asks_why(words: _Words, language: Language) -> bool:
    return any(
        words[at : at + len(why)] == why for why in language.lists.why for at in range(len(words))
    )


def _stems(words: _Words, language: Language) -> set[str]:
    return {stem for word in words for stem in language.stems(word)}
