"""The options that settle what a file leaves ambiguous."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """Columns and sheets go by name, in any case, or by number from 1.

    An optional column given as `none` is not read.
    """

    encoding: str | None = None
    sheet: str | int | None = None
    id_column: str | int | None = None
    question_column: str | int | None = None
    answer_column: str | int | None = None
    domain_column: str | int | None = None
    text_column: str | int | None = None
    matches_column: str | int | None = None


DEFAULT_OPTIONS = ReadOptions()
