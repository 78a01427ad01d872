"""A page's statements as an audit compares and quotes them."""

import re
from bisect import bisect
from dataclasses import dataclass, replace

from wikigate.changes.observations import Passage
from wikigate.checks.claims import content_words
from wikigate.phrases import clipped
from wikigate.sources.secrets import redact
from wikigate.wiki.claims import FOOTNOTE, PageClaim
from wikigate.wiki.markup import one_line
from wikigate.wiki.page import Page

_LONGEST_PASSAGE = 600
# Table rows, formulas and lists of pages mean little without what stands around them.
_NOT_A_SENTENCE = re.compile(r"\s*(?:\||\$\$|\\|[-*] \[)")
_DAY = re.compile(r"\d{4}-\d\d-\d\d")


def passage(path: str, row: int, text: str, date: str = "") -> Passage:
    shown = clipped(redact(one_line(text)), _LONGEST_PASSAGE)
    return Passage(path=path, line=row + 1, text=shown, date=date)


@dataclass(frozen=True, eq=False)
class Statement:
    """`section` counts the headings above it."""

    page: Page
    claim: PageClaim
    words: frozenset[str]
    section: int

    @property
    def date(self) -> str:
        """Only a date that a source gives itself counts: filing order says nothing of age."""
        sources = (self.page.layout.source_of(cited.evidence) for cited in self.claim.citations)
        entries = (self.page.source_entry(source) or {} for source in sources)
        days = (_DAY.match(str(entry.get("last_modified"))) for entry in entries)
        return max((day[0] for day in days if day), default="")

    @property
    def passage(self) -> Passage:
        return passage(self.page.path, self.claim.row, self.claim.text, self.date)


def statements_of(page: Page) -> list[Statement]:
    """A person's sentence loses its footnote marks, which are no part of what it says."""
    remarks = [
        replace(remark, text=one_line(FOOTNOTE.sub("", remark.text)))
        for remark in page.remarks
        if not _NOT_A_SENTENCE.match(page.prose[remark.row])
    ]
    headings = [heading.row for heading in page.headings]
    return [
        Statement(page, found, content_words(found.text), bisect(headings, found.row))
        for found in page.claims + remarks
    ]
