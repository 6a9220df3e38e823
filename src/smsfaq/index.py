"""The Python API."""

import logging
import os
import threading
import time
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Self

from smsfaq.cores import in_batches, taking_turn
from smsfaq.errors import InputError, StoreError
from smsfaq.eval.metrics import Evaluation, evaluate
from smsfaq.indexing.build import next_contents
from smsfaq.indexing.checks import Changes, Findings, check_faq, compare
from smsfaq.indexing.contents import Contents, Training
from smsfaq.indexing.locations import open_store
from smsfaq.indexing.readers import MessageFile, ReadOptions, read_faq, read_terms
from smsfaq.indexing.readers.options import DEFAULT_OPTIONS
from smsfaq.indexing.records import Entry, LabelledMessage
from smsfaq.indexing.store import DamagedIndexError, Store, VersionChangedError
from smsfaq.outcome import Outcome
from smsfaq.progress import track
from smsfaq.snapshot import IndexInfo, Snapshot
from smsfaq.text.tokens import require_short, tokenize
from smsfaq.training.report import TrainingReport
from smsfaq.training.upkeep import follow_edit

Location = str | os.PathLike[str]
Labels = Location | Iterable[LabelledMessage]

_SECONDS_BETWEEN_LOOKS = 1.0

_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class BuildReport:
    """What a build did and noticed."""

    changes: Changes
    encoded: int
    """How many wordings had to be encoded."""
    findings: Findings


class Index:
    """An FAQ that answers messages. It follows rebuilds, and threads can share it."""

    def __init__(self, snapshot: Snapshot, report: BuildReport | None = None) -> None:
        self.report = report
        """Set if this object came from `build`."""
        self._snapshot = snapshot
        self._looked_at = time.monotonic()
        self._loading = threading.Lock()

    @classmethod
    def open(cls, location: Location | None = None) -> Self:
        """Open the index in a folder or at a URL; by default $SMSFAQ_INDEX or ./smsfaq-index."""
        return cls(Snapshot.load(open_store(location)))

    @classmethod
    def build(
        cls,
        faq: Location | Iterable[Location | Entry],
        location: Location | None = None,
        *,
        language: str | None = None,
        encoder: str | None = None,
        terms: Location | Mapping[str, str | Sequence[str]] | None = None,
        options: ReadOptions = DEFAULT_OPTIONS,
    ) -> Self:
        """Index FAQ files or entries. A rebuild keeps the training and any setting not given."""
        sources = [faq] if isinstance(faq, str | os.PathLike) else list(faq)
        paths = [Path(source) for source in sources if not isinstance(source, Entry)]
        entries = read_faq(paths, options) if paths else []
        entries += [source for source in sources if isinstance(source, Entry)]
        store = open_store(location)
        replacing, previous = _previous_version(store)
        contents = next_contents(previous, entries, language, encoder, _terms(terms, options))
        changes = compare(previous.entries if previous else (), entries)
        if previous is not None:
            contents = follow_edit(contents, previous.entries, changes)
            if contents.training and not contents.is_analysed_like(previous):
                contents = _trained_again(contents, contents.training)
        snapshot = Snapshot.publish(store, contents, replacing)
        return cls(
            snapshot, BuildReport(changes, contents.vectors.encoded, check_faq(snapshot.catalog))
        )

    def ask(self, text: str, *, domain: str | None = None, explain: bool = False) -> Outcome:
        """Answer one message, from the entries of one domain if it is given."""
        return self._answer([text], domain, explain)[0]

    def ask_many(
        self, texts: Iterable[str], *, domain: str | None = None, explain: bool = False
    ) -> list[Outcome]:
        """Answer messages on every core, with the outcomes that `ask` would give."""
        return list(in_batches(partial(self._answer, domain=domain, explain=explain), texts))

    def normalize(self, text: str) -> str:
        """Return the message in standard words, as this FAQ suggests."""
        require_short(text)
        return self.current().pipeline.normalize(text).text

    def train(
        self,
        labels: Labels,
        *,
        max_wrong: float | None = None,
        fresh: bool = False,
        options: ReadOptions = DEFAULT_OPTIONS,
    ) -> TrainingReport:
        """Learn from labelled messages, with those given earlier unless `fresh` is set.

        `max_wrong` is a goal, such as 0.02 for at most 2% wrong answers. It is kept too.
        """
        if max_wrong is not None and not 0 < max_wrong < 1:
            raise InputError("The share of wrong answers must lie between 0% and 100%.")
        snapshot = self._look(wait=True)
        messages = list(self.labelled(labels, options))
        _warn_of_conflicts(messages)
        if (earlier := snapshot.contents.training) and not fresh:
            relabelled = {tuple(tokenize(message.text)) for message in messages}
            kept = [m for m in earlier.labels if tuple(tokenize(m.text)) not in relabelled]
            messages, max_wrong = kept + messages, max_wrong or earlier.most_wrong
        contents, report = _trained(snapshot.contents, messages, max_wrong)
        self._snapshot = Snapshot.publish(snapshot.store, contents, snapshot.version)
        return report

    def evaluate(self, labels: Labels, *, options: ReadOptions = DEFAULT_OPTIONS) -> Evaluation:
        """Measure the index on labelled messages."""
        messages = self.labelled(labels, options)
        return evaluate(self.outcomes(messages), self.entries, self.info().threshold)

    def outcomes(
        self, messages: Collection[LabelledMessage]
    ) -> Iterator[tuple[LabelledMessage, Outcome]]:
        """Pair each labelled message with its outcome, without holding them all."""
        if training := self.current().contents.training:
            trained = {label.text for label in training.labels}
            if seen := sum(message.text in trained for message in messages):
                _log.warning(
                    "%d of these messages were trained on, which flatters the figures.", seen
                )
        outcomes = in_batches(self._answer, (message.text for message in messages))
        return zip(messages, track(outcomes, len(messages), "Asking"), strict=True)

    def labelled(
        self, labels: Labels, options: ReadOptions = DEFAULT_OPTIONS
    ) -> Collection[LabelledMessage]:
        """Read labelled messages for this index, and warn of labels that name no entry."""
        if isinstance(labels, str | os.PathLike):
            language = self.current().contents.language
            messages: Collection[LabelledMessage] = MessageFile(Path(labels), language, options)
        elif not (messages := list(labels)):
            raise InputError("There are no labelled messages. Give at least one.")
        named = {match for message in messages for match in message.matches}
        if unknown := sorted(named - self.entries.keys()):
            _log.warning(
                "%d of the ids in the labels name no entry, such as '%s'. "
                "They count as misses in `eval`, and are not trained on.",
                len(unknown),
                unknown[0],
            )
        return messages

    @property
    def entries(self) -> Mapping[str, Entry]:
        """The FAQ's entries, by id."""
        return self.current().entries

    def info(self) -> IndexInfo:
        """Describe the index, asking the store which version is current."""
        return self._look(wait=True).info()

    def current(self) -> Snapshot:
        """Return the version in use, looking for a newer one about once a second."""
        if time.monotonic() - self._looked_at > _SECONDS_BETWEEN_LOOKS:
            return self._look(wait=False)
        return self._snapshot

    def _look(self, *, wait: bool) -> Snapshot:
        # While one thread loads a new version, the others go on with the old one.
        if self._loading.acquire(blocking=wait):
            try:
                store = self._snapshot.store
                if store.current() != self._snapshot.version:
                    newer = Snapshot.load(store)
                    newer.pipeline.answer(["warm up"])
                    self._snapshot = newer
                self._looked_at = time.monotonic()
            finally:
                self._loading.release()
        return self._snapshot

    def _answer(
        self, texts: Sequence[str], domain: str | None = None, explain: bool = False
    ) -> list[Outcome]:
        while True:
            with suppress(VersionChangedError):
                snapshot = self.current()
                pipeline, own_domain = snapshot.pipeline, snapshot.domain(domain)
                with taking_turn():
                    return pipeline.answer(texts, own_domain, explained=explain)
            with suppress(VersionChangedError):
                if self._look(wait=True) is snapshot:
                    raise StoreError(f"The index at {snapshot.store.location} cannot be searched.")


