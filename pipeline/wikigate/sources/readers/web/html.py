"""HTML as a browser shows it, without the site around the page."""

import re
from itertools import accumulate

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from wikigate.sources.decoding import decode
from wikigate.sources.document import HIDDEN, PICTURES, STRUCK, Document
from wikigate.sources.guards import limits
from wikigate.sources.lettering.characters import HARD_BREAK, subscript, superscript
from wikigate.sources.lettering.counters import counter_text
from wikigate.sources.readers.web.css import Style
from wikigate.sources.readers.web.navigation import is_navigation
from wikigate.sources.readers.web.styles import Styles
from wikigate.sources.tables.cells import Cell, grid_of

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
BLOCKS = {
    "address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details",
    "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hgroup",
    "hr", "legend", "li", "main", "nav", "ol", "p", "pre", "section", "summary", "table", "tbody",
    "td", "tfoot", "th", "thead", "tr", "ul",
    *_HEADINGS,
}  # fmt: skip
_NOT_TEXT = {
    "head", "title", "style", "script", "button", "select", "datalist", "rp", "rt", "annotation",
}  # fmt: skip
_EMBEDDED = {
    "img", "svg", "canvas", "video", "audio", "iframe", "object", "embed",
}  # fmt: skip
_PICTURE_FILE = re.compile(r"(?i)\.(?:png|jpe?g|gif|svg|webp)\b")
_TYPED_INPUTS = ("text", "number", "date", "email", "tel")
# XHTML closes any element this way; to an HTML parser, `<title/>` swallows the page.
_SELF_CLOSED = re.compile(r"<(a|div|iframe|p|s|script|span|style|su[bp]|title)(\s[^<>]*)?/>")
_NESTING = re.compile(r"<(/?)(?:div|section|blockquote|[ou]l|table)[\s>]", re.IGNORECASE)
_NAVIGATION = "navigation and other parts around the page's main content"


def read(data: bytes, document: Document) -> None:
    write(decode(data), document, is_web_page=True)


def write(
    markup: str,
    document: Document,
    *,
    is_web_page: bool,
    is_mail: bool = False,
    stylesheet: str = "",
) -> None:
    limits.HTML_ELEMENTS.check(markup.count("<") - markup.count("</"))
    markup = _SELF_CLOSED.sub(r"<\1\2></\1>", markup)
    # Parsing takes time with the square of the depth, so that is checked first.
    limits.DEPTH.check(
        max(accumulate(-1 if end else 1 for end in _NESTING.findall(markup)), default=0)
    )
    try:
        tree = LexborHTMLParser(markup)
    except SelectolaxError:
        raise MemoryError from None  # No markup is invalid to it.
    del markup
    root = tree.body
    if root is None:
        return
    page = _Page(document, Styles(tree, stylesheet), is_web_page, is_mail)
    if is_web_page:
        mains = tree.css("main:not([hidden]), [role=main]:not(main)")
        if len(mains) == 1 and mains[0].text(strip=True):
            document.leave_out(_NAVIGATION, root.text(strip=True) != mains[0].text(strip=True))
            root = mains[0]
        if not root.css_first("h1"):
            title = tree.css_first("head > title")
            banner = tree.css_first("body > h1, body > header > h1")
            if title and title.text(strip=True):
                document.heading(1, title.text())
            elif banner and all(
                page.shown(node) is not None for node in (banner.parent or banner, banner)
            ):
                page.block(banner)
    page.children(root)
    page.flush()


