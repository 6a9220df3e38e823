"""Tie written wordings to their entries, and keep them in step with edits of the FAQ."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from smsfaq.errors import InputError
from smsfaq.indexing.contents import Contents
from smsfaq.indexing.written import WrittenWording
from smsfaq.records import LabelledMessage
from smsfaq.text.tokens import LONGEST_MESSAGE, tokenize
from smsfaq.training.edits import best_entries, newly_answered

# How many of an entry's wordings are asked to check its id, and the share of checked entries that
# must have traded places for a file to be refused. Both are set by hand.
_ASKED = 5
_RENUMBERED = 0.1

_log = logging.getLogger(__name__)


def tied_to_entries(
    rows: Iterable[LabelledMessage], keys: Mapping[str, str], before: Sequence[WrittenWording]
) -> list[WrittenWording]:
    """Look ids up in `keys`. A row that the index has already stays with its entries."""
    known = {(w.text, w.ids): w for w in before if len(w.keys) == len(w.ids)}
    written = {}
    for row in rows:
        if len(row.text) > LONGEST_MESSAGE:
            raise InputError(
                f"The written wording '{row.text[:40]}...' has over {LONGEST_MESSAGE:,} "
                "characters. Shorten it."
            )
        if tokenize(row.text):
            ids = tuple(row.matches)
            new = WrittenWording(row.text, ids, tuple(keys[id] for id in ids if id in keys))
            written[row.text, ids] = known.get((row.text, ids), new)
    named = [wording for wording in written.values() if wording.ids]
    if named and not any(wording.keys for wording in named):
        raise InputError(
            f"No written wording names an entry of this FAQ; the first has '{named[0].ids[0][:80]}'"
            ". Give the file that was written for it, or write one with `smsfaq enrich`."
        )
    return list(written.values())


def with_wordings_followed(
    before: Contents, contents: Contents, merged: Mapping[str, str]
) -> Contents:
    """Follow merged entries, drop the decoys that now have an answer, and check new rows' ids."""
    old = set(before.written)
    _check_ids([wording for wording in contents.written if wording not in old], contents)
    decoys = [
        wording.text
        for wording in contents.written
        if wording in old and not wording.ids and wording.overruled_by not in contents.ids
    ]
    if answers := newly_answered(decoys, before, contents):
        _log.warning("%d decoys are dropped: the FAQ now answers them.", len(answers))
    written = [
        replace(wording, keys=tuple(merged.get(key, key) for key in wording.keys))
        if wording.ids
        else replace(wording, overruled_by=answers.get(wording.text, wording.overruled_by))
        for wording in contents.written
    ]
    if idle := [w for w in written if w.ids and contents.ids.keys().isdisjoint(w.keys)]:
        _log.warning(
            "%d written wordings are unused: their entries, such as '%s', are gone or replaced.",
            len(idle),
            idle[0].ids[0][:80],
        )
    return replace(contents, written=written)


def _check_ids(written: Sequence[WrittenWording], contents: Contents) -> None:
    """Notice a file from before the FAQ was renumbered, by asking the FAQ alone."""
    texts = defaultdict(list)
    for wording in written:
        if len(wording.keys) == 1:
            texts[wording.keys[0]].append(wording.text)
    best = best_entries([text for own in texts.values() for text in own[:_ASKED]], contents)
    found = {
        key: Counter(best[t][0] for t in own[:_ASKED] if t in best) for key, own in texts.items()
    }
    moved = {
        key: other
        for key, counts in found.items()
        for other, count in counts.most_common(1)
        if key not in counts and count > max(counts.total() / 2, 1)
    }
    # An entry that its own wordings find too merely looks like this one.
    moved = {key: other for key, other in moved.items() if other not in found.get(other, ())}
    if not moved:
        return
    key, other = next(iter(moved.items()))
    fault = (
        f"The written wordings of {len(moved):,} entries fit other entries better: those of "
        f"'{contents.ids[key]}' fit '{contents.ids[other]}'."
    )
    advice = "mend the ids or write the file again with `smsfaq enrich`."
    if sum(other in moved for other in moved.values()) >= max(2, _RENUMBERED * len(texts)):
        raise InputError(f"{fault} The FAQ seems to have been renumbered, so {advice}")
    _log.warning("%s If the FAQ was renumbered, %s", fault, advice)
