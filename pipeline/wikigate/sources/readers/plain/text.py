"""Plain text: wrapped prose is rejoined, while lists, logs and fields keep their lines."""

import re

from wikigate.sources.decoding import decode
from wikigate.sources.document import Document
from wikigate.sources.layout.aligned import with_tables
from wikigate.sources.layout.page import Span, Table, is_list_mark
from wikigate.sources.wrapping import (
    BULLET,
    LABELLED,
    NUMBERED,
    dangles,
    ends_sentence,
    is_unspaced,
    join_lines,
    vocabulary_of,
)

_RULE = re.compile(r"([-=~_*])\1{2,}|[-+=| :]{5,}")
_COLUMN_GAP = re.compile(r"\t+| {2,}| ?\| ?")
_CELL = re.compile(r"\S+(?: \S+)*")
_INNER_STOP = re.compile(r"\. {1,2}[A-Z][a-z]* [a-z]")
_TIMESTAMP = re.compile(r"\[?(?:\d{4}-\d\d-\d\d[ T]|\w{3} +\d+ )?\d\d?:\d\d")


def read(data: bytes, document: Document) -> None:
    write(decode(data), document)


def write(text: str, document: Document) -> None:
    lines = [line.rstrip(" ") for line in document.redacted(text).splitlines()]
    vocabulary = vocabulary_of(lines) if "-\n" in text else None
    block: list[str] = []
    for line in [*lines, ""]:
        if line.strip() and not _RULE.fullmatch(line.strip()):
            block.append(line)
        elif len(block) == 1 and line[:3] in ("===", "---", "~~~") and not _is_row(block[0]):
            document.heading(1 if line[0] == "=" else 2, block.pop())
        elif block and not (line.strip() and _is_row(block[-1])):
            _write_block(block, vocabulary, document)
            block = []


def _cells(line: str) -> list[str]:
    return line.split("\t") if "\t" in line.strip() else _COLUMN_GAP.split(line.strip("| \t"))


def _is_row(line: str) -> bool:
    cells = _cells(line)
    is_list = len(cells) == 2 and (BULLET.match(line.strip()) or is_list_mark(cells[0]))
    return len(cells) > 1 and not is_list and not any(map(ends_sentence, cells[:-1]))


def _aligned(lines: list[str]) -> list[list[str]]:
    """A table with empty or wrapped cells, read by position as it would be on a page."""
    spans = [
        [
            Span(cell[0], *cell.span(), 1.2 * index, 1, index)
            for cell in _CELL.finditer(line.expandtabs())
        ]
        for index, line in enumerate(lines)
    ]
    first, *rest = with_tables([line for line in spans if line])
    return first.rows if isinstance(first, Table) and not rest else []


def _write_block(lines: list[str], vocabulary: set[str] | None, document: Document) -> None:
    if len(lines) > 1 and all(map(_is_row, lines)) and len({len(_cells(x)) for x in lines}) == 1:
        document.table([_cells(line) for line in lines])
        return
    if len(lines) > 2 and sum(map(_is_row, lines)) > 0.6 * len(lines) and (rows := _aligned(lines)):
        document.table(rows)
        return
    lines = [line.strip() for line in lines]
    width = max(map(len, lines))
    is_prose = any(ends_sentence(line) or _INNER_STOP.search(line) for line in lines)
    groups = [[lines[0]]]
    for line in lines[1:]:
        if _reads_on(groups[-1], line, width, is_prose):
            groups[-1].append(line)
        else:
            groups.append([line])
    for group in groups:
        text = join_lines(group, vocabulary)
        if bullet := BULLET.match(text):
            document.item(text[bullet.end() :])
        elif NUMBERED.match(text):
            document.item(text)
        else:
            document.paragraph(text)


def _reads_on(group: list[str], line: str, width: int, is_prose: bool) -> bool:
    previous = group[-1]
    if BULLET.match(line) or (LABELLED.match(line) and LABELLED.match(group[0])):
        return False
    if dangles(previous) or previous.endswith("\xad"):
        return True
    if NUMBERED.match(line) or _TIMESTAMP.match(line) or previous.startswith("#"):
        return False
    if is_unspaced(previous[-1]):
        return is_prose and len(previous) >= 0.8 * width
    if line[0].islower() or (len(previous) >= 50 and line.lstrip("`\"'“‘(")[:1].islower()):
        return is_prose or (len(previous) >= 50 and previous.count(" ") > 6)
    is_full = len(previous) + len(line.partition(" ")[0]) >= 0.85 * width
    return is_prose and is_full and 30 <= width <= 200