class _Page:
    def __init__(
        self, document: Document, styles: Styles, is_web_page: bool, is_mail: bool
    ) -> None:
        self.document = document
        self.styles = styles
        self.is_web_page = is_web_page
        self.is_mail = is_mail
        self.text: list[str] = []
        self.item_number: str | None = None
        # Inside a cell or heading, blocks are only breaks in one text.
        self.is_inline = False

    def flush(self) -> None:
        if self.is_inline:
            self.text.append(HARD_BREAK)
            return
        text, self.text = "".join(self.text), []
        if self.item_number is None:
            self.document.paragraph(text)
        elif text.strip():
            self.document.item(text, self.item_number)
            self.item_number = None

    def children(self, parent: LexborNode) -> None:
        is_legible = self.styles.is_legible(parent)
        is_row = self.styles.of(parent).get("display", "").endswith(("flex", "grid"))
        for node in parent.iter(include_text=True):
            if is_row:  # Its children are boxes of their own, with or without space between.
                self.text.append(" ")
            if node.is_text_node:
                self.words(node.text_content or "", is_legible)
            elif node.is_comment_node:
                self.document.leave_out("hidden text in HTML comments")
            elif node.is_element_node and (style := self.shown(node)) is not None:
                self.element(node, style)

    def words(self, text: str, is_legible: bool) -> None:
        if is_legible or not text.strip():
            self.text.append(text)
        else:
            self.document.leave_out(HIDDEN)

    def inline(self, node: LexborNode) -> str:
        outer = self.text, self.is_inline
        self.text, self.is_inline = [], True
        self.children(node)
        text = "".join(self.text)
        self.text, self.is_inline = outer
        return text

    def shown(self, node: LexborNode) -> Style | None:
        """The element's style; None, with a note for the reviewer, if it is left out."""
        tag, style = node.tag, self.styles.of(node)
        if (
            tag in _NOT_TEXT
            or _is_decoration(node)
            or (tag == "a" and node.text(deep=False).startswith("↩"))
        ):
            return None
        decoration = style.get("text-decoration", "") + style.get("text-decoration-line", "")
        if tag in _EMBEDDED:
            reason = PICTURES
        elif self.is_web_page and is_navigation(node):
            reason = _NAVIGATION
        elif _is_hidden(node) or self.styles.hides(style):
            reason = HIDDEN
        elif tag in ("del", "s", "strike") or "line-through" in decoration:
            reason = STRUCK
        else:
            return style
        self.document.leave_out(reason)
        return None

    def element(self, node: LexborNode, style: Style) -> None:
        tag, alignment = node.tag, style.get("vertical-align")
        if tag == "br":
            self.text.append(HARD_BREAK)
        elif tag == "sup" or alignment == "super":
            self.text.append(self.raised(node))
        elif tag == "sub" or alignment == "sub":
            self.text.append(subscript(self.inline(node)))
        elif tag == "math" and (formula := _formula(node)):
            self.text.append(formula)
        elif tag == "input" and node.attributes.get("type") == "checkbox":
            self.text.append("[x] " if "checked" in node.attributes else "[ ] ")
        elif tag == "input" and node.attributes.get("type", "text") in _TYPED_INPUTS:
            self.words(f" {node.attributes.get('value') or ''} ", self.styles.is_legible(node))
        elif style.get("display") == "table-cell" and tag not in BLOCKS:
            self.text.append(f" {self.inline(node)} ")
        elif tag in BLOCKS or style.get("display") in ("block", "flex", "grid", "table-row"):
            self.flush()
            self.block(node)
            self.flush()
        else:
            self.children(node)

    def raised(self, node: LexborNode) -> str:
        text = self.inline(node)
        if "footnote-definition-label" in (node.attributes.get("class") or ""):
            self.item_number = f"[{text}]"
            return ""
        is_note = node.css_first("a[href]") or (node.parent and node.parent.tag == "a")
        return f"[{text.strip('[] ')}]" if is_note else superscript(text)

    def block(self, node: LexborNode) -> None:
        tag = node.tag or ""
        if self.is_inline:
            self.children(node)
        elif tag in _HEADINGS:
            self.document.heading(_HEADINGS[tag], self.inline(node))
        elif tag == "pre":
            self.document.code(self.inline(node))
        elif tag in ("ol", "ul"):
            self.items(node)
        elif tag == "table" and not _is_layout(node):
            self.table(node)
        elif tag == "blockquote" and self.is_mail:
            with self.document.quoting(True):
                self.children(node)
                self.flush()
        else:
            self.children(node)

    def items(self, parent: LexborNode) -> None:
        step = -1 if "reversed" in parent.attributes else 1
        count = sum(node.tag == "li" for node in parent.iter()) if step < 0 else 1
        number = _integer(parent, "start", count)
        for node in parent.iter(include_text=True):
            if node.is_text_node:
                self.words(node.text_content or "", self.styles.is_legible(parent))
            elif node.is_element_node and (style := self.shown(node)) is not None:
                if node.tag == "li":
                    self.flush()
                    number = _integer(node, "value", number)
                    label = counter_text(number, parent.attributes.get("type") or "1")
                    self.item_number = f"{label}." if parent.tag == "ol" else ""
                    number += step
                self.element(node, style)
                self.item_number = None

    def shown_children(self, parent: LexborNode) -> list[LexborNode]:
        return [n for n in parent.iter() if n.is_element_node and self.shown(n) is not None]

    def table(self, table: LexborNode) -> None:
        rows: list[list[Cell]] = []
        header_rows, has_row_names = 0, True
        for section in self.shown_children(table):
            if section.tag == "caption":
                self.document.paragraph(self.inline(section))
                continue
            for row in self.shown_children(section):
                nodes = [node for node in row.iter() if node.tag in ("td", "th")]
                cells = [self.cell(node) for node in nodes]
                tags = [node.tag for node, c in zip(nodes, cells, strict=True) if c.text.strip()]
                if len(cells) == 1 and cells[0].columns > 1 and not rows:
                    self.document.paragraph(cells[0].text)
                elif cells:
                    if header_rows == len(rows) and (section.tag == "thead" or set(tags) == {"th"}):
                        header_rows += 1
                    has_row_names &= nodes[0].tag == "th"
                    rows.append(cells)
        is_marked = 0 < header_rows < len(rows) or (has_row_names and not header_rows)
        self.document.table(grid_of(rows), header_rows if is_marked else None)

    def cell(self, node: LexborNode) -> Cell:
        text = "" if self.shown(node) is None else self.inline(node)
        return Cell(text, min(_integer(node, "colspan") or 1, 1000), _integer(node, "rowspan"))


