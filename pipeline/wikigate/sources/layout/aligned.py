"""Tables that only the alignment of their cells shows."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from wikigate.sources.layout.page import Span, Table, is_list_mark, joined
from wikigate.sources.tables.cells import Spanned, is_value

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
        if len(run) > 2 and _is_prose_above(run):
            yield joined(run.pop(0))
        if table := _table(run):
            yield table
        else:
            yield from map(_as_one_line, run)


def _is_prose_above(run: list[_Line]) -> bool:
    columns = _columns(run[1:])
    return any(span.text.count(" ") > 4 and len(_overlaps(span, columns)) > 1 for span in run[0])


def _as_one_line(line: _Line) -> Span:
    """Fields that stand far apart, as on an invoice, must not read as one phrase."""
    if len(line) > 1 and all(b.left - a.right > 4 * a.size for a, b in pairwise(line)):
        return replace(joined(line), text=" | ".join(span.text for span in line))
    return joined(line)


def _end_of_run(lines: list[_Line], start: int) -> int:
    end, last_row, widest_gap = start + 1, lines[start], 0.0
    while 1 < len(last_row) <= _MOST_COLUMNS and end < len(lines):
        line = lines[end]
        gap = _pitch(lines[end - 1], line)
        if gap > 3.2 or not all(span.text for span in line):
            break
        if len(line) > 1:
            is_apart = line[0].left > last_row[-1].right or line[-1].right < last_row[0].left
            if is_apart or (0 < widest_gap < gap / 1.1 and not _lines_up(line, last_row)):
                break
            last_row, widest_gap = line, max(widest_gap, gap)
        else:
            is_narrow = len(_overlaps(line[0], [(s.left, s.right) for s in last_row])) <= 1
            row_follows = any(len(below) > 1 for below in lines[end + 1 : end + 3])
            is_indented = line[0].left > last_row[0].right
            wraps = gap < 1.4 and (is_indented or line[0].text[0].islower())
            if not (is_narrow and (wraps or (row_follows and gap < 2.2))):
                break
        end += 1
    return end


def _lines_up(line: _Line, other: _Line) -> bool:
    return all(
        len(_overlaps(span, [(s.left, s.right) for s in b])) <= 1
        for a, b in ((line, other), (other, line))
        for span in a
    )


def _pitch(above: _Line, line: _Line) -> float:
    return (line[0].baseline - above[0].baseline - above[0].depth) / line[0].size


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
    pitches = [_pitch(above, line) for above, line in pairwise(lines)]
    row_pitch = sorted(pitches)[len(pitches) * 3 // 4]
    is_stacked = any("\n" in span.text for line in lines for span in line[:-1])
    table: list[list[str]] = []
    for line, found, pitch in zip(lines, places, [9.0, *pitches], strict=True):
        cells = [""] * len(columns)
        for span, (first, *others) in zip(line, found, strict=True):
            cells[first] = f"{cells[first]} {span.text}".strip()
            for column in others:
                cells[column] = Spanned(span.text)
        if table and not is_stacked and _continues(table[-1], cells, pitch, row_pitch):
            table[-1] = [f"{a}\n{b}" if b else a for a, b in zip(table[-1], cells, strict=True)]
        else:
            table.append(cells)
    return Table(table, joined(lines[0]))


def _continues(row: list[str], cells: list[str], pitch: float, row_pitch: float) -> bool:
    """Whether a line holds the wrapped ends of the cells above it."""
    pairs = [(above.strip(), cell) for above, cell in zip(row, cells, strict=True) if cell]
    if pitch > 1.6 or any(is_value(cell) and is_value(above) for above, cell in pairs):
        return False
    if pitch < 0.85 * row_pitch and len(pairs) < len(cells):
        return True
    is_text_below_text = all(above and not is_value(cell) for above, cell in pairs)
    is_partial = len(pairs) < sum(map(bool, row))
    return is_text_below_text and is_partial and (not cells[0] or cells[0][0].islower())
