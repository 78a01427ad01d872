"""Where a slide's shapes stand, and the colour behind their text."""

from functools import cached_property
from typing import NamedTuple

from wikigate.sources.lettering.colours import UNKNOWN, WHITE, from_name
from wikigate.sources.readers.package import Element, Package, attribute, name_of

_FILLS = ("solidFill", "noFill", "gradFill", "blipFill", "pattFill", "grpFill")
_MOST_SHAPES = 300


class Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    def shares_columns(self, other: "Box") -> bool:
        return self.left < other.right and other.left < self.right

    def overlaps(self, other: "Box") -> bool:
        return self.shares_columns(other) and self.top < other.bottom and other.top < self.bottom

    def holds(self, other: "Box") -> bool:
        return (self.left <= other.left and other.right <= self.right) and (
            self.top <= other.top and other.bottom <= self.bottom
        )


class Design:
    """A layout with its master and theme, which slides share."""

    def __init__(self, package: Package, *layouts: str) -> None:
        masters = [part for layout in layouts for part in package.related(layout, "slideMaster")]
        self.roots = [package.xml(part) for part in (*layouts, *masters)]
        self.theme = {
            name_of(slot): attribute(slot[0], "lastClr") or attribute(slot[0], "val")
            for master in masters
            for theme in package.related(master, "theme")
            for slot in package.xml(theme).iterfind("{*}themeElements/{*}clrScheme/*")
            if len(slot)
        }


class Backdrop:
    def __init__(self, slide: Element, design: Design) -> None:
        self._roots, self._theme = [slide, *design.roots], design.theme
        self.shapes = slide.findall("{*}cSld/{*}spTree/*")
        self._names: dict[str, str] = {}
        for root in reversed(self._roots):
            for names in (*root.iterfind("{*}clrMap"), *root.iterfind("*/{*}overrideClrMapping")):
                self._names = dict(names.items())

    def in_reading_order(self) -> list[Element]:
        """The order of drawing, but that a shape is read before any that stands below it."""
        if len(self.shapes) > _MOST_SHAPES:
            return self.shapes
        placed: list[tuple[Element, Box | None]] = []
        for shape in self.shapes:
            box = self.box(shape)
            below = (
                index
                for index, (_, other) in enumerate(placed)
                if box and other and box.shares_columns(other) and box.bottom <= other.top
            )
            placed.insert(next(below, len(placed)), (shape, box))
        return [shape for shape, _ in placed]

    def box(self, shape: Element) -> Box | None:
        for source in self._lineage(shape):
            for place in (*source.iterfind("*/{*}xfrm"), *source.iterfind("{*}xfrm")):
                x, y = (int(attribute(place.find("{*}off"), axis, "0")) for axis in "xy")
                wide, high = (int(attribute(place.find("{*}ext"), f"c{a}", "0")) for a in "xy")
                return Box(x, y, x + wide, y + high)
        return None

    def colour(self, properties: Element | None) -> str | None:
        """What these properties fill with: empty for nothing, and None if they do not say."""
        for fill in properties if properties is not None else ():
            if name_of(fill) in _FILLS:
                return "" if name_of(fill) == "noFill" else self._plain_colour(fill)
        return None

    def behind(self, shape: Element) -> str:
        if own := self._fill(shape):
            return own
        # A shape in a group is placed by the group's own scale, so the group stands for it.
        outer = [shape, *shape.iterancestors("{*}grpSp", "{*}AlternateContent")][-1]
        if len(self.shapes) > _MOST_SHAPES or (outer is not shape and self._fill(outer)):
            return UNKNOWN
        box, order = self.box(outer), self.shapes.index(outer)
        for index, place, colour in reversed(self._painted):
            if index < order and not (box and place and not place.overlaps(box)):
                return colour if box and place and place.holds(box) else UNKNOWN
        for root in self._roots:
            for background in root.iterfind("{*}cSld/{*}bg/*"):
                if background.get("idx") == "1001":  # The theme's first, plain background.
                    return self._plain_colour(background)
                return self.colour(background) or UNKNOWN
        return WHITE

    @cached_property
    def _painted(self) -> list[tuple[int, Box | None, str]]:
        """From back to front. The placeholders of a layout or master are not drawn."""
        inherited = [
            (-1, shape)
            for root in reversed(self._roots[1:])
            for shape in root.iterfind("{*}cSld/{*}spTree/*")
            if shape.find("*/{*}nvPr/{*}ph") is None
        ]
        return [
            (index, self.box(shape), colour if _is_upright_rectangle(shape) else UNKNOWN)
            for index, shape in [*inherited, *enumerate(self.shapes)]
            if (colour := self._fill(shape))
        ]

    def _fill(self, shape: Element) -> str:
        if name_of(shape) == "grpSp":
            return UNKNOWN if any(map(self._fill, shape)) else ""
        if name_of(shape) != "sp":
            return UNKNOWN if name_of(shape) in ("pic", "graphicFrame", "AlternateContent") else ""
        for source in self._lineage(shape):
            if (colour := self.colour(source.find("{*}spPr"))) is not None:
                return colour
            if attribute(source.find("{*}style/{*}fillRef"), "idx", "0") != "0":
                return UNKNOWN
        return ""

    def _plain_colour(self, fill: Element) -> str:
        if name_of(fill) not in ("solidFill", "bgRef") or len(fill) != 1 or len(fill[0]):
            return UNKNOWN
        value = fill[0].get("val", "")
        if name_of(fill[0]) == "schemeClr":
            return self._theme.get(self._names.get(value, value), UNKNOWN)
        return from_name(value)

    def _lineage(self, shape: Element) -> list[Element]:
        """The shape, then the placeholders of the layout and master that it inherits from."""
        lineage = [shape]
        for root, key in zip(self._roots[1:], ("idx", "type"), strict=False):
            if (own := lineage[-1].find("*/{*}nvPr/{*}ph")) is not None:
                lineage += [
                    parent
                    for parent in root.iterfind("{*}cSld/{*}spTree/{*}sp")
                    for other in parent.iterfind("*/{*}nvPr/{*}ph")
                    if other.get(key, "body") == own.get(key, "body").replace("ctrT", "t")
                ][:1]
        return lineage


def _is_upright_rectangle(shape: Element) -> bool:
    return attribute(shape.find("*/{*}prstGeom"), "prst") in ("rect", "roundRect") and (
        attribute(shape.find("*/{*}xfrm"), "rot", "0") == "0"
    )
