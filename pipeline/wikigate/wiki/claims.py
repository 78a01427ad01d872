"""Claims as they stand in pages: a sentence, a footnote, and links to evidence lines."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from wikigate.sources.evidence import Evidence
from wikigate.wiki.layout import Layout, relative_link, short_hash
from wikigate.wiki.markup import link, plain

_FOOTNOTE = r"(?<!\\)\[\^([^\]\s]{1,200})\]"
_EVIDENCE_LINK = (
    r"(?<!\\)\[(?:\\.|[^\]\\\[]){0,300}\]"
    r"\(([^()\s]*\.evidence/[^()\s#]+)#L(\d{1,9})(?:-L(\d{1,9}))?\)"
)
FOOTNOTE = re.compile(_FOOTNOTE)
_MARK = re.compile(f"{_FOOTNOTE}|{_EVIDENCE_LINK}")
_MARKS = re.compile(f"(?:(?:{_FOOTNOTE}|{_EVIDENCE_LINK}) ?)+")
_CODE_SPAN = re.compile(r"\\.|`[^`]+`")
_LINE_PREFIX = re.compile(r"[ \t]*(?:>[ \t]?)*[ \t]*(?:(?:[-*+]|\d{1,9}[.)])[ \t]+)?")
SUPERSEDED = "*Superseded:* "
_MAX_SPAN = 1000


def claim_id(text: str) -> str:
    return short_hash(" ".join(text.split()), length=6)


@dataclass(frozen=True)
class Citation:
    """The lines of one evidence file that a claim rests on."""

    evidence: str
    lines: tuple[int, ...]
    label: str


@dataclass(frozen=True)
class PageClaim:
    """`row` counts the file's lines from 0; the claim is `start:end` of that line."""

    row: int
    start: int
    end: int
    markdown: str
    marks: str
    text: str
    citations: tuple[Citation, ...]

    @property
    def id(self) -> str:
        return claim_id(self.text)

    def cited(self, evidence: str) -> tuple[int, ...]:
        return tuple(n for c in self.citations if c.evidence == evidence for n in c.lines)


def without_code(line: str) -> str:
    """The same length, with code spans blanked so that nothing in them reads as a citation."""
    return _CODE_SPAN.sub(lambda found: "x" * len(found[0]), line)


def prefix_length(line: str) -> int:
    """How much of the line is indentation, quote marks and a list marker."""
    prefix = _LINE_PREFIX.match(line)
    return prefix.end() if prefix else 0


def claims_in(line: str, row: int, page: str, layout: Layout) -> Iterator[PageClaim]:
    """Usually one claim to a line, but a person may have joined several."""
    if ".evidence/" not in line:
        return
    start = prefix_length(line)
    if line.startswith(SUPERSEDED, start):
        start += len(SUPERSEDED)
    for found in _MARKS.finditer(without_code(line), start):
        marks = line[found.start() : found.end()].rstrip()
        if citations := _citations(marks, page, layout):
            markdown, end = line[start : found.start()].strip(), found.start() + len(marks)
            yield PageClaim(row, start, end, markdown, marks, plain(markdown), citations)
            start = found.end()


def _citations(marks: str, page: str, layout: Layout) -> tuple[Citation, ...]:
    cited: dict[tuple[str, str], list[int]] = {}
    label = ""
    for footnote, target, first, last in _MARK.findall(marks):
        if footnote:
            label = footnote
        elif evidence := layout.resolve(page, target):
            final = max(int(first), min(int(last or first), int(first) + _MAX_SPAN))
            cited.setdefault((evidence, label), []).extend(range(int(first), final + 1))
    return tuple(Citation(path, tuple(lines), label) for (path, label), lines in cited.items())


def other_marks(marks: str, page: str, layout: Layout, citation: Citation) -> str:
    """A claim's marks as they are written, less those of one citation."""
    kept = ""
    for mark in _MARK.finditer(marks):
        if mark[1] and mark[1] != citation.label:
            kept += mark[0]
        elif mark[2] and layout.resolve(page, mark[2]) != citation.evidence:
            kept += f" {mark[0]}"
    return kept


def runs(numbers: Iterable[int]) -> list[tuple[int, int]]:
    """Consecutive numbers as first and last."""
    found: list[tuple[int, int]] = []
    for number in sorted(set(numbers)):
        if found and found[-1][1] == number - 1:
            found[-1] = (found[-1][0], number)
        else:
            found.append((number, number))
    return found


def anchor(first: int, last: int) -> str:
    return f"#L{first}" if first == last else f"#L{first}-L{last}"


def write_marks(page: str, citation: Citation, evidence: Evidence) -> str:
    target = relative_link(page, citation.evidence)
    links = (
        link(evidence.position(first)[:60] or "¶", target + anchor(first, last))
        for first, last in runs(citation.lines)
    )
    return f"[^{citation.label}] {' '.join(links)}"


def quote_hash(evidence: Evidence, lines: Sequence[int]) -> str:
    return short_hash(evidence.quote(lines), length=12)
