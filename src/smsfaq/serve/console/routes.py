"""What the console's page asks of the service."""

import asyncio
import secrets
import threading
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, HTTPException
from pydantic import BaseModel, Field

from smsfaq.index import Index
from smsfaq.labels.learning import label_set_of
from smsfaq.line.log.message_log import Day, MessageLog
from smsfaq.line.rehearsal import Rehearsal
from smsfaq.line.replies import answered
from smsfaq.line.reply import Kind
from smsfaq.line.segments import Sms, as_sms
from smsfaq.line.settings import LineSettings
from smsfaq.records import Outcome
from smsfaq.serve.api import Question, Text
from smsfaq.serve.console.proposals import Proposal, proposals
from smsfaq.serve.console.review import Group, Review
from smsfaq.training.report import TrainingReport

# Set by hand, to fit the page.
_DAYS_SHOWN = 14
_ENTRIES_SHOWN = 8


class Wordings(BaseModel):
    """Messages, as the review shows them."""

    texts: Annotated[list[Text], Field(min_length=1, max_length=1000)]


class Labelling(Wordings):
    """Messages and the entry that answers them."""

    entry: Text | None = Field(description="An entry's id, or null for 'not ours'.")


class TrialMessage(Question):
    """A message, as the next of a conversation if it names a sender and no domain."""

    sender: Text | None = None


@dataclass(frozen=True, slots=True)
class Trial:
    """What a message would get."""

    outcome: Outcome
    reply: Sms
    kind: Kind
    entry: str | None
    urgent: bool


@dataclass(frozen=True, slots=True)
class FoundEntry:
    """An entry, by its first wording."""

    id: str
    question: str
    answer: str


@dataclass(frozen=True, slots=True)
class Overview:
    """The state of the line."""

    entries: int
    labels: int
    untrained_labels: int
    """Those set, changed or removed since the last training."""
    max_segments: int
    keep_days: int | None
    days: list[Day]


@dataclass(frozen=True, slots=True)
class Retraining:
    """What training did, in words and in figures."""

    summary: str
    report: TrainingReport


def console_routes(
    index: Index, log: MessageLog, settings: LineSettings, rehearsal: Rehearsal
) -> APIRouter:
    """Return the routes under /console."""
    router = APIRouter(prefix="/console", tags=["Console"])
    review, training = Review(index, log), threading.Lock()
    index.labels()  # takes over any labels that the log still holds, and masks them

    @router.get("/overview")
    def overview() -> Overview:
        """Count the entries and labels, and the questions answered on each recent day."""
        snapshot = index.current()
        label_set = label_set_of(snapshot)
        return Overview(
            entries=len(snapshot.entries),
            labels=sum(label.is_in_force for label in label_set.listed()),
            untrained_labels=label_set.unlearnt(),
            max_segments=settings.max_segments,
            keep_days=log.keep_days(),
            days=log.days(_DAYS_SHOWN),
        )

    @router.post("/try")
    async def try_message(question: TrialMessage) -> Trial:
        """Show the outcome and the reply for a message, without logging it."""
        text, domain = question.text, question.domain
        outcome = await asyncio.to_thread(index.ask, text, domain=domain, explain=True)
        if domain:  # a line has no domains
            sent = answered(outcome, index.loaded, settings).as_reply()
        else:
            sent = await rehearsal.receive(question.sender or secrets.token_hex(), text)
        return Trial(outcome, as_sms(sent.reply), sent.kind, sent.entry, sent.urgent)

    @router.post("/entries")
    def find_entries(question: Question) -> list[FoundEntry]:
        """Find entries that hold the text in their id or wordings, and then by meaning."""
        wanted, entries = question.text.strip().casefold(), index.entries
        literal = [
            id for id, e in entries.items() if wanted in " ".join((id, *e.wordings)).casefold()
        ]
        literal.sort(key=lambda id: id.casefold() != wanted)
        similar = [match.id for match in index.ask(question.text).matches if match.id in entries]
        ids = list(dict.fromkeys(literal + similar))[:_ENTRIES_SHOWN]
        return [FoundEntry(id, entries[id].wordings[0], entries[id].answer) for id in ids]

    @router.get("/review")
    def review_groups() -> list[Group]:
        """List the rejected and unsure messages that have no label, the largest group first."""
        return review.groups()

    @router.get("/proposals")
    def proposed_labels() -> list[Proposal]:
        """List the labels that senders proposed by picking from a menu. PUT one to accept it."""
        return proposals(index, log)

    @router.put("/labels", status_code=204)
    def save_labels(labelling: Labelling) -> None:
        """Say which entry answers some messages, or that none should."""
        matches = [] if labelling.entry is None else [labelling.entry]
        index.set_labels(labelling.texts, matches, origin="console")

    @router.delete("/labels", status_code=204)
    def remove_labels(wordings: Wordings) -> None:
        """Take labels back. The next training forgets them."""
        index.remove_labels(wordings.texts)

    @router.post("/retrain", responses={409: {"description": "Training is under way."}})
    def retrain() -> Retraining:
        """Train the index on the labels, and report cross-validated figures."""
        if not training.acquire(blocking=False):
            raise HTTPException(409, "Training is under way already. Wait for it to end.")
        try:
            report = index.train()
        finally:
            training.release()
        return Retraining(report.summary(), report)

    return router
