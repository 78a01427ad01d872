"""Tables and code, copied from the evidence by code and set under the claim that cites them."""

import re
from collections.abc import Collection, Sequence

from wikigate.wiki.claims import PageClaim
from wikigate.wiki.markup import escape, plain
from wikigate.wiki.page import Page

_CELL_BORDER = re.compile(r"(?<!\\)\|")
_CODE = re.compile(r"\s+\S|[$>] |.*[;{}]$|[\w.]+ ?[=(]|\w.* --?\w")
_FENCE = re.compile(r"`{3,}")


def _cells(line: str) -> dict[str, str]:
    """A table row of the evidence, by column name; empty for any other line."""
    pairs = [cell.partition(": ") for cell in line.split(" | ")]
    cells = {name: value for name, separator, value in pairs if separator and name and value}
    return cells if len(cells) == len(pairs) > 1 else {}


def is_table_or_code(line: str) -> bool:
    """Evidence does not mark either, so this goes by how the line looks."""
    return bool(_cells(line) or (_CODE.match(line[:300]) and not line.endswith((".", "?", "!"))))


def write_excerpt(lines: Sequence[str]) -> list[str]:
    rows = [_cells(line) for line in lines]
    names = max((list(row) for row in rows), key=len)
    if all(row and [name for name in names if name in row] == list(row) for row in rows):
        table = [names, *([row.get(name, "") for name in names] for row in rows)]
        shown = [f"| {' | '.join(map(escape, row))} |" for row in table]
        shown.insert(1, "|" + "---|" * len(names))
        if _read_table(shown) == list(lines):
            return shown
    fence = "`" * max(3, *(len(run) + 1 for line in lines for run in ["", *_FENCE.findall(line)]))
    return [fence, *lines, fence]


def _read_table(lines: Sequence[str]) -> list[str]:
    names, _, *rows = ([plain(cell) for cell in _CELL_BORDER.split(line)[1:-1]] for line in lines)
    return [
        " | ".join(f"{name}: {value}" for name, value in zip(names, row, strict=False) if value)
        for row in rows
    ]


def excerpt_rows(page: Page, claim: PageClaim, cited: Collection[str]) -> range:
    """The block under a claim, if it holds nothing but lines that the claim cites."""
    lines = [line.removesuffix("\r") for line in page.lines[claim.row + 1 : claim.row + 200]]
    start = next((at for at, line in enumerate(lines) if line and not line.startswith(">")), 0)
    opening = lines[start] if lines else ""
    end, held = start, []
    if _FENCE.fullmatch(opening) and opening in lines[start + 1 :]:
        end = lines.index(opening, start + 1) + 1
        held = lines[start + 1 : end - 1]
    elif opening.startswith("|"):
        end = next((at for at in range(start, len(lines)) if lines[at][:1] != "|"), len(lines))
        held = _read_table(lines[start:end]) if end - start > 2 else []
    is_excerpt = (
        held and all(line in cited for line in held) and write_excerpt(held) == lines[start:end]
    )
    return range(claim.row + 1 + start, claim.row + 1 + end) if is_excerpt else range(0)
