"""Word's formatting: inherited styles, and the numbers that it computes for lists and clauses."""

import re

from wikigate.sources.lettering.colours import UNKNOWN, WHITE
from wikigate.sources.lettering.counters import counter_text
from wikigate.sources.readers.package import Element, Package, attribute, name_of

Properties = dict[str, str]

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_COUNTERS = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}


def properties_of(element: Element | None) -> Properties:
    """A `w:pPr`, `w:rPr` or similar, flattened. A property that is switched off is empty."""
    found: Properties = {}
    for child in element if element is not None else ():
        name, value = name_of(child), child.get(W + "val", "1")
        if name == "numPr":
            found |= {name_of(part): part.get(W + "val", "") for part in child}
        elif name == "shd":
            is_patterned = value not in ("clear", "nil", "1")
            found[name] = UNKNOWN if is_patterned else _colour(child, "fill", "themeFill")
        elif name == "color":
            found[name] = _colour(child, "val", "themeColor")
        elif name == "outlineLvl":
            found[name] = value
        else:
            found[name] = "" if value in ("0", "false", "off", "none") else value
    return found


def _colour(element: Element, key: str, theme_key: str) -> str:
    """Word stores the theme's colour beside its name, but other writers store black or nothing."""
    value, theme = attribute(element, key).replace("auto", ""), attribute(element, theme_key)
    if not theme or value not in ("", "000000") or theme in ("text1", "dark1"):
        return value or (UNKNOWN if theme else "")
    is_shaded = any(name.endswith("Shade") for name in element.keys())  # noqa: SIM118
    return WHITE if theme in ("background1", "light1") and not is_shaded else UNKNOWN


class Styles:
    def __init__(self, package: Package, part: str) -> None:
        self._styles = {
            attribute(style, "styleId"): style
            for styles in package.related(part, "styles")
            for style in package.xml(styles).iterfind(W + "style")
        }
        self._resolved: dict[str, Properties] = {}

    def __getitem__(self, identifier: str) -> Properties:
        if identifier not in self._resolved:
            self._resolved[identifier] = {}  # Ends a cycle of `basedOn`.
            if (style := self._styles.get(identifier)) is not None:
                self._resolved[identifier] = (
                    self[attribute(style.find(W + "basedOn"), "val")]
                    | properties_of(style.find(W + "pPr"))
                    | properties_of(style.find(W + "rPr"))
                    | {"name": attribute(style.find(W + "name"), "val").lower()}
                )
                if any(properties_of(p).get("shd") for p in style.iter(W + "tcPr", W + "tblPr")):
                    self._resolved[identifier]["shd"] = UNKNOWN  # It may be for some rows only.
        return self._resolved[identifier]


class Numbering:
    def __init__(self, package: Package, part: str) -> None:
        self._lists: dict[str, Element] = {}
        self._definitions: dict[str, dict[int, Element]] = {}
        self._counters: dict[str, dict[int, int]] = {}
        self._started: set[tuple[str, int]] = set()
        for root in map(package.xml, package.related(part, "numbering")):
            self._lists |= {attribute(entry, "numId"): entry for entry in root.iterfind(W + "num")}
            for entry in root.iterfind(W + "abstractNum"):
                self._definitions[attribute(entry, "abstractNumId")] = _levels(entry)

    def next_label(self, paragraph: Properties) -> str | None:
        """The paragraph's number, such as `4.2`; empty for a bullet; None outside lists."""
        identifier, depth = paragraph.get("numId", ""), int(paragraph.get("ilvl") or 0)
        if (entry := self._lists.get(identifier)) is None:
            return None
        definition = attribute(entry.find(W + "abstractNumId"), "val")
        levels = self._definitions.get(definition, {}) | _levels(entry)
        if depth not in levels:
            return ""
        counters = self._counters.setdefault(definition, {})
        restart = entry.find(f"{W}lvlOverride[@{W}ilvl='{depth}']/{W}startOverride")
        if restart is not None and (identifier, depth) not in self._started:
            self._started.add((identifier, depth))
            counters[depth] = int(attribute(restart, "val", "1"))
        else:
            counters[depth] = counters.get(depth, _start(levels[depth]) - 1) + 1
        for deeper in [level for level in counters if level > depth]:
            del counters[deeper]
        own = properties_of(levels[depth])

        def counter(match: re.Match[str]) -> str:
            level = levels.get(int(match[1]) - 1, levels[depth])
            style = "" if own.get("isLgl") else attribute(level.find(W + "numFmt"), "val")
            number = counters.setdefault(int(match[1]) - 1, _start(level))
            return counter_text(number, _COUNTERS.get(style, "1"))

        is_numbered = own.get("numFmt", "decimal") not in ("bullet", "")
        return re.sub(r"%(\d)", counter, own.get("lvlText", "")) if is_numbered else ""


def _levels(entry: Element) -> dict[int, Element]:
    return {int(attribute(level, "ilvl", "0")): level for level in entry.iter(W + "lvl")}


def _start(level: Element) -> int:
    return int(attribute(level.find(W + "start"), "val", "1"))
