"""Put the open tasks to an endpoint, and save each reply as it comes."""

import logging
from collections import deque
from collections.abc import Sequence
from itertools import batched

from smsfaq.enrich.endpoint import BadRequestError, Endpoint, EndpointError
from smsfaq.enrich.prompts import Task, prompt, schema
from smsfaq.enrich.replies import read_lone_list, read_reply
from smsfaq.enrich.state import State
from smsfaq.records import Entry

_TASKS_PER_REQUEST = 5
_ATTEMPTS = 3
_FAILURES_AT_START = 6  # after so many, with nothing ever written, the URL or the model is wrong

_log = logging.getLogger(__name__)


def ask(endpoint: Endpoint, tasks: Sequence[Task], entries: Sequence[Entry], state: State) -> None:
    """Ask in batches. A task that a reply leaves undone is asked again alone."""
    batches = batched(state.open(tasks), _TASKS_PER_REQUEST, strict=False)
    queue, failures = deque((batch, 1) for batch in batches), 0
    while queue:
        batch, attempt = queue.popleft()
        _log.info("Asking the model: %s of %s lists done.", *_progress(tasks, state))
        try:
            found = _request(endpoint, batch, entries)
            fault = "The model's reply held no usable list. Check --url, or try another model."
        except BadRequestError as error:
            found, fault = {}, str(error)
        if found:
            state.replies |= found
            state.save()
        elif not state.replies and (failures := failures + 1) >= _FAILURES_AT_START:
            raise EndpointError(fault)
        elif attempt == _ATTEMPTS:
            _log.warning("%s", fault)
        if attempt < _ATTEMPTS:
            queue.extendleft(((task,), attempt + 1) for task in reversed(state.open(batch)))


def _request(
    endpoint: Endpoint, batch: Sequence[Task], entries: Sequence[Entry]
) -> dict[str, list[str]]:
    reply = endpoint.complete(prompt(batch, entries), schema(batch))
    found = read_reply(reply, {task.key: task for task in batch})
    if not found and len(batch) == 1 and (messages := read_lone_list(reply, batch[0])):
        return {batch[0].key: messages}
    return found


def _progress(tasks: Sequence[Task], state: State) -> tuple[int, int]:
    return len(tasks) - len(state.open(tasks)), len(tasks)
