"""Tell which entries of an edited FAQ are the entries of the version before.

Ids get renamed and used again, so an entry is known first by its wordings and its answer.
"""

import hashlib
import json
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence, Set
from dataclasses import replace
from itertools import count

from rapidfuzz import fuzz

from smsfaq.readers.entries import GENERATED_ID, comparable, digest, is_distinctive
from smsfaq.records import Entry

AWAITED = "?"
"""Starts the key of an entry that labels name, but of which only the id is known."""

_KEY_START = "#"
_REWORDED = 80  # the least similarity, of 100, of a text to its edited form; set by hand
# A wording or an answer that more entries than this share identifies none of them. Set by hand.
_MOST_SHARING = 50


def with_keys(
    entries: Sequence[Entry], before: Sequence[Entry] = (), gone: Sequence[Entry] = ()
) -> list[Entry]:
    """Give each entry the key that it had `before`, or among those `gone` earlier, or a new one."""
    known = _pair(before, dict(enumerate(entries)))
    known |= _pair(gone, {n: entry for n, entry in enumerate(entries) if n not in known})
    taken = {entry.key for entry in (*before, *gone)}
    return [
        replace(entry, id=id, key=known[n].key if n in known else _new_key(entry, taken))
        for n, (entry, id) in enumerate(zip(entries, _ids(entries, known), strict=True))
    ]


def key_of(id: str, keys: Mapping[str, str]) -> str:
    """Return the key for an id, given the keys by id. A key stands for itself."""
    is_key = id.startswith(AWAITED) or (id.startswith(_KEY_START) and len(id) == 17)
    return keys.get(id) or (id if is_key else AWAITED + id)


def merged_keys(before: Sequence[Entry], after: Sequence[Entry]) -> dict[str, str]:
    """For each entry whose wordings all moved into one other entry, return that one's key."""
    old, keys = {entry.key: entry for entry in before}, {entry.key for entry in after}
    if not (gone := [entry for entry in before if entry.key not in keys]):
        return {}
    gained_by = {
        wording: entry.key
        for entry in after
        if entry.key not in old or old[entry.key].wordings != entry.wordings
        for wording in _wordings(entry) - _wordings(old.get(entry.key))
    }
    homes = {entry.key: {gained_by.get(w, "") for w in _wordings(entry)} for entry in gone}
    return {key: min(found) for key, found in homes.items() if len(found) == 1 and min(found)}


def _pair(before: Sequence[Entry], after: Mapping[int, Entry]) -> dict[int, Entry]:
    """Pair entries one to one: the untouched, the renumbered, and then the best evidence first."""
    pairs: dict[int, Entry] = {}
    old, new = {entry.key: entry for entry in before}, dict(after)

    def settle(number: int, key: str) -> None:
        if number in new and key in old:
            pairs[number] = old.pop(key)
            del new[number]

    traits: list[Callable[[Entry], Hashable]] = [
        lambda entry: (entry.id, tuple(entry.wordings), entry.answer, entry.domain),
        lambda entry: (frozenset(entry.wordings), entry.answer, entry.domain),
    ]
    for trait in traits if old else ():
        keys = {trait(entry): key for key, entry in old.items()}
        for number, entry in list(new.items()):
            settle(number, keys.get(trait(entry), ""))
    if old:
        for _, number, key in sorted(_candidates(old, new), reverse=True):
            settle(number, key)
    return pairs


def _candidates(
    old: Mapping[str, Entry], new: Mapping[int, Entry]
) -> Iterator[tuple[tuple[float, ...], int, str]]:
    def clues(entry: Entry) -> list[tuple[str, str]]:
        wordings = [("wording", wording) for wording in _wordings(entry)]
        return [("id", entry.id), *[("answer", entry.answer)] * bool(entry.answer), *wordings]

    keys = defaultdict(list)
    for key, entry in old.items():
        for clue in clues(entry):
            keys[clue].append(key)
    for number, entry in new.items():
        found = (keys[clue] for clue in clues(entry) if len(keys[clue]) <= _MOST_SHARING)
        is_answer_unique = len(keys["answer", entry.answer]) == 1
        for key in set().union(*found):
            if evidence := _evidence(old[key], entry, is_answer_unique):
                yield evidence, number, key


def _evidence(old: Entry, new: Entry, is_answer_unique: bool) -> tuple[float, ...]:
    """Return a sort key for how likely two entries are the same one, or () if they are not."""
    has_same_id = old.id == new.id
    if not old.wordings:
        return (0,) * has_same_id
    shared = len(_wordings(old) & _wordings(new))
    has_same_answer = bool(old.answer) and old.answer == new.answer
    likeness = fuzz.ratio(comparable(old.wordings[0]), comparable(new.wordings[0]))
    is_answer_alike = has_same_answer or fuzz.ratio(old.answer, new.answer) >= _REWORDED
    says_enough = is_distinctive(old.answer) or (has_same_id and " " in old.answer)
    if not (
        shared
        or (has_same_answer and is_answer_unique and says_enough)
        or (likeness >= _REWORDED and is_answer_alike)
    ):
        return ()
    reasons = bool(shared) + has_same_answer
    return reasons, shared, old.domain == new.domain, has_same_id, likeness


def _wordings(entry: Entry | None) -> Set[str]:
    return set(map(comparable, entry.wordings if entry else ()))


def _ids(entries: Sequence[Entry], known: Mapping[int, Entry]) -> list[str]:
    """An id that smsfaq made stays with its entry, unless the FAQ now gives it to another."""
    ids = {n: entry.id for n, entry in enumerate(entries) if not entry.has_generated_id}
    taken = set(ids.values())
    earlier = {n: old.id for n, old in known.items() if GENERATED_ID.fullmatch(old.id)}
    for number, id in [*earlier.items(), *enumerate(entry.id for entry in entries)]:
        if number not in ids:
            while id in taken:
                id = digest(6, id)
            ids[number] = id
            taken.add(id)
    return [ids[number] for number in range(len(entries))]


def _new_key(entry: Entry, taken: set[str]) -> str:
    """Derive a key from the entry, so that every process gives a format-1 index the same keys."""
    facts = (json.dumps([entry.id, entry.wordings, entry.answer, n]).encode() for n in count())
    keys = (_KEY_START + hashlib.blake2b(fact, digest_size=8).hexdigest() for fact in facts)
    taken.add(key := next(key for key in keys if key not in taken))
    return key
