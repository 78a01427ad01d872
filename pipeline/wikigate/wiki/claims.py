"""Claims as they stand in pages: a sentence, a footnote, and links to evidence lines."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from wikigate.sources.evidence import Evidence
from wikigate.wiki.layout import Layout, relative_link, short_hash
from wikigate.wiki.markup import LITERAL, link, plain

_FOOTNOTE = r"(?<!\\)\[\^([^\]\s]{1,200})\]"
_EVIDENCE_LINK = (
    r"(?<!\\)\[(?:\\.|[^\]\\\[]){0,300}\]"
    r"\(([^()\s]*\.evidence/[^()\s#]+)#L(\d{1,9})(?:-L(\d{1,9}))?\)"
)
FOOTNOTE = re.compile(_FOOTNOTE)
_MARK = re.compile(f"{_FOOTNOTE}|{_EVIDENCE_LINK}")
_MARKS = re.compile(f"(?:(?:{_FOOTNOTE}|{_EVIDENCE_LINK}) ?)+")
_CODE_SPAN = re.compile(LITERAL)
_LINE_PREFIX = re.compile(r"[ \t]*(?:>[ \t]?)*[ \t]*(?:(?:[-*+]|\d{1,9}[.)])[ \t]+)?")
_CONTINUED = re.compile(r"[ \t>]*")
_FINISHED = re.compile(r"(?:[.!?:。！？：][\"”’)*_]*|\*\*|\]|\\)$")
_STANDS_ALONE = re.compile(r"#{1,6} |\||\[\^[^\]]+\]:|[-=*_ ]{3,}$|\*\((?:dated|filed) ")
_SENTENCE_END = re.compile(r"[.!?][\"”’)]* +(?=[^\sa-z\d\[])|[。！？](?=[^\[])")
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
    """`row` counts the file's lines from 0; the claim is `start:end` of that line.

    If a person has wrapped it, `wrapped` gives the row and column of each piece above that line.
    """

    row: int
    start: int
    end: int
    markdown: str
    marks: str
    text: str
    citations: tuple[Citation, ...]
    is_superseded: bool = False
    wrapped: tuple[tuple[int, int], ...] = ()

    @property
    def rows(self) -> set[int]:
        return {self.row, *(row for row, _ in self.wrapped)}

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
    is_superseded, is_table_row = line.startswith(SUPERSEDED, start), line.startswith("|", start)
    start += len(SUPERSEDED) * is_superseded
    blanked = without_code(line)
    for found in _MARKS.finditer(blanked, start):
        marks = line[found.start() : found.end()].rstrip()
        if citations := _citations(marks, page, layout):
            if is_table_row:
                start = max(start, blanked.rfind("|", start, found.start()) + 1)
                start += line.startswith(" ", start)
            markdown, end = line[start : found.start()].strip(), found.start() + len(marks)
            yield PageClaim(
                row, start, end, markdown, marks, plain(markdown), citations, is_superseded
            )
            start = found.end()


def unwrapped(claim: PageClaim, prose: Mapping[int, str], taken: Mapping[int, int]) -> PageClaim:
    """The claim with the start of its sentence, if that lies on the lines above it.

    `taken` gives the column up to which each row belongs to other claims.
    """
    row, start, markdown = claim.row, claim.start, claim.markdown
    pieces: list[tuple[int, int]] = []
    while _CONTINUED.fullmatch(prose[row], 0, start) and prose.get(row - 1):
        above = prose[row - 1]
        floor = taken.get(row - 1, prefix_length(above))
        rest = above[floor:]
        is_finished = markdown and _FINISHED.search(rest)
        if not rest.strip() or is_finished or _STANDS_ALONE.match(rest):
            break
        ends = [found.end() for found in _SENTENCE_END.finditer(above, floor)]
        row, start = row - 1, max([floor, *ends])
        pieces.append((row, start))
        markdown = f"{above[start:].strip()} {markdown}".strip()
    if not pieces:
        return claim
    markdown = FOOTNOTE.sub("", markdown)
    return replace(claim, markdown=markdown, text=plain(markdown), wrapped=tuple(pieces))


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
    return " ".join([f"[^{citation.label}]", *links] if citation.label else links)


def quote_hash(evidence: Evidence, lines: Sequence[int]) -> str:
    return short_hash(evidence.quote(lines), length=12)
