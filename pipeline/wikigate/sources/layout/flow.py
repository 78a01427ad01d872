"""Pages written to a document as headings, list items, paragraphs and tables."""

from collections import Counter
from itertools import pairwise

from wikigate.sources.document import Document
from wikigate.sources.layout.margins import remove_running_lines
from wikigate.sources.layout.page import Page, Table
from wikigate.sources.layout.paragraphs import Paragraph, blocks_of, carry_over
from wikigate.sources.tables.cells import Spanned
from wikigate.sources.wrapping import (
    BULLET,
    NUMBERED,
    join_lines,
    vocabulary_of,
)


def write_pages(pages: list[Page], document: Document) -> None:
    sizes: Counter[float] = Counter()
    for page in pages:
        for span in page.spans:
            sizes[round(span.size, 1)] += len(span.text)
    body_size = max(sizes, key=sizes.__getitem__, default=10.0)
    remove_running_lines(pages, body_size, document)
    vocabulary = vocabulary_of(span.text for page in pages for span in page.spans)
    contents = [blocks_of(page, vocabulary) for page in pages]
    for before, after in pairwise(contents):
        carry_over(before, after, vocabulary)
    asides: set[str] = set()
    for page, blocks in zip(pages, contents, strict=True):
        document.position("page", page.label)
        for block in blocks:
            if isinstance(block, Table):
                rows = [[_cell(cell, vocabulary) for cell in row] for row in block.rows]
                document.table(rows)
            else:
                _write_paragraph(block, body_size, document)
        for aside in page.asides:
            document.paragraph("" if aside in asides else aside)
            asides.add(aside)


def _cell(cell: str, vocabulary: set[str]) -> str:
    text = join_lines(cell.split("\n"), vocabulary)
    return Spanned(text) if isinstance(cell, Spanned) else text


def _write_paragraph(paragraph: Paragraph, body_size: float, document: Document) -> None:
    text, first = paragraph.text, paragraph.lines[0]
    scale = first.size / body_size
    is_title = len(text) < 200 and not text.endswith((".", ",", "。")) and len(paragraph.lines) < 4
    if bullet := BULLET.match(text):
        document.item(text[bullet.end() :])
    elif is_title and (scale > 1.18 or (first.is_bold and scale > 0.95 and len(text) < 80)):
        document.heading(1 if scale > 1.5 else 2 if scale > 1.18 else 3, text)
    elif NUMBERED.match(text):
        document.item(text)
    else:
        document.paragraph(text)
