"""Judge a message by the words that it shares with urgent texts, in any language."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from smsfaq.decision.urgency.clauses import Words, clauses, is_negation, negated_places
from smsfaq.decision.urgency.references import Reference
from smsfaq.text.language import Language

# The share of an urgent text's information that a clause must hold. Set by hand.
_ENOUGH = 0.5


class WordJudge:
    """For the languages that the general model of danger does not read."""

    def __init__(self, references: Sequence[Reference], language: Language) -> None:
        self._references, self._language = references, language
        self._denies = [any(is_negation(w, language) for w in r.words) for r in references]
        self._shares: dict[str, list[tuple[int, float]]] = defaultdict(list)
        for number, reference in enumerate(references):
            weights = dict(self._stems(reference.words))
            for stem, weight in weights.items():
                self._shares[stem].append((number, weight / (sum(weights.values()) or 1)))

    def nearest_danger(self, words: Words) -> tuple[Reference, float] | None:
        """Return the urgent text that a clause holds most of, unless a routine one fits better."""
        found = []
        for clause in clauses(words, self._language):
            if held := self._held(clause):
                best = max(held, key=lambda n: (round(held[n], 6), self._references[n].is_urgent))
                if self._references[best].is_urgent and held[best] >= _ENOUGH:
                    found.append((self._references[best], min(held[best], 1)))
        return max(found, key=lambda one: one[1], default=None)

    def _held(self, clause: Words) -> dict[int, float]:
        """A negated word counts only towards a text that has a negation too."""
        negated = negated_places(clause, self._language, reach=1)
        affirmed = dict(self._stems([w for at, w in enumerate(clause) if at not in negated]))
        held: dict[int, float] = defaultdict(float)
        for stem in dict(self._stems(clause)):
            for number, share in self._shares.get(stem, ()):
                if stem in affirmed or self._denies[number]:
                    held[number] += share
        # One message may ask a routine question in full and tell of a danger too.
        best = max((s for n, s in held.items() if self._references[n].is_urgent), default=0)
        return {n: s for n, s in held.items() if best < 2 / 3 or self._references[n].is_urgent}

    def _stems(self, words: Words) -> Iterator[tuple[str, float]]:
        language = self._language
        for word in [word for word in words if language.is_content_word(word)] or words:
            yield from ((stem, language.information(word)) for stem in language.stems(word))
