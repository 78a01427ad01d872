"""Excel workbooks, streamed row by row."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from wikigate.sources.document import COMMENTS, HIDDEN, STRUCK, Document
from wikigate.sources.guards import limits
from wikigate.sources.lettering.colours import WHITE, blends
from wikigate.sources.lettering.runs import Look, join_runs
from wikigate.sources.readers.package import TRUE, Element, Package, attribute, name_of
from wikigate.sources.tables.number_formats import BUILT_IN, display
from wikigate.sources.tables.sheets import HIDDEN_SHEETS, Sheet

_ESCAPED = re.compile(r"_x([0-9A-F]{4})_")
_DRAWINGS = "charts, pictures and text boxes on sheets"
_UNCALCULATED = "formulas with no stored result; open and save the file to calculate them"


@dataclass(frozen=True)
class _Style:
    code: str = "General"
    is_struck: bool = False
    is_unseen: bool = False


def read(data: bytes, document: Document) -> None:
    package = Package(data)
    part = package.main_part()
    root = package.xml(part)
    workbook = _Workbook(package, part, document)
    workbook.from_1904 = attribute(root.find("{*}workbookPr"), "date1904") in TRUE
    for entry in root.iterfind("{*}sheets/{*}sheet"):
        if entry.get("state", "visible") == "visible":
            workbook.sheet(entry.get("name", ""), package.linked(part, entry)).write(document)
        else:
            document.leave_out(HIDDEN_SHEETS)


class _Workbook:
    def __init__(self, package: Package, part: str, document: Document) -> None:
        self.package, self.document = package, document
        self.from_1904 = False
        self.cells = 0
        self.styles = {
            str(index): style
            for styles in package.related(part, "styles")
            for index, style in enumerate(_styles(package.xml(styles)))
        }
        self.strings: list[str] = []
        for strings in package.related(part, "sharedStrings"):
            for item in self.package.stream(strings, "si"):
                self.strings.append(self.rich_text(item))
                limits.CELLS.check(len(self.strings))
        self.display = lru_cache(maxsize=50_000)(self._display)

    def sheet(self, name: str, part: str) -> Sheet:
        sheet, index = Sheet(name), -1
        # A table style may paint the background that white text needs.
        is_painted = bool(self.package.related(part, "table"))
        for element in self.package.stream(part, "row", "col", "mergeCell"):
            kind = name_of(element)
            is_hidden = element.get("hidden") in TRUE or "0" in (
                element.get("ht"),
                element.get("width"),
            )
            if kind == "row":
                index = int(element.get("r", index + 2)) - 1
                if row := self.row(element, is_painted):
                    sheet.rows[index] = row
                if is_hidden:
                    sheet.hidden_rows.add(index)
            elif kind == "mergeCell":
                first, _, last = element.get("ref", "").partition(":")
                sheet.merged.append((*_place(first), *_place(last or first)))
            elif is_hidden:
                end = min(int(element.get("max", 0)), 16_384)
                sheet.hidden_columns.update(range(int(element.get("min", 1)) - 1, end))
        for comments in self.package.related(part, "comments"):
            self.document.leave_out(
                COMMENTS, sum(1 for _ in self.package.stream(comments, "comment"))
            )
        for drawing in self.package.related(part, "drawing"):
            self.document.leave_out(_DRAWINGS, len(self.package.xml(drawing)))
        return sheet

    def row(self, element: Element, is_painted: bool) -> list[str]:
        row: list[str] = []
        column = -1
        for cell in element:
            reference = cell.get("r")
            column = _column(reference.rstrip("0123456789")) if reference else column + 1
            if not len(cell):
                continue
            style = self.styles.get(cell.get("s", "0"), _Style())
            if style.is_struck:
                self.document.leave_out(STRUCK)
            elif style.code == ";;;" or (style.is_unseen and not is_painted):
                self.document.leave_out(HIDDEN)
            elif text := self.cell(cell, style.code):
                row += [""] * (column - len(row))
                row.append(text)
        self.cells += len(row) or 1
        limits.CELLS.check(self.cells)
        return row

    def cell(self, cell: Element, code: str) -> str:
        kind = cell.get("t", "n")
        if kind == "inlineStr":
            return "".join(map(self.rich_text, cell.iterchildren("{*}is")))
        stored = cell[-1]
        value = stored.text if name_of(stored) == "v" else cell.findtext("{*}v")
        if not value:
            self.document.leave_out(_UNCALCULATED, kind != "str" and name_of(cell[0]) == "f")
            return ""
        if kind == "s":
            return self.strings[int(value)]
        if kind == "b":
            return "TRUE" if value in TRUE else "FALSE"
        if kind == "d":
            return value.removesuffix("Z").removesuffix("T00:00:00")
        return self.display(value, code) if kind == "n" else value

    def _display(self, value: str, code: str) -> str:
        return display(float(value), code, from_1904=self.from_1904)

    def rich_text(self, item: Element) -> str:
        if len(item) == 1 and name_of(item[0]) == "t":
            text = item[0].text or ""
        else:
            runs = (
                (run.findtext("{*}t") or run.text or "", _look(run.find("{*}rPr")))
                for run in item.iterchildren("{*}r", "{*}t")
            )
            text = join_runs(runs, self.document)
        return _ESCAPED.sub(lambda code: chr(int(code[1], 16)), text) if "_x" in text else text


def _look(font: Element | None) -> Look:
    if font is None:
        return Look.PLAIN
    if (strike := font.find("{*}strike")) is not None and strike.get("val", "1") in TRUE:
        return Look.STRUCK
    alignment = attribute(font.find("{*}vertAlign"), "val")
    return {"superscript": Look.RAISED, "subscript": Look.LOWERED}.get(alignment, Look.PLAIN)


def _styles(root: Element) -> Iterator[_Style]:
    codes = BUILT_IN | {
        int(entry.get("numFmtId", 0)): entry.get("formatCode", "")
        for entry in root.iterfind("{*}numFmts/{*}numFmt")
    }
    fonts = dict(enumerate(root.iterfind("{*}fonts/{*}font")))
    fills = {
        index: _colour(fill, "{*}patternFill[@patternType='solid']/{*}fgColor")
        for index, fill in enumerate(root.iterfind("{*}fills/{*}fill"))
    } | {0: WHITE}
    for style in root.iterfind("{*}cellXfs/{*}xf"):
        font = fonts.get(int(style.get("fontId", 0)))
        yield _Style(
            codes.get(int(style.get("numFmtId", 0)), "General"),
            _look(font) is Look.STRUCK,
            blends(_colour(font, "{*}color"), fills.get(int(style.get("fillId", 0)), "")),
        )


def _colour(parent: Element | None, path: str) -> str:
    colour = None if parent is None else parent.find(path)
    if colour is None or float(colour.get("tint", 0)):
        return ""
    is_white = colour.get("theme") == "0" or colour.get("indexed") in ("1", "9")
    return WHITE if is_white else colour.get("rgb", "")[-6:]


@lru_cache(maxsize=16_384)
def _column(letters: str) -> int:
    number = 0
    for letter in letters[:3].upper():
        number = number * 26 + ord(letter) - ord("A") + 1
    return number - 1


def _place(reference: str) -> tuple[int, int]:
    letters = reference.rstrip("0123456789")
    return int(reference[len(letters) :]) - 1, _column(letters)
