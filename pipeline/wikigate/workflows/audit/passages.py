"""A page as an audit compares and quotes it: little enough to keep one for every page."""

import re
from bisect import bisect
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, partial

from wikigate.changes.observations import Passage
from wikigate.checks.claims import content_words
from wikigate.phrases import clipped
from wikigate.sources.secrets import redact
from wikigate.wiki.claims import FOOTNOTE, Citation, PageClaim
from wikigate.wiki.markup import one_line
from wikigate.wiki.page import Page

_LONGEST_PASSAGE = 600
# Table rows, formulas and lists of pages mean little without what stands around them.
_NOT_A_SENTENCE = re.compile(r"\s*(?:\||\$\$|\\|[-*] \[)")
_DAY = re.compile(r"\d{4}-\d\d-\d\d")


def passage(path: str, row: int, text: str, date: str = "") -> Passage:
    shown = clipped(redact(one_line(text)), _LONGEST_PASSAGE)
    return Passage(path=path, line=row + 1, text=shown, date=date)


@dataclass(frozen=True, eq=False, slots=True)
class Statement:
    """`names` are those of its page, and `section` counts the headings above it."""

    path: str
    names: tuple[str, ...]
    row: int
    section: int
    text: str
    stems: tuple[str, ...]
    citations: tuple[Citation, ...]
    is_superseded: bool
    date: str

    @property
    def words(self) -> frozenset[str]:
        return frozenset(self.stems)

    @property
    def passage(self) -> Passage:
        return passage(self.path, self.row, self.text, self.date)


@dataclass(frozen=True, eq=False, slots=True)
class Digest:
    """`related` are the pages that its typed relations name, and `disputes` the sides of each."""

    path: str
    names: tuple[str, ...]
    description: str
    resource: str
    related: frozenset[str | None]
    statements: list[Statement]
    disputes: list[list[str]]

    @property
    def title(self) -> str:
        return self.names[0]


def digest_of(page: Page, relations: Iterable[str]) -> Digest:
    names, headings = (page.title, *page.texts("aliases")), [h.row for h in page.headings]
    dates = cache(partial(_date_of, page))

    def statement(found: PageClaim, text: str) -> Statement:
        return Statement(
            page.path,
            names,
            found.row,
            bisect(headings, found.row),
            text,
            tuple(sorted(content_words(text))),
            found.citations,
            found.is_superseded,
            max((dates(cited.evidence) for cited in found.citations), default=""),
        )

    statements = [statement(claim, claim.text) for claim in page.claims]
    # A person's sentence loses its footnote marks, which are no part of what it says.
    statements += [
        statement(remark, one_line(FOOTNOTE.sub("", remark.text)))
        for remark in page.remarks
        if not _NOT_A_SENTENCE.match(page.prose[remark.row])
    ]
    targets = (target for relation in relations for target in page.texts(relation))
    return Digest(
        page.path,
        names,
        page.field("description"),
        page.field("resource"),
        frozenset(page.layout.resolve(page.path, target) for target in targets),
        statements,
        [[s.passage.text for s in statements if s.row in block] for block in page.disputes],
    )


def _date_of(page: Page, evidence: str) -> str:
    """Only a date that a source gives itself counts: filing order says nothing of age."""
    entry = page.source_entry(page.layout.source_of(evidence)) or {}
    day = _DAY.match(str(entry.get("last_modified")))
    return day[0] if day else ""
