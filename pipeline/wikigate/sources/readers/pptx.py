"""PowerPoint decks: slides in order, with tables, chart data and speaker notes."""

from collections.abc import Iterator

from wikigate.sources import limits
from wikigate.sources.characters import HARD_BREAK
from wikigate.sources.document import COMMENTS, PICTURES, Document
from wikigate.sources.number_formats import display
from wikigate.sources.package import Element, Package, attribute, name_of
from wikigate.sources.readers.converters import word_equation
from wikigate.sources.runs import Look, Run, join_runs
from wikigate.sources.tables import Cell, grid_of

_TITLES = ("title", "ctrTitle")
_MARGINS = ("sldNum", "dt", "ftr", "hdr", "sldImg")
_PAINT = ("{*}blipFill", "{*}gradFill", "{*}spPr/{*}solidFill", "{*}fillRef", "{*}graphicFrame")
_TRUE = ("1", "true")


def read(data: bytes, document: Document) -> None:
    package = Package(data)
    part = package.main_part()
    root = package.xml(part)
    size = root.find("{*}sldSz")
    width, height = (int(attribute(size, side, "99999999")) for side in ("cx", "cy"))
    slides = root.findall("{*}sldIdLst/{*}sldId")
    limits.PAGES.check(len(slides))
    for number, entry in enumerate(slides, 1):
        slide = _Slide(package, package.linked(part, entry), document)
        if slide.root.get("show", "1") in _TRUE:
            document.position("slide", number)
            slide.write(width, height)
        else:
            document.warn(f"Slide {number} is hidden and was left out.")


class _Slide:
    def __init__(self, package: Package, part: str, document: Document) -> None:
        self.package, self.part, self.document = package, part, document
        self.root = package.xml(part)
        has_white_text = self.root.find(".//{*}rPr/*/{*}srgbClr[@val='FFFFFF']") is not None
        self.is_white = has_white_text and self.is_unpainted()

    def is_unpainted(self) -> bool:
        """Whether the slide, its layout and its master draw nothing that white text shows on."""
        layouts = self.package.related(self.part, "slideLayout")
        masters = [m for layout in layouts for m in self.package.related(layout, "slideMaster")]
        for root in [self.root, *map(self.package.xml, layouts + masters)]:
            backgrounds = {colour.get("val") for colour in root.iterfind(".//{*}bg//*[@val]")}
            if (
                not backgrounds <= {"bg1", "FFFFFF"}
                or attribute(root.find("{*}clrMap"), "bg1", "lt1") != "lt1"
                or any(root.find(".//" + path) is not None for path in _PAINT)
            ):
                return False
        return True

    def write(self, width: int, height: int) -> None:
        shapes = self.root.findall("{*}cSld/{*}spTree/*")
        for shape in sorted(shapes, key=lambda shape: _placeholder(shape) not in _TITLES):
            if _is_off_slide(shape, width, height):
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
        if attribute(shape.find("*/{*}cNvPr"), "hidden") in _TRUE:
            self.document.leave_out("hidden shapes")
        elif name in ("grpSp", "AlternateContent"):
            for child in shape if name == "grpSp" else shape[0]:
                self.shape(child)
        elif name == "pic":
            self.document.leave_out(PICTURES)
        elif name == "graphicFrame":
            self.frame(shape)
        elif role in _TITLES:
            self.document.heading(1, self.text(shape))
        elif role in _MARGINS:
            self.document.leave_out("slide footers", role == "ftr" and bool(self.text(shape)))
        else:
            for paragraph in shape.iterfind("{*}txBody/{*}p"):
                bullets = {name_of(child) for child in paragraph.iterfind("{*}pPr/*")}
                is_item = bullets & {"buChar", "buAutoNum"} or (
                    role in ("body", "obj") and "buNone" not in bullets
                )
                write = self.document.item if is_item else self.document.paragraph
                write(join_runs(_runs(paragraph, self.is_white), self.document))

    def text(self, parent: Element) -> str:
        return HARD_BREAK.join(
            join_runs(_runs(p, self.is_white), self.document) for p in parent.iter("{*}p")
        )

    def frame(self, frame: Element) -> None:
        if (table := frame.find(".//{*}tbl")) is not None:
            rows = (
                [
                    Cell(self.text(cell), int(cell.get("gridSpan", 1)), int(cell.get("rowSpan", 1)))
                    for cell in row.iterfind("{*}tc")
                    if cell.get("hMerge") not in _TRUE and cell.get("vMerge") not in _TRUE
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


def _is_off_slide(shape: Element, width: int, height: int) -> bool:
    corner, size = shape.find("*/{*}xfrm/{*}off"), shape.find("*/{*}xfrm/{*}ext")
    x, y = (int(attribute(corner, axis, "0")) for axis in "xy")
    wide, high = (int(attribute(size, axis, "0")) for axis in ("cx", "cy"))
    return x >= width or y >= height or x + wide < 0 or y + high < 0


def _runs(paragraph: Element, is_on_white: bool) -> Iterator[Run]:
    for run in paragraph.iter("{*}r", "{*}fld", "{*}br", "{*}oMath"):
        if name_of(run) == "oMath":
            yield word_equation(run), Look.PLAIN
        if "/math}" in str(run.tag):
            continue
        style = run.find("{*}rPr")
        shift = float(attribute(style, "baseline", "0").rstrip("%"))
        look = Look.RAISED if shift > 0 else Look.LOWERED if shift < 0 else Look.PLAIN
        if attribute(style, "strike", "noStrike") != "noStrike":
            look = Look.STRUCK
        is_clear = run.find("{*}rPr/{*}solidFill/*/{*}alpha[@val='0']") is not None
        is_white = run.find("{*}rPr/{*}solidFill/{*}srgbClr[@val='FFFFFF']") is not None
        if is_clear or (is_white and is_on_white) or int(attribute(style, "sz", "1800")) <= 200:
            look = Look.HIDDEN
        yield HARD_BREAK if name_of(run) == "br" else run.findtext("{*}t") or "", look
