"""Lines gathered into paragraphs, across columns and pages."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from wikigate.sources.layout.aligned import with_tables
from wikigate.sources.layout.columns import regions
from wikigate.sources.layout.page import Page, Span, Table, lines_of
from wikigate.sources.layout.stacks import with_cells_stacked
from wikigate.sources.secrets import continues_secret
from wikigate.sources.sentences import split_sentences
from wikigate.sources.tables.headers import carried_header
from wikigate.sources.wrapping import (
    BULLET,
    LABELLED,
    NUMBERED,
    dangles,
    ends_sentence,
    is_unspaced,
    join_lines,
)


@dataclass
class Paragraph:
    lines: list[Span]
    # The right edge of the column that holds the last line.
    margin: float
    text: str = ""


def _in_order(page: Page) -> Iterator[tuple[Span | Table, float]]:
    """Each line or table, with the right margin of its column."""
    ruled = {id(table.place): table for table in page.tables}
    for region in regions([*page.spans, *(table.place for table in page.tables)]):
        margin = max((span.right for span in region), default=0.0)
        lines: list[list[Span]] = []
        for line in lines_of(with_cells_stacked(region)):
            for table in [ruled[id(span)] for span in line if not span.text]:
                yield from ((block, margin) for block in with_tables(lines))
                yield table, margin
                lines = []
            if texts := [span for span in line if span.text]:
                lines.append(texts)
        yield from ((block, margin) for block in with_tables(lines))


def blocks_of(page: Page, vocabulary: set[str]) -> list[Paragraph | Table]:
    ordered = list(_in_order(page))
    lines = [line for line, _ in ordered if isinstance(line, Span)]
    pitches = sorted(
        p for a, b in pairwise(lines) if (p := (b.baseline - a.baseline) / b.size) > 0.8
    )
    pitch = min(2.4, pitches[len(pitches) // 3]) if pitches else 1.2
    is_prose = any(ends_sentence(line.text) or ". " in line.text for line in lines)
    blocks: list[Paragraph | Table] = []
    for line, margin in ordered:
        last = _open_paragraph(blocks, line) if isinstance(line, Span) else None
        if isinstance(line, Table):
            blocks.append(line)
        elif last and _reads_on(last, line, pitch, is_prose):
            last.lines.append(line)
            last.margin = margin
        else:
            blocks.append(Paragraph([line], margin))
    for block in blocks:
        if isinstance(block, Paragraph):
            block.text = join_lines("\n".join(s.text for s in block.lines).split("\n"), vocabulary)
    return blocks


def _open_paragraph(blocks: list[Paragraph | Table], line: Span) -> Paragraph | None:
    """The paragraph that a line may continue. Footnotes can stand between it and a new column."""
    if not blocks or not isinstance(last := blocks[-1], Paragraph):
        return None
    return _last_in_size(blocks[-20:], line) if line.baseline < last.lines[-1].baseline else last


def _last_in_size(blocks: list[Paragraph | Table], line: Span) -> Paragraph | None:
    paragraphs = (block for block in reversed(blocks) if isinstance(block, Paragraph))
    return next((block for block in paragraphs if block.lines[-1].size > 0.92 * line.size), None)


def _is_full(paragraph: Paragraph, line: Span) -> bool:
    """Whether the next line's first word would not have fitted on the paragraph's last."""
    above = paragraph.lines[-1]
    letters = 2 if is_unspaced(line.text[0]) else len(line.text.partition(" ")[0]) + 2
    needed = letters * line.width / len(line.text) + 0.06 * above.width
    return above.right + needed >= paragraph.margin and above.width > 9 * above.size


def _reads_on(paragraph: Paragraph, line: Span, pitch: float, is_prose: bool) -> bool:
    above = paragraph.lines[-1]
    gap = (line.baseline - above.baseline) / line.size
    if not 0.85 < line.size / above.size < 1.18 or gap > 2.6 or above.depth or " | " in above.text:
        return False
    if BULLET.match(line.text) and not (line.text[0] in "-–" and dangles(above.text)):
        return False
    if continues_secret(above.text, line.text.partition(" ")[0]):
        return True
    is_close = gap < 1.2 * pitch
    if NUMBERED.match(line.text):
        return is_close and dangles(above.text) and not NUMBERED.match(paragraph.lines[0].text)
    if LABELLED.match(line.text) and LABELLED.match(paragraph.lines[0].text):
        return False
    if not ends_sentence(above.text) and (dangles(above.text) or line.text[0].islower()):
        return is_close or _is_full(paragraph, line)
    is_outdented = len(paragraph.lines) > 1 and gap > 0 and line.left < above.left - line.size
    is_alike = above.is_bold == line.is_bold and not is_outdented
    return is_close and is_alike and (is_prose or line.is_bold) and _is_full(paragraph, line)


def carry_over(
    before: list[Paragraph | Table], after: list[Paragraph | Table], vocabulary: set[str]
) -> None:
    """A sentence belongs to the page it starts on, and a table keeps its column names."""
    if not before or not after:
        return
    last, first = before[-1], after[0]
    if isinstance(first, Table):
        if isinstance(last, Table) and _continues_table(last, first):
            first.rows[:0] = map(list, carried_header(last.rows, first.rows))
        return
    start = _last_in_size(before, first.lines[0])
    if start and _continues_sentence(start, first):
        end = split_sentences(first.text)[0]
        start.text = join_lines([start.text, end], vocabulary)
        first.text = first.text[len(end) :].strip()


def _continues_table(last: Table, first: Table) -> bool:
    return (
        len(first.rows[0]) == len(last.rows[0])
        and abs(first.place.left - last.place.left) < 3 * first.place.size
        and not first.place.is_bold
    )


def _continues_sentence(last: Paragraph, first: Paragraph) -> bool:
    start = first.lines[0]
    if not last.text or ends_sentence(last.text) or start.size > 1.1 * last.lines[-1].size:
        return False
    if BULLET.match(start.text) or NUMBERED.match(start.text):
        return False
    is_mid_prose = len(last.lines) > 1 and ". " in last.text and not start.is_bold
    return start.text[0].islower() or (
        _is_full(last, start)
        and (dangles(last.text) or is_mid_prose or not start.text[0].isupper())
    )
