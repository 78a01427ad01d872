"""A page taken apart into sections, to be put together again in another order."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from math import ceil

from wikigate.errors import RefusedError
from wikigate.wiki.blocks import Block, blocks_of, title_heading
from wikigate.wiki.body import PARAGRAPH_CLAIMS
from wikigate.wiki.layout import name_key
from wikigate.wiki.page import Page


@dataclass
class Section:
    """The lead has no heading. Deeper headings are among the blocks."""

    title: str = ""
    heading: Block | None = None
    blocks: list[Block] = field(default_factory=list)

    def take(self, blocks: list[Block]) -> None:
        """What stood under no subheading does not end up under one."""
        mine, theirs = _first_heading(self.blocks), _first_heading(blocks)
        self.blocks = [*self.blocks[:mine], *blocks[:theirs], *self.blocks[mine:], *blocks[theirs:]]


def _first_heading(blocks: list[Block]) -> int:
    return next((at for at, block in enumerate(blocks) if block.kind == "heading"), len(blocks))


class Outline:
    """`opening` ends with the title's heading, and `sections` starts with the lead."""

    def __init__(self, page: Page) -> None:
        if page.writable_end < len(page.lines):
            raise RefusedError(
                f"{page.path}:{page.writable_end + 1}: this code block or comment never ends, "
                "so it would swallow whatever came after it. Close it first."
            )
        self.page, self.sections = page, [Section()]
        self.opening: list[Block] = []
        self.definitions: list[Block] = []
        headings, title = {heading.row: heading for heading in page.headings}, title_heading(page)
        for block in _with_attachments(blocks_of(page)):
            heading = headings[block.rows[0]] if block.kind == "heading" else None
            if block.kind == "definition":
                self.definitions.append(block)
            elif heading and heading == title:
                self.opening, self.sections[0].blocks = [*self.sections[0].blocks, block], []
            elif heading and heading.level <= 2:
                self.sections.append(Section(heading.text, block))
            else:
                self.sections[-1].blocks.append(block)

    @property
    def blocks(self) -> list[Block]:
        return [block for section in self.sections for block in section.blocks]

    def named(self, title: str) -> list[Section]:
        found = [s for s in self.sections[1:] if name_key(s.title) == name_key(title)]
        if not found:
            known = "; ".join(section.title for section in self.sections[1:]) or "none"
            raise RefusedError(f"{self.page.path} has no section “{title}”. It has: {known}.")
        return found

    def take(self, section: Section) -> None:
        """Joins the section with the same heading, or else comes last."""
        key = name_key(section.title)
        same = next((own for own in self.sections if name_key(own.title) == key), None)
        if same:
            same.take(section.blocks)
        else:
            self.sections.append(Section(section.title, section.heading, list(section.blocks)))

    def result(self) -> Page:
        page, blocks = self.page, list(self.opening)
        for section in self.sections:
            blocks += [*filter(None, [section.heading]), *section.blocks]
        paragraphs = list(_paragraphs([*blocks, *self.definitions]))
        body = "\n" * bool(page.body_start) + "\n\n".join(paragraphs)
        lines = [*page.lines[: page.body_start], *(x + page.line_end for x in body.split("\n"))]
        return Page(page.path, "\n".join([*lines, ""]), page.layout)


def _with_attachments(blocks: list[Block]) -> list[Block]:
    """A table, code or an indented block stays with what introduces it."""
    joined: list[Block] = []
    for block in blocks:
        is_attached = block.kind == "text" and block.lines[0].startswith(("|", "```", "~~~", " "))
        if is_attached and joined and joined[-1].kind in ("claim", "text"):
            above = joined.pop()
            rows = range(above.rows.start, block.rows.stop)
            block = Block("text", rows, (*above.lines, "", *block.lines))
        joined.append(block)
    return joined


def _paragraphs(blocks: list[Block]) -> Iterator[str]:
    for (kind, _), group in groupby(
        blocks, lambda b: (b.kind, b.kind == "definition" and b.label[0] == "^")
    ):
        run = [block.text for block in group]
        size = 1 if kind in ("heading", "text") else len(run)
        if kind == "claim":
            size = ceil(len(run) / ceil(len(run) / PARAGRAPH_CLAIMS))
        yield from ("\n".join(run[start : start + size]) for start in range(0, len(run), size))
