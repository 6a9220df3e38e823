"""FAQs in Excel workbooks."""

import zipfile
from datetime import date, datetime, time, timedelta

import openpyxl
import pytest

from smsfaq.errors import InputError
from smsfaq.readers import ReadOptions, read_faq, workbook


@pytest.fixture
def book():
    book = openpyxl.Workbook()
    book.active.append(["Question", "Answer"])
    book.active.append(["Open?", "Yes"])
    return book


@pytest.fixture
def read(book, tmp_path):
    def save_and_read(**options):
        book.save(tmp_path / "faq.xlsx")
        return read_faq([tmp_path / "faq.xlsx"], ReadOptions(**options))

    return save_and_read


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        ("NA", "General", "NA"),
        ("one_x000D_\ntwo", "General", "one\ntwo"),
        (True, "General", "TRUE"),
        (447700900123, "General", "447700900123"),
        (0.1 + 0.2, "General", "0.3"),
        (7, "000", "007"),
        (1.5, "0.00", "1.50"),
        (2.5, "0", "3"),
        (447700900123, '"Call "General', "Call 447700900123"),
        (447700900123, "dd/mm/yyyy", "447700900123"),
        (10**15, "0", "1000000000000000"),
        (7, openpyxl.styles.numbers.BUILTIN_FORMATS[44], "$7.00"),
        (1.005, "0.00", "1.01"),
        (0.5, "# ?/?", "0.5"),
        (0, "General", "0"),
        (1234.5, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)', "$1,234.50"),
        (time(0, 5, 7), "mm:ss", "05:07"),
        (447700900123, "@", "447700900123"),
        (0.125, "0.0%", "12.5%"),
        (1234.5, '"£"#,##0.00', "£1,234.50"),
        (5, "[$€-407]\\ #,##0", "€ 5"),
        (-5, "0.00_);[Red](0.00)", "(5.00)"),
        (3, '0" days"', "3 days"),
        (5550100123, "(###) ###-####", "(555) 010-0123"),
        (date(2025, 3, 4), "dd/mm/yyyy", "04/03/2025"),
        (date(2025, 3, 4), "d mmmm yy", "4 March 25"),
        (date(2025, 3, 4), "mm-dd-yy", "2025-03-04"),
        (datetime(2025, 3, 4, 9, 5), "yyyy-mm-dd hh:mm:ss", "2025-03-04 09:05:00"),
        (time(17, 30), "h:mm AM/PM", "5:30 PM"),
        (timedelta(hours=48), "[h]:mm", "48:00"),
    ],
)
def test_cells_come_back_as_shown(book, read, value, number_format, shown):
    book.active["B2"] = value
    book.active["B2"].number_format = number_format
    assert read()[0].answer == shown


def test_a_merged_answer_belongs_to_each_of_its_rows(book, read):
    book.active.append(["Hours?"])
    book.active.append(["Cost?"])
    book.active.merge_cells("B2:B3")
    assert [entry.answer for entry in read()] == ["Yes", "Yes", ""]


def test_dates_in_a_1904_workbook(book, read):
    book.epoch = openpyxl.utils.datetime.CALENDAR_MAC_1904
    book.active["B2"] = date(2025, 3, 4)
    assert read()[0].answer == "2025-03-04"


def test_a_range_merged_to_the_last_row_adds_no_rows(book, read):
    book.active.merged_cells.add("B2:XFD1048576")
    assert [entry.answer for entry in read()] == ["Yes"]


def test_the_one_sheet_with_a_header_is_read(book, read):
    book.create_sheet("Notes", 0).append(["Fill in the next sheet."])
    assert read()[0].source.endswith("faq.xlsx, sheet Sheet, row 2")


def test_two_faq_sheets_need_the_option(book, read):
    other = book.create_sheet("Post")
    other.append(["question", "answer"])
    other.append(["Cost?", "£5"])
    with pytest.raises(InputError, match=r"Sheet, Post.*--sheet"):
        read()
    assert read(sheet="post")[0].answer == read(sheet="2")[0].answer == "£5"
    with pytest.raises(InputError, match="no sheet 'x'"):
        read(sheet="x")


def test_a_formula_with_no_result_is_not_an_empty_answer(book, read):
    book.active["B2"] = "=1+1"
    with pytest.raises(InputError, match="row 2: a formula"):
        read()


def test_damaged_files_and_zip_bombs(tmp_path, monkeypatch):
    path = tmp_path / "faq.xlsx"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 2_000_000)
    with pytest.raises(InputError, match="not a readable"):
        read_faq([path])
    monkeypatch.setattr(workbook, "MAX_FILE_BYTES", 1_000_000)
    with pytest.raises(InputError, match="unzips to over 1 MB"):
        read_faq([path])
