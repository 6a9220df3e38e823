"""Build the next version of an index, from FAQ files and the version before."""

import logging
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from smsfaq.encoders import DEFAULT_ENCODER, NO_ENCODER, encoder_name, load_encoder
from smsfaq.errors import InputError
from smsfaq.indexing.checks import (
    Changes,
    Findings,
    check_faq,
    compare,
    require_usable,
    require_within_limit,
)
from smsfaq.indexing.contents import Contents
from smsfaq.indexing.identity import merged_keys, with_keys
from smsfaq.indexing.stores.store import DamagedIndexError, Store
from smsfaq.indexing.vector_cache import VectorCache
from smsfaq.indexing.written import WrittenWording
from smsfaq.labels.label_set import LabelSet
from smsfaq.labels.learning import follow_edit, follow_merges, trained_again
from smsfaq.readers import MessageFile, ReadOptions, read_faq, read_signs, read_terms
from smsfaq.records import Entry, LabelledMessage
from smsfaq.snapshot import Snapshot
from smsfaq.text.detection import other_language
from smsfaq.text.language import load_language
from smsfaq.training.edits import has_outdated_training
from smsfaq.training.signs import tied_signs, with_signs_followed
from smsfaq.training.wordings import tied_to_entries, with_wordings_followed

Location = str | os.PathLike[str]
Faq = Location | Iterable[Location | Entry]
Terms = Location | Mapping[str, str | Sequence[str]]
Messages = Location | Iterable[LabelledMessage]
Signs = Location | Iterable[str | LabelledMessage]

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
    wordings: Messages | None,
    options: ReadOptions,
    signs: Signs | None = None,
) -> tuple[Snapshot, BuildReport]:
    """Publish the FAQ, keeping the training and any setting that is None."""
    as_read = _entries(faq, options)
    require_usable(as_read)
    replacing, previous, is_whole = _previous_version(store)
    label_set = LabelSet(store, replacing, previous)
    if label_set.labels:
        label_set.settle()  # the version that is about to go may hold the only copy
    entries = with_keys(as_read, previous.entries, label_set.gone_entries())
    contents = _next_contents(previous, entries, language, encoder, _terms(terms, options))
    # An index may have kept an earlier generated id, which a file written from the FAQ lacks.
    keys = {read.id: entry.key for read, entry in zip(as_read, entries, strict=True)}
    keys |= contents.keys
    written = _written(wordings, keys, contents, previous, options)
    contents = replace(contents, signs=_signs(signs, keys, previous, options))
    require_within_limit(entries, len(written))
    merged = merged_keys(previous.entries, entries)
    contents = with_wordings_followed(previous, replace(contents, written=written), merged)
    contents = with_signs_followed(previous, contents, merged)
    contents = follow_edit(label_set, previous, contents, merged)
    is_reanalysed = contents.training and not contents.is_analysed_like(previous)
    if not is_whole or is_reanalysed or has_outdated_training(contents):
        contents = trained_again(label_set, contents, merged)
    snapshot = Snapshot.publish(store, contents, replacing)
    follow_merges(label_set, merged)
    label_set.note_entries(contents)
    changes = compare(previous.entries, entries)
    return snapshot, BuildReport(changes, contents.vectors.encoded, check_faq(snapshot.corpus))


def unstored(faq: Faq, language: str | None, encoder: str | None, options: ReadOptions) -> Contents:
    """Return what a first build of the FAQ would hold, without storing it."""
    entries = _entries(faq, options)
    require_usable(entries)
    return _next_contents(Contents.salvage({}, ""), with_keys(entries), language, encoder, None)


def _next_contents(
    previous: Contents,
    entries: Sequence[Entry],
    language: str | None,
    encoder: str | None,
    terms: Mapping[str, Sequence[str]] | None,
) -> Contents:
    """Carry over the training, the vectors and every setting that is not given."""
    if language is not None:
        code = load_language(language).code
    else:
        code = _require_english(entries) if previous.language in ("", "en") else previous.language
    if encoder is not None:
        name = encoder_name(encoder)
    elif previous.language == code:
        name = previous.encoder
    else:
        name = DEFAULT_ENCODER if code == "en" else NO_ENCODER
    model = load_encoder(name)
    is_same_encoder = name == previous.encoder and previous.has_same_weights()
    return Contents(
        entries,
        code,
        name,
        previous.terms if terms is None else terms,
        previous.training if previous.language else None,
        previous.vectors if is_same_encoder else VectorCache(),
        encoder_hash=model.weights_hash if model else "",
        is_stored_unmasked=previous.is_stored_unmasked,
        urgency_labels=previous.urgency_labels,
    )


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


def _written(
    wordings: Messages | None,
    keys: Mapping[str, str],
    contents: Contents,
    previous: Contents,
    options: ReadOptions,
) -> Sequence[WrittenWording]:
    if wordings is None:
        return previous.written
    if isinstance(wordings, str | os.PathLike):
        encoding = ReadOptions(encoding=options.encoding)
        wordings = MessageFile(Path(wordings), contents.language, encoding, keys)
    return tied_to_entries(wordings, keys, previous.written)


def _signs(
    signs: Signs | None, keys: Mapping[str, str], previous: Contents, options: ReadOptions
) -> Sequence[WrittenWording]:
    if signs is None:
        return previous.signs
    if isinstance(signs, str | os.PathLike):
        signs = read_signs(Path(signs), ReadOptions(encoding=options.encoding), keys)
    rows = (LabelledMessage("", sign) if isinstance(sign, str) else sign for sign in signs)
    return tied_signs(rows, keys, previous.signs)


def _previous_version(store: Store) -> tuple[str | None, Contents, bool]:
    """Return the current version's name, its readable contents, and whether it is undamaged."""
    try:
        if (version := store.load()) is None:
            return None, Contents.salvage({}, store.location), False
        return version.name, Contents.from_files(version.files, store.location), True
    except DamagedIndexError as error:
        remains = Contents.salvage(error.whole_files, store.location)
        lost = "" if remains.language else " Its language, encoder and terms are not carried over."
        if not remains.signs:
            lost += " If it had danger signs, give them again with --urgent."
        _log.warning("The old index is damaged.%s", lost)
        return store.current(), remains, False


def _require_english(entries: Sequence[Entry]) -> str:
    if guess := other_language([wording for entry in entries for wording in entry.wordings]):
        raise InputError(
            "Most of these questions do not look English. Name their language, as in "
            f"--language {guess}; if they are English, give --language en."
        )
    return "en"
