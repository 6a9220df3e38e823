"""Translation edit rate (Snover et al. 2006).

sacrebleu 2.6 has TER, but took 14 times as long on 200 MSRP pairs and 1.1 s against 3 ms on
texts of 156 words. It also differs on 3% of those pairs, which would change stored models' scores.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from rapidfuzz.distance import Levenshtein

# The first two limits are those of tercom, the reference program. The third is sacrebleu's.
_LONGEST_SHIFT = 10
_FARTHEST_SHIFT = 50
_MOST_SHIFTS_TRIED = 1000


def translation_edit_rate(message: list[str], text: list[str]) -> float:
    """Like the word error rate, but moving a whole phrase counts as one edit."""
    # Each unit becomes one character, because strings are quick to search and to slice.
    letters = {unit: chr(number) for number, unit in enumerate(dict.fromkeys(message + text))}
    ours, theirs = ("".join(letters[unit] for unit in side) for side in (message, text))
    return _edits_with_shifts(ours, theirs) / len(text)


# Tokens, lemmas and stems often give the same two strings, so the result is cached.
@lru_cache(maxsize=256)
def _edits_with_shifts(message: str, text: str) -> int:
    shifts, tries_left, edits = 0, _MOST_SHIFTS_TRIED, Levenshtein.distance(message, text)
    while tried := list(islice(_shifted(message, text), tries_left)):
        tries_left -= len(tried)
        fewest, _, best = min(
            ((Levenshtein.distance(moved, text), -size, moved) for size, moved in tried),
            key=lambda shift: shift[:2],
        )
        if fewest >= edits:
            break
        shifts, edits, message = shifts + 1, fewest, best
    return shifts + edits


def _shifted(message: str, text: str) -> Iterator[tuple[int, str]]:
    """Yield the size of each misplaced phrase, and the message with that phrase moved."""
    right_in_message, right_in_text, after = set[int](), set[int](), [0]
    for tag, start, end, text_start, text_end in Levenshtein.opcodes(message, text).as_list():
        after += [min(start + step + 1, end) for step in range(text_end - text_start)]
        if tag == "equal":
            right_in_message.update(range(start, end))
            right_in_text.update(range(text_start, text_end))
    for start in range(len(message)):
        for end in range(start + 1, min(start + _LONGEST_SHIFT, len(message)) + 1):
            phrase, rest = message[start:end], message[:start] + message[end:]
            found = text.find(phrase, max(0, start - _FARTHEST_SHIFT))
            if found < 0:
                break
            if right_in_message.issuperset(range(start, end)):
                continue
            while 0 <= found <= start + _FARTHEST_SHIFT:
                if not right_in_text.issuperset(range(found, found + len(phrase))):
                    for target in dict.fromkeys(after[found : found + len(phrase) + 1]):
                        place = target - len(phrase) if target > end else target
                        yield len(phrase), rest[:place] + phrase + rest[place:]
                found = text.find(phrase, found + 1)
