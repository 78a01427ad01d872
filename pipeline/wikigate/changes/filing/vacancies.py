"""The places that a correction has emptied on a page, for the claims that take over."""

from dataclasses import dataclass

from wikigate.changes.leaning import leans_back
from wikigate.changes.plan import CheckedClaim
from wikigate.checks.claims import content_words
from wikigate.wiki.page import Page

_LEAST_LIKENESS = 0.5


@dataclass(frozen=True)
class Place:
    """`row` is that of the claim to stand before; without one, the place is the section's end."""

    section: str
    row: int | None = None


class Vacancies:
    def __init__(self, before: Page | None, page: Page, evidence: str) -> None:
        """`before` is the page with the claims that `evidence` has just stopped supporting."""
        self._places: list[tuple[frozenset[str], Place]] = []
        self._title_words = content_words(page.title)
        self._taken: dict[int, Place | None] = {}
        if before is None or before.text == page.text:
            return
        present = {claim.id for claim in page.claims}
        rows = {c.id: c.row for c in page.claims if c.start == 0 and not c.wrapped}
        # By a claim's old row: where the first that is left of its paragraph, from it on, is now.
        onward: dict[int, int | None] = {}
        for claim in reversed(before.claims):
            onward[claim.row] = rows.get(claim.id, onward.get(claim.row + 1))
            if claim.cited(evidence) and claim.id not in present:
                place = Place(before.section_of(claim.row), onward[claim.row])
                self._places.insert(0, (self._words(claim.text), place))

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
