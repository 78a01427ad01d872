"""Obsidian's `%% comments %%`, which their authors expect no reader to see."""

import re
from collections.abc import Iterator

from wikigate.wiki.claims import without_code
from wikigate.wiki.evidence import evidence_at
from wikigate.wiki.page import Page
from wikigate.wiki.snapshot import Snapshot

_MARK = "%%"


def without_comments(page: Page, snapshot: Snapshot) -> Page:
    """Every row keeps its number. A comment that opens a line and never ends takes the rest."""
    if _MARK not in page.text:
        return page
    lines, marks = list(page.lines), list[tuple[int, int]]()
    for row, column in _marks(page, snapshot):
        # Were "100%%" to open a comment, the next real one would stand outside it.
        if len(marks) % 2 or not lines[row][column - 1 : column].isdigit():
            marks.append((row, column))
    if len(marks) % 2:
        row, column = marks[-1]
        is_text = lines[row][:column].strip("\ufeff \t>")
        marks = marks[:-1] if is_text else [*marks, (len(lines) - 1, len(lines[-1]))]
    # Last first, so that the columns of a line's other comments stay true.
    for (first, start), (last, end) in reversed(list(zip(marks[::2], marks[1::2], strict=True))):
        before, after = lines[first][:start], lines[last][end + len(_MARK) :]
        lines[first : last + 1] = [""] * (last + 1 - first)
        lines[first] = before
        lines[last] += after if lines[last].strip() else after.lstrip(" \t")
    return Page(page.path, "\n".join(lines), page.layout)


def _marks(page: Page, snapshot: Snapshot) -> Iterator[tuple[int, int]]:
    """The row and column of each, but for those in code and those that a claim quotes."""
    lines = {row: page.lines[row] for row in sorted({*page.prose, *(row for row, _ in page.html)})}
    for claim in (claim for claim in page.claims if _MARK in claim.text):
        cited = ((evidence_at(snapshot, one.evidence), one.lines) for one in claim.citations)
        if any(evidence and _MARK in evidence.quote(numbers) for evidence, numbers in cited):
            line, span = lines[claim.row], slice(claim.start, claim.end)
            lines[claim.row] = line[: span.start] + line[span].replace("%", "x") + line[span.stop :]
    for row, line in lines.items():
        yield from ((row, found.start()) for found in re.finditer(_MARK, without_code(line)))
