"""Which elements a page's own styles hide, strike out, raise or lower."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

Style = dict[str, str]

_DECLARATION = re.compile(
    r"(?:^|;)\s*(display|visibility|opacity|font-size|color|background(?:-color|-image)?|left|top"
    r"|text-indent|(?:max-)?height|overflow|text-decoration(?:-line)?|vertical-align|mso-hide)"
    r"\s*:([^;]*)"
)
_ZERO = re.compile(r"0*\.?0+(?:[a-z]+|%)?")
_FAR_AWAY = re.compile(r"-\d{3,}")
_WHITE = re.compile(r"white|#fff(?:fff)?|rgb\(255, ?255, ?255\)")


class Styles:
    def __init__(self, tree: LexborHTMLParser, stylesheet: str = "") -> None:
        sheets = [
            node.text() for node in tree.css("style") if node.attributes.get("media") != "print"
        ]
        self._by_node: dict[int, Style] = {}
        # A stylesheet that is not in the file may paint any background.
        self._knows_backgrounds = not tree.css_first("link[rel=stylesheet]")
        rules = _rules("\n".join([stylesheet, *sheets]))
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
                style = {name: value.lower(), **style}
        inline = attributes.get("style")
        return style | _declarations(inline) if inline else style

    def hides(self, node: LexborNode, style: Style) -> bool:
        if not style:
            return False
        is_clipped = style.get("overflow") == "hidden" and any(
            _ZERO.fullmatch(style.get(name, "")) for name in ("height", "max-height")
        )
        # Containers set these too, for children that override them.
        is_illegible = bool(node.text(deep=False).strip() or node.tag in ("p", "span")) and (
            bool(_ZERO.fullmatch(style.get("font-size", "")))
            or style.get("font-size") in ("1px", "1pt")
            or self._blends_in(node, style.get("color", ""))
        )
        return (
            is_clipped
            or is_illegible
            or style.get("display") == "none"
            or style.get("visibility") in ("hidden", "collapse")
            or style.get("mso-hide") == "all"
            or bool(_ZERO.fullmatch(style.get("opacity", "")))
            or any(_FAR_AWAY.match(style.get(name, "")) for name in ("left", "top", "text-indent"))
        )

    def _blends_in(self, node: LexborNode, colour: str) -> bool:
        if not colour or colour == "transparent":
            return bool(colour)
        ancestor: LexborNode | None = node
        while ancestor is not None and ancestor.is_element_node:
            for name, value in self.of(ancestor).items():
                if name.startswith("background") and value not in ("none", "transparent"):
                    both_white = _WHITE.fullmatch(value) and _WHITE.fullmatch(colour)
                    return bool(both_white) or (value == colour and colour.startswith("#"))
            ancestor = ancestor.parent
        return self._knows_backgrounds and bool(_WHITE.fullmatch(colour))


def _declarations(text: str) -> Style:
    return {
        name: value.replace("!important", "").strip()
        for name, value in _DECLARATION.findall(text.lower())
    }


def _rules(sheet: str) -> Iterator[tuple[str, Style]]:
    """The rules that apply on a wide screen."""
    sheet = re.sub(r"/\*.*?(?:\*/|$)|<!--|-->", "", sheet, flags=re.DOTALL)
    preludes: list[str] = []
    start = 0
    for brace in re.finditer(r"[{}]", sheet):
        text, start = sheet[start : brace.start()], brace.end()
        if brace[0] == "{":
            preludes.append(text.rpartition(";")[2].strip())
        elif preludes:
            selectors = preludes.pop()
            applies = len(preludes) < 5 and all(map(_applies, preludes))
            if applies and not selectors.startswith("@") and (style := _declarations(text)):
                for selector in [selectors] if "(" in selectors else selectors.split(","):
                    if not re.search(r"::|:(?:before|after|hover|focus)", selector):
                        yield selector.strip(), style


def _applies(at_rule: str) -> bool:
    is_for_others = re.search(r"print|max-(?:device-)?width|prefers-|speech", at_rule)
    return at_rule.startswith(("@media", "@layer", "@supports")) and not is_for_others


def _specificity(selector: str) -> tuple[int, int]:
    return selector.count("#"), sum(map(selector.count, ".[:"))
