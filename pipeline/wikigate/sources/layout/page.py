"""What stands on a page. Distances are in points, from the top left of the upright text."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from wikigate.sources.wrapping import BULLET, NUMBERED


@dataclass(slots=True)
class Span:
    """Words on one baseline with no wide gap between them. `order` is the order of drawing."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    order: int
    is_bold: bool = False
    # How far below the baseline the last line lies, in a wrapped table row.
    depth: float = 0

    @property
    def width(self) -> float:
        return self.right - self.left


class Rule(NamedTuple):
    """A horizontal or vertical line."""

    position: float
    start: float
    end: float


@dataclass
class Table:
    rows: list[list[str]]
    place: Span


@dataclass
class Page:
    label: str
    height: float
    spans: list[Span] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    # Text that runs in another direction, such as a watermark.
    asides: list[str] = field(default_factory=list)


def lines_of(spans: Iterable[Span]) -> list[list[Span]]:
    """Spans that share a baseline, top to bottom and left to right."""
    lines: list[list[Span]] = []
    for span in sorted(spans, key=lambda span: span.baseline):
        first = lines[-1][0] if lines else None
        if first and span.baseline - first.baseline < 0.45 * min(span.size, first.size):
            lines[-1].append(span)
        else:
            lines.append([span])
    for line in lines:
        line.sort(key=lambda span: span.left)
    return lines


def joined(spans: list[Span]) -> Span:
    if len(spans) == 1:
        return spans[0]
    main = max(spans, key=lambda span: len(span.text))
    return Span(
        " ".join(span.text for span in spans),
        min(span.left for span in spans),
        max(span.right for span in spans),
        main.baseline,
        main.size,
        spans[0].order,
        all(span.is_bold for span in spans),
        main.depth,
    )


def is_list_mark(text: str) -> bool:
    return " " not in text and bool(
        text == "o" or BULLET.fullmatch(text + " ") or NUMBERED.match(text + " Word")
    )
