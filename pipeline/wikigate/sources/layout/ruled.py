"""Tables that are drawn with lines."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from wikigate.sources.layout.page import Page, Rule, Span, Table, joined, lines_of
from wikigate.sources.tables.cells import Spanned, is_value

_NEAR = 2.5
# Beyond this a page is a drawing, and pairing its lines would take too long.
_MOST_CROSSINGS = 40_000

_Place = tuple[int, int]


def take_tables(page: Page, horizontal: list[Rule], vertical: list[Rule]) -> None:
    for across, down in _grids(_merged(horizontal), _merged(vertical)):
        # The ends count too, since a table may have no outer border.
        xs = _distinct([rule.position for rule in down] + _ends(across))
        ys = _distinct([rule.position for rule in across] + _ends(down))
        if len(xs) < 3 or len(ys) < 3:
            continue
        owners = _owners(xs, ys, across, down)
        cells: dict[_Place, list[Span]] = defaultdict(list)
        outside: list[Span] = []
        for span in page.spans:
            row = bisect_right(ys, span.baseline - span.size / 3) - 1
            owner = owners.get((row, bisect_right(xs, (span.left + span.right) / 2) - 1))
            (cells[owner] if owner else outside).append(span)
        is_sparse = len(cells) < max(3, len(set(owners.values())) / 5)
        if not is_sparse and (rows := list(_rows(cells, owners, len(xs) - 1, len(ys) - 1))):
            first = min((span for spans in cells.values() for span in spans), key=lambda s: s.order)
            place = Span(
                "", xs[0], xs[-1], ys[0] + first.size, first.size, first.order, first.is_bold
            )
            page.tables.append(Table(rows, place))
            page.spans = outside


def _ends(rules: list[Rule]) -> list[float]:
    return [min(rule.start for rule in rules), max(rule.end for rule in rules)]


def _distinct(positions: list[float]) -> list[float]:
    ordered = sorted(positions)
    return ordered[:1] + [b for a, b in pairwise(ordered) if b - a > _NEAR]


def _merged(rules: list[Rule]) -> list[Rule]:
    """Borders are often drawn cell by cell."""
    positions = _distinct([rule.position for rule in rules])
    merged: list[Rule] = []
    for rule in sorted(
        Rule(positions[bisect_right(positions, rule.position) - 1], rule.start, rule.end)
        for rule in rules
    ):
        if merged and merged[-1].position == rule.position and rule.start <= merged[-1].end + _NEAR:
            merged[-1] = merged[-1]._replace(end=max(rule.end, merged[-1].end))
        else:
            merged.append(rule)
    return merged


def _reaches(rule: Rule, position: float) -> bool:
    return rule.start - _NEAR <= position <= rule.end + _NEAR


def _grids(horizontal: list[Rule], vertical: list[Rule]) -> list[tuple[list[Rule], list[Rule]]]:
    if len(horizontal) * len(vertical) > _MOST_CROSSINGS:
        return []
    grids: list[tuple[set[Rule], list[Rule]]] = []
    for rule in vertical:
        across = {
            h for h in horizontal if _reaches(h, rule.position) and _reaches(rule, h.position)
        }
        down = [rule]
        for touching in [grid for grid in grids if not across.isdisjoint(grid[0])]:
            grids.remove(touching)
            across |= touching[0]
            down += touching[1]
        if across:
            grids.append((across, down))
    return [(sorted(across), sorted(down)) for across, down in grids]


def _is_drawn(rules: list[Rule], position: float, at: float) -> bool:
    start, end = (bisect_left(rules, (position + side,)) for side in (-_NEAR, _NEAR + 1))
    return any(_reaches(rule, at) for rule in rules[start:end])


def _owners(
    xs: list[float], ys: list[float], across: list[Rule], down: list[Rule]
) -> dict[_Place, _Place]:
    """For each place in the grid, the top left place of the merged cell it is part of."""
    owners: dict[_Place, _Place] = {}
    for row, (top, bottom) in enumerate(pairwise(ys)):
        for column, (left, right) in enumerate(pairwise(xs)):
            owners[row, column] = (row, column)
            if column and not _is_drawn(down, left, (top + bottom) / 2):
                owners[row, column] = owners[row, column - 1]
            elif row and not _is_drawn(across, top, (left + right) / 2):
                owners[row, column] = owners[row - 1, column]
    return owners


def _rows(
    cells: dict[_Place, list[Span]], owners: dict[_Place, _Place], width: int, height: int
) -> Iterator[list[str]]:
    lines = {place: [joined(line) for line in lines_of(spans)] for place, spans in cells.items()}
    for row in range(height):
        places = [owners[row, column] for column in range(width)]
        stacks = [lines.get(place, []) for place in places]
        if _holds_many_rows(stacks):
            columns = {id(span): column for column, stack in enumerate(stacks) for span in stack}
            for line in lines_of({id(span): span for stack in stacks for span in stack}.values()):
                texts = {columns[id(span)]: span.text for span in line}
                yield [texts.get(column, "") for column in range(width)]
        else:
            texts = {i: "\n".join(span.text for span in stack) for i, stack in enumerate(stacks)}
            yield [
                Spanned(texts[i]) if i > place[1] else texts[i] for i, place in enumerate(places)
            ]


def _holds_many_rows(stacks: list[list[Span]]) -> bool:
    """Some tables rule only their columns. A stack of numbers is not one wrapped cell."""
    tall = [stack for stack in stacks if len(stack) > 1]
    return len(tall) > 1 and any(all(is_value(span.text) for span in stack) for stack in tall)