def _previous_version(store: Store) -> tuple[str | None, Contents | None]:
    try:
        if (version := store.load()) is None:
            return None, None
        return version.name, Contents.from_files(version.files, store.location)
    except DamagedIndexError:
        _log.warning("The old index is damaged, so its settings and training are not carried over.")
        return store.current(), None


def _terms(
    terms: Location | Mapping[str, str | Sequence[str]] | None, options: ReadOptions
) -> Mapping[str, Sequence[str]] | None:
    if isinstance(terms, str | os.PathLike):
        return read_terms(Path(terms), ReadOptions(encoding=options.encoding))
    if terms is None:
        return None
    return {short: [one] if isinstance(one, str) else list(one) for short, one in terms.items()}


def _warn_of_conflicts(messages: Sequence[LabelledMessage]) -> None:
    last = {message.text.casefold(): message.matches for message in messages}
    if overruled := [m.id for m in messages if m.matches != last[m.text.casefold()]]:
        _log.warning(
            "%d messages, such as '%s', come again with another label. The last one holds.",
            len(overruled),
            overruled[0],
        )


def _trained(
    contents: Contents, labels: Sequence[LabelledMessage], most_wrong: float | None
) -> tuple[Contents, TrainingReport]:
    from smsfaq.training.selection import train  # LightGBM and scikit-learn take seconds to import

    training, report = train(contents, labels, most_wrong)
    return replace(contents, training=training), report


def _trained_again(contents: Contents, training: Training) -> Contents:
    _log.info("The language or the encoder changed, so the stored labels are used again.")
    try:
        return _trained(contents, training.labels, training.most_wrong)[0]
    except InputError:
        _log.warning("The stored goal for wrong answers is no longer met. Set it again in `train`.")
        return _trained(contents, training.labels, None)[0]
