"""Build the next version of an index, from FAQ files and the version before."""

import logging
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from smsfaq.indexing.build import next_contents
from smsfaq.indexing.checks import Changes, Findings, check_faq, compare
from smsfaq.indexing.contents import Contents
from smsfaq.indexing.readers import ReadOptions, read_faq, read_terms
from smsfaq.indexing.records import Entry
from smsfaq.indexing.store import DamagedIndexError, Store
from smsfaq.snapshot import Snapshot
from smsfaq.training.upkeep import follow_edit, trained_again

Location = str | os.PathLike[str]
Faq = Location | Iterable[Location | Entry]
Terms = Location | Mapping[str, str | Sequence[str]]

_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class BuildReport:
    """What a build did and noticed."""

    changes: Changes
    encoded: int
    """How many wordings and answers had to be encoded."""
    findings: Findings


def build(
    faq: Faq,
    store: Store,
    language: str | None,
    encoder: str | None,
    terms: Terms | None,
    options: ReadOptions,
) -> tuple[Snapshot, BuildReport]:
    """Publish the FAQ, keeping the training and any setting that is None."""
    entries = _entries(faq, options)
    replacing, previous = _previous_version(store)
    contents = next_contents(previous, entries, language, encoder, _terms(terms, options))
    changes = compare(previous.entries if previous else (), entries)
    if previous is not None:
        contents = follow_edit(contents, previous.entries, changes)
        if not contents.is_analysed_like(previous):
            contents = trained_again(contents)
    snapshot = Snapshot.publish(store, contents, replacing)
    return snapshot, BuildReport(changes, contents.vectors.encoded, check_faq(snapshot.catalog))


def _entries(faq: Faq, options: ReadOptions) -> list[Entry]:
    sources = [faq] if isinstance(faq, str | os.PathLike) else list(faq)
    paths = [Path(source) for source in sources if not isinstance(source, Entry)]
    given = [source for source in sources if isinstance(source, Entry)]
    return read_faq(paths, options) + given if paths else given


def _terms(terms: Terms | None, options: ReadOptions) -> Mapping[str, Sequence[str]] | None:
    if isinstance(terms, str | os.PathLike):
        return read_terms(Path(terms), ReadOptions(encoding=options.encoding))
    if terms is None:
        return None
    return {short: [one] if isinstance(one, str) else list(one) for short, one in terms.items()}


def _previous_version(store: Store) -> tuple[str | None, Contents | None]:
    try:
        if (version := store.load()) is None:
            return None, None
        return version.name, Contents.from_files(version.files, store.location)
    except DamagedIndexError:
        _log.warning("The old index is damaged, so its settings and training are not carried over.")
        return store.current(), None
