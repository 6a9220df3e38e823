"""Notice an FAQ that is not in English."""

import math
from collections import Counter
from collections.abc import Sequence

import wordfreq

from smsfaq.text.language import load_language, word_frequencies
from smsfaq.text.tokens import tokenize

UNKNOWN = "CODE"
_SAMPLE = 300
_UNSEEN = 1e-8
_EVERYDAY = 1e-4


def other_language(texts: Sequence[str]) -> str | None:
    """Return None for mostly English texts, else the likeliest language's code or `UNKNOWN`."""
    sample = sorted(texts)[:: 1 + len(texts) // _SAMPLE]
    sentences = [
        words
        for text in sample
        if (words := [w for w in tokenize(text) if w.isalpha() or not w.isascii()])
    ]
    known = load_language("en").frequencies
    typical = [sum(known.get(w, 0) > _EVERYDAY for w in words) / len(words) for words in sentences]
    if sum(share > 0.6 for share in typical) >= len(sentences) / 2:
        return None

    codes = ["en", *sorted(wordfreq.available_languages("small"))]
    lists = {code: known if code == "en" else word_frequencies(code, "small") for code in codes}
    votes = Counter(
        max(codes, key=lambda code: sum(math.log(lists[code].get(w, _UNSEEN)) for w in words))
        for words in sentences
    )
    if votes.pop("en", 0) < len(sentences) / 2:
        code, count = votes.most_common(1)[0]
        return code if count >= len(sentences) / 2 else UNKNOWN
    # English also wins by default over a language with no list, but then few words are its own.
    words = [word for sentence in sentences for word in sentence]
    is_english = sum(known.get(word, 0) > 1e-6 for word in words) >= 0.4 * len(words)
    return None if is_english else UNKNOWN
