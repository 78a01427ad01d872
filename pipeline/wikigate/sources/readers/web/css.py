"""Which elements a page's own styles hide, strike out, raise or lower."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from wikigate.sources.lettering.colours import WHITE, blends

Style = dict[str, str]

_DECLARATION = re.compile(
    r"(?:^|;)\s*(display|visibility|opacity|font(?:-size)?|color|background(?:-color|-image)?|left|top"
    r"|text-indent|margin-left|(?:max-)?height|width|overflow|clip|transform|mso-hide"
    r"|text-decoration(?:-line)?|vertical-align)"
    r"\s*:([^;]*)"
)
_TINY = re.compile(r"0*\.?0+(?:[a-z]+|%)?|(?:[012]?\.\d+|[12])p[xt]")
_FAINT = re.compile(r"0|0?\.0\d*|\d%")
_SHRUNK = re.compile(r"scale[xy]?\(0\)|rect\((?:[01](?:px)?[, ]*){4}\)")
_FAR_AWAY = re.compile(r"-\d{3,}")
_RGB = re.compile(r"rgba?\( *(\d+)[, ]+(\d+)[, ]+(\d+)(?:[,/ ]+1)? *\)")
_CLEAR = re.compile(r"transparent|(?:rgb|hsl)a?\((?:[^,/ ]+[,/ ]+){3}0(?:\.0+)?\)")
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
        rules = _rules("\n".join([stylesheet, *sheets]))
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
                style = {name: value.lower(), **style}
        inline = attributes.get("style")
        return style | _declarations(inline) if inline else style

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
        behind = _hex(background or ("white" if self._knows_all_styles else ""))
        # Clear letters can be filled with the gradient behind them.
        is_clear = _CLEAR.fullmatch(colour) and "gradient" not in background
        return not (is_clear or _TINY.fullmatch(size) or blends(_hex(colour), behind))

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


def _hex(colour: str) -> str:
    if channels := _RGB.fullmatch(colour):
        return "".join(f"{int(channel):02x}" for channel in channels.groups())
    if len(colour) == 4 and colour[0] == "#":
        return "".join(digit * 2 for digit in colour[1:])
    return {"white": WHITE, "black": "000000"}.get(colour, colour.lstrip("#"))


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
