import io
from datetime import time

import openpyxl
from openpyxl.styles import Font, PatternFill

from tests.support.sources import lines_of


def read(book):
    file = io.BytesIO()
    book.save(file)
    return lines_of("a.xlsx", file.getvalue())[1:]


def test_a_table_away_from_the_corner_keeps_its_title_and_names():
    book = openpyxl.Workbook()
    rows = [["Budget"], ["Prepared by", "Ann"], [], ["Site", "Q1"], [None, "Plan", "Actual"]]
    for row in [*rows, ["North", 1, 2]]:
        book.active.append([None, *row])
    for cells in ("B1:D1", "B4:B5", "C4:D4"):
        book.active.merge_cells(cells)
    assert read(book) == ["Budget", "Prepared by | Ann", "Site: North | Q1 Plan: 1 | Q1 Actual: 2"]


def test_text_in_the_colour_of_its_fill_is_left_out():
    book = openpyxl.Workbook()
    for row, (text, colour) in enumerate([("Shown", "FFFFFF"), ("No", "003366")], 1):
        cell = book.active.cell(row, 1, text)
        cell.font, cell.fill = Font(color=colour), PatternFill("solid", fgColor="003366")
    assert read(book) == ["Shown"]


def test_unquoted_letters_beside_digits_are_not_a_date():
    book = openpyxl.Workbook()
    cases = [(1234.5, "CHF #,##0.00"), (3, "0 days"), (time(0, 1, 2, 500_000), "mm:ss.0")]
    for row, (value, code) in enumerate(cases, 1):
        book.active.cell(row, 1, value).number_format = code
    assert read(book) == ["CHF 1,234.50", "3 days", "01:02.5"]
