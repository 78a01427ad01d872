"""Edits to a page's body. They are gathered first and made in one pass, touching no other line."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count, groupby
from math import ceil

from wikigate.wiki.claims import SUPERSEDED, PageClaim, prefix_length
from wikigate.wiki.layout import name_key
from wikigate.wiki.markup import escape
from wikigate.wiki.page import DISPUTE_DATE, DISPUTE_ITEM, DISPUTE_OPENING, Page

# Becomes a blank line, unless there is one already.
_GAP = "\0gap"
PARAGRAPH_CLAIMS = 5


@dataclass(frozen=True)
class Rival:
    """A line that disputes a claim."""

    line: str
    date: str = ""
    old_date: str = ""


def _item(line: str, date: str) -> list[str]:
    return [DISPUTE_ITEM + line, *([f">   *({date})*"] if date else [])]


def _in_paragraphs(lines: list[str]) -> list[str]:
    """Long runs of sentences are broken into paragraphs of about equal length."""
    broken: list[str] = []
    for is_gap, group in groupby(lines, lambda line: line == _GAP):
        run = list(group)
        is_prose = not is_gap and not run[0].startswith(("* ", "|", "```"))
        size = ceil(len(run) / ceil(len(run) / PARAGRAPH_CLAIMS)) if is_prose else len(run)
        for start in range(0, len(run), size):
            broken += [*([_GAP] if start else []), *run[start : start + size]]
    return broken


class BodyEdit:
    def __init__(self, page: Page) -> None:
        self.page = page
        self._marks: dict[PageClaim, str] = {}
        self._left: dict[PageClaim, str] = {}
        self._rivals: dict[PageClaim, list[Rival]] = defaultdict(list)
        self._sections: dict[str, tuple[str, list[str]]] = {}
        self._footnotes: list[str] = []
        self._replaced: dict[int, list[str]] = {}
        self._before: dict[int, list[str]] = defaultdict(list)

    def add(self, section: str, line: str, block: Sequence[str] = ()) -> None:
        """`block` is a table or code, set apart under the line."""
        lines = self._sections.setdefault(name_key(section), (section, []))[1]
        lines += [line, _GAP, *block, _GAP] if block else [line]

    def add_before(self, row: int, line: str, is_apart: bool) -> None:
        """The lines that are apart from a row make one paragraph above it."""
        earlier = [added for added in self._before[row] if added != _GAP]
        self._before[row] = [*earlier, line, *[_GAP] * is_apart]

    def marks_of(self, claim: PageClaim) -> str:
        return self._marks.get(claim, claim.marks)

    def set_marks(self, claim: PageClaim, marks: str) -> None:
        """A claim left without marks is deleted."""
        self._marks[claim] = marks

    def delete(self, claim: PageClaim, leaving: str = "") -> None:
        self._marks[claim], self._left[claim] = "", leaving

    def dispute(self, claim: PageClaim, rival: Rival) -> None:
        self._rivals[claim].append(rival)

    def add_footnote(self, line: str) -> None:
        self._footnotes.append(line)

    def replace_row(self, row: int, *lines: str) -> None:
        self._replaced[row] = list(lines)

    def result(self) -> Page:
        self._rewrite_claims()
        for claim, rivals in self._rivals.items():
            self._place_dispute(claim, rivals)
        self._unwrap_lone_claims()
        self._drop_emptied_headings()
        self._place_sections()
        if self._footnotes:
            last = max(self.page.footnotes.values(), default=None)
            ends_page = last is not None and self._content_end(self.page.writable_end) == last + 1
            position = self._content_end(self.page.writable_end)
            self._before[position] += [*([] if ends_page else [_GAP]), *self._footnotes, _GAP]
        return Page(self.page.path, self._joined(), self.page.layout)

    def _row(self, row: int) -> str:
        return "".join(self._replaced.get(row, [self.page.prose.get(row, "")]))

    def _rewrite_claims(self) -> None:
        # Last first, so that the offsets of a line's other claims stay true.
        for claim in sorted(self._marks, key=lambda claim: (-claim.row, -claim.start)):
            line, marks = self._row(claim.row), self._marks[claim]
            if marks:
                marks_start = claim.end - len(claim.marks)
                self._replaced[claim.row] = [line[:marks_start] + marks + line[claim.end :]]
                continue
            rest = f"{self._left.get(claim, '')} {line[claim.end :].lstrip()}".lstrip()
            self._keep_rest(claim.row, line[: claim.start] + rest)
            for row, start in claim.wrapped:
                self._keep_rest(row, self._row(row)[:start])
            if not self._row(claim.row) and DISPUTE_DATE.fullmatch(self._row(claim.row + 1)):
                self._replaced[claim.row + 1] = []

    def _keep_rest(self, row: int, line: str) -> None:
        said = line[prefix_length(self.page.prose[row]) :].removeprefix(SUPERSEDED)
        self._replaced[row] = [line.rstrip()] if any(map(str.isalnum, said)) else []

    def _place_dispute(self, claim: PageClaim, rivals: list[Rival]) -> None:
        old = _item(claim.markdown + self.marks_of(claim), rivals[0].old_date)
        new = [row for r in rivals for row in _item(r.line, r.date)]
        block = next((rows for rows in self.page.disputes if claim.row in rows), None)
        is_whole_line = bool(claim.citations) and claim.end == len(self.page.prose[claim.row])
        if block:
            self._replaced |= {block[at]: [DISPUTE_OPENING[at]] for at in (0, 1)}
            self._before[block.stop] += new
        elif is_whole_line and claim.start == 0 and not claim.wrapped:
            self._replaced[claim.row] = [_GAP, *DISPUTE_OPENING, *old, *new, _GAP]
        else:
            # Part of a person's paragraph, list or table, which stays: the block quotes it.
            end = claim.row
            while self.page.prose.get(end):
                end += 1
            self._before[end] += [_GAP, *DISPUTE_OPENING, *old, *new, _GAP]

    def _unwrap_lone_claims(self) -> None:
        for block in self.page.disputes:
            items = [row for row in block if self.page.prose[row].startswith(DISPUTE_ITEM)]
            left = [row for row in items if self._row(row)]
            if any(SUPERSEDED not in self.page.prose[row] for row in items if row not in left):
                # The claim that a reviewer preferred may be the one that went.
                self._replaced |= {block[at]: [DISPUTE_OPENING[at]] for at in (0, 1)}
                self._replaced |= {row: [self._row(row).replace(SUPERSEDED, "", 1)] for row in left}
            if len(left) > 1 or left == items or self._before.get(block.stop):
                continue
            self._replaced |= {row: [] for row in block if row not in left}
            statements = self.page.statements
            elsewhere = {found.id for found in statements if found.row not in block}
            for row in left:
                is_copy = all(found.id in elsewhere for found in statements if found.row == row)
                line = self._row(row).removeprefix(DISPUTE_ITEM).removeprefix(SUPERSEDED)
                self._replaced[row] = [] if is_copy else [line]

    def _drop_emptied_headings(self) -> None:
        for heading in self.page.headings:
            later = (h.row for h in self.page.headings if h.row > heading.row)
            end = next(later, len(self.page.lines))
            rows = range(heading.row + 1, self._content_end(end, before_footnotes=True))
            has_subsections = any(
                h.row == end and h.level > heading.level for h in self.page.headings
            )
            emptied = rows and all(
                self._replaced.get(row) == [] or not self.page.lines[row].strip() for row in rows
            )
            if emptied and heading.level > 1 and not has_subsections:
                self._replaced[heading.row] = []

    def _place_sections(self) -> None:
        headings = [heading for heading in self.page.headings if heading.level > 1]
        page_end = self.page.writable_end
        ends = {"": headings[0].row if headings else page_end}
        for heading, end in zip(headings, [*(h.row for h in headings[1:]), page_end], strict=False):
            ends.setdefault(name_key(heading.text), end)
        # Existing sections first: the last of them ends where new ones begin.
        for key in sorted(self._sections, key=lambda key: key not in ends):
            title, lines = self._sections[key]
            position = self._content_end(ends.get(key, page_end), before_footnotes=True)
            lines = _in_paragraphs(lines)
            if key not in ends:
                lines = [_GAP, f"## {escape(title)}", _GAP, *lines]
            elif not self._continues_at(position, lines):
                lines = [_GAP, *lines]
            self._before[position] += [*lines, _GAP]

    def _continues_at(self, position: int, lines: list[str]) -> bool:
        """Whether the lines can join the list, or the short paragraph, that ends here."""
        if lines[0].startswith("* "):
            return self.page.prose.get(position - 1, "").startswith("* ")
        rows = {claim.row for claim in self.page.claims if claim.start == 0}
        length = next(length for length in count() if position - length - 1 not in rows)
        return 0 < length <= PARAGRAPH_CLAIMS - [*lines, _GAP].index(_GAP)

    def _content_end(self, end: int, before_footnotes: bool = False) -> int:
        skipped = set(self.page.footnotes.values()) if before_footnotes else set()
        while end > self.page.body_start and (
            end - 1 in skipped or not self.page.lines[end - 1].strip()
        ):
            end -= 1
        return end

    def _joined(self) -> str:
        page, lines, gap_due, after_deletion = self.page, [""], False, False
        for row in range(len(page.lines) + 1):
            new = self._before.get(row, []) + self._replaced.get(row, [])
            kept = [] if row in self._replaced else page.lines[row : row + 1]
            for line in [*(line if line == _GAP else line + page.line_end for line in new), *kept]:
                if line == _GAP:
                    gap_due = True
                    continue
                if gap_due and line.strip() and lines[-1].strip():
                    lines.append(page.line_end)
                if line.strip() or lines[-1].strip() or not after_deletion:
                    lines.append(line)
                gap_due = after_deletion = False
            after_deletion = after_deletion or self._replaced.get(row) == []
        if len(page.lines) in self._before and lines[-1]:
            lines.append("")
        return "\n".join(lines[1:])
