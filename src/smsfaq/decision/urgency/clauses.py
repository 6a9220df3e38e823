"""Cut a message into overlapping clauses, without trusting punctuation."""

from collections.abc import Sequence
from itertools import pairwise

from smsfaq.text import english
from smsfaq.text.language import Language

type Words = Sequence[str]

# In words. A message of up to `_LONGEST` is one window. All four were compared on the development
# messages.
_LONGEST = 16
_SHORTEST = 3
_SLACK = 5
_NEGATION_REACH = 3
_CONTRASTS = frozenset("but however although though anyway also".split())
_OPENERS = _CONTRASTS | frozenset(
    "and because so now today since then when while only my i i'm he she we they someone".split()
)
_SUBJECTS = frozenset("my i i'm i've he he's she she's we they someone somebody".split())
_ASKED_OF = frozenset(["i", "you", "we", "there"])
# What follows one of these is not a statement of its own: `what to do if my waters break`.
_BINDING = frozenset(
    "if whether unless before after until case of for to in on at with from".split()
)


def clauses(words: Words, language: Language) -> list[Words]:
    """Return runs of words, such that any short statement lies whole in one of them.

    None starts just after a negation, which would turn `no bleeding` into `bleeding`.
    """
    found = [*_windows(words, language), *_statements(words, language)]
    return list({tuple(clause): clause for clause in found}.values())


def _statements(words: Words, language: Language) -> list[Words]:
    """Cut where a subject or a question starts, so that a routine question hides no sign."""
    asking, cuts = language.lists.asking, [0]
    for at, (before, word) in enumerate(pairwise(words), 1):
        following = words[at + 1] if at + 1 < len(words) else ""
        if word in asking:
            opens = following in english.AUXILIARIES or word == "how"
        elif word in english.AUXILIARIES:
            opens = following in _ASKED_OF and before not in asking
        else:
            opens = word in _SUBJECTS and not (before in asking or before in english.AUXILIARIES)
        is_bound = before in _BINDING or is_negation(before, language)
        if opens and not is_bound and at - cuts[-1] >= _SHORTEST:
            cuts.append(at)
    parts = (words[start:end] for start, end in pairwise([*cuts, len(words)]))
    return [part for part in parts if _SHORTEST <= len(part) <= _LONGEST]


def _windows(words: Words, language: Language) -> list[Words]:
    if len(words) <= _LONGEST:
        turns = range(_SHORTEST - 1, len(words) - _SHORTEST + 1)
        return [words, *(words[at + 1 :] for at in turns if words[at] in _CONTRASTS)]
    negated = negated_places(words, language)
    step, start = _LONGEST // 2, 0

    def cut_near(place: int) -> int:
        near = range(max(place - _SLACK + 2, start + _SHORTEST), min(place + _SLACK, len(words)))
        return min(near, key=lambda at: (at in negated, words[at] not in _OPENERS, abs(at - place)))

    cuts = [0]
    while len(words) - start > step + _SLACK - 1:
        cuts.append(start := cut_near(start + step))
    cuts.append(len(words))
    found = [words[start:end] for start, end in zip(cuts, cuts[2:], strict=False)]
    return [*found, words[cuts[-2] :]]


def negated_places(words: Words, language: Language, reach: int = _NEGATION_REACH) -> set[int]:
    """Return the places of the words that closely follow a negation, in the same statement."""
    places = set()
    for at in (at for at, word in enumerate(words) if is_negation(word, language)):
        for later in range(at + 1, min(at + 1 + reach, len(words))):
            if words[later] in _CONTRASTS:
                break
            places.add(later)
    return places


def is_negation(word: str, language: Language) -> bool:
    """Tell `no` and `can't` from other words."""
    return language.spell_out(word)[-1] in language.lists.negations
