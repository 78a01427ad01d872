"""Excel 97–2003 workbooks."""

import io
from itertools import pairwise

import xlrd

from wikigate.errors import RefusedError
from wikigate.sources.document import COMMENTS, Document
from wikigate.sources.guards import limits
from wikigate.sources.guards.refusals import PASSWORD
from wikigate.sources.lettering.runs import Look, join_runs
from wikigate.sources.tables.number_formats import BUILT_IN, display
from wikigate.sources.tables.sheets import HIDDEN_SHEETS, Sheet


def read(data: bytes, document: Document) -> None:
    try:
        book = xlrd.open_workbook(
            file_contents=data,
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
            logfile=io.StringIO(),
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise RefusedError(PASSWORD) from error
        raise
    cells = 0
    for number in range(book.nsheets):
        source = book.sheet_by_index(number)
        cells += sum(map(source.row_len, range(source.nrows)))
        limits.CELLS.check(cells)
        if source.visibility:
            document.leave_out(HIDDEN_SHEETS)
        else:
            _sheet(source, document).write(document)
        book.unload_sheet(number)


def _sheet(source: xlrd.sheet.Sheet, document: Document) -> Sheet:
    document.leave_out(COMMENTS, len(source.cell_note_map))
    rows = (
        [_cell(source, row, column, document) for column in range(source.row_len(row))]
        for row in range(source.nrows)
    )
    return Sheet(
        source.name,
        {index: row for index, row in enumerate(rows) if any(row)},
        [(top, left, bottom - 1, right - 1) for top, bottom, left, right in source.merged_cells],
        {index for index, row in source.rowinfo_map.items() if row.hidden},
        {index for index, column in source.colinfo_map.items() if column.hidden},
    )


def _cell(source: xlrd.sheet.Sheet, row: int, column: int, document: Document) -> str:
    book, cell = source.book, source.cell(row, column)
    style = book.xf_list[source.cell_xf_index(row, column)]
    declared = book.format_map.get(style.format_key)
    code = (declared and declared.format_str) or "General"
    if style.format_key not in (*range(5, 9), *range(41, 45)):  # These hold the file's currency.
        code = BUILT_IN.get(style.format_key, code)
    text = str(cell.value)
    if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE) and code != ";;;":
        text = display(cell.value, code, from_1904=bool(book.datemode))
    elif cell.ctype == xlrd.XL_CELL_BOOLEAN:
        text = "TRUE" if cell.value else "FALSE"
    elif cell.ctype == xlrd.XL_CELL_ERROR:
        text = xlrd.error_text_from_code.get(cell.value, "#N/A")
    is_unfilled = not style.background.fill_pattern
    runs = []
    changes = source.rich_text_runlist_map.get((row, column), [])
    for (start, index), (end, _) in pairwise([(0, style.font_index), *changes, (len(text), 0)]):
        font = book.font_list[index]
        look = {1: Look.RAISED, 2: Look.LOWERED}.get(font.escapement, Look.PLAIN)
        if code == ";;;" or (is_unfilled and book.colour_map.get(font.colour_index) == (255,) * 3):
            look = Look.HIDDEN
        runs.append((text[start:end], Look.STRUCK if font.struck_out else look))
    return runs[0][0] if runs == [(text, Look.PLAIN)] else join_runs(runs, document)
