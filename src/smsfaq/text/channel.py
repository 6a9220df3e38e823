"""The noisy channel: how unlikely it is that someone types a token for a word.

Costs are negative log probabilities. They form a weighted edit distance, which is computed for
one token against many spellings at once.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from smsfaq.text.forms import is_vowel, sound

LONGEST_WORD = 24

# The cost of each edit, and the shortest start to which a word may be cut. All are set by hand.
_DROP_VOWEL = 0.6
_DROP_DOUBLE = 0.4
_DROP_QUIET_CONSONANT = 1.6
_DROP_CONSONANT = 3.6
_CUT_ENDING = 4.2
_SHORTEST_CUT = 3
_ADD_REPEAT = 2.5
_ADD_VOWEL = 4.5
_ADD_CONSONANT = 6.0
_SWAP_SOUND_ALIKE = 2.5
_SWAP_VOWEL = 3.5
_SWAP_NEIGHBOUR_KEY = 5.5
_SWAP_OTHER = 7.0

_SOUND_ALIKES = ["ck", "cs", "sz", "vw", "iy", "gj", "kq", "ie", "ou", "uw"]
_KEYBOARD = ["qwertyuiop", "asdfghjkl", "zxcvbnm"]
_QUIET_PAIRS = [tuple(pair) for pair in "wh ck gh ng sc ow aw th ch xc".split()]
# A letter's kind is its sound, from a to z; every other character is one of these two.
_OTHER_VOWEL, _OTHER = 26, 27


def _kind(character: str) -> int:
    if "a" <= (letter := sound(character)) <= "z":
        return ord(letter) - ord("a")
    return _OTHER_VOWEL if is_vowel(character) else _OTHER


_IS_VOWEL = np.array([is_vowel(chr(ord("a") + kind)) for kind in range(26)] + [True, False])


def _swap_costs() -> NDArray[np.float32]:
    costs = np.full((28, 28), _SWAP_OTHER, np.float32)
    keys = [
        (_kind(key), row, column + row / 2)
        for row, letters in enumerate(_KEYBOARD)
        for column, key in enumerate(letters)
    ]
    for one, row, column in keys:
        near = [kind for kind, y, x in keys if abs(y - row) <= 1 and abs(x - column) <= 1]
        costs[one, near] = _SWAP_NEIGHBOUR_KEY
    costs[np.ix_(_IS_VOWEL, _IS_VOWEL)] = _SWAP_VOWEL
    np.fill_diagonal(costs, _SWAP_SOUND_ALIKE)
    costs[_OTHER, _OTHER] = _SWAP_NEIGHBOUR_KEY
    for one, other in (map(_kind, pair) for pair in _SOUND_ALIKES):
        costs[one, other] = costs[other, one] = _SWAP_SOUND_ALIKE
    return costs


_SWAP = _swap_costs()


@dataclass(frozen=True, slots=True)
class Spellings:
    """Spellings as padded rows of characters, with the cost of leaving each character out."""

    characters: NDArray[np.uint32]
    kinds: NDArray[np.uint8]
    lengths: NDArray[np.intp]
    drop: NDArray[np.float32]
    stop: NDArray[np.float32]
    """The cost of dropping the first n characters and then stopping there."""
    letters: NDArray[np.uint64]
    consonants: NDArray[np.uint64]
    """Like `letters`, a set with one bit for each character."""

    @classmethod
    def from_texts(cls, texts: list[str]) -> Self:
        """Lay out spellings of at most `LONGEST_WORD` characters."""
        characters = np.array(texts, f"U{LONGEST_WORD}").view(np.uint32).reshape(len(texts), -1)
        alphabet = set("".join(texts))
        kind_of = np.full(ord(max(alphabet)) + 1, _OTHER, np.uint8)
        kind_of[[ord(letter) for letter in alphabet]] = [_kind(letter) for letter in alphabet]
        kinds = kind_of[characters]
        present, vowels = characters > 0, _IS_VOWEL[kinds]
        lengths = present.sum(axis=1)

        drop = np.where(vowels, _DROP_VOWEL, _DROP_CONSONANT).astype(np.float32)
        before, after = characters[:, :-1], characters[:, 1:]
        for first, second in _QUIET_PAIRS:
            quiet = drop[:, :-1] if first + second == "ck" else drop[:, 1:]
            quiet[(before == ord(first)) & (after == ord(second))] = _DROP_QUIET_CONSONANT
        drop[:, 1:][before == after] = _DROP_DOUBLE

        kept = np.arange(LONGEST_WORD + 1)
        left = lengths[:, None] - kept
        cut = np.where((left > 0) & (kept >= _SHORTEST_CUT), _CUT_ENDING + 0.1 * left, np.inf)
        stop = np.where(left == 0, 0, cut) + np.pad(drop.cumsum(axis=1), ((0, 0), (1, 0)))

        bits = present.astype(np.uint64) << (characters % 64)
        letters = np.bitwise_or.reduce(bits, axis=1)
        consonants = np.bitwise_or.reduce(bits * ~vowels, axis=1)
        return cls(characters, kinds, lengths, drop, stop.astype(np.float32), letters, consonants)

    def rough_costs(self, token: str) -> NDArray[np.float32]:
        """Estimate every spelling's cost from the letters alone, ignoring their order."""
        typed = np.uint64(sum({1 << ord(character) % 64 for character in token}))
        added = np.bitwise_count(typed & ~self.letters)
        dropped = np.minimum(np.bitwise_count(self.consonants & ~typed), 2)
        longer = np.maximum(len(token) - self.lengths, 0).astype(np.uint8)
        costs: NDArray[np.float32] = (2 * added + dropped + longer) * np.float32(2.2)
        return costs

    def costs(self, token: str, rows: NDArray[np.intp]) -> NDArray[np.float32]:
        """Return the cost of typing `token` for each of the spellings in `rows`."""
        width = self.lengths[rows].max()
        codes = np.array([ord(character) for character in token], np.uint32)
        kinds = [_kind(character) for character in token]
        swap = _SWAP[kinds].take(self.kinds[rows, :width].T, axis=1)
        swap *= codes[:, None, None] != self.characters[rows, :width].T
        # With the cost of dropped letters subtracted, a run of drops is a running minimum.
        swap -= self.drop[rows, :width].T
        totals = np.zeros((width + 1, len(rows)), np.float32)
        for position, kind in enumerate(kinds):
            swapped = totals[:-1] + swap[position]
            if position > 1 and token[position] == token[position - 1]:
                totals += _ADD_REPEAT
            else:
                totals += _ADD_VOWEL if _IS_VOWEL[kind] else _ADD_CONSONANT
            np.minimum(totals[1:], swapped, out=totals[1:])
            np.minimum.accumulate(totals, axis=0, out=totals)
        costs: NDArray[np.float32] = (totals + self.stop[rows, : width + 1].T).min(axis=0)
        return costs
