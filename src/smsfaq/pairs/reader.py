"""Reads labelled pairs: MSRP, ParaPhraser, or any table with two texts and a label."""

import re
from collections.abc import Iterator
from pathlib import Path

from smsfaq.errors import InputError
from smsfaq.pairs.records import Pair
from smsfaq.readers import ReadOptions, Row, read_text
from smsfaq.readers.documents import tree_to_sheet
from smsfaq.readers.fire import parse_fire
from smsfaq.readers.limits import MAX_WORDING_CHARACTERS
from smsfaq.readers.names import Column
from smsfaq.readers.options import DEFAULT_OPTIONS
from smsfaq.readers.rows import ITEM_SEPARATOR, quoted
from smsfaq.readers.table import Layout, is_prose, read_table

_LABELS: dict[str | float, int] = {1: 1, 0: 0, -1: -1, "true": 1, "false": 0, "yes": 1, "no": 0}
_MSRP_HEADER = "Quality\t#1 ID\t#2 ID\t#1 String\t#2 String"
_PARAPHRASER_START = re.compile(r"\s*<.*?<paraphrase[\s>]", re.DOTALL)
_VALUE = re.compile(
    r"""<value\s+name\s*=\s*["'](\w+)["']\s*(?:/>|>([^<]*(?:<!\[[^<]*)*)</value>)"""
)
_WRAPPING = re.compile(r"</?corpus\b[^<>]*>|<head>.*?</head>", re.DOTALL)

_FIRST = Column("first", "text1 sentence1 question1 1string texta sentencea first s1", "a left")
_SECOND = Column("second", "text2 sentence2 question2 2string textb sentenceb second s2", "b right")
_LABEL = Column("label", "label class quality isduplicate isparaphrase paraphrase", "gold target")


def read_pairs(path: Path | str, options: ReadOptions = DEFAULT_OPTIONS) -> list[Pair]:
    """Return the pairs of a file, in order."""
    path = Path(path)
    # A pipe can be read only once, so it must be a table.
    may_be_corpus = path.is_file() and path.suffix.lower() in (".txt", ".tsv", ".xml", "")
    text = read_text(path, options.encoding) if may_be_corpus else ""
    graded = bool(_PARAPHRASER_START.match(text))
    if graded:
        rows = _paraphraser_rows(text, path)
    elif text.startswith(_MSRP_HEADER) and not _has_quoted_cells(text):
        rows = _msrp_rows(text, path)
    else:
        rows = _table_rows(path, options)
    if pairs := [_pair(row, graded) for row in rows]:
        return pairs
    raise InputError(f"{path} has no pairs. Add rows of two texts and a label.")


def check_text(text: str, place: str) -> str:
    """Return a text that can be judged."""
    if not text.strip():
        raise InputError(f"{place} is empty. Give both texts.")
    if len(text) > MAX_WORDING_CHARACTERS:
        raise InputError(f"{place} has over {MAX_WORDING_CHARACTERS:,} characters. Shorten it.")
    return text.encode(errors="replace").decode()


def _pair(row: Row, graded: bool) -> Pair:
    first, second, written = (cell.replace(ITEM_SEPARATOR, " ").strip() for cell in row.cells)
    try:
        label = _LABELS.get(float(written.replace("−", "-").replace(",", ".").lstrip("'")))
    except ValueError:
        label = _LABELS.get(written.lower())
    if label is None:
        raise InputError(
            f"{row.source}: the label is {quoted(written)}. Write 1 for a paraphrase and 0 for "
            "none, or 1, 0 and -1 for precise, loose and none."
        )
    first = check_text(first, f"{row.source}: the first text")
    second = check_text(second, f"{row.source}: the second text")
    return Pair(first, second, label, graded, row.source)


def _has_quoted_cells(text: str) -> bool:
    """A spreadsheet that saves MSRP again encloses its texts and doubles their quotation marks."""
    return '\t"""' in text or '"""\t' in text or bool(re.search(r'\t"[^"\t\n]+""\w', text))


def _msrp_rows(text: str, path: Path) -> Iterator[Row]:
    """MSRP has no quoting: a text may open a quotation and never close it."""
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip() and not line.startswith(_MSRP_HEADER):
            cells = line.rstrip().split("\t")
            if len(cells) != 5:
                raise InputError(
                    f"{path}, row {number} has {len(cells)} cells where 5 are expected. "
                    "Write the label, two ids and two texts, with tabs between them."
                )
            yield Row(f"{path}, row {number}", [*cells[3:], cells[0]])


def _paraphraser_rows(text: str, path: Path) -> Iterator[Row]:
    """Rewrite each <value name="x"> as <x>, so that the reader of FIRE's XML can parse it."""
    text = _WRAPPING.sub(lambda found: "\n" * found[0].count("\n"), text)
    sheet = tree_to_sheet(parse_fire(_VALUE.sub(r"<\1>\2</\1>", text), path), path, ())
    for source, cells in sheet.rows:
        named = dict(zip(sheet.header.cells if sheet.header else [], cells, strict=False))
        yield Row(source, [named.get(name, "") for name in ("text_1", "text_2", "class")])


def _table_rows(path: Path, options: ReadOptions) -> Iterator[Row]:
    mend = "Name them text1, text2 and label in a header."
    layout = Layout((_FIRST, _SECOND, _LABEL), _guess_fields, mend, required=3)
    return iter(read_table(path, layout, options).rows)


def _guess_fields(columns: list[list[str]]) -> tuple[Column, ...]:
    shapes: dict[tuple[bool, ...], tuple[Column, ...]] = {
        (True, True, False): (_FIRST, _SECOND, _LABEL),
        (False, True, True): (_LABEL, _FIRST, _SECOND),
    }
    return shapes.get(tuple(map(is_prose, columns)), ())
