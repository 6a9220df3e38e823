"""Picks the parser for a file. Those with a large library are loaded only for their format."""

import re
from collections.abc import Collection
from pathlib import Path

from smsfaq.errors import InputError
from smsfaq.readers.delimited import parse_delimited
from smsfaq.readers.documents import tree_to_sheet
from smsfaq.readers.exports import parse_page
from smsfaq.readers.files import read_text
from smsfaq.readers.fire import parse_fire
from smsfaq.readers.options import ReadOptions
from smsfaq.readers.rows import Sheet
from smsfaq.readers.trees import parse_json

_UNSUPPORTED = (".xls", ".xlsb", ".ods", ".numbers", ".doc", ".docx", ".rtf", ".pdf", ".zip", ".gz")
_JSON_START = re.compile(r'\s*(?:\[\s*)?\{\s*"')
_XML_START = re.compile(r"\s*<(?:\?xml|!DOCTYPE|FAQS|QUERIES)")


def read_sheets(path: Path, options: ReadOptions, record_keys: Collection[str]) -> list[Sheet]:
    """The sheets of a file that hold something; only a workbook can have several."""
    suffix = path.suffix.lower()
    if suffix in _UNSUPPORTED:
        raise InputError(
            f"{path}: {suffix} files cannot be read. Save it as .xlsx, CSV or Markdown."
        )
    if suffix in (".xlsx", ".xlsm"):
        from smsfaq.readers.workbook import read_workbook

        sheets = read_workbook(path, options.sheet)
    else:
        text = read_text(path, options.encoding)
        sheets = [_parse(text, path, record_keys)] if text.strip() else []
    if filled := [sheet for sheet in sheets if any(sheet.rows)]:
        return filled
    raise InputError(f"{path} is empty. Give a file with at least one row.")


def _parse(text: str, path: Path, record_keys: Collection[str]) -> Sheet:
    match path.suffix.lower():
        case ".md" | ".markdown":
            from smsfaq.readers.markdown import parse_markdown

            return parse_markdown(text, path)
        case ".yaml" | ".yml":
            from smsfaq.readers.yaml_trees import parse_yaml

            tree = parse_yaml(text, path)
        case ".html" | ".htm":
            tree = parse_page(text, path)
        case ".xml":
            tree = parse_fire(text, path)
        case ".json" | ".jsonl" | ".ndjson" | ".jsonld":
            tree = parse_json(text, path)
        # Pipes and renamed files show their format only by content.
        case _ if _JSON_START.match(text):
            tree = parse_json(text, path)
        case _ if _XML_START.match(text):
            tree = parse_fire(text, path)
        case _:
            return parse_delimited(text, path)
    return tree_to_sheet(tree, path, record_keys)
