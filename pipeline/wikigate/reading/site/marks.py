"""What the site says about a page beside its text: its type, its trust and its troubles."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from wikigate.wiki.page import DISPUTE_OPENING, Page
from wikigate.wiki.standing import TRUST_TIERS, is_past, trust_of


@dataclass(frozen=True)
class Mark:
    text: str
    tone: Literal["", "good", "warn", "bad"] = ""


DISPUTED = Mark("Sources disagree", "warn")
UNSUPPORTED = Mark("Unsupported claim", "bad")
OUTDATED = Mark("A source has changed", "warn")
STALE = Mark("Stale", "warn")
TROUBLES = (DISPUTED, UNSUPPORTED, OUTDATED, STALE)
TRUST = dict(
    zip(
        TRUST_TIERS,
        (Mark("Unverified"), Mark("Machine-confirmed"), Mark("Human-reviewed", "good")),
        strict=True,
    )
)
_STATUS = {"draft": Mark("Draft", "warn"), "deprecated": Mark("Deprecated", "bad")}


def marks_of(page: Page, unsupported: set[str], outdated: set[str]) -> Iterator[Mark]:
    """`unsupported` holds the paths of pages, and `outdated` those of evidence."""
    yield TRUST[trust_of(page)]
    if status := _STATUS.get(page.field("status").lower()):
        yield status
    if any(page.prose[block.start] == DISPUTE_OPENING[0] for block in page.disputes):
        yield DISPUTED
    if page.path in unsupported:
        yield UNSUPPORTED
    if any(cited.evidence in outdated for claim in page.claims for cited in claim.citations):
        yield OUTDATED
    if is_past(page.field("stale_after")):
        yield STALE
