"""Reading order: a page cut into regions that each read from top to bottom."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise

from wikigate.sources.layout.page import Span, lines_of
from wikigate.sources.wrapping import dangles, ends_sentence, is_unspaced

_CANDIDATES = 6


def regions(spans: list[Span], depth: int = 4) -> Iterator[list[Span]]:
    for gutter in _gutters(spans) if depth else ():
        bands = [(band, _sides(band, gutter)) for band in _bands(spans, gutter)]
        if not any(sides for _, sides in bands):
            continue
        for is_split, group in groupby(bands, key=lambda band: bool(band[1])):
            if is_split:
                parts = [side for _, sides in group for side in sides]
            else:
                parts = [[span for band, _ in group for span in band]]
            for part in parts:
                yield from regions(part, depth - 1)
        return
    yield spans


def _is_prose(span: Span) -> bool:
    return span.width > 8 * span.size and (" " in span.text or any(map(is_unspaced, span.text[:3])))


def _gutters(spans: list[Span]) -> list[float]:
    """The left edges that several lines share, with prose ending before them."""
    first_end = min((span.right for span in spans if _is_prose(span)), default=float("inf"))
    edges = Counter(round(span.left / 3) * 3 for span in spans if span.left > first_end)
    return sorted(edge - 3 for edge, count in edges.most_common(_CANDIDATES) if count > 1)


def _bands(spans: list[Span], gutter: float) -> Iterator[list[Span]]:
    """Runs of lines that leave the gutter free, between the lines that cross it."""
    band: list[Span] = []
    for line in lines_of(spans):
        crosses = any(span.left < gutter < span.right for span in line)
        if band and (crosses or line[0].baseline - band[-1].baseline > 3.5 * line[0].size):
            yield band
            band = []
        if crosses:
            yield line
        else:
            band += line
    if band:
        yield band


def _sides(band: list[Span], gutter: float) -> list[list[Span]]:
    """The band's two columns; none if it is rather a table, or has one side only."""
    left = [span for span in band if span.right <= gutter]
    right = [span for span in band if span.left >= gutter]
    if len(left) < 2 or len(right) < 2 or len(left) + len(right) < len(band):
        return []
    if min(_lines_level_with(left, right), _lines_level_with(right, left)) < 2:
        return []
    drawn = sorted(band, key=lambda span: span.order)
    switches = sum((a.left < gutter) != (b.left < gutter) for a, b in pairwise(drawn))
    shares = [sum(map(_is_prose, side)) / len(lines_of(side)) for side in (left, right)]
    jump = max(a.baseline - b.baseline for a, b in pairwise(drawn)) / drawn[0].size
    has_prose = any(sum(map(_is_prose, side)) > 1 for side in (left, right)) and max(shares) >= 0.5
    if switches <= 2 and has_prose and jump > 0.9:
        return [left, right]
    # Drawn line by line across the page: both sides must read on like prose.
    is_single = len(left) < 1.3 * len(lines_of(left))
    if is_single and min(shares) >= 0.6 and _flows(left) and _flows(right):
        # Table cells are drawn in pairs that start level, each down to its end.
        tops = [next(run) for _, run in groupby(drawn, key=lambda span: span.left < gutter)]
        level = [abs(a.baseline - b.baseline) < a.size for a, b in pairwise(tops)]
        return [] if jump > 0.9 and any(level[1:]) else [left, right]
    return []


def _lines_level_with(side: list[Span], other: list[Span]) -> int:
    """How many lines of one side stand beside the other."""
    top, bottom = other[0].baseline - other[0].size, other[-1].baseline + other[-1].size
    return sum(top < line[0].baseline < bottom for line in lines_of(side))


def _flows(side: list[Span]) -> bool:
    wraps = sum(
        dangles(above.text) or below.text[:1].islower() or is_unspaced(above.text[-1:])
        for above, below in pairwise(side)
    )
    # A table of sentences would start with its column names.
    is_sentences = all(_is_prose(span) and ends_sentence(span.text) for span in side)
    return is_sentences or wraps >= 0.4 * (len(side) - 1)
