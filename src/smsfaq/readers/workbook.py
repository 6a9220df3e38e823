"""Excel workbooks.

openpyxl is called directly, because pandas drops the number formats that make 7 show as 007.
"""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.utils.cell import column_index_from_string

from smsfaq.errors import InputError
from smsfaq.readers.cell_formats import as_shown
from smsfaq.readers.files import read_bytes
from smsfaq.readers.limits import MAX_COLUMNS, MAX_FILE_BYTES
from smsfaq.readers.rows import Row, Sheet

_LAST_EXCEL_ROW = 1_048_576
# In its streaming mode openpyxl reports neither of these.
_MERGED_RANGE = re.compile(r'<(?:\w+:)?mergeCell ref="([A-Z]+)(\d+):[A-Z]+(\d+)"')
_UNCALCULATED = re.compile(
    r'<c r="[A-Z]+(\d+)"(?![^>]*"str")[^>]*><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>'
)


def read_workbook(path: Path, wanted: str | int | None) -> list[Sheet]:
    """The wanted sheet, or else every visible one."""
    data = io.BytesIO(read_bytes(path))
    try:
        with zipfile.ZipFile(data) as archive, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # About styles and extensions, which are not read.
            if sum(member.file_size for member in archive.infolist()) > MAX_FILE_BYTES:
                raise InputError(
                    f"{path} unzips to over {MAX_FILE_BYTES // 10**6} MB. Save the sheet as CSV."
                )
            book = openpyxl.load_workbook(data, read_only=True, data_only=True, keep_links=False)
            sheets = []
            for sheet in _choose(book.worksheets, wanted, path):
                place = f"{path}, sheet {sheet.title}" if len(book.worksheets) > 1 else str(path)
                xml = archive.read(sheet._worksheet_path).decode(errors="replace")
                sheets.append(Sheet(list(_rows(sheet, xml, place)), name=sheet.title))
            return sheets
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever a damaged part happens to raise.
        raise InputError(
            f"{path} is not a readable .xlsx workbook. Save it again as .xlsx, with no password."
        ) from error


def _choose(sheets: list[Any], wanted: str | int | None, path: Path) -> list[Any]:
    if wanted is None:
        return [sheet for sheet in sheets if sheet.sheet_state == "visible"]
    choices = {str(number): sheet for number, sheet in enumerate(sheets, 1)}
    choices |= {sheet.title.casefold(): sheet for sheet in sheets}
    if (choice := str(wanted).casefold()) not in choices:
        titles = ", ".join(sheet.title for sheet in sheets)
        raise InputError(f"{path} has no sheet {wanted!r}. Give --sheet one of: {titles}.")
    return [choices[choice]]


def _rows(sheet: Any, xml: str, place: str) -> Iterator[Row]:
    if formula := _UNCALCULATED.search(xml):
        raise InputError(
            f"{place}, row {formula[1]}: a formula has no saved result. "
            "Open the workbook in a spreadsheet program and save it again."
        )
    merged_down_to = {
        (int(top), column_index_from_string(column) - 1): int(bottom)
        for column, top, bottom in _MERGED_RANGE.findall(xml)
    }
    carried: dict[int, tuple[str, int]] = {}
    sheet.reset_dimensions()  # Some programs record a wrong size.
    for number, raw_cells in zip(range(1, _LAST_EXCEL_ROW + 1), sheet.iter_rows(), strict=False):
        cells = [as_shown(cell.value, cell.number_format) for cell in raw_cells[:MAX_COLUMNS]]
        if not any(cells):
            continue
        # A cell merged down several rows belongs to each of them.
        for column, (text, bottom) in carried.items():
            if number <= bottom:
                cells += [""] * (column + 1 - len(cells))
                cells[column] = text
        for column, text in enumerate(cells):
            if (number, column) in merged_down_to:
                carried[column] = text, merged_down_to[number, column]
        yield Row(f"{place}, row {number}", cells)
