"""Cells: which span others, and which hold a value and not words."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from wikigate.sources.guards import limits

Row = Sequence[str]
_VALUE = re.compile(r"[-+−(]?[^\w\s]?\s?\d[\d.,' :/-]*\s?[^\w\s]{0,2}|\S+@\S+\.\w+")


class Spanned(str):
    """The text of a merged cell, repeated in a column to the right of its first."""

    __slots__ = ()


@dataclass(frozen=True)
class Cell:
    text: str
    columns: int = 1
    rows: int = 1


def grid_of(rows: Iterable[Iterable[Cell]]) -> list[list[str]]:
    """Lay out cells that span rows and columns, as HTML does."""
    grid: list[list[str]] = []
    hanging: dict[int, tuple[str, int]] = {}
    size = characters = 0
    for cells in rows:
        placed = {column: text for column, (text, _) in hanging.items()}
        hanging = {column: (text, left - 1) for column, (text, left) in hanging.items() if left > 1}
        column = 0
        for cell in cells:
            while column in placed:
                column += 1
            limits.CELLS.check(size + column + cell.columns)
            characters += len(cell.text) * cell.columns
            limits.CHARACTERS.check(characters)
            for offset in range(cell.columns):
                placed[column] = Spanned(cell.text) if offset else cell.text
                if cell.rows > 1:
                    hanging[column] = (placed[column], cell.rows - 1)
                column += 1
        grid.append([placed.get(index, "") for index in range(max(placed, default=-1) + 1)])
        size += len(grid[-1])
        limits.CELLS.check(size)
    return grid


def is_value(cell: str) -> bool:
    return len(cell) < 60 and bool(_VALUE.fullmatch(cell.strip()))


def filled_cells(row: Row) -> list[str]:
    return [cell for cell in row if cell and not isinstance(cell, Spanned) and not cell.isspace()]
