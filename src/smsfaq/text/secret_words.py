"""The words that tell a secret from an amount or a remark, in every language that has lists."""

import tomllib
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.resources import files

import regex

from smsfaq.text.wordlists import WordLists

LETTER = r"[\p{L}\p{M}]"

_NAME_LISTS = ("public", "card_codes", "passwords", "codes", "doubtful")
_LOOK_ALIKES = {"a": "[a@4]", "e": "[e3]", "i": "[i1!]", "o": "[o0]", "s": "[s5$]"}
_JOINED = "(?:my|ur|new|old|atm|sim|card|bank|mpesa)"
_ACRONYM_LETTERS = 3


def fold(text: str) -> str:
    """Drop case and Latin accents, and write digits in ASCII. Each character keeps its place."""
    return text.lower() if text.isascii() else "".join(map(_folded, text))


class SecretWords:
    """secret_words.toml says what each list is for. All words are folded."""

    def __init__(self) -> None:
        folder = files("smsfaq.text")
        listed = tomllib.loads((folder / "secret_words.toml").read_text(encoding="utf-8"))
        words = {name: frozenset(fold(text).split()) for name, text in listed.items()}
        languages = [WordLists.load(one.name) for one in (folder / "data").iterdir()]
        self.copulas, self.changes = words["copulas"], words["changes"]
        self.links = words["links"] | self.copulas
        self.purposes, self.small_words = words["purposes"], words["small_words"]
        self.currencies, self.labels = words["currencies"], words["labels"]
        self.units = words["units"] | self.currencies
        self.before_years = words["before_years"]
        self.spelt = dict.fromkeys(words["spelt_digits"], 1) | dict.fromkeys(
            words["spelt_pairs"], 2
        )
        """How many digits each number word stands for."""
        self.greetings = _folded_set(w for one in languages for g in one.greetings for w in g)
        self.short_forms = _folded_set(short for one in languages for short in one.abbreviations)
        self._remarks = words["remarks"].union(
            self.copulas,
            self.greetings,
            self.short_forms,
            *(_folded_set([*one.function_words, *one.negations]) for one in languages),
        )
        self._skeletons = {key for key in map(_skeleton, words["remarks"]) if len(key) > 3}
        groups = (f"(?P<{name}>{_any_spelling(words[name])})" for name in _NAME_LISTS)
        self.names = regex.compile(f"(?<!{LETTER}){_JOINED}?(?:{'|'.join(groups)})(?!{LETTER})")
        """Finds the name of a secret. The group that matched is the name's list."""
        self.signing_in = regex.compile(
            f"(?<!{LETTER})(?:{_any_spelling(words['signing_in'])})(?!{LETTER})"
        )
        self.digits, self.backs, self.births = words["digits"], words["backs"], words["births"]
        self.listed_remarks = words["remarks"]

    def is_remark(self, word: str) -> bool:
        """Tell whether a word says something about a secret, as `blocked` or `blokd` does."""
        word = word.replace("'", "")
        return word in self._remarks or _skeleton(word) in self._skeletons


secret_words = cache(SecretWords)  # the lists are read once, when first needed


@lru_cache(4096)
def _folded(character: str) -> str:
    if (digit := unicodedata.digit(character, None)) is not None:
        return str(digit)
    if character == "’":
        return "'"
    base = unicodedata.normalize("NFKD", character)[0]
    return (base if base.isascii() and base != "#" else character).lower()[0]


def _folded_set(words: Iterable[str]) -> frozenset[str]:
    return frozenset(map(fold, words))


def _skeleton(word: str) -> str:
    """Return the consonants, which SMS spelling mostly keeps."""
    return regex.sub(r"(.)\1+", r"\1", regex.sub("[aeiou]", "", word.replace("c", "k")))


def _any_spelling(names: Iterable[str]) -> str:
    """Match `p1n`, `pinn` and `p.i.n` too, and the longest name first."""

    def pattern(name: str) -> str:
        # The last letter has no look-alike, which would take a digit of the value in `code3821`.
        letters, last = name[:-1], name[-1]
        parts = ["[ _-]?" if c == "-" else _LOOK_ALIKES.get(c, regex.escape(c)) for c in letters]
        joint = "[. -]?" if len(name) == _ACRONYM_LETTERS and name.isalpha() else ""
        return joint.join([*parts, last if last.isdigit() else f"{last}{{1,3}}"])

    return "|".join(map(pattern, sorted(names, key=lambda name: (-len(name), name))))
