"""Chooses a section for each claim, so that a much-cited page still reads as one article."""

import re
from collections import Counter, defaultdict

from wikigate.changes.plan import CheckedClaim
from wikigate.checks.claims import content_words
from wikigate.wiki.page import Page
from wikigate.wiki.subjects import subject_key

LEAD_CLAIMS = 4
MOST_SECTIONS = 8
REMAINDER = "Details"
_HEADING_WEIGHT = 2
_REFERS_BACK = re.compile(r"(?:This|That|These|Those|It|Its|They|Their|He|His|She|Her|Such)\b")


class Arranger:
    def __init__(self, page: Page, claims: list[CheckedClaim]) -> None:
        self._title = page.title
        self._headings = {subject_key(h.text): h.text for h in page.headings if h.level > 1}
        self._planned = Counter(subject_key(claim.section) for claim in claims)
        self._words: dict[str, set[str]] = defaultdict(set)
        self._lead = 0
        self._last: tuple[CheckedClaim, str] | None = None
        for statement in page.statements:
            self._note(page.section_of(statement.row), statement.text)

    def as_planned(self, claim: CheckedClaim) -> str:
        """The plan's own heading, in the page's spelling if the page has it."""
        key = subject_key(claim.section)
        if not claim.section or key == subject_key(self._title):
            return ""
        return self._headings.setdefault(key, claim.section)

    def arranged(self, claim: CheckedClaim) -> str:
        """The lead stays short, and a page with many sections gains one only for several claims."""
        key = subject_key(claim.section)
        is_lead = not claim.section or key == subject_key(self._title)
        if is_lead:
            fits = self._lead < LEAD_CLAIMS
        else:
            is_worth_one = len(self._headings) < MOST_SECTIONS or self._planned[key] >= LEAD_CLAIMS
            fits = key in self._headings or (is_worth_one and not self._akin_heading(claim))
        section = self.as_planned(claim) if fits else self._section_leant_on(claim)
        if section is None:
            section = self._akin_heading(claim) or self._closest(claim)
        self._last = claim, section
        self._note(section, claim.text)
        return section

    def _akin_heading(self, claim: CheckedClaim) -> str:
        """As "History" is to "Early history"."""
        words = content_words(claim.section)
        for heading in self._headings.values():
            theirs = content_words(heading)
            if words and theirs and (words <= theirs or theirs <= words):
                return heading
        return ""

    def _closest(self, claim: CheckedClaim) -> str:
        """A heading must name something in the claim, or it would say what the claim does not."""
        words = content_words(f"{claim.section} {claim.text}") - content_words(self._title)

        def likeness(heading: str) -> float:
            shared = len(words & self._words[heading]) / (1 + len(self._words[heading]) / 100)
            return shared + _HEADING_WEIGHT * len(words & content_words(heading))

        fitting = (heading for heading in self._headings.values() if words & content_words(heading))
        return max(fitting, key=likeness, default="") or self._headings.setdefault(
            subject_key(REMAINDER), REMAINDER
        )

    def _section_leant_on(self, claim: CheckedClaim) -> str | None:
        """That of the claim before it, if it goes on from there as "This is also…" does."""
        before, section = self._last or (None, None)
        is_next = before and before.section == claim.section and _follows(before, claim)
        return section if is_next and _REFERS_BACK.match(claim.text) else None

    def _note(self, section: str, text: str) -> None:
        self._lead += not section
        self._words[section] |= content_words(text)


def _follows(before: CheckedClaim, claim: CheckedClaim) -> bool:
    return max(claim.lines, default=0) == max(before.lines, default=0) + 1
