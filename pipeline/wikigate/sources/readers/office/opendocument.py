"""OpenDocument text, spreadsheets and presentations. Cells are stored as displayed."""

from collections.abc import Callable, Iterator
from functools import partial

from wikigate.errors import RefusedError
from wikigate.sources.document import COMMENTS, HIDDEN, PICTURES, TRACKED, Document
from wikigate.sources.guards import limits
from wikigate.sources.guards.refusals import PASSWORD
from wikigate.sources.lettering.characters import HARD_BREAK
from wikigate.sources.lettering.colours import WHITE, blends
from wikigate.sources.lettering.counters import counter_text
from wikigate.sources.lettering.runs import Look, Run, join_runs
from wikigate.sources.readers.package import Element, Package, attribute, name_of
from wikigate.sources.tables.sheets import HIDDEN_SHEETS, Sheet

_CHARACTERS = {"s": " ", "tab": " ", "line-break": HARD_BREAK}
_LEFT_OUT = {
    "annotation": COMMENTS,
    "image": PICTURES,
    "object": "embedded objects",
    "hidden-text": HIDDEN,
    "table-of-content": "the table of contents",
}
_NOT_TEXT = ("title", "desc", "ruby-text", "page-number", "page-count", "number", "forms")


def read(data: bytes, document: Document) -> None:
    package = Package(data)
    manifest = "META-INF/manifest.xml"
    if manifest in package and b"encryption-data" in package.read(manifest):
        raise RefusedError(PASSWORD)
    roots = [package.xml(part) for part in ("styles.xml", "content.xml") if part in package]
    body = roots[-1].findall("{*}body/*")[0]
    writer = _Writer(roots, name_of(body) == "spreadsheet", document)
    if name_of(body) == "text":
        margins = roots[0].iterfind("{*}master-styles/*/*")
        for text in dict.fromkeys(map(writer.flat, margins)):
            document.paragraph("" if text.strip().lower() == "page" else text)
    writer.blocks(body)


