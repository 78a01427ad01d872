"""PowerPoint decks: slides in order, with tables, chart data and speaker notes."""

from collections.abc import Iterator
from functools import cache, partial

from wikigate.sources.document import COMMENTS, PICTURES, Document
from wikigate.sources.guards import limits
from wikigate.sources.lettering.characters import HARD_BREAK
from wikigate.sources.lettering.colours import UNKNOWN, blends
from wikigate.sources.lettering.runs import Look, Run, join_runs
from wikigate.sources.readers.converters import word_equation
from wikigate.sources.readers.office.pptx.backdrop import Backdrop, Design
from wikigate.sources.readers.package import TRUE, Element, Package, attribute, name_of
from wikigate.sources.tables.cells import Cell, grid_of
from wikigate.sources.tables.number_formats import display

_TITLES = ("title", "ctrTitle")
_MARGINS = ("sldNum", "dt", "ftr", "hdr", "sldImg")


def read(data: bytes, document: Document) -> None:
    package = Package(data)
    part = package.main_part()
    root = package.xml(part)
    size = root.find("{*}sldSz")
    width, height = (int(attribute(size, side, "99999999")) for side in ("cx", "cy"))
    slides = root.findall("{*}sldIdLst/{*}sldId")
    limits.PAGES.check(len(slides))
    design_of = cache(partial(Design, package))
    for number, entry in enumerate(slides, 1):
        linked = package.linked(part, entry)
        design = design_of(*package.related(linked, "slideLayout"))
        slide = _Slide(package, linked, design, document)
        if slide.root.get("show", "1") in TRUE:
            document.position("slide", number)
            slide.write(width, height)
        else:
            document.warn(f"Slide {number} is hidden and was left out.")


