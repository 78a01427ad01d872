"""Which elements a page's own styles hide, strike out, raise or lower."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from wikigate.sources.lettering.colours import WHITE, blends
from wikigate.sources.readers.web.css import (
    CLEAR,
    IMPORTANT,
    Style,
    colour_of,
    declarations_of,
    rules_of,
)

_TINY = re.compile(r"0*\.?0+(?:[a-z]+|%)?|(?:[012]?\.\d+|[12])p[xt]")
_FAINT = re.compile(r"0|0?\.0\d*|\d%")
_SHRUNK = re.compile(r"scale[xy]?\(0\)|rect\((?:[01](?:px)?[, ]*){4}\)")
_FAR_AWAY = re.compile(r"-\d{3,}")
_UNPAINTED = ("", "none", "transparent")


class Styles:
    def __init__(self, tree: LexborHTMLParser, stylesheet: str = "") -> None:
        sheets = [
            node.text() for node in tree.css("style") if node.attributes.get("media") != "print"
        ]
        self._by_node: dict[int, Style] = {}
        self._inherited: dict[int, tuple[str, str, str]] = {}
        # A stylesheet that is not in the file may paint any background, and reset any size.
        self._knows_all_styles = not tree.css_first("link[rel=stylesheet]")
        rules = [rule for sheet in (stylesheet, *sheets) if sheet for rule in rules_of(sheet)]
        self._may_be_illegible = bool(
            any(sheets) or stylesheet or tree.css_first("[style], [color]")
        )
        for selector, style in sorted(rules, key=lambda rule: _specificity(rule[0])):
            try:
                for node in tree.css(selector):
                    self._by_node.setdefault(node.mem_id, {}).update(style)
            except SelectolaxError:
                continue  # Browsers skip selectors they do not know, too.

    def of(self, node: LexborNode) -> Style:
        style = self._by_node.get(node.mem_id, {})
        attributes = node.attributes
        for attribute, name in (("color", "color"), ("bgcolor", "background")):
            if value := attributes.get(attribute):
                style = {name: re.sub("^(?=[0-9a-f]{6}$)", "#", value.lower()), **style}
        if inline := attributes.get("style"):
            style = style | declarations_of(inline)
        return style and style | {name[1:]: style[name] for name in style if name[0] == IMPORTANT}

    def hides(self, style: Style) -> bool:
        """Whether an element is hidden with all that it holds."""
        if not style:
            return False
        is_clipped = style.get("overflow") == "hidden" and any(
            _TINY.fullmatch(style.get(name, "")) for name in ("height", "max-height", "width")
        )
        return (
            is_clipped
            or style.get("display") == "none"
            or style.get("visibility") in ("hidden", "collapse")
            or style.get("mso-hide") == "all"
            or bool(_FAINT.fullmatch(style.get("opacity", "")))
            or any(_SHRUNK.fullmatch(style.get(name, "")) for name in ("clip", "transform"))
            or any(_FAR_AWAY.match(style.get(name, "")) for name in ("left", "top", "text-indent"))
            or bool(re.match(r"-\d{4}", style.get("margin-left", "")))
        )

    def is_legible(self, node: LexborNode) -> bool:
        """Whether the text directly in an element shows, in the size and colours it inherits."""
        if not self._may_be_illegible:
            return True
        size, colour, background = self._lettering(node)
        behind = colour_of(background) if background else WHITE if self._knows_all_styles else ""
        # Clear letters can be filled with the gradient behind them.
        is_clear = colour_of(colour) == CLEAR and "gradient" not in background
        return not (is_clear or _TINY.fullmatch(size) or blends(colour_of(colour), behind))

    def _lettering(self, node: LexborNode) -> tuple[str, str, str]:
        """The size, colour and background of an element's text."""
        size = colour = background = ""
        if (parent := node.parent) is not None and parent.is_element_node:
            if parent.mem_id not in self._inherited:
                self._inherited[parent.mem_id] = self._lettering(parent)
            size, colour, background = self._inherited[parent.mem_id]
        if not self._knows_all_styles:
            size = colour = ""
        style = self.of(node)
        paints = (style.get("background" + part, "") for part in ("-image", "-color", ""))
        return (
            style.get("font-size") or style.get("font", size),
            style.get("color", "blue" if node.tag == "a" else colour),
            next((paint for paint in paints if paint not in _UNPAINTED), background),
        )


def _specificity(selector: str) -> tuple[int, int]:
    return selector.count("#"), sum(map(selector.count, ".[:"))
