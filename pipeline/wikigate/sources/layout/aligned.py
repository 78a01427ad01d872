"""Tables that only the alignment of their cells shows."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from wikigate.sources.layout.page import Span, Table, is_list_mark, joined
from wikigate.sources.tables import Spanned, is_value

_Line = list[Span]
_Column = tuple[float, float]
_MOST_COLUMNS = 60


def with_tables(lines: list[_Line]) -> Iterator[Span | Table]:
    """Each line as one span, but for the runs of lines that form a table."""
    lines = [[joined(ln)] if len(ln) == 2 and is_list_mark(ln[0].text) else ln for ln in lines]
    start = 0
    while start < len(lines):
        run = lines[start : _end_of_run(lines, start)]
        start += len(run)
        if table := _table(run):
            yield table
        else:
            yield from map(joined, run)


def _end_of_run(lines: list[_Line], start: int) -> int:
    end, last_row = start + 1, lines[start]
    while 1 < len(last_row) <= _MOST_COLUMNS and end < len(lines):
        line = lines[end]
        gap = (line[0].baseline - lines[end - 1][0].baseline) / line[0].size
        if gap > 3.2 or not all(span.text for span in line):
            break
        if len(line) > 1:
            last_row = line
        else:
            is_narrow = len(_overlaps(line[0], [(s.left, s.right) for s in last_row])) <= 1
            row_follows = any(len(below) > 1 for below in lines[end + 1 : end + 3])
            wraps = gap < 1.4 and (line[0].left > last_row[0].right or line[0].text[0].islower())
            if not (is_narrow and (wraps or (row_follows and gap < 2.2))):
                break
        end += 1
    return end


def _overlaps(span: Span, columns: list[_Column]) -> list[int]:
    return [i for i, (left, right) in enumerate(columns) if span.left < right and span.right > left]


def _columns(lines: list[_Line]) -> list[_Column]:
    """The fullest lines define the columns; a cell that straddles two does not join them."""
    columns: list[_Column] = []
    for line in sorted(lines, key=len, reverse=True):
        for span in line:
            found = _overlaps(span, columns)
            if not found:
                columns = sorted([*columns, (span.left, span.right)])
            elif len(found) == 1:
                left, right = columns[found[0]]
                columns[found[0]] = (min(left, span.left), max(right, span.right))
    return columns


def _table(lines: list[_Line]) -> Table | None:
    rows = [line for line in lines if len(line) > 1]
    if len(rows) < 2:
        return None
    columns = _columns(lines)
    places = [[_overlaps(span, columns) or [0] for span in line] for line in lines]
    misfits = sum(any(len(found) > 1 for found in line) for line in places[1:])
    gaps = Counter(b.left - a.right > 1.15 * a.size for row in rows for a, b in pairwise(row))
    # The stretched spaces of justified text are narrower, and line up only by chance.
    if misfits > len(rows) / 4 or (len(rows) < 4 and gaps[False] > gaps[True]):
        return None
    pitches = [(b[0].baseline - a[0].baseline) / b[0].size for a, b in pairwise(lines)]
    table: list[list[str]] = []
    for line, found, pitch in zip(lines, places, [9.0, *pitches], strict=True):
        cells = [""] * len(columns)
        for span, (first, *others) in zip(line, found, strict=True):
            cells[first] = f"{cells[first]} {span.text}".strip()
            for column in others:
                cells[column] = Spanned(span.text)
        if table and _continues(table[-1], cells, pitch, sorted(pitches)[len(pitches) * 3 // 4]):
            table[-1] = [f"{a}\n{b}" if b else a for a, b in zip(table[-1], cells, strict=True)]
        else:
            table.append(cells)
    return Table(table, joined(lines[0]))


def _continues(row: list[str], cells: list[str], pitch: float, row_pitch: float) -> bool:
    """Whether a line holds the wrapped ends of the cells above it."""
    pairs = [(above.strip(), cell) for above, cell in zip(row, cells, strict=True) if cell]
    if pitch > 1.6 or any(is_value(cell) and is_value(above) for above, cell in pairs):
        return False
    if pitch < 0.85 * row_pitch and len(pairs) < len(cells) or pitch < 0.9:
        return True
    is_text_below_text = all(above and not is_value(cell) for above, cell in pairs)
    is_partial = len(pairs) < sum(map(bool, row))
    return is_text_below_text and is_partial and (not cells[0] or cells[0][0].islower())
