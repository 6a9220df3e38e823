"""Reads the user's own abbreviations."""

import unicodedata
from pathlib import Path

from smsfaq.errors import InputError
from smsfaq.readers.names import MEANING, SHORT_FORM
from smsfaq.readers.options import DEFAULT_OPTIONS, ReadOptions
from smsfaq.readers.rows import ITEM_SEPARATOR
from smsfaq.readers.table import Layout, read_table

_LAYOUT = Layout(
    (SHORT_FORM, MEANING),
    lambda columns: (SHORT_FORM, MEANING) if len(columns) == 2 else (),
    "Use two columns, or name two of them 'short form' and 'meaning' in a header.",
    required=2,
)


def read_terms(path: Path, options: ReadOptions = DEFAULT_OPTIONS) -> dict[str, tuple[str, ...]]:
    """Each short form, in lower case, with its meanings in the order of the file."""
    terms: dict[str, dict[str, None]] = {}
    for source, (short_form, meanings) in read_table(Path(path), _LAYOUT, options).rows:
        if not short_form or not meanings:
            raise InputError(f"{source} needs both a short form and a meaning. Add the other.")
        for form in unicodedata.normalize("NFKC", short_form).lower().split(ITEM_SEPARATOR):
            terms.setdefault(form, {}).update(dict.fromkeys(meanings.split(ITEM_SEPARATOR)))
    return {short_form: tuple(readings) for short_form, readings in terms.items()}
