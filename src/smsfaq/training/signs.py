"""Tie danger signs to their entries, and keep them in step with edits of the FAQ."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from smsfaq.errors import InputError
from smsfaq.indexing.contents import Contents
from smsfaq.indexing.written import WrittenWording
from smsfaq.records import LabelledMessage
from smsfaq.text.language import load_language
from smsfaq.text.tokens import LONGEST_MESSAGE, tokenize

_log = logging.getLogger(__name__)


def tied_signs(
    rows: Iterable[LabelledMessage], keys: Mapping[str, str], before: Sequence[WrittenWording]
) -> list[WrittenWording]:
    """Look ids up in `keys`. A row that the index has already stays with its entries."""
    present = set(keys.values())
    known = {(sign.text, sign.ids): sign for sign in before if present.issuperset(sign.keys)}
    signs = []
    for text, ids in dict.fromkeys((row.text, tuple(row.matches)) for row in rows):
        if len(text) > LONGEST_MESSAGE or not tokenize(text):
            raise InputError(
                f"The danger sign '{text[:40]}' must have words, and at most "
                f"{LONGEST_MESSAGE:,} characters."
            )
        if (text, ids) not in known and (unknown := [id for id in ids if id not in keys]):
            raise InputError(
                f"The danger sign '{text[:40]}' names the entry '{unknown[0][:80]}', which the "
                "FAQ lacks. Mend the id, or leave it out."
            )
        signs.append(
            known.get((text, ids)) or WrittenWording(text, ids, (*map(keys.__getitem__, ids),))
        )
    return signs


def with_signs_followed(
    before: Contents, contents: Contents, merged: Mapping[str, str]
) -> Contents:
    """Follow merged entries, and warn of whatever weakens the judgement of urgency."""
    signs = [
        replace(sign, keys=tuple(merged.get(key, key) for key in sign.keys))
        for sign in contents.signs
    ]
    if loose := [s for s in signs if s.keys and contents.ids.keys().isdisjoint(s.keys)]:
        _log.warning(
            "%d danger signs name entries that are gone, such as '%s'. They still flag messages.",
            len(loose),
            loose[0].ids[0][:80],
        )
    if before.judges_urgency and not contents.judges_urgency:
        _log.warning("No urgent entry or danger sign is left, so no message will be flagged.")
    if contents.judges_urgency and not load_language(contents.language).is_english:
        _log.warning(
            "The general model of danger reads only English. This index flags just the messages "
            "that match an urgent entry or a danger sign, so list many signs with --urgent."
        )
    return replace(contents, signs=signs)
