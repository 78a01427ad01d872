"""The places that a correction has emptied on a page, for the claims that take over."""

from dataclasses import dataclass, replace

from wikigate.changes.leaning import leans_back
from wikigate.changes.plan import CheckedClaim
from wikigate.checks.claims import content_words
from wikigate.wiki.blocks import blocks_of
from wikigate.wiki.page import Page

_LEAST_LIKENESS = 0.5


@dataclass(frozen=True)
class Place:
    """Before `row`, in a paragraph of its own if `is_apart`; without a row, the section's end."""

    section: str
    row: int | None = None
    is_apart: bool = False


def _places(before: Page, page: Page) -> dict[int, Place]:
    """By a claim's old row: beside what is left of its paragraph, or above what came next."""
    whole_lines = {b.claim.id: b.rows[0] for b in blocks_of(page) if b.claim}
    starts = {row: block.start for block in page.disputes for row in block}
    tops = {c.id: starts[c.row] for c in page.claims if c.row in starts} | whole_lines
    places: dict[int, Place] = {}
    for claim in before.claims:
        if claim.id in whole_lines:
            places[claim.row] = Place(before.section_of(claim.row), whole_lines[claim.id] + 1)
        elif claim.row - 1 in places:
            places[claim.row] = places[claim.row - 1]
    onward, next_row = Place(""), -1
    for claim in reversed(before.claims):
        section = before.section_of(claim.row)
        if claim.id in tops:
            onward = Place(section, tops[claim.id])
        elif section != onward.section:
            onward = Place(section)
        elif next_row > claim.row + 1:
            onward = replace(onward, is_apart=True)
        places.setdefault(claim.row, onward)
        next_row = claim.row
    return places


class Vacancies:
    def __init__(self, before: Page | None, page: Page, evidence: str) -> None:
        """`before` is the page with the claims that `evidence` has just stopped supporting."""
        self._places: list[tuple[frozenset[str], Place]] = []
        self._title_words = content_words(page.title)
        self._taken: dict[int, Place | None] = {}
        if before is None or before.text == page.text:
            return
        present = {claim.id for claim in page.claims}
        vacated = [c for c in before.claims if c.cited(evidence) and c.id not in present]
        places = _places(before, page) if vacated else {}
        self._places = [(self._words(claim.text), places[claim.row]) for claim in vacated]

    def place_of(self, claim: CheckedClaim) -> Place | None:
        """That of the withdrawn claim most like it, unless it leans on the claim just filed."""
        before = min(claim.lines, default=0) - 1
        if before in self._taken and leans_back(claim.text):
            place = self._taken[before]
        else:
            words = self._words(claim.text)
            alike = ((len(words & old) / (len(words | old) or 1), at) for old, at in self._places)
            likeness, place = max(alike, key=lambda pair: pair[0], default=(0, None))
            place = place if likeness >= _LEAST_LIKENESS else None
        self._taken[max(claim.lines, default=0)] = place
        return place

    def _words(self, text: str) -> frozenset[str]:
        return content_words(text) - self._title_words