class _Slide:
    def __init__(self, package: Package, part: str, design: Design, document: Document) -> None:
        self.package, self.part, self.document = package, part, document
        self.root = package.xml(part)
        self.backdrop = Backdrop(self.root, design)

    def write(self, width: int, height: int) -> None:
        shapes = self.backdrop.in_reading_order()
        for shape in sorted(shapes, key=lambda shape: _placeholder(shape) not in _TITLES):
            box = self.backdrop.box(shape)
            if box and (box.left >= width or box.top >= height or min(box.right, box.bottom) < 0):
                self.document.leave_out("hidden shapes outside the slide")
            else:
                self.shape(shape)
        for notes in self.package.related(self.part, "notesSlide"):
            for shape in self.package.xml(notes).iter("{*}sp"):
                if _placeholder(shape) not in _MARGINS and (text := self.text(shape).strip()):
                    self.document.paragraph(f"Speaker notes: {text}")
        for comments in self.package.related(self.part, "comments"):
            self.document.leave_out(COMMENTS, len(self.package.xml(comments)))

    def shape(self, shape: Element) -> None:
        name, role = name_of(shape), _placeholder(shape)
        if attribute(shape.find("*/{*}cNvPr"), "hidden") in TRUE:
            self.document.leave_out("hidden shapes")
        elif name in ("grpSp", "AlternateContent"):
            for child in shape if name == "grpSp" else shape[0]:
                self.shape(child)
        elif name == "pic":
            self.document.leave_out(PICTURES)
        elif name == "graphicFrame":
            self.frame(shape)
        elif role in _TITLES:
            self.document.heading(1, self.text(shape, self.backdrop.behind(shape)))
        elif role in _MARGINS:
            self.document.leave_out("slide footers", role == "ftr" and bool(self.text(shape)))
        elif name == "sp":
            behind = self.backdrop.behind(shape)
            for paragraph in shape.iterfind("{*}txBody/{*}p"):
                bullets = {name_of(child) for child in paragraph.iterfind("{*}pPr/*")}
                is_item = bullets & {"buChar", "buAutoNum"} or (
                    role in ("body", "obj") and "buNone" not in bullets
                )
                write = self.document.item if is_item else self.document.paragraph
                write(join_runs(self.runs(paragraph, behind), self.document))

    def text(self, parent: Element, behind: str = UNKNOWN) -> str:
        return HARD_BREAK.join(
            join_runs(self.runs(p, behind), self.document) for p in parent.iter("{*}p")
        )

    def runs(self, paragraph: Element, behind: str) -> Iterator[Run]:
        usual = paragraph.find("{*}pPr/{*}defRPr")
        for run in paragraph.iter("{*}r", "{*}fld", "{*}br", "{*}oMath"):
            if name_of(run) == "oMath":
                yield word_equation(run), Look.PLAIN
            elif name_of(run) == "br":
                yield HARD_BREAK, Look.PLAIN
            elif "/math}" not in str(run.tag):
                yield run.findtext("{*}t") or "", self.look(run.find("{*}rPr"), usual, behind)

    def look(self, style: Element | None, usual: Element | None, behind: str) -> Look:
        is_clear = style is not None and bool(style.findall("{*}solidFill/*/{*}alpha[@val='0']"))
        is_set_off = style is not None and bool(style.findall("{*}highlight"))
        colour = self.backdrop.colour(style) or self.backdrop.colour(usual) or UNKNOWN
        size = int(attribute(style, "sz") or attribute(usual, "sz", "1800"))
        if is_clear or size <= 200 or (blends(colour, behind) and not is_set_off):
            return Look.HIDDEN
        if attribute(style, "strike", "noStrike") != "noStrike":
            return Look.STRUCK
        shift = float(attribute(style, "baseline", "0").rstrip("%"))
        return Look.RAISED if shift > 0 else Look.LOWERED if shift < 0 else Look.PLAIN

    def cell(self, cell: Element) -> Cell:
        text = self.text(cell, self.backdrop.colour(cell.find("{*}tcPr")) or UNKNOWN)
        return Cell(text, int(cell.get("gridSpan", 1)), int(cell.get("rowSpan", 1)))

    def frame(self, frame: Element) -> None:
        if (table := frame.find(".//{*}tbl")) is not None:
            rows = (
                [
                    self.cell(cell)
                    for cell in row.iterfind("{*}tc")
                    if cell.get("hMerge") not in TRUE and cell.get("vMerge") not in TRUE
                ]
                for row in table.iterfind("{*}tr")
            )
            self.document.table(grid_of(rows))
        elif (chart := frame.find(".//{*}chart")) is not None:
            self.chart(self.package.xml(self.package.linked(self.part, chart)))
        elif (diagram := frame.find(".//{*}relIds")) is not None:
            root = self.package.xml(self.package.linked(self.part, diagram, "dm"))
            for point in root.iter("{*}pt"):
                self.document.item(self.text(point))
        else:
            self.document.leave_out("embedded objects")

    def chart(self, root: Element) -> None:
        for title in root.iter("{*}title"):
            self.document.line(self.text(title))
        for series in root.iter("{*}ser"):
            name = " ".join(value.text or "" for value in series.iterfind("{*}tx//{*}v"))
            categories = _points(series, "cat", "xVal")
            for index, value in _points(series, "val", "yVal").items():
                self.document.table([["", name], [categories.get(index, ""), value]], 1)


def _points(series: Element, *names: str) -> dict[str, str]:
    points: dict[str, str] = {}
    for data in series.iterchildren(*("{*}" + name for name in names)):
        code = data.findtext(".//{*}formatCode")
        for point in data.iter("{*}pt"):
            value = point.findtext("{*}v") or ""
            if code and value.lstrip("-")[:1].isdigit():
                value = display(float(value), code)
            points.setdefault(point.get("idx", ""), value)
    return points


def _placeholder(shape: Element) -> str:
    placeholder = shape.find("*/{*}nvPr/{*}ph")
    return "" if placeholder is None else placeholder.get("type", "obj")
