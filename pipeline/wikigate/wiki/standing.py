"""How far a page can be relied on, as its frontmatter says."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from wikigate.wiki.page import Page

# OKF's trust tiers, lowest first.
TRUST_TIERS = ("unverified", "machine-confirmed", "human-reviewed")


def trust_of(page: "Page") -> str:
    checks = [check for check in page.values("verified") if isinstance(check, dict)]
    actors = [check["by"] for check in checks if isinstance(check.get("by"), str)]
    return TRUST_TIERS[bool(actors) + any(actor.startswith("human:") for actor in actors)]


def is_past(instant: str) -> bool:
    """Whether a `stale_after` has come. One that is no date never does; lint reports it."""
    if not instant:
        return False
    from datetime import UTC, datetime

    try:
        moment = datetime.fromisoformat(instant)
    except ValueError:
        return False
    return moment.replace(tzinfo=moment.tzinfo or UTC) <= datetime.now(UTC)
