"""Analysers turn each word into the units of one field. Both stores and all features use them."""

from collections.abc import Callable, Mapping, Sequence

from smsfaq.text.forms import character_ngrams, phonetic_key, skeleton
from smsfaq.text.language import Language

Analyser = Callable[[str], Sequence[str]]
"""Gives at least one unit for any word, and no unit holds a space."""

SEARCH_FIELDS = ("stems", "phonetic", "skeletons", "trigrams")


def search_analysers(language: Language) -> Mapping[str, Analyser]:
    """Return the analyser of each of `SEARCH_FIELDS`."""
    analysers: list[Analyser] = [
        language.stems,
        lambda word: [phonetic_key(word)],
        lambda word: [skeleton(word)],
        character_ngrams,
    ]
    return dict(zip(SEARCH_FIELDS, analysers, strict=True))
