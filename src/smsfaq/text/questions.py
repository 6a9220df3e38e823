"""Find where one question ends and another begins, without trusting punctuation."""

from itertools import pairwise

from smsfaq.text import english
from smsfaq.text.language import Language
from smsfaq.text.normalizer import Reading

_MOST_QUESTIONS = 3
_SUBJECTS = frozenset(["i", "you", "we", "there", "it", "my"])
_OPENERS = english.QUESTION_WORDS | english.AUXILIARIES


def split_questions(reading: Reading, language: Language) -> list[Reading]:
    """Return the questions of an English message that has two or three, and otherwise none."""
    if not language.is_english:
        return []
    words = [english.spell_out(word)[0] for word in reading.words]
    bounds, is_asking, has_subject = [0], False, False
    for at, word in enumerate(words[:-1]):
        is_joined = at > 0 and words[at - 1] in english.CONJUNCTIONS
        if has_subject and (word in _OPENERS if is_joined else is_asking and _opens(words, at)):
            bounds.append(at)
            has_subject = False
        is_asking |= word in _OPENERS
        has_subject |= language.is_telling(word)
    if not 1 < len(bounds) <= _MOST_QUESTIONS:
        return []
    parts = []
    for start, end in pairwise([*bounds, len(words)]):
        while end - start > 1 and words[end - 1] in english.CONJUNCTIONS:
            end -= 1
        own = reading.words[start:end]
        parts.append(Reading(own, own, reading.alternatives[start:end]))
    return parts


def _opens(words: list[str], at: int) -> bool:
    """Tell `how much`, `when do` and `can i` from the same words in the middle of a question."""
    word, following = words[at], words[at + 1]
    if word in english.QUESTION_WORDS - {"which", "who"}:
        return following in english.AUXILIARIES or word == "how"
    is_first_verb = english.QUESTION_WORDS.isdisjoint(words[max(0, at - 4) : at])
    return word in ("can", "do") and following in _SUBJECTS and is_first_verb
