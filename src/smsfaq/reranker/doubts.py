"""Small differences that the trees weigh too lightly. Such an entry is offered, and never sent."""

from collections.abc import Sequence

from smsfaq.indexing.catalog import Catalog
from smsfaq.reranker.evidence import CONTEXT, FEW_WORDINGS, SLIGHT, Evidence
from smsfaq.text.language import Language

_RARE = 0.6
_TELLING = 0.2

_Words = Sequence[str]


def is_one_word_off(evidence: Evidence, place: int, catalog: Catalog) -> bool:
    """Tell whether an entry asks the same but for one word, a negation, a `why` or a century."""
    features, language = evidence.features, catalog.language
    if features[CONTEXT + "wordings"][place] > FEW_WORDINGS:
        return False
    texts = evidence.reading.words, catalog.tokens[evidence.wordings[place]]
    ours, theirs = (
        [word for at in catalog.padding.essence(text) for word in language.spell_out(text[at])]
        for text in texts
    )
    if _assumes_century(ours, theirs, language):
        return True
    swapped = -features["stems.substitution"][place]
    is_alike = features["stems.mutual_coverage"][place] > 0.65
    # `ne ... pas` and `no ... nada` are one difference.
    echoes = [word for word in ours if word in language.lists.negations][1:]
    return evidence.other_gaps()[place] - sum(map(language.information, echoes)) < SLIGHT and bool(
        swapped > _RARE
        or (swapped > _TELLING and _differ_in_one_place(ours, theirs, language))
        or (features["stems.negation"][place] and features["stems.text_coverage"][place] > 0.6)
        or _negate_differently(ours, theirs, language)
        or (is_alike and _only_one_asks_why(ours, theirs, language))
    )


def _differ_in_one_place(ours: _Words, theirs: _Words, language: Language) -> bool:
    """In the very same frame, even a common word decides: `the price of water`, `of gold`."""
    own, other = ([w for w in text if w not in language.lists.fillers] for text in (ours, theirs))
    if len(own) != len(other):
        return False
    pairs = zip(own, other, strict=True)
    swaps = [(a, b) for a, b in pairs if a != b and language.stems(a) != language.stems(b)]
    return len(swaps) == 1 and all(map(language.is_telling, swaps[0]))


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
    """Return the first telling stem after each negation."""
    after = (words[at + 1 :] for at, word in enumerate(words) if word in language.lists.negations)
    firsts = (next(filter(language.is_telling, rest), "") for rest in after)
    return _stems([word for word in firsts if word], language)


def _only_one_asks_why(ours: _Words, theirs: _Words, language: Language) -> bool:
    """Other question words often stand for each other, as `when` and `in which year` do."""
    own, other = (_asks_why(words, language) for words in (ours, theirs))
    return own != other and not language.lists.asking.isdisjoint(theirs if own else ours)


def _asks_why(words: _Words, language: Language) -> bool:
    """Look only at the opening words: later, `porque` means `because`."""
    return any(words[: len(why)] == why for why in language.lists.why)


def _stems(words: _Words, language: Language) -> set[str]:
    return {stem for word in words for stem in language.stems(word)}
