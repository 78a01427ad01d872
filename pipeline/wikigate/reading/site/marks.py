"""What the site says about a page beside its text: its type, its trust and its troubles."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from wikigate.wiki.page_info import PageInfo
from wikigate.wiki.standing import TRUST_TIERS


class Mark(NamedTuple):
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


def marks_of(page: PageInfo, troubles: Iterable[Mark]) -> Iterator[Mark]:
    yield TRUST[page.trust]
    if status := _STATUS.get(page.status):
        yield status
    yield from troubles
    if page.is_stale:
        yield STALE
