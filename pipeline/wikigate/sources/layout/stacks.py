"""Wrapped table cells, known by the order of drawing: down one cell, then up to the next."""

from collections.abc import Iterator
from dataclasses import replace

from wikigate.sources.layout.page import Span, is_list_mark, joined
from wikigate.sources.tables.cells import is_value

_Row = list[list[Span]]
_TALLEST = 30


def with_cells_stacked(spans: list[Span]) -> Iterator[Span]:
    """The lines of each wrapped cell as one span, level with the top of its row."""
    for row in _rows(sorted(spans, key=lambda span: span.order)):
        is_list = len(row) == 2 and is_list_mark(row[0][-1].text)
        is_drawn_by_column = any(sum(is_value(s.text) for s in cell) > 1 for cell in row)
        if len(row) == 1 or is_list or is_drawn_by_column:
            yield from (span for cell in row for span in cell)
            continue
        top = min(cell[0].baseline for cell in row)
        depth = max(cell[-1].baseline for cell in row) - top
        for cell in row:
            text = "\n".join(span.text for span in cell)
            yield replace(joined(cell), text=text, baseline=top, depth=depth)


def _rows(spans: list[Span]) -> Iterator[_Row]:
    row: _Row = []
    for span in spans:
        if row and _is_below(row, span):
            row[-1].append(span)
        elif row and (count := _lines_beside(row[-1], span, is_first=len(row) == 1)):
            if count < len(row[-1]):
                yield [row[0][:-count]]
                row = [row[0][-count:]]
            row.append([span])
        else:
            if row:
                yield row
            row = [[span]]
    if row:
        yield row


def _is_below(row: _Row, span: Span) -> bool:
    above = row[-1][-1]
    return (
        bool(span.text and above.text)
        and 0.8 < (span.baseline - above.baseline) / span.size < 1.65
        and not is_list_mark(span.text)
        and span.left < above.right
        and span.right > above.left
        and (len(row) == 1 or span.left > row[-2][-1].right)
    )


def _lines_beside(cell: list[Span], span: Span, *, is_first: bool) -> int:
    """How many of the last lines form a cell to the left of the span."""
    top, bottom = span.baseline - 0.3 * span.size, cell[-1].baseline
    if not span.text or not cell[-1].text or cell[-1].right > span.left or top > bottom + span.size:
        return 0
    if not is_first:
        return len(cell) * (cell[0].baseline - span.baseline < 5 * span.size)
    # A centred neighbour has as much of the first cell above it as below.
    highest = top - max(0, bottom - span.baseline) * (top > bottom - 0.9 * span.size)
    count = 0
    for line in reversed(cell[-_TALLEST:]):
        if line.baseline < highest or line.right > span.left:
            break
        count += 1
    return count if bottom - span.baseline < _TALLEST * span.size / 3 else 0
