"""Word documents."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from wikigate.sources.document import COMMENTS, PICTURES, TRACKED, Document
from wikigate.sources.lettering.characters import HARD_BREAK, from_symbol_font
from wikigate.sources.lettering.colours import UNKNOWN, WHITE, blends, from_name
from wikigate.sources.lettering.runs import Look, Run, join_runs
from wikigate.sources.readers.converters import word_equation
from wikigate.sources.readers.office.docx.styles import (
    Numbering,
    Properties,
    Styles,
    W,
    properties_of,
)
from wikigate.sources.readers.package import TRUE, Element, Package, attribute, name_of
from wikigate.sources.tables.cells import Cell, grid_of

_CHARACTERS = {"tab": " ", "ptab": " ", "br": HARD_BREAK, "cr": HARD_BREAK, "noBreakHyphen": "-"}
_SKIPPED = ("del", "moveFrom", "pPr", "sdtPr", "Fallback", "rt")
_FLOATING = ("{*}anchor", "{*}shape", "{*}rect", "{*}group")
_PAGE_NUMBER = re.compile(r"(?i)\W*(?:page\W*)?\d*\W*(?:of\W*\d*\W*)?")


def read(data: bytes, document: Document) -> None:
    package = Package(data)
    part = package.main_part()
    root = package.xml(part)
    if name_of(root) != "document":
        raise ValueError("not a Word document")
    word = _Word(package, part, root, document)
    word.margins("header")
    word.blocks(root)
    word.margins("footer")


class _Word:
    def __init__(self, package: Package, part: str, root: Element, document: Document) -> None:
        self.package, self.part, self.root, self.document = package, part, root, document
        self.styles = Styles(package, part)
        self.numbering = Numbering(package, part)
        self.notes = {
            (kind + "Reference", attribute(note, "id")): note
            for kind in ("footnote", "endnote")
            for notes in package.related(part, kind + "s")
            for note in package.xml(notes)
        }
        self.note_count = 0
        # Notes and text boxes follow the paragraph or table that holds them.
        self.pending: list[Callable[[], None]] = []
        self.paper = attribute(root.find(W + "background"), "color", "auto").replace("auto", WHITE)
        self.near_artwork = _near_artwork(root)
        if next(root.iter(*(W + name for name in ("ins", "del", "moveTo"))), None) is not None:
            document.warn(TRACKED)

    def margins(self, kind: str) -> None:
        """A header can change a document's meaning, as `DRAFT` does, so each is read once."""
        texts: dict[str, None] = {}
        for reference in self.root.iter(f"{W}{kind}Reference"):
            margin = self.package.xml(self.package.linked(self.part, reference))
            texts |= dict.fromkeys(self.flat(margin).split(HARD_BREAK))
            texts |= dict.fromkeys(mark.get("string", "") for mark in margin.iter("{*}textpath"))
        for text in texts:
            if not _PAGE_NUMBER.fullmatch(" ".join(text.split())[:60]):
                self.document.paragraph(text)
        self.write_pending()

    def blocks(self, parent: Element) -> None:
        for block in _find(parent, "p", "tbl", "altChunk"):
            if name_of(block) == "p":
                self.paragraph(block)
            elif name_of(block) == "tbl":
                self.table(block)
            else:
                self.document.leave_out("embedded documents")
            self.write_pending()

    def write_pending(self) -> None:
        pending, self.pending = self.pending, []
        for write in pending:
            write()

    def paragraph(self, element: Element) -> None:
        style, label, text = self.parse(element)
        heading = re.fullmatch(r"heading (\d)|title", style.get("name", ""))
        level = int(heading[1] or 1) if heading else int(style.get("outlineLvl") or 9) + 1
        if re.fullmatch(r"toc \d", style.get("name", "")):
            self.document.leave_out("lines of the table of contents")
        elif level < 10 and len(text) < 200 and text.strip():
            self.document.heading(level, f"{label or ''} {text}")
        elif label is not None:
            self.document.item(text, label)
        else:
            self.document.paragraph(text)

    def parse(self, paragraph: Element) -> tuple[Properties, str | None, str]:
        own = properties_of(paragraph.find(W + "pPr"))
        style = self.styles[own.get("pStyle", "Normal")] | own
        is_deleted = paragraph.find(f"{W}pPr/{W}rPr/{W}del") is not None
        label = None if is_deleted else self.numbering.next_label(style)
        runs: list[Run] = []
        for run in _find(paragraph, "r", "oMath"):
            if name_of(run) == "oMath":
                runs.append((word_equation(run), Look.PLAIN))
            else:
                runs += self.run(run, style)
        return style, label, join_runs(runs, self.document)

    def flat(self, parent: Element) -> str:
        parsed = map(self.parse, _find(parent, "p"))
        return HARD_BREAK.join(f"{label or ''} {text}".strip() for _, label, text in parsed)

    def run(self, run: Element, paragraph: Properties) -> Iterator[Run]:
        own = properties_of(run.find(W + "rPr"))
        look = self.look(run, paragraph | self.styles[own.get("rStyle", "")] | own)
        for child in run:
            name = name_of(child)
            if name == "t" or name in _CHARACTERS:
                yield _CHARACTERS.get(name) or child.text or "", look
            elif name == "sym":
                yield from_symbol_font(attribute(child, "font"), attribute(child, "char")), look
            elif name == "ruby":
                yield "".join(part.text or "" for part in _find(child, "t")), look
            elif name == "commentReference":
                self.document.leave_out(COMMENTS)
            elif look in (Look.HIDDEN, Look.STRUCK):
                continue
            elif (note := self.notes.pop((name, attribute(child, "id")), None)) is not None:
                self.note_count += 1
                label = f"[{self.note_count}]"
                self.pending.append(partial(self.document.item, self.flat(note), label))
                yield label, Look.PLAIN
            elif name in ("drawing", "pict", "object", "AlternateContent"):
                boxes = [partial(self.blocks, box) for box in _find(child, "txbxContent")]
                self.pending += boxes
                self.document.leave_out(PICTURES, not boxes)

    def look(self, run: Element, style: Properties) -> Look:
        colour = style.get("color")
        is_unseen = colour and blends(colour, self.behind(run, style))
        if style.get("vanish") or is_unseen or style.get("sz") in ("1", "2", "3", "4"):
            return Look.HIDDEN
        if style.get("strike") or style.get("dstrike"):
            return Look.STRUCK
        shifts = {"superscript": Look.RAISED, "subscript": Look.LOWERED}
        return shifts.get(style.get("vertAlign", ""), Look.PLAIN)

    def behind(self, run: Element, style: Properties) -> str:
        if marked := style.get("highlight") or style.get("shd"):
            return from_name(marked)
        for ancestor in run.iterancestors():
            name = name_of(ancestor)
            if name in ("txbxContent", "hdr", "ftr") or ancestor in self.near_artwork:
                return UNKNOWN
            if name in ("tc", "tbl"):
                own = properties_of(ancestor.find(f"{W}{name}Pr"))
                if shade := own.get("shd") or self.styles[own.get("tblStyle", "")].get("shd"):
                    return shade
        return self.paper

    def table(self, table: Element) -> None:
        rows = [row for row in _find(table, "tr") if row.find(f"{W}trPr/{W}del") is None]
        if all(len(list(_find(row, "tc"))) == 1 for row in rows):
            for row in rows:  # A box drawn around ordinary text.
                self.blocks(row)
            return
        cells: list[list[Cell]] = []
        above: dict[int, str] = {}
        header_rows = 0
        for row in rows:
            settings = properties_of(row.find(W + "trPr"))
            header_rows += header_rows == len(cells) and bool(settings.get("tblHeader"))
            column = int(settings.get("gridBefore") or 0)
            cells.append([Cell("", column)])
            for cell in _find(row, "tc"):
                merging = properties_of(cell.find(W + "tcPr"))
                if merging.get("vMerge") not in ("1", "continue"):
                    above[column] = self.flat(cell)
                cells[-1].append(Cell(above.get(column, ""), int(merging.get("gridSpan") or 1)))
                column += cells[-1][-1].columns
        bold = [
            [cell.find(f".//{W}r/{W}rPr/{W}b") is not None for cell in _find(row, "tc")]
            for row in rows[:2]
        ]
        is_marked = 0 < header_rows < len(rows) or bold == [[True, False]] * 2
        self.document.table(grid_of(cells), header_rows if is_marked else None)


def _find(parent: Element, *names: str) -> Iterator[Element]:
    """The outermost elements of these names, through wrappers such as links and insertions."""
    for child in parent:
        name = name_of(child)
        if name in names:
            yield child
        elif name not in _SKIPPED:
            yield from _find(child, *names)


def _near_artwork(root: Element) -> set[Element]:
    """The paragraphs that may share a page with a picture or shape behind the text."""
    pages: list[list[Element]] = [[]]
    painted = set()
    for element in root.iter(W + "p", W + "br", W + "lastRenderedPageBreak", *_FLOATING):
        name = name_of(element)
        if name == "p":
            pages[-1].append(element)
        elif name == "lastRenderedPageBreak" or element.get(W + "type") == "page":
            pages.append(list(element.iterancestors(W + "p")))
        elif element.get("behindDoc") in TRUE or "z-index:-" in element.get("style", ""):
            painted.add(len(pages) - 1)
    return {paragraph for index in painted for paragraph in pages[index]}
