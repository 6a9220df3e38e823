"""Notice an FAQ that is not in English."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

import wordfreq

from smsfaq.text.language import load_language, word_frequencies
from smsfaq.text.tokens import tokenize

UNKNOWN = "CODE"
# How many texts are sampled, and two word frequencies. All are set by hand.
_SAMPLE = 300
_UNSEEN = 1e-8
_EVERYDAY = 1e-4


def other_language(texts: Sequence[str]) -> str | None:
    """Return None for mostly English texts, else the likeliest language's code or `UNKNOWN`."""
    sample = sorted(texts)[:: 1 + len(texts) // _SAMPLE]
    worded = ([word for word in tokenize(text) if not word[0].isdigit()] for text in sample)
    sentences = [words for words in worded if words]
    english = load_language("en").frequencies
    if _knows_most(english, sentences, _EVERYDAY):
        return None

    lists = {"en": english}
    for code in sorted(wordfreq.available_languages("small")):
        lists.setdefault(code, word_frequencies(code, "small"))
    votes = Counter(
        max(lists, key=lambda code: sum(math.log(lists[code].get(w, _UNSEEN)) for w in words))
        for words in sentences
    )
    code, count = votes.most_common(1)[0]
    if code != "en" and count > len(sentences) / 2 and _knows_most(lists[code], sentences):
        return code
    # What is left is English jargon, or a language that has no frequency list.
    latin = [[word if word.isascii() else "" for word in words] for words in sentences]
    return None if _knows_most(english, latin) else UNKNOWN


def _knows_most(known: Mapping[str, float], sentences: list[list[str]], least: float = 0) -> bool:
    """Tell whether half of the sentences are made mostly of words that are frequent enough."""
    shares = [sum(known.get(word, 0) > least for word in words) / len(words) for words in sentences]
    return sum(share > 0.6 for share in shares) >= len(sentences) / 2
