"""Exchange prompts and replies with a chat assistant, through a folder of text files."""

import logging
from collections.abc import Sequence
from itertools import batched, count
from pathlib import Path

from smsfaq.enrich.prompts import OPENING, Task, prompt
from smsfaq.enrich.replies import read_reply
from smsfaq.enrich.state import State
from smsfaq.errors import InputError
from smsfaq.readers.files import read_text
from smsfaq.records import Entry

_TASKS_PER_PROMPT = 20  # set by hand, to keep a reply to a few thousand tokens

_log = logging.getLogger(__name__)


def read_replies(folder: Path, tasks: Sequence[Task], state: State) -> None:
    """Take in every reply in the folder. The keys in it, not the file's name, say what it is."""
    by_key = {task.key: task for task in tasks}
    for path in sorted(folder.glob("[!.]*")):
        if not path.is_file() or not path.stat().st_size:
            continue
        try:
            text = read_text(path)
        except InputError as error:
            _log.warning("%s", error)
            continue
        found = read_reply(text, by_key)
        state.replies = found | state.replies
        if not found and not text.startswith(OPENING) and state.open(tasks):
            _log.warning("%s has no whole list for the FAQ as it is now.", path)
    state.save()


def write_prompts(folder: Path, tasks: Sequence[Task], entries: Sequence[Entry]) -> list[Path]:
    """Replace the old prompts with those for `tasks`, each beside an empty file for its reply."""
    for path in folder.glob("prompt-[0-9]*.txt"):
        if path.read_bytes().startswith(OPENING.encode()):
            path.unlink()
    for path in folder.glob("reply-[0-9]*.txt"):
        if not path.stat().st_size:
            path.unlink()
    pairs = ((folder / f"prompt-{n:02}.txt", folder / f"reply-{n:02}.txt") for n in count(1))
    free = (pair for pair in pairs if not any(path.exists() for path in pair))
    written = []
    for batch in batched(tasks, _TASKS_PER_PROMPT, strict=False):
        folder.mkdir(exist_ok=True)
        path, reply = next(free)
        path.write_text(prompt(batch, entries), encoding="utf-8")
        reply.touch()
        written.append(path)
    return written
