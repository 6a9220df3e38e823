"""From FAQ files to a file of written wordings."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from smsfaq.building import Faq, Location, unstored
from smsfaq.enrich.asking import ask
from smsfaq.enrich.endpoint import Endpoint, EndpointError
from smsfaq.enrich.output import read_rows, write_rows
from smsfaq.enrich.pasting import read_replies, write_prompts
from smsfaq.enrich.prompts import Task, content_key, decoy_tasks, wording_task
from smsfaq.enrich.state import State
from smsfaq.enrich.vetting import Dropped, vet
from smsfaq.errors import InputError
from smsfaq.readers.entries import digest
from smsfaq.readers.options import DEFAULT_OPTIONS, ReadOptions
from smsfaq.records import Entry

_MOST_PER_ENTRY = 20
_MOST_DECOYS = 1000
_USUAL_DECOYS = 90


@dataclass(frozen=True, slots=True)
class Enrichment:
    """What the output now holds, and what is left to do."""

    wordings: int
    decoys: int
    dropped: tuple[Dropped, ...]
    waiting: tuple[str, ...]
    """The ids of the entries that have no reply yet."""
    is_complete: bool
    """Whether every entry, and every request for decoys, has its reply."""
    prompts: tuple[Path, ...]
    """Without an endpoint, the prompts still to paste."""


def enrich(
    faq: Faq,
    out: Location,
    endpoint: Endpoint | None = None,
    *,
    per_entry: int = 8,
    decoys: int | None = None,
    language: str | None = None,
    encoder: str | None = None,
    options: ReadOptions = DEFAULT_OPTIONS,
) -> Enrichment:
    """Write wordings and decoys to `out`, asking only for what earlier runs did not get.

    Without an endpoint, read pasted replies from a folder beside `out` and write prompts there.
    """
    if not (1 <= per_entry <= _MOST_PER_ENTRY and 0 <= (decoys or 0) <= _MOST_DECOYS):
        raise InputError(
            f"Ask for 1 to {_MOST_PER_ENTRY} wordings an entry, and 0 to {_MOST_DECOYS:,} decoys."
        )
    contents = unstored(faq, language, encoder, options)
    entries, out = contents.entries, Path(out)
    with _holding(out):
        state = State.beside(out)
        read_rows(out)  # refuse a file that cannot be rewritten before any request is paid for
        tasks = _tasks(entries, state, per_entry, decoys)
        state.save()
        prompts, fault = [], None
        if endpoint is None:
            folder = out.with_name(f"{out.stem}-prompts")
            read_replies(folder, tasks, state)
            prompts = write_prompts(folder, state.open(tasks), entries)
        else:
            try:
                ask(endpoint, tasks, entries, state)
            except EndpointError as error:
                fault = error
        written = [
            (text, task.entry.id if task.entry else "")
            for task in tasks
            for text in state.replies.get(task.key, ())
        ]
        kept, dropped = vet(written, contents)
        rows = write_rows(out, kept, entries, state)
    if fault:
        raise fault
    waiting, wordings = state.open(tasks), sum(bool(matches) for _, matches in rows)
    ids = tuple(task.entry.id for task in waiting if task.entry)
    return Enrichment(
        wordings, len(rows) - wordings, tuple(dropped), ids, not waiting, tuple(prompts)
    )


def _tasks(
    entries: Sequence[Entry], state: State, per_entry: int, decoys: int | None
) -> list[Task]:
    keys = sorted(map(content_key, entries))
    # Decoys outlast edits, since each run vets them again. Another FAQ altogether needs its own.
    is_other_faq = state.entries and set(keys).isdisjoint(map(content_key, state.entries))
    if not state.faq_key or is_other_faq:
        state.faq_key = digest(5, *keys)
    total = min(_USUAL_DECOYS, 3 * len(entries)) if decoys is None else decoys
    tasks = [wording_task(entry, per_entry) for entry in entries]
    return tasks + decoy_tasks(entries, total, state.faq_key)


@contextmanager
def _holding(out: Path) -> Iterator[None]:
    if out.suffix.lower() != ".csv" or (out.exists() and not out.is_file()):
        raise InputError(f"{out} cannot be the output. Name a .csv file, such as written.csv.")
    if not out.parent.is_dir():
        raise InputError(f"There is no folder {out.parent}. Make it, or give another --out.")
    try:
        with FileLock(out.with_name(f".{out.name}.lock"), blocking=False):
            yield
    except Timeout:
        raise InputError(f"Another `smsfaq enrich` is writing {out}. Wait for it.") from None
