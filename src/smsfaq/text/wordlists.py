"""What smsfaq knows of a language's words, from `data/CODE/`. Any list may be missing."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from typing import Self

Groups = Sequence[Sequence[str]]


@dataclass(frozen=True)
class WordLists:
    """All but the last two come from `words.toml`."""

    function_words: frozenset[str]
    """Words such as `the` and `how`, which do not say what a question is about."""
    fillers: frozenset[str]
    """Words whose presence leaves a question the same."""
    negations: Sequence[str]
    calendar: frozenset[str]
    question_words: Groups
    """The words of a group ask for the same kind of answer."""
    why: Groups
    """Words and phrases that ask for a reason."""
    greetings: Groups
    """Greetings, thanks and the like, which can be left out at either end of a message."""
    padding: Groups
    """Words and phrases that can be left out anywhere."""
    numbers: Groups
    """Digits, and then the words for them."""
    opposites: Groups
    synonyms: Groups
    abbreviations: Mapping[str, tuple[str, ...]]
    """Each short form's readings, the likeliest first."""
    phrases: Groups
    """Sentences that supply the common word pairs which a small FAQ lacks."""

    @cached_property
    def asking(self) -> frozenset[str]:
        """The question words of every group."""
        return frozenset().union(*self.question_words)

    @classmethod
    def load(cls, code: str) -> Self:
        """Read the lists of a language."""
        listed = tomllib.loads("\n".join(_lines(code, "words.toml")))

        def words(key: str) -> frozenset[str]:
            return frozenset(listed.get(key, "").split())

        def groups(key: str) -> Groups:
            return [group.split() for group in listed.get(key, ())]

        rows = (line.split("\t") for line in _lines(code, "abbreviations.txt"))
        return cls(
            function_words=words("function_words").union(*groups("question_words")),
            fillers=words("fillers"),
            negations=listed.get("negations", "").split(),
            calendar=words("calendar"),
            question_words=groups("question_words"),
            why=groups("why"),
            greetings=groups("greetings"),
            padding=groups("padding"),
            numbers=groups("numbers"),
            opposites=groups("opposites"),
            synonyms=groups("synonyms"),
            abbreviations={short: tuple(readings.split("|")) for short, readings in rows},
            phrases=[line.split() for line in _lines(code, "phrases.txt")],
        )


def _lines(code: str, name: str) -> list[str]:
    file = files("smsfaq.text") / "data" / code / name
    lines = file.read_text(encoding="utf-8").splitlines() if file.is_file() else []
    return [line for line in lines if line and not line.startswith("#")]
