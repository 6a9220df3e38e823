"""Excel workbooks.

openpyxl is called directly, because pandas drops the number formats that make 7 show as 007.
"""

import io
import warnings
import zipfile
from bisect import bisect
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from smsfaq.errors import InputError
from smsfaq.readers.cell_formats import as_shown
from smsfaq.readers.files import read_bytes
from smsfaq.readers.limits import MAX_COLUMNS, MAX_FILE_BYTES
from smsfaq.readers.options import ReadOptions
from smsfaq.readers.rows import Row, Sheet


def read_workbook(path: Path, options: ReadOptions) -> list[Sheet]:
    """The sheet that the options name, or else every visible one."""
    data = io.BytesIO(read_bytes(path))
    try:
        with zipfile.ZipFile(data) as archive, warnings.catch_warnings():
            warnings.simplefilter(
                "ignore"
            )  # It warns of styles and extensions, which are not read.
            if sum(member.file_size for member in archive.infolist()) > MAX_FILE_BYTES:
                raise InputError(
                    f"{path} unzips to over {MAX_FILE_BYTES // 10**6} MB. Save the sheet as CSV."
                )
            book = openpyxl.load_workbook(data, read_only=True, data_only=True, keep_links=False)
            sheets = []
            for sheet in _choose(book.worksheets, options.sheet, path):
                place = f"{path}, sheet {sheet.title}" if len(book.worksheets) > 1 else str(path)
                sheets.append(Sheet(_rows(sheet, place), name=sheet.title))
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


class _SheetParser(WorkSheetParser):
    """openpyxl's streaming parser, which also collects merged ranges and hyperlinks.

    Its read-only sheets drop those, and its full sheets make an object for every merged cell.
    """

    row_without_result: int | None = None

    def parse_cell(self, element: Any) -> Any:
        cell = super().parse_cell(element)
        # The type "str" with no value is a formula whose result is empty text.
        is_unsaved = cell["value"] is None and cell["data_type"] != "str"
        if is_unsaved and element.find(FORMULA_TAG) is not None:
            self.row_without_result = self.row_without_result or cell["row"]
        return cell


def _rows(sheet: Any, place: str) -> list[Row]:
    rows: dict[int, dict[int, str]] = {}
    epoch = sheet.parent.epoch
    with sheet._get_source() as source:
        parser = _SheetParser(source, sheet._shared_strings, data_only=True)
        for number, cells in parser.parse():
            read = (ReadOnlyCell(sheet, **cell) for cell in cells)
            shown = {cell.column: as_shown(cell.value, cell.number_format, epoch) for cell in read}
            if row := {at: text for at, text in shown.items() if text and at <= MAX_COLUMNS}:
                rows[number] = row
    if parser.row_without_result:
        raise InputError(
            f"{place}, row {parser.row_without_result}: a formula has no saved result. "
            "Open the workbook in a spreadsheet program and save it again."
        )
    # A cell that is merged down several rows belongs to each of them.
    numbers = sorted(rows)
    for merged in parser.merged_cells.mergeCell if parser.merged_cells else []:
        if text := rows.get(merged.min_row, {}).get(merged.min_col):
            for number in numbers[
                bisect(numbers, merged.min_row) : bisect(numbers, merged.max_row)
            ]:
                rows[number][merged.min_col] = text
    return [
        Row(f"{place}, row {number}", [row.get(at + 1, "") for at in range(max(row))])
        for number, row in rows.items()
    ]
