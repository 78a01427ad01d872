"""A page's body as the pieces that can move without changing their meaning."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from wikigate.wiki.claims import FOOTNOTE, PageClaim, without_code
from wikigate.wiki.layout import name_key
from wikigate.wiki.page import Heading, Page

LINK_TEXT = r"(?:\\.|[^\]\\\[]){1,400}"
# A line whose link is there to name a page, so that its text follows the page's title.
NAMING_LINE = re.compile(
    rf"([-*] |\[\^[^\]]+\]: |Merged into |Replaced by )\[({LINK_TEXT})\]\(([^()\s:]+)\)"
    r"(?=\.?\s*$| - )"
)
_POINTS_ONLY = re.compile(
    rf"(?:[-*] |Merged into |Replaced by )\[{LINK_TEXT}\]\([^()\s:]+\.md\)\.?"
)
DEFINITION = re.compile(r" {0,3}\[(\^?[^\]]{1,200})\]:(?=\s)")

Kind = Literal["heading", "claim", "signpost", "definition", "text"]


@dataclass(frozen=True)
class Block:
    """A claim is a block only in a paragraph of nothing but claims, one to a line.

    A signpost is a line that only leads to another page. Text is everything else: a person's
    paragraph, a list, a table, code or a dispute.
    """

    kind: Kind
    rows: range
    lines: tuple[str, ...]
    claim: PageClaim | None = None

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    @property
    def label(self) -> str:
        """Of a definition. A footnote's starts with ^."""
        found = DEFINITION.match(self.lines[0])
        return found[1].casefold() if found else ""


def blocks_of(page: Page) -> list[Block]:
    headings = {heading.row for heading in page.headings}
    whole_lines = {
        claim.row: claim
        for claim in page.claims
        if claim.start == 0 and claim.end == len(page.prose[claim.row])
    }

    def block(kind: Kind, rows: range) -> Block:
        lines = tuple(page.lines[row].removesuffix("\r").removeprefix("\ufeff") for row in rows)
        return Block(kind, rows, lines, whole_lines[rows[0]] if kind == "claim" else None)

    blocks = []
    for rows in _paragraphs(page, headings):
        if rows[0] in headings:
            blocks.append(block("heading", rows))
        elif DEFINITION.match(page.prose.get(rows[0], "")):
            blocks.append(block("definition", rows))
        elif all(row in whole_lines for row in rows):
            blocks += [block("claim", range(row, row + 1)) for row in rows]
        elif all(_POINTS_ONLY.fullmatch(page.prose.get(row, "")) for row in rows):
            blocks += [block("signpost", range(row, row + 1)) for row in rows]
        else:
            blocks.append(block("text", rows))
    return blocks


def _paragraphs(page: Page, headings: set[int]) -> Iterator[range]:
    """Blank lines part them, except in code and before the indented rest of a footnote."""
    notes, start, end = set(page.footnotes.values()), None, 0
    for row in range(page.body_start, len(page.lines)):
        line = page.lines[row]
        if not line.strip():
            continue
        if start is not None:
            is_parted = row > end and row - 1 in page.prose
            continues_note = start in notes and line.startswith(("    ", "\t"))
            defines = DEFINITION.match(page.prose.get(row, "")) and (
                row in notes or DEFINITION.match(page.lines[start])
            )
            if (is_parted and not continues_note) or defines or {row, start} & headings:
                yield range(start, end)
                start = None
        start, end = row if start is None else start, row + 1
    if start is not None:
        yield range(start, end)


def title_heading(page: Page) -> Heading | None:
    """Many OKF pages have none, and use the first level for sections such as "# Schema"."""
    tops = [heading for heading in page.headings if heading.level == 1]
    if not tops or tops[0] != page.headings[0]:
        return None
    opens_page = not "".join(page.lines[page.body_start : tops[0].row]).strip()
    is_named_so = name_key(tops[0].text) == name_key(page.title)
    return tops[0] if is_named_so or (opens_page and len(tops) == 1) else None


def without_links_to(text: str, target: str) -> str:
    """Links in running text become their own words."""
    own = re.compile(rf"(?<![!\\])\[({LINK_TEXT})\]\({re.escape(target)}\)")
    lines = text.split("\n")
    return "\n".join(line if NAMING_LINE.match(line) else own.sub(r"\1", line) for line in lines)


def with_labels(page: Page, labels: Mapping[str, str]) -> Page:
    """Renames footnotes, given by their labels in lower case, outside code."""
    lines = list(page.lines)
    for row in (row for row, line in page.prose.items() if labels and "[^" in line):
        line, blanked = lines[row], without_code(lines[row])
        for found in reversed(list(FOOTNOTE.finditer(blanked))):
            label = labels.get(found[1].casefold(), line[found.start(1) : found.end(1)])
            line = line[: found.start(1)] + label + line[found.end(1) :]
        lines[row] = line
    return Page(page.path, "\n".join(lines), page.layout)
