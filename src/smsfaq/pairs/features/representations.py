"""Analysers that only the papers use. Their libraries are the `pairs` extra."""

from collections.abc import Callable
from functools import cache, lru_cache
from importlib import import_module
from typing import Any

from smsfaq.errors import InputError
from smsfaq.indexing.analysers import Analyser
from smsfaq.text.forms import plain
from smsfaq.text.language import Language

PARTS_OF_SPEECH = ("noun", "verb", "adjective", "adverb", "other")

_RUSSIAN_TAGS: dict[str | None, str] = {
    **dict.fromkeys(["NOUN", "NUMR", None], "noun"),  # numbers and foreign names have no tag
    **dict.fromkeys(["VERB", "INFN", "PRTF", "PRTS", "GRND"], "verb"),
    **dict.fromkeys(["ADJF", "ADJS", "COMP"], "adjective"),
    **dict.fromkeys(["ADVB", "PRED"], "adverb"),
}


def lemmatizer(language: Language) -> Callable[[str], str]:
    """Return a function from a word to its lemma: pymorphy3 for Russian, otherwise simplemma."""
    if language.code == "ru":
        return lambda word: str(_russian_parse(word).normal_form)
    simplemma = _extra("simplemma")
    try:
        simplemma.lemmatize("a", language.code)
    except ValueError:
        raise InputError(
            f"There are no lemmas for the language '{language.code}'. Use --features default."
        ) from None
    return lambda word: str(simplemma.lemmatize(word, language.code)).lower().replace(" ", "_")


def russian_part_of_speech(word: str) -> str:
    """Return the likeliest of `PARTS_OF_SPEECH`, out of context."""
    return _RUSSIAN_TAGS.get(_russian_parse(word).tag.POS, "other")


def double_metaphone() -> Analyser:
    """Return the analyser of primary keys. A word that is not all Latin letters is its own key."""
    keys = _extra("doublemetaphone").doublemetaphone

    def analyse(word: str) -> list[str]:
        bare = plain(word)
        return [(bare.isascii() and bare.isalpha() and keys(bare)[0].replace(" ", "")) or word]

    return analyse


@lru_cache(maxsize=100_000)
def _russian_parse(word: str) -> Any:
    return _russian_morphology().parse(word)[0]


@cache
def _russian_morphology() -> Any:
    return _extra("pymorphy3").MorphAnalyzer()


def _extra(module: str) -> Any:
    try:
        return import_module(module)
    except ImportError:
        raise InputError(
            f"These features need {module}. Install smsfaq with its 'pairs' extra, "
            "or use --features default."
        ) from None
