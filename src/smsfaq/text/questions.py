"""Find where one question ends and another begins, without trusting punctuation."""

from itertools import pairwise

from smsfaq.text import english
from smsfaq.text.language import Language
from smsfaq.text.normalizer import Reading

_MOST_QUESTIONS = 3  # set by hand
_SUBJECTS = frozenset(["i", "you", "we", "there", "it", "my"])


def split_questions(reading: Reading, language: Language) -> list[Reading]:
    """Return the questions of an English message that has two or three, and otherwise none."""
    if not language.is_english:
        return []
    words, asking = [language.spell_out(word)[0] for word in reading.words], language.lists.asking
    bounds, has_verb, has_subject = [0], False, False
    for at, (word, following) in enumerate(pairwise(words)):
        is_joined = at > 0 and words[at - 1] in english.CONJUNCTIONS
        may_open = word in asking or word in english.AUXILIARIES
        if may_open and has_subject and (is_joined or (has_verb and _opens(word, following))):
            bounds.append(at)
            has_verb = has_subject = False
        has_verb |= word in english.AUXILIARIES or (word, following) == ("how", "to")
        has_subject |= language.is_content_word(word)
    if not 1 < len(bounds) <= _MOST_QUESTIONS:
        return []
    parts = []
    for start, end in pairwise([*bounds, len(words)]):
        while end - start > 1 and words[end - 1] in english.CONJUNCTIONS:
            end -= 1
        own = reading.words[start:end]
        parts.append(Reading(own, own, reading.alternatives[start:end], reading.sources[start:end]))
    return parts


def _opens(word: str, following: str) -> bool:
    """Tell `how much`, `when do` and `can i` from the same words in the middle of a question."""
    if word in ("can", "do"):
        return following in _SUBJECTS
    is_question_word = word not in english.AUXILIARIES and word not in ("which", "who")
    return is_question_word and (following in english.AUXILIARIES or word == "how")
