"""The cited lines behind a claim: all that a site shows of any source."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from wikigate.checks.lint.citations import support_problems
from wikigate.reading.health.inventory import Inventory
from wikigate.reading.site.marks import Mark
from wikigate.wiki.claims import PageClaim, runs
from wikigate.wiki.page import Page

_MISSING = Mark("The cited lines are missing.", "bad")
_MISMATCH = Mark("The cited lines do not support the claim as it is worded.", "bad")
_OUTDATED = Mark("The source has changed or gone since it was quoted.", "warn")


@dataclass(frozen=True)
class Quote:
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
        self._wiki, self._publishable, self._summaries = inventory.context, publishable, summaries
        self._outdated, self._mismatches = inventory.outdated, inventory.rows("claim-mismatch")

    def of(self, page: Page, claim: PageClaim, titles: Mapping[str, str]) -> Iterator[Quote]:
        """One for each citation. `titles` names sources by their footnote labels."""
        # Lint names the line, which may hold other claims too.
        is_suspect = (page.path, claim.row) in self._mismatches
        is_mismatch = is_suspect and any(support_problems(claim, claim.citations, self._wiki))
        for cited in claim.citations:
            is_there = cited.evidence in self._publishable
            evidence = self._wiki.evidence(cited.evidence) if is_there else None
            source, spans = self._wiki.layout.source_of(cited.evidence), runs(cited.lines)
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
