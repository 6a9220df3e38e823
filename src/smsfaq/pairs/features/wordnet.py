"""WordNet's concepts and the paths between them, for English or for another language's lemmas."""

import math
import re
import warnings
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property, lru_cache
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from smsfaq.errors import InputError
from smsfaq.readers import read_text
from smsfaq.text.forms import plain
from smsfaq.text.language import Language

RELATIONS = ("hypernyms", "wholes", "all")
"""The relations that a path may follow. Each set includes the ones before it."""

Senses = Mapping[str, Sequence[str]]
"""Each lemma's WordNet 3.0 concepts, written as `02084071-n`."""

Synset = Any

_CONCEPT = re.compile(r"\d{8}-[nvars]")
_COUNTED_WORDS = 30_000  # set by hand; rarer words add little to a concept's frequency
_PARTS = {"n": "noun", "v": "verb", "a": "adjective", "s": "adjective", "r": "adverb"}
_WHOLES = ("part_holonyms", "member_holonyms", "substance_holonyms")
_SIDEWAYS = ("similar_tos", "also_sees", "verb_groups", "attributes", "entailments", "causes")


class Route(NamedTuple):
    """A path from one concept up to a common subsumer and down to another."""

    nodes: int
    """The concepts on the path: 1 for synonyms."""
    start: Synset
    top: Synset
    end: Synset


class WordNet:
    """Without `senses`, words are looked up in the English WordNet."""

    def __init__(self, language: Language, lemma: Callable[[str], str], senses: Senses) -> None:
        self._corpus = _load_corpus()
        self._language, self._lemma, self._senses = language, lemma, senses
        self._reach = lru_cache(maxsize=50_000)(self._find_reach)

    def concepts(self, lemma: str) -> list[Synset]:
        """Return what a lemma can mean."""
        if not self._senses:
            return list(self._corpus.synsets(lemma))
        return [synset for name in self._senses.get(plain(lemma), ()) if (synset := _synset(name))]

    def part_of_speech(self, word: str) -> str:
        """Return the part of speech in which a word has most senses. Names count as nouns."""
        if self._language.is_english and word in self._language.lists.function_words:
            return "other"
        parts = Counter(_PARTS[synset.pos()] for synset in self.concepts(self._lemma(word)))
        return parts.most_common(1)[0][0] if parts else "noun"

    def route(self, one: str, other: str, relations: str) -> Route | None:
        """Return the shortest path between any senses of two lemmas."""
        ours, theirs = self._reach(one, relations), self._reach(other, relations)
        if not (common := ours.keys() & theirs.keys()):
            return None
        steps, top = min((ours[name][0] + theirs[name][0], name) for name in common)
        return Route(steps + 1, ours[top][1], ours[top][2], theirs[top][1])

    def information(self, concept: Synset) -> float:
        """Return the information content (Resnik 1995), from word frequencies."""
        shares, least = self._shares
        return -math.log(shares.get(concept, least))

    @cached_property
    def _shares(self) -> tuple[dict[Synset, float], float]:
        """Each concept's own and inherited share of running text, and the least of those."""
        own: dict[Synset, float] = {}
        for word, frequency in islice(self._language.frequencies.items(), _COUNTED_WORDS):
            for concept in (concepts := self.concepts(self._lemma(word))):
                own[concept] = own.get(concept, 0) + frequency / len(concepts)
        total, shares = sum(own.values()), dict[Synset, float]()
        for concept, frequency in own.items():
            for _, _, above in _climb({concept: concept}, "hypernyms").values():
                shares[above] = shares.get(above, 0) + frequency / total
        return shares, min(shares.values(), default=1e-9)

    def _find_reach(self, lemma: str, relations: str) -> dict[str, tuple[int, Synset, Synset]]:
        return _climb({concept: concept for concept in self.concepts(lemma)}, relations)


def read_senses(path: Path) -> Senses:
    """Read an Open Multilingual Wordnet file: lines of `concept<TAB>xxx:lemma<TAB>word`."""
    senses: dict[str, list[str]] = {}
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not line.strip() or line.startswith("#"):
            continue
        cells = [cell.strip() for cell in line.split("\t")]
        if len(cells) < 3 or not _CONCEPT.fullmatch(cells[0]):
            raise InputError(
                f"{path}, line {number}: this is not an Open Multilingual Wordnet line. Write a "
                "concept such as 02084071-n, 'lemma' and the word, with tabs between them."
            )
        if cells[1].endswith("lemma"):
            senses.setdefault(plain(cells[2].lower()), []).append(cells[0])
    if not senses:
        raise InputError(f"{path} has no lemmas. Give an Open Multilingual Wordnet .tab file.")
    return senses


def _climb(level: dict[Synset, Synset], relations: str) -> dict[str, tuple[int, Synset, Synset]]:
    """Map the name of each concept above these to (steps taken, starting concept, concept)."""
    reached: dict[str, tuple[int, Synset, Synset]] = {}
    steps = 0
    while level:
        reached.update((node.name(), (steps, start, node)) for node, start in level.items())
        # Sideways relations are not transitive, so they count only as a first step.
        allowed = "wholes" if steps and relations == "all" else relations
        level = {
            above: start
            for node, start in level.items()
            for above in _neighbours(node, allowed)
            if above.name() not in reached
        }
        steps += 1
    return reached


@cache
def _neighbours(concept: Synset, relations: str) -> list[Synset]:
    found = concept.hypernyms() + concept.instance_hypernyms()
    if relations != "hypernyms":
        found += [whole for name in _WHOLES for whole in getattr(concept, name)()]
    if relations == "all":
        found += [other for name in _SIDEWAYS for other in getattr(concept, name)()]
        for lemma in concept.lemmas():
            found += [f.synset() for f in lemma.derivationally_related_forms() + lemma.pertainyms()]
    return sorted(found)  # NLTK's own order changes from run to run


@cache
def _synset(name: str) -> Synset | None:
    with warnings.catch_warnings(action="ignore"):
        return _load_corpus().synset_from_pos_and_offset(name[-1], int(name[:8]))


@cache
def _load_corpus() -> Any:
    from nltk.corpus import wordnet

    try:
        wordnet.ensure_loaded()
    except LookupError, PermissionError:
        raise InputError(
            "These features need WordNet. Run 'python -m nltk.downloader wordnet omw-1.4', or "
            "set NLTK_DATA to a folder that holds it and that only its owner can write to."
        ) from None
    return wordnet
