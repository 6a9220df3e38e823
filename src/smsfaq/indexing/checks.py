"""Checks of an FAQ as it is indexed."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

from smsfaq.errors import InputError
from smsfaq.indexing.corpus import Corpus
from smsfaq.records import NO_ANSWER, NOT_LABELLED, Entry

MOST_WORDINGS = 500_000


@dataclass(frozen=True, slots=True)
class Findings:
    """What the FAQ's owner may want to mend. Each item names entries and their rows."""

    conflicts: tuple[str, ...]
    """The same question with different answers."""
    lookalikes: tuple[str, ...]
    """Questions that differ only in small words, with different answers."""
    empty_answers: tuple[str, ...]
    wordless: tuple[str, ...]
    """Entries that no message can reach, since no wording has a word."""


@dataclass(frozen=True, slots=True)
class Changes:
    """Ids, compared with the version before."""

    added: tuple[str, ...]
    changed: tuple[str, ...]
    removed: tuple[str, ...]


def require_usable(entries: Sequence[Entry]) -> None:
    """Refuse entries that no index can hold."""
    if not entries:
        raise InputError("The FAQ has no entries. Give at least one question.")
    seen: set[str] = set()
    for entry in entries:
        is_worded = (
            isinstance(entry.wordings, tuple | list) and entry.wordings and all(entry.wordings)
        )
        if not entry.id or entry.id in seen or not is_worded:
            raise InputError(f"Entry '{entry.id}' needs an id of its own and a tuple of wordings.")
        if entry.id in (NO_ANSWER, NOT_LABELLED):
            raise InputError(
                f"Entry {_name(entry)} needs another id: among labels, {NO_ANSWER} means "
                f"'no answer' and {NOT_LABELLED} means 'not labelled yet'."
            )
        seen.add(entry.id)
    require_within_limit(entries)


def require_within_limit(entries: Sequence[Entry], written: int = 0) -> None:
    """Refuse more wordings than an index holds, counting the `written` ones."""
    if (wordings := written + sum(len(entry.wordings) for entry in entries)) > MOST_WORDINGS:
        share = f", {written:,} of them written ones" if written else ""
        raise InputError(
            f"The FAQ has {wordings:,} wordings{share}; the limit is {MOST_WORDINGS:,}. "
            "Split it into several indexes."
        )


def check_faq(corpus: Corpus) -> Findings:
    """Look for entries that cannot be told apart, answered or reached."""
    entries = corpus.entries[: corpus.shown]
    by_wording: dict[Hashable, set[int]] = defaultdict(set)
    by_question: dict[Hashable, set[int]] = defaultdict(set)
    for row, entry in enumerate(corpus.spans.row_numbers().tolist()):
        if corpus.wordings[row] and corpus.tokens[row]:
            by_wording[corpus.tokens[row]].add(entry)
            by_question[corpus.question_keys[row]].add(entry)
    conflicts = dict.fromkeys(_clashing(by_wording, entries))
    lookalikes = [
        group for group in dict.fromkeys(_clashing(by_question, entries)) if group not in conflicts
    ]
    reachable = set().union(*by_wording.values())
    return Findings(
        conflicts=tuple(" and ".join(map(_name, group)) for group in conflicts),
        lookalikes=tuple(" and ".join(map(_name, group)) for group in lookalikes),
        empty_answers=tuple(_name(entry) for entry in entries if not entry.answer.strip()),
        wordless=tuple(_name(e) for number, e in enumerate(entries) if number not in reachable),
    )


def compare(before: Sequence[Entry], after: Sequence[Entry]) -> Changes:
    """Tell what an edit of the FAQ changed."""
    old, new = (
        {e.id: (set(e.wordings), e.answer, e.domain, e.urgent, e.menu_title) for e in entries}
        for entries in (before, after)
    )
    return Changes(
        added=tuple(id for id in new if id not in old),
        changed=tuple(id for id in new if id in old and new[id] != old[id]),
        removed=tuple(id for id in old if id not in new),
    )


def _clashing(
    groups: dict[Hashable, set[int]], entries: Sequence[Entry]
) -> Iterator[tuple[Entry, ...]]:
    for numbers in groups.values():
        if len(numbers) > 1:
            group = tuple(entries[number] for number in sorted(numbers))
            if len({entry.answer or entry.id for entry in group}) > 1:
                yield group


def _name(entry: Entry) -> str:
    return f"{entry.id} ({entry.source})" if entry.source else entry.id
