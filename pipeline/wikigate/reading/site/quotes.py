"""The cited lines behind a claim: all that a site shows of any source."""

from collections.abc import Iterator, Mapping
from functools import lru_cache, partial
from typing import NamedTuple

from wikigate.checks.lint.citations import doubt_about, stands
from wikigate.checks.lint.context import Context
from wikigate.reading.health.inventory import Inventory
from wikigate.reading.site.marks import Mark
from wikigate.wiki.claims import PageClaim, runs
from wikigate.wiki.evidence import evidence_at
from wikigate.wiki.page import Page

_SOURCES_IN_MEMORY = 500
_MISSING = Mark("The cited lines are missing.", "bad")
_MISMATCH = Mark("The cited lines do not support the claim as it is worded.", "bad")
_OUTDATED = Mark("The source has changed or gone since it was quoted.", "warn")


class Quote(NamedTuple):
    """`summary` is the address of the source's summary page, if it has one."""

    text: str
    source: str
    summary: str
    place: str
    doubt: Mark | None


class Quotes:
    def __init__(
        self, inventory: Inventory, publishable: set[str], summaries: Mapping[str, str]
    ) -> None:
        """`summaries` holds the address of each source's summary page."""
        self._survey, self._publishable, self._summaries = inventory.survey, publishable, summaries
        self._outdated, self._mismatches = inventory.outdated, set(inventory.rows("claim-mismatch"))
        self._evidence = lru_cache(_SOURCES_IN_MEMORY)(partial(evidence_at, inventory.snapshot))
        self._source_of = lru_cache(None)(inventory.layout.source_of)

    def standing(self, evidence: str) -> tuple[object, ...]:
        """Changes when a quote of this evidence would."""
        version = evidence in self._publishable and self._survey.files[evidence]
        return version, evidence in self._outdated, self._summaries.get(self._source_of(evidence))

    def _is_mismatch(self, page: Page, claim: PageClaim) -> bool:
        if (page.path, claim.row) not in self._mismatches:
            return False
        # Lint names the line, which may hold other claims too.
        if self._survey.known[page.path].claim_rows.count(claim.row) == 1:
            return True
        wiki = Context(self._survey.wiki.snapshot, page.layout, None)
        doubt = doubt_about(claim, claim.citations, wiki)
        return bool(doubt and stands(doubt, self._survey))

    def of(self, page: Page, claim: PageClaim, titles: Mapping[str, str]) -> Iterator[Quote]:
        """One for each citation. `titles` names sources by their footnote labels."""
        is_mismatch = self._is_mismatch(page, claim)
        for cited in claim.citations:
            is_there = cited.evidence in self._publishable and page.layout.is_evidence(
                cited.evidence
            )
            evidence = self._evidence(cited.evidence) if is_there else None
            source, spans = self._source_of(cited.evidence), runs(cited.lines)
            numbers = ", ".join(f"{a}–{b}" if a < b else str(a) for a, b in spans)
            text, place = "", f"{'lines' if len(set(cited.lines)) > 1 else 'line'} {numbers}"
            doubt: Mark | None = _MISSING
            if evidence and all(map(evidence.is_citable, cited.lines)):
                text = "\n…\n".join(
                    "\n".join(map(evidence.text, range(first, last + 1))) for first, last in spans
                )
                place = evidence.position(spans[0][0]) or place
                doubt = _OUTDATED if cited.evidence in self._outdated else None
                doubt = _MISMATCH if is_mismatch else doubt
            title = titles.get(cited.label) or source.rpartition("/")[2]
            yield Quote(text, title, self._summaries.get(source, ""), place, doubt)
