"""Greetings and other words that would only blur a comparison."""

from collections.abc import Iterable, Iterator, Sequence

from smsfaq.text.language import Language

_Phrases = dict[str, list[tuple[str, ...]]]


class Padding:
    """The words to leave out. A greeting that the FAQ's own questions use is kept."""

    def __init__(self, language: Language, questions: Iterable[Sequence[str]] = ()) -> None:
        self._language = language
        self._anywhere = by_first_word(language.lists.padding)
        self._greetings = by_first_word(language.lists.greetings)
        used = {phrase for words in questions for _, phrase in _find(self._greetings, words)}
        self._at_edges = by_first_word(
            phrase for phrase in language.lists.greetings if tuple(phrase) not in used
        )

    def kept_places(self, words: Sequence[str]) -> Sequence[int]:
        """Return the places of the words to compare, or all if no subject would be left."""
        padded, greeted = _places(self._anywhere, words), _places(self._at_edges, words)
        own = [at for at in range(len(words)) if at not in greeted]
        if not own or not (padded or greeted):
            return range(len(words))
        # In `do you ship to OK`, the last word is no greeting.
        end = own[-1] + 1 if self._language.is_content_word(words[own[-1]]) else len(words)
        kept = [at for at in range(own[0], end) if at not in padded]
        has_subject = any(self._language.is_content_word(words[at]) for at in kept)
        return kept if has_subject else range(len(words))

    def has_subject(self, words: Sequence[str]) -> bool:
        """Tell whether a text has a content word outside its greetings and padding."""
        padded = _places(self._anywhere, words) | _places(self._greetings, words)
        return any(
            self._language.is_content_word(w) for at, w in enumerate(words) if at not in padded
        )

    def is_greeting(self, words: Sequence[str]) -> bool:
        """Tell whether a text is nothing but greetings."""
        return len(_places(self._greetings, words)) == len(words) > 0


def by_first_word(phrases: Iterable[Sequence[str]]) -> _Phrases:
    """Group phrases by their first word, keeping their order."""
    groups: _Phrases = {}
    for phrase in phrases:
        groups.setdefault(phrase[0], []).append(tuple(phrase))
    return groups


def _find(phrases: _Phrases, words: Sequence[str]) -> Iterator[tuple[int, tuple[str, ...]]]:
    for start, word in enumerate(words):
        for phrase in phrases.get(word, ()):
            if phrase == tuple(words[start : start + len(phrase)]):
                yield start, phrase


def _places(phrases: _Phrases, words: Sequence[str]) -> set[int]:
    if phrases.keys().isdisjoint(words):
        return set()
    return {start + at for start, phrase in _find(phrases, words) for at in range(len(phrase))}
