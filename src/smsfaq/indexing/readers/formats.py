"""Picks the parser for a file."""

import re
from collections.abc import Collection
from pathlib import Path

from smsfaq.errors import InputError
from smsfaq.indexing.readers.delimited import parse_delimited
from smsfaq.indexing.readers.documents import tree_to_sheet
from smsfaq.indexing.readers.exports import parse_page
from smsfaq.indexing.readers.files import read_text
from smsfaq.indexing.readers.fire import parse_fire
from smsfaq.indexing.readers.markdown import parse_markdown
from smsfaq.indexing.readers.options import DEFAULT_OPTIONS, ReadOptions
from smsfaq.indexing.readers.rows import ITEM_SEPARATOR, Row, Sheet
from smsfaq.indexing.readers.trees import parse_json, parse_yaml

_TREE_PARSERS = {
    ".xml": parse_fire,
    **dict.fromkeys([".json", ".jsonl", ".ndjson", ".jsonld"], parse_json),
    **dict.fromkeys([".yaml", ".yml"], parse_yaml),
    **dict.fromkeys([".html", ".htm"], parse_page),
}
_UNSUPPORTED = (".xls", ".xlsb", ".ods", ".numbers", ".doc", ".docx", ".rtf", ".pdf", ".zip", ".gz")
_JSON_START = re.compile(r'\s*(?:\[\s*)?\{\s*"')
_XML_START = re.compile(r"\s*<(?:\?xml|!DOCTYPE|FAQS|QUERIES)")


def read_rows(path: Path, options: ReadOptions = DEFAULT_OPTIONS) -> list[Row]:
    """The non-empty rows of a table in any format. A header, or a document's keys, comes first."""
    sheet = only_sheet(read_sheets(path, options), path)
    rows = [sheet.header, *sheet.rows] if sheet.header else sheet.rows
    return [
        Row(row.source, [cell.replace(ITEM_SEPARATOR, "\n") for cell in row.cells]) for row in rows
    ]


def read_sheets(path: Path, options: ReadOptions, record_keys: Collection[str] = ()) -> list[Sheet]:
    """The sheets of a file that hold something; only a workbook can have several."""
    suffix = path.suffix.lower()
    if suffix in _UNSUPPORTED:
        raise InputError(
            f"{path}: {suffix} files cannot be read. Save it as .xlsx, CSV or Markdown."
        )
    if suffix in (".xlsx", ".xlsm"):
        # Imported late: openpyxl takes longer to load than most files take to read.
        from smsfaq.indexing.readers.workbook import read_workbook

        sheets = read_workbook(path, options.sheet)
    else:
        text = read_text(path, options.encoding)
        sheets = [_parse(text, path, record_keys)] if text.strip() else []
    if filled := [sheet for sheet in sheets if sheet.rows]:
        return filled
    raise InputError(f"{path} is empty. Give a file with at least one row.")


def only_sheet(sheets: list[Sheet], path: Path) -> Sheet:
    """The one sheet, or an error that asks which is meant."""
    if len(sheets) > 1:
        names = ", ".join(sheet.name for sheet in sheets)
        raise InputError(f"{path} has several sheets: {names}. Choose one with --sheet.")
    return sheets[0]


def _parse(text: str, path: Path, record_keys: Collection[str]) -> Sheet:
    suffix = path.suffix.lower()
    if suffix in (".md", ".markdown"):
        return parse_markdown(text, path)
    if suffix not in _TREE_PARSERS:  # Pipes and renamed files show their format only by content.
        suffix = ".json" if _JSON_START.match(text) else ".xml" if _XML_START.match(text) else ""
    if suffix:
        return tree_to_sheet(_TREE_PARSERS[suffix](text, path), path, record_keys)
    return parse_delimited(text, path)
