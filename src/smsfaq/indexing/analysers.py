"""Analysers turn each word into units (stems, trigrams and so on) for the stores and features."""

from collections.abc import Callable, Mapping, Sequence

from smsfaq.text.forms import character_ngrams, phonetic_key, skeleton
from smsfaq.text.language import Language

Analyser = Callable[[str], Sequence[str]]
"""Gives at least one unit for any word, and no unit holds a space."""

SEARCH_FIELDS = ("stems", "phonetic", "skeletons", "trigrams")


def search_analysers(language: Language) -> Mapping[str, Analyser]:
    """Return the analyser of each of `SEARCH_FIELDS`."""
    return {
        "stems": language.stems,
        "phonetic": lambda word: [phonetic_key(word)],
        "skeletons": lambda word: [skeleton(word)],
        "trigrams": character_ngrams,
    }