class _Writer:
    def __init__(self, roots: list[Element], is_spreadsheet: bool, document: Document) -> None:
        self.document, self.is_spreadsheet = document, is_spreadsheet
        self.styles: dict[str, dict[str, str]] = {}
        self.list_styles: dict[str, Element] = {}
        for root in roots:
            for style in root.iterfind("*/{*}style"):
                inherited = self.styles.get(attribute(style, "parent-style-name"), {})
                if attribute(style, "name") == "Title":
                    inherited = inherited | {"title": "true"}
                self.styles[attribute(style, "name")] = inherited | {
                    key.rpartition("}")[2]: value for part in style for key, value in part.items()
                }
            for style in root.iter("{*}list-style", "{*}outline-style"):
                self.list_styles[attribute(style, "name")] = style
        page = roots[0].find("*/{*}page-layout/{*}page-layout-properties")
        self.paper = _background({"background-color": attribute(page, "background-color")}) or WHITE
        if attribute(page, "fill", "none") != "none" or any(
            style.get("run-through") == "background" for style in self.styles.values()
        ):
            self.paper = ""
        self.counters: dict[str, list[int]] = {}
        self.pending: list[Callable[[], None]] = []
        self.label: str | None = None
        self.slides = self.cells = 0

    def style(self, element: Element) -> dict[str, str]:
        return self.styles.get(attribute(element, "style-name"), {})

    def look(self, element: Element, style: dict[str, str]) -> Look:
        colour = style.get("color", "").lstrip("#")
        if style.get("display") == "none" or (colour and blends(colour, self.behind(element))):
            return Look.HIDDEN
        if style.get("text-line-through-style", "none") != "none":
            return Look.STRUCK
        shift = style.get("text-position", "0")
        if shift.startswith(("sub", "-")):
            return Look.LOWERED
        return Look.PLAIN if shift.startswith("0") else Look.RAISED

    def behind(self, element: Element) -> str:
        for layer in (element, *element.iterancestors()):
            if name_of(layer) in ("frame", "custom-shape", "page", "master-page"):
                return ""
            if colour := _background(self.style(layer)):
                return colour
        return self.paper

    def blocks(self, parent: Element) -> None:
        for element in parent:
            name = name_of(element)
            if name in ("p", "h"):
                self.paragraph(element)
            elif name == "list":
                self.items(element, attribute(element, "style-name"), 1)
            elif name == "table":
                self.table(element)
            elif name == "page":
                self.slide(element)
            elif name == "tracked-changes" and len(element):
                self.document.warn(TRACKED)
            elif name in _LEFT_OUT or attribute(element, "display") == "none":
                self.document.leave_out(_LEFT_OUT.get(name, HIDDEN))
            elif attribute(element, "class") == "title":
                self.document.heading(1, self.flat(element))
            elif attribute(element, "class") == "notes":
                notes = self.flat(element).strip()
                self.document.paragraph(notes and f"Speaker notes: {notes}")
            else:
                self.blocks(element)

    def slide(self, page: Element) -> None:
        self.slides += 1
        if self.style(page).get("visibility") == "hidden":
            self.document.warn(f"Slide {self.slides} is hidden and was left out.")
        else:
            self.document.position("slide", self.slides)
            self.blocks(page)

    def paragraph(self, element: Element) -> None:
        text, label, self.label = self.text(element), self.label, None
        if name_of(element) == "h":
            level = int(attribute(element, "outline-level", "1"))
            label = self.next_label("Outline", level) if label is None else label
            self.document.heading(level, text and f"{label} {text}")
        elif self.style(element).get("title"):
            self.document.heading(1, text)
        elif label is not None:
            self.document.item(text, label)
        else:
            self.document.paragraph(text)
        self.write_pending()

    def write_pending(self) -> None:
        pending, self.pending = self.pending, []
        for write in pending:
            write()

    def items(self, parent: Element, style: str, level: int) -> None:
        continues = attribute(parent, "continue-numbering") == "true" or attribute(
            parent, "continue-list"
        )
        if level == 1 and not continues:
            self.counters.pop(style, None)
        for item in parent:
            if len(item) and name_of(item[0]) != "list" and name_of(item) == "list-item":
                self.label = self.next_label(style, level, attribute(item, "start-value"))
            for child in item:
                if name_of(child) == "list":
                    self.items(child, style, level + 1)
                elif name_of(child) in ("p", "h"):
                    self.paragraph(child)

    def next_label(self, style: str, level: int, restart: str = "") -> str:
        levels = list(self.list_styles.get(style, []))[:level]
        if len(levels) < level or level < 1:
            return ""
        counters = self.counters.setdefault(style, [])
        is_new = len(counters) < level
        counters[:] = counters[:level] + [
            int(attribute(entry, "start-value", "1")) for entry in levels[len(counters) :]
        ]
        counters[-1] = int(restart) if restart else counters[-1] + (not is_new)
        if not attribute(levels[-1], "num-format"):
            return ""
        numbers = [
            counter_text(number, attribute(entry, "num-format"))
            for number, entry in zip(counters, levels, strict=True)
        ][-int(attribute(levels[-1], "display-levels", "1")) :]
        prefix, suffix = attribute(levels[-1], "num-prefix"), attribute(levels[-1], "num-suffix")
        return prefix + ".".join(numbers) + suffix

    def flat(self, parent: Element) -> str:
        return HARD_BREAK.join(
            self.text(child) if name_of(child) in ("p", "h") else self.flat(child)
            for child in parent
            if not self.is_left_out(child)
        )

    def is_left_out(self, element: Element) -> bool:
        if reason := _LEFT_OUT.get(name_of(element)):
            self.document.leave_out(reason)
        return bool(reason) or name_of(element) in _NOT_TEXT

    def text(self, paragraph: Element) -> str:
        return join_runs(self.runs(paragraph, {}), self.document)

    def runs(self, element: Element, inherited: dict[str, str]) -> Iterator[Run]:
        style = inherited | self.style(element)
        look = self.look(element, style)
        yield element.text or "", look
        for child in element:
            name = name_of(child)
            if name in _CHARACTERS:
                yield _CHARACTERS[name], look
            elif name == "note" and look is not Look.HIDDEN:
                label = f"[{child.findtext('{*}note-citation')}]"
                self.pending.append(partial(self.document.item, self.flat(child), label))
                yield label, Look.PLAIN
            elif name in ("frame", "custom-shape", "g"):
                self.pending.append(partial(self.blocks, child))
            elif not self.is_left_out(child):
                yield from self.runs(child, style)
            yield child.tail or "", look

    def table(self, table: Element) -> None:
        if self.style(table).get("display") == "false":
            self.document.leave_out(HIDDEN_SHEETS)
            return
        sheet = Sheet(attribute(table, "name") if self.is_spreadsheet else "")
        for kind, hidden in (("column", sheet.hidden_columns), ("row", sheet.hidden_rows)):
            index = 0
            for element in _own(table, f"table-{kind}"):
                repeats = min(int(attribute(element, f"number-{kind}s-repeated", "1")), 2**20)
                if row := self.row(element, index, sheet):
                    self.cells += len(row) * repeats
                    limits.CELLS.check(self.cells)
                    sheet.rows |= {index + offset: row.copy() for offset in range(repeats)}
                if attribute(element, "visibility", "visible") != "visible":
                    hidden.update(range(index, index + (repeats if row else min(repeats, 1024))))
                index += repeats
        sheet.write(self.document)
        self.write_pending()

    def row(self, element: Element, index: int, sheet: Sheet) -> list[str]:
        row: list[str] = []
        column = 0
        for cell in element:
            repeats = int(attribute(cell, "number-columns-repeated", "1"))
            if name_of(cell) == "table-cell" and (text := self.flat(cell).strip()):
                limits.CELLS.check(column + repeats)
                text = join_runs([(text, self.look(cell, self.style(cell)))], self.document)
                row += [""] * (column - len(row)) + [text] * repeats
                wide, high = (
                    int(attribute(cell, f"number-{k}-spanned", "1")) for k in ("columns", "rows")
                )
                if wide * high > 1:
                    sheet.merged.append((index, column, index + high - 1, column + wide - 1))
            column += repeats
        return row


def _own(parent: Element, name: str) -> Iterator[Element]:
    """A table's rows or columns, through groups but not into nested tables."""
    for child in parent:
        if name_of(child) == name:
            yield child
        elif name_of(child).endswith(("s", "-group")):
            yield from _own(child, name)


def _background(style: dict[str, str]) -> str:
    return style.get("background-color", "").replace("transparent", "").lstrip("#")