def _integer(node: LexborNode, attribute: str, default: int = 1) -> int:
    value = (node.attributes.get(attribute) or "").strip()
    return int(value) if value.isdecimal() and len(value) < 10 else default


def _formula(node: LexborNode) -> str:
    source = node.css_first("annotation")
    return source.text() if source else node.attributes.get("alttext") or ""


def _is_decoration(node: LexborNode) -> bool:
    """An icon, badge or button: a picture whose loss is not worth a note."""
    if node.tag not in ("img", "svg"):
        return False
    attributes = node.attributes
    if (
        attributes.get("role") in ("presentation", "none")
        or attributes.get("aria-hidden") == "true"
    ):
        return True
    target = node.parent.attributes.get("href") if node.parent else None
    is_named = 0 < len((attributes.get("alt") or "").split()) <= 3
    return bool(is_named and target and not _PICTURE_FILE.search(target))


def _is_hidden(node: LexborNode) -> bool:
    return (
        "hidden" in node.attributes
        or node.tag in ("template", "noscript", "noembed", "noframes")
        or (node.tag == "dialog" and "open" not in node.attributes)
    )


def _is_layout(table: LexborNode) -> bool:
    """Mail and old sites arrange whole pages with tables."""
    if table.attributes.get("role") == "presentation":
        return True
    if any(cell.tag == "th" for part in table.iter() for row in part.iter() for cell in row.iter()):
        return False
    return bool(table.css_first("td table, td h1, td h2, td pre")) or not (
        table.css_first("td + td") and table.css_first("tr + tr, thead")
    )
