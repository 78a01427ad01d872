"""Rich Text Format."""

import re
from dataclasses import dataclass, field, replace
from itertools import groupby

from wikigate.sources.document import COMMENTS, PICTURES, TRACKED, Document
from wikigate.sources.lettering.characters import HARD_BREAK, from_symbol_font
from wikigate.sources.lettering.runs import Look, Run, join_runs
from wikigate.sources.tables.cells import Spanned

_TOKEN = re.compile(
    r"\\([a-zA-Z]+)(-?\d{1,10})? ?|((?:\\'[0-9a-fA-F]{2}|[^\\{}])++)|\\(.)|([{}])", re.DOTALL
)
_FONT = re.compile(r"\\f(\d+)[^;{}]{0,80}?\\fcharset(\d+)[^;]{0,200}?(Symbol)?;")
_HEADING = re.compile(r"\{\\s(\d+)[^;{}]{0,600}[Hh]eading (\d);")
_CODE_PAGES = {
    "77": "mac_roman", "128": "cp932", "129": "cp949", "134": "gbk", "136": "cp950",
    "161": "cp1253", "162": "cp1254", "163": "cp1258", "177": "cp1255", "178": "cp1256",
    "186": "cp1257", "204": "cp1251", "222": "cp874", "238": "cp1250",
}  # fmt: skip
_CHARACTERS = {
    "line": HARD_BREAK, "nestcell": " ", "nestrow": HARD_BREAK, "tab": " ", "emdash": "—",
    "endash": "–", "lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”",
    "bullet": "•", "emspace": " ", "enspace": " ", "~": " ", "_": "-", "\\": "\\", "{": "{",
    "}": "}",
}  # fmt: skip
_NOT_TEXT = {
    "fonttbl", "colortbl", "stylesheet", "info", "fldinst", "nonshppict", "nonesttables",
    "listtable", "pict", "sp", "listoverridetable", "revtbl", "xe", "tc", "objdata", "annotation",
    "*", "shprslt",
}  # fmt: skip
_ASIDES = re.compile(r"footnote|listtext|pntext|shptxt|(?:head|foot)er[lrf]?")
_SWITCHES = {"v": "hidden", "strike": "struck", "striked": "struck", "deleted": "deleted"}
_SHIFTS = {"super": Look.RAISED, "sub": Look.LOWERED, "nosupersub": Look.PLAIN}


@dataclass
class _Group:
    runs: list[Run]
    aside: str = ""
    is_text: bool = True
    font: int = 0
    fallback_length: int = 1
    shift: Look = Look.PLAIN
    switches: frozenset[str] = frozenset()


@dataclass
class _Table:
    rows: list[list[str]] = field(default_factory=list)
    cells: list[str] = field(default_factory=list)
    # For each cell of the row: its right edge, and whether it continues the cell above.
    edges: list[tuple[int, bool]] = field(default_factory=list)
    row_edges: list[list[tuple[int, bool]]] = field(default_factory=list)
    continues: bool = False

    def control(self, word: str, number: int) -> None:
        if word == "trowd":
            self.edges = []
        elif word == "clvmrg":
            self.continues = True
        elif word == "cellx":
            self.edges.append((number, self.continues))
            self.continues = False
        elif word == "row":
            self.rows.append(self.cells)
            self.row_edges.append(self.edges)
            self.cells = []

    def grid(self) -> list[list[str]]:
        columns = [edge for edge, _ in max(self.row_edges, key=len)]
        grid: list[list[str]] = [[]]
        for cells, edges in zip(self.rows, self.row_edges, strict=True):
            row: list[str] = []
            for index, text in enumerate(cells):
                edge, continues = edges[index] if index < len(edges) else (0, False)
                row.append("".join(grid[-1][len(row) : len(row) + 1]) if continues else text)
                while len(edges) < len(columns) > len(row) and columns[len(row)] <= edge + 20:
                    row.append(Spanned(text))
            grid.append(row)
        return grid[1:]


