"""The JSON API."""

import asyncio
import json
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Response
from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from smsfaq.index import Index
from smsfaq.line.log.message_log import MessageLog
from smsfaq.line.log.records import Message
from smsfaq.records import Outcome
from smsfaq.serve.batcher import Batcher
from smsfaq.text.tokens import whole_characters

BATCH_PATH = "/ask/batch"
HEALTH_PATH = "/healthz"

_MOST_IN_BATCH = 1000  # set by hand


Text = Annotated[str, AfterValidator(whole_characters)]
Domain = Annotated[Text | None, Field(description="Answer only from this domain's entries.")]
_EXAMPLE = "wat tym do u opn"


class Question(BaseModel):
    """One message."""

    model_config = ConfigDict(json_schema_extra={"example": {"text": _EXAMPLE}})
    text: Text
    domain: Domain = None


class Questions(BaseModel):
    """Several messages."""

    model_config = ConfigDict(json_schema_extra={"example": {"texts": [_EXAMPLE]}})
    texts: list[Text] = Field(max_length=_MOST_IN_BATCH)
    domain: Domain = None


@dataclass(frozen=True, slots=True)
class Outcomes:
    """One outcome for each message, in order."""

    outcomes: list[Outcome]


@dataclass(frozen=True, slots=True)
class Health:
    """The index can be read and the log can be written."""

    status: str
    version: str
    entries: int


def api_routes(index: Index, log: MessageLog, workers: Executor) -> APIRouter:
    """Return the routes. Single messages run on `workers`, so that no batch can hold them up."""
    router = APIRouter(tags=["Asking"])

    def answer(texts: list[str], domain: str | None) -> list[dict[str, Any]]:
        outcomes = index.ask_many(texts, domain=domain)
        log.save([Message.from_outcome(outcome, index.threshold) for outcome in outcomes])
        return [outcome.to_json() for outcome in outcomes]

    batcher = Batcher(answer, workers)

    @router.post("/ask", response_model=Outcome)
    async def ask(question: Question) -> Response:
        """Answer a message, with the object that `smsfaq ask --json` prints.

        `offered` counts the first matches to give the sender. For a `reject`, `suggested` counts
        those that are worth a "did you mean", from 0 to 3. Otherwise it is 0.
        """
        return _json(await asyncio.wrap_future(batcher.submit(question.text, question.domain)))

    @router.post(BATCH_PATH, response_model=Outcomes)
    def ask_batch(questions: Questions) -> Response:
        """Answer up to 1,000 messages, each as if it came alone."""
        return _json({"outcomes": answer(questions.texts, questions.domain)})

    @router.get(HEALTH_PATH)
    def health() -> Health:
        """Check the index and the log."""
        about = index.info()
        log.check()
        return Health("ok", about.version, about.entries)

    return router


def _json(value: object) -> Response:
    return Response(json.dumps(value), media_type="application/json")
