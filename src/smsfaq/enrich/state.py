"""What `enrich` remembers between runs, in a file beside its output."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, PrivateAttr, ValidationError

from smsfaq.atomic import replacing
from smsfaq.enrich.prompts import Task
from smsfaq.errors import InputError
from smsfaq.records import Entry

type Row = tuple[str, str]
"""The cells `text` and `matches`."""


class State(BaseModel):
    """The model's replies, and enough of the last output to tell the user's edits from it."""

    format: Literal[1]
    faq_key: str = ""
    """Part of the decoy tasks' keys. It lasts through edits of the FAQ."""
    replies: dict[str, list[str]] = {}
    """By task key, before vetting."""
    entries: list[Entry] = []
    """The entries that the output's ids mean."""
    rows: list[Row] = []
    """The model's rows in the output."""
    unsure_rows: list[Row] = []
    """The model's rows that the output may or may not hold, if writing it was interrupted."""
    deleted: list[str] = []
    """Texts that the user took out of the output."""
    _path: Path = PrivateAttr()

    @classmethod
    def beside(cls, out: Path) -> Self:
        """Load or start the state of an output file. Refuse a file that `enrich` did not write."""
        path = out.with_name(f"{out.name}.state.json")
        if path.exists():
            try:
                state = cls.model_validate_json(path.read_bytes())
            except ValidationError:
                raise InputError(
                    f"{path} is damaged, or from a newer smsfaq. Restore it, or give another --out."
                ) from None
        elif out.exists() and out.stat().st_size:
            raise InputError(
                f"{out} exists, and there is no {path.name} to show that `smsfaq enrich` wrote it. "
                "Give another --out, or move the file away."
            )
        else:
            state = cls(format=1)
        state._path = path
        return state

    def open(self, tasks: Sequence[Task]) -> list[Task]:
        """Return the tasks that have no reply yet."""
        return [task for task in tasks if task.key not in self.replies]

    def save(self) -> None:
        """Replace the file."""
        with replacing(self._path) as file:
            file.write(self.model_dump_json().encode())