def read(data: bytes, document: Document) -> None:
    if not data.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{\\rtf"):
        raise ValueError("not RTF")
    _Parser(data.decode("latin-1"), document).parse()


def _white_on_white(source: str) -> set[int]:
    """The numbers of the colour white, unless the document paints some background."""
    table = re.search(r"\\colortbl([^}]*)", source)
    colours = table[1].split(";") if table else []
    white = {index for index, colour in enumerate(colours) if colour.count("255") == 3}
    backgrounds = re.findall(r"\\(?:c[hl]cbpat|cbpat|cb|highlight)([1-9]\d*)", source)
    return white if set(map(int, backgrounds)) <= white and "\\shp" not in source else set()


class _Parser:
    def __init__(self, source: str, document: Document) -> None:
        self.source, self.document = source, document
        declared = re.search(r"\\ansicpg([1-9]\d+)", source)
        self.code_page = f"cp{declared[1]}" if declared else "cp1252"
        self.fonts = {
            int(number): symbol or _CODE_PAGES.get(charset, self.code_page)
            for number, charset, symbol in _FONT.findall(source)
        }
        self.headings = {int(style): int(level) for style, level in _HEADING.findall(source)}
        self.white = _white_on_white(source)
        self.stack = [_Group([])]
        self.table = _Table()
        self.in_table = False
        self.level = self.to_skip = self.note_count = 0
        self.label: str | None = None
        self.pending: list[tuple[str, str]] = []
        self.margins: set[str] = set()

    def parse(self) -> None:
        position = self.source.index("{")
        while token := _TOKEN.search(self.source, position):
            word, number, text, symbol, brace = token.groups()
            position = token.end() + (max(0, int(number or 0)) if word == "bin" else 0)
            if brace == "{":
                self.stack.append(replace(self.stack[-1], aside=""))
            elif brace:
                self.close(self.stack.pop())
                if len(self.stack) == 1:
                    self.in_table = False
                    self.end_paragraph()
                    return
            elif text is None:
                self.control(word or symbol, int(number or 1))
            elif self.stack[-1].is_text:
                self.text(text)
        raise ValueError("cut off")

    def text(self, text: str) -> None:
        text = re.sub(r"\\'(..)|[\r\n]", lambda m: chr(int(m[1], 16)) if m[1] else "", text)
        text, self.to_skip = text[self.to_skip :], max(0, self.to_skip - len(text))
        code_page = self.fonts.get(self.stack[-1].font, self.code_page)
        if code_page == "Symbol":
            self.add("".join(from_symbol_font("Symbol", f"{ord(byte):x}") for byte in text))
        else:
            self.add(text.encode("latin-1").decode(code_page, "replace"))

    def add(self, text: str) -> None:
        group = self.stack[-1]
        if group.is_text and "deleted" not in group.switches:
            look = Look.STRUCK if "struck" in group.switches else group.shift
            group.runs.append((text, Look.HIDDEN if group.switches & {"hidden", "white"} else look))

    def control(self, word: str, number: int) -> None:
        group = self.stack[-1]
        if word in ("pict", "annotation"):
            self.document.leave_out(PICTURES if word == "pict" else COMMENTS)
        if word in _NOT_TEXT:
            group.is_text = False
        elif _ASIDES.fullmatch(word) and (self.stack[-2].is_text or word == "shptxt"):
            group.aside, group.runs, group.is_text, group.shift = word, [], True, Look.PLAIN
        elif not group.is_text:
            return
        elif word in _CHARACTERS:
            self.add(_CHARACTERS[word])
        elif word == "u":
            self.add(chr(number % 0x10000))
            self.to_skip = group.fallback_length
        else:
            self.format(group, word, number)
            self.structure(group, word, number)

    def format(self, group: _Group, word: str, number: int) -> None:
        if word in ("deleted", "revised"):
            self.document.warn(TRACKED)
        if word in _SWITCHES:
            switch = {_SWITCHES[word]}
            group.switches = group.switches | switch if number else group.switches - switch
        elif word in _SHIFTS:
            group.shift = _SHIFTS[word] if number else Look.PLAIN
        elif word == "plain":
            group.shift, group.switches = Look.PLAIN, frozenset()
        elif word == "cf":
            group.switches = group.switches - {"white"} | (
                {"white"} if number in self.white else set()
            )
        elif word == "f":
            group.font = number
        elif word == "uc":
            group.fallback_length = number

    def structure(self, group: _Group, word: str, number: int) -> None:
        is_body = group.runs is self.stack[0].runs
        if word in ("par", "sect", "page", "\n", "\r", "cell") and not is_body:
            self.add(HARD_BREAK)
        elif not is_body:
            return
        elif word in ("par", "sect", "page", "\n", "\r"):
            self.end_paragraph()
        elif word == "cell":
            self.table.cells.append(self.take(group.runs))
            self.label = None
        elif word == "pard":
            self.in_table, self.level = False, 0
        elif word == "intbl":
            self.in_table = True
        elif word == "s":
            self.level = self.headings.get(number, 0)
        else:
            self.table.control(word, number)

    def take(self, runs: list[Run]) -> str:
        # Characters beyond U+FFFF arrive as two halves.
        paired = [
            ("".join(text for text, _ in group).encode("utf-16", "surrogatepass"), look)
            for look, group in groupby(runs, key=lambda run: run[1])
        ]
        runs.clear()
        return join_runs(
            ((t.decode("utf-16", "replace"), look) for t, look in paired), self.document
        )

    def close(self, group: _Group) -> None:
        self.to_skip = 0
        if not group.aside:
            return
        text = self.take(group.runs).strip()
        if group.aside == "footnote":
            self.note_count += 1
            self.pending.append((f"[{self.note_count}]", text))
            self.stack[-1].runs.append((f"[{self.note_count}]", Look.PLAIN))
        elif group.aside in ("listtext", "pntext"):
            self.label = text if len(text) > 1 or text.isdigit() else ""
        elif text not in self.margins:
            self.margins.add(text)
            self.pending.append(("", text))

    def end_paragraph(self) -> None:
        if self.in_table:
            self.add(HARD_BREAK)
            return
        if self.table.rows:
            self.document.table(self.table.grid())
            self.table = _Table()
        text = self.take(self.stack[0].runs)
        if self.level and text.strip():
            self.document.heading(self.level, f"{self.label or ''} {text}")
        elif self.label is not None:
            self.document.item(text, self.label)
        else:
            self.document.paragraph(text)
        for label, aside in self.pending:
            if label:
                self.document.item(aside, label)
            else:
                self.document.paragraph(aside)
        self.label, self.pending = None, []
