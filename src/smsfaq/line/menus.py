"""Write a menu that fits two SMS segments, and read what a sender chose from it."""

import unicodedata
from collections.abc import Sequence
from os.path import commonprefix

from smsfaq.line.segments import as_sms
from smsfaq.line.settings import LineSettings
from smsfaq.text.language import Language
from smsfaq.text.tokens import tokenize

NONE_OF_THESE = 0
UNCLEAR = 99
"""Past the end of every menu, so the menu is sent again."""

_MOST_SEGMENTS = 2
# In characters, set by hand. A shorter choice says too little.
_LONGEST_CHOICE, _SHORTEST_CHOICE = 140, 16
_CUT = "..."
_AROUND_A_CHOICE = """
    option opt choice number num no nr the i want choose pick mean meant it's its is yes ok okay
    please pls plz plse thanks thank you thx and or
"""
_DECLINING = ("none", "none of these", "none of them", "none of those", "neither", "not these")
_YES, _NO = ("yes", "yeah", "yep", "y"), ("no", "nope", "n")


def write_menu(first_line: str, titles: Sequence[str], last_line: str) -> str:
    """Shorten the longest choices until the menu fits. If that fails, drop the first line."""
    titles = [" ".join(title.split()) for title in titles]
    for heading in (first_line, ""):
        for width in range(_LONGEST_CHOICE, _SHORTEST_CHOICE - 1, -2):
            lines = [f"{n}. {choice}" for n, choice in enumerate(_shortened(titles, width), 1)]
            menu = as_sms("\n".join([heading, *lines, last_line]).strip())
            if menu.segments <= _MOST_SEGMENTS:
                return menu.text
    return menu.text


def _shortened(titles: Sequence[str], width: int) -> list[str]:
    """Cut each title's end. Where two would then read the same, cut their shared start too."""
    short, shown = [_cut(title, width) for title in titles], []
    for title, own in zip(titles, short, strict=True):
        alike = {other for other, cut in zip(titles, short, strict=True) if cut == own}
        shared = commonprefix(list(alike))  # noqa: RUF071 (these are no paths)
        start = shared.rfind(" ") + 1 or len(shared)
        shown.append(_cut(_CUT + title[start:], width) if len(alike) > 1 else own)
    return shown


def _cut(title: str, width: int) -> str:
    if len(title) <= width:
        return title
    kept = title[: width - len(_CUT) + 1]
    return (kept.rpartition(" ")[0] or kept[:-1]) + _CUT


class Choices:
    """Reads a reply to a menu, in English, the FAQ's language and the line's own words."""

    def __init__(self, language: Language, settings: LineSettings) -> None:
        self._language = language
        self._numbers = {
            word: int(group[0])
            for group in (
                ("0", "zero"),
                ("1", "one", "first", "1st"),
                ("2", "two", "second", "2nd"),
                ("3", "three", "third", "3rd"),
                *language.lists.numbers,
                *((str(n), *tokenize(word)) for n, word in enumerate(settings.number_words, 1)),
            )
            for word in group
        }
        self._padding = {
            *tokenize(" ".join([_AROUND_A_CHOICE, *settings.choice_words])),
            *(word for greeting in language.lists.greetings for word in greeting),
        } - self._numbers.keys()
        self._declining = (*_DECLINING, settings.none_text, *settings.none_words)
        self._yes = (*_YES, *settings.yes_words)

    def by_number(self, text: str, size: int) -> int | None:
        """Read a message that holds only a number, a yes or a no, and polite words."""
        words = tokenize(text)
        kept = self._kept(words)
        numbers = [self._number(word) for word in kept]
        if numbers and None not in numbers:
            return numbers[0] if len(set(numbers)) == 1 else UNCLEAR
        if self._says(words, self._declining) or self._says(words, _NO):
            return NONE_OF_THESE
        if self._says(words, self._yes):
            return 1 if size == 1 else UNCLEAR
        return None

    def by_words(self, text: str, titles: Sequence[str]) -> int | None:
        """Return the number of the only choice that has every telling word of the message."""
        words = self._kept(tokenize(text))
        if not any(map(self._language.is_content_word, words)):
            return None
        said = self._stems([word for word in words if self._language.information(word) > 0.1])
        whole = [n for n, title in enumerate(titles, 1) if tokenize(title) == tokenize(text)]
        having = [n for n, title in enumerate(titles, 1) if said <= self._stems(tokenize(title))]
        found = whole or having
        return found[0] if said and len(found) == 1 else None

    def _kept(self, words: Sequence[str]) -> list[str]:
        kept = [word for word in words if word not in self._padding]
        return kept[:-1] if len(kept) > 1 and kept[-1] == "one" else kept  # `the second one`

    def _says(self, words: Sequence[str], phrases: Sequence[str]) -> bool:
        return any(
            phrase and set(phrase) <= set(words) <= {*phrase, *self._padding}
            for phrase in map(tokenize, phrases)
        )

    def _number(self, word: str) -> int | None:
        value = unicodedata.numeric(word, -1) if len(word) == 1 else -1
        number = self._numbers.get(word, value)
        return int(number) if number in range(10) else None

    def _stems(self, words: Sequence[str]) -> set[str]:
        return {stem for word in words for stem in self._language.stems(word)}
