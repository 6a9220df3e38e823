"""Picks the parser for a file. To add a format, write its parser and name it in a table here."""

import pkgutil
import re
from collections.abc import Collection
from pathlib import Path

from smsfaq.errors import InputError
from smsfaq.readers.documents import tree_to_sheet
from smsfaq.readers.files import read_text
from smsfaq.readers.options import ReadOptions
from smsfaq.readers.rows import Sheet

# Parsers are given by name, so that a library is imported only when its format is read.
_TEXT_PARSERS = {  # Each takes (text, path) and returns a Sheet or a Tree.
    ".json .jsonl .ndjson .jsonld": "trees:parse_json",
    ".yaml .yml": "yaml_trees:parse_yaml",
    ".md .markdown": "markdown:parse_markdown",
    ".html .htm": "schema_org:parse_page",
    ".xml": "fire:parse_fire",
}
_BINARY_PARSERS = {  # Each takes (path, options) and returns a list of Sheets.
    ".xlsx .xlsm": "workbook:read_workbook",
}
_UNSUPPORTED = (".xls", ".xlsb", ".ods", ".numbers", ".doc", ".docx", ".rtf", ".pdf", ".zip", ".gz")


def read_sheets(path: Path, options: ReadOptions, record_keys: Collection[str]) -> list[Sheet]:
    """The sheets of a file that are not empty. Only a workbook can have several."""
    sheets: list[Sheet] = []
    if parser := _by_suffix(_BINARY_PARSERS, path):
        sheets = pkgutil.resolve_name(f"{__package__}.{parser}")(path, options)
    elif (suffix := path.suffix.lower()) in _UNSUPPORTED:
        raise InputError(
            f"{path}: {suffix} files cannot be read. Save it as .xlsx, CSV or Markdown."
        )
    elif (text := read_text(path, options.encoding)).strip():
        parser = _by_suffix(_TEXT_PARSERS, path) or _by_content(text)
        parsed = pkgutil.resolve_name(f"{__package__}.{parser}")(text, path)
        sheets = [parsed if isinstance(parsed, Sheet) else tree_to_sheet(parsed, path, record_keys)]
    if filled := [sheet for sheet in sheets if any(sheet.rows)]:
        return filled
    raise InputError(f"{path} is empty. Give a file with at least one row.")


def _by_suffix(parsers: dict[str, str], path: Path) -> str | None:
    return next((parsers[key] for key in parsers if path.suffix.lower() in key.split()), None)


def _by_content(text: str) -> str:
    """Pipes and renamed files show their format only by how they start."""
    if re.match(r'\s*(?:\[\s*)?\{\s*"', text):
        return "trees:parse_json"
    if re.match(r"\s*<(?:\?xml|!DOCTYPE|FAQS|QUERIES)", text):
        return "fire:parse_fire"
    return "delimited:parse_delimited"
