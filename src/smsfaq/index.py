"""The Python API."""

import os
import threading
import time
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Self

from smsfaq import upgrading
from smsfaq.building import BuildReport, Faq, Location, Messages, Signs, Terms, build
from smsfaq.cores import in_batches, taking_turn
from smsfaq.errors import InputError, StoreError
from smsfaq.eval.metrics import Evaluation, evaluate
from smsfaq.indexing.stores.locations import open_store
from smsfaq.indexing.stores.store import VersionChangedError
from smsfaq.labels import learning
from smsfaq.labels.records import Label, Origin
from smsfaq.progress import track
from smsfaq.readers import MessageFile, ReadOptions
from smsfaq.readers.options import DEFAULT_OPTIONS
from smsfaq.reading.messages import normalize
from smsfaq.records import Entry, LabelledMessage, Outcome
from smsfaq.snapshot import IndexInfo, Snapshot
from smsfaq.text.tokens import require_short
from smsfaq.training.report import TrainingReport
from smsfaq.training.warnings import warn_if_trained_on, warn_of_unknown_ids

Labels = Messages

_SECONDS_BETWEEN_LOOKS = 1.0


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
        return cls(upgrading.opened(open_store(location)))

    @classmethod
    def build(
        cls,
        faq: Faq,
        location: Location | None = None,
        *,
        language: str | None = None,
        encoder: str | None = None,
        terms: Terms | None = None,
        wordings: Messages | None = None,
        urgent: Signs | None = None,
        options: ReadOptions = DEFAULT_OPTIONS,
    ) -> Self:
        """Index FAQ files or entries. A rebuild keeps the training and any setting not given.

        `wordings` replaces the written wordings and `urgent` the danger signs. An empty list
        removes them.
        """
        return cls(
            *build(faq, open_store(location), language, encoder, terms, wordings, options, urgent)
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
        return normalize(self.current().corpus, text).text

    def train(
        self,
        labels: Labels | None = None,
        *,
        max_wrong: learning.Setting = None,
        threshold: learning.Setting = None,
        fresh: bool = False,
        options: ReadOptions = DEFAULT_OPTIONS,
    ) -> TrainingReport:
        """Learn from the stored labels and any that are given. `fresh` keeps only those given.

        `max_wrong` is a goal, such as 0.02 for at most 2% wrong answers. `threshold` is the score
        below which a message is rejected. Both work with no labels, and are kept until "none".
        """
        if fresh and labels is None:
            raise InputError("A fresh start would remove every label. Give those to start from.")
        snapshot = self._look(wait=True)
        messages = None if labels is None else self.labelled(labels, options)
        origin: Origin = "file" if isinstance(messages, MessageFile) else "python"
        self._snapshot, report = learning.train(
            snapshot, messages, origin, max_wrong, threshold, fresh
        )
        return report

    def labels(self) -> list[Label]:
        """Return the stored labels, the oldest first."""
        return learning.label_set_of(self._look(wait=True)).listed()

    def set_labels(
        self,
        messages: str | Iterable[str],
        matches: str | Iterable[str] | None,
        *,
        urgent: bool | None = None,
        origin: Origin = "python",
    ) -> None:
        """Say which entries answer messages; none if the FAQ has no answer. `train` learns it.

        A label's id may stand for its message. `urgent` says whether they are emergencies. None,
        for that or for `matches`, keeps what a message's label already says.
        """
        learning.label_set_of(self._look(wait=True)).set(
            _listed(messages), None if matches is None else _listed(matches), origin, urgent
        )

    def remove_labels(self, messages: str | Iterable[str]) -> int:
        """Take labels back by message or by id, and count them. `train` then forgets them."""
        return learning.label_set_of(self._look(wait=True)).remove(_listed(messages))

    def evaluate(self, labels: Labels, *, options: ReadOptions = DEFAULT_OPTIONS) -> Evaluation:
        """Measure the index on labelled messages."""
        results = self.outcomes(self.labelled(labels, options))
        return evaluate(results, self.entries, self.threshold)

    def outcomes(
        self, messages: Collection[LabelledMessage]
    ) -> Iterator[tuple[LabelledMessage, Outcome]]:
        """Pair each labelled message with its outcome, without holding them all."""
        if training := self.current().contents.training:
            warn_if_trained_on(messages, training.labels)
        outcomes = in_batches(self._answer, (message.text for message in messages))
        return zip(messages, track(outcomes, len(messages), "Asking"), strict=True)

    def labelled(
        self, labels: Labels, options: ReadOptions = DEFAULT_OPTIONS
    ) -> Collection[LabelledMessage]:
        """Read labelled messages for this index, and warn of labels that name no entry."""
        if isinstance(labels, str | os.PathLike):
            language, ids = self.current().contents.language, self.entries.keys()
            messages: Collection[LabelledMessage] = MessageFile(
                Path(labels), language, options, ids
            )
        elif not (messages := list(labels)):
            raise InputError("There are no labelled messages. Give at least one.")
        warn_of_unknown_ids(messages, self.entries.keys())
        return messages

    @property
    def entries(self) -> Mapping[str, Entry]:
        """The FAQ's entries, by id."""
        return self.current().entries

    @property
    def threshold(self) -> float:
        """The score below which a message is rejected."""
        return self.current().reranker.threshold

    def info(self) -> IndexInfo:
        """Describe the index, asking the store which version is current."""
        return self._look(wait=True).info()

    def current(self) -> Snapshot:
        """Return the version in use, looking for a newer one about once a second."""
        if time.monotonic() - self._looked_at > _SECONDS_BETWEEN_LOOKS:
            return self._look(wait=False)
        return self._snapshot

    @property
    def loaded(self) -> Snapshot:
        """The version in memory. Unlike `current`, this works while the store is down."""
        return self._snapshot

    def _look(self, *, wait: bool) -> Snapshot:
        # While one thread loads a new version, the others go on with the old one.
        if self._loading.acquire(blocking=wait):
            try:
                store = self._snapshot.store
                if store.current() != self._snapshot.version:
                    newer = upgrading.followed(store)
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


def _listed(texts: str | Iterable[str]) -> list[str]:
    return [texts] if isinstance(texts, str) else list(texts)
