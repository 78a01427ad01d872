"""Joins the plans of a source's parts."""

from wikigate.changes.plan import CheckedClaim, CheckedPage, CheckedPlan


def joined(*plans: CheckedPlan, summary_type: str) -> CheckedPlan:
    """One page per title and one summary, each claim once."""
    pages: dict[str, CheckedPage] = {}
    for page in (page for plan in plans for page in plan.pages):
        key = "" if page.type == summary_type else page.title.casefold()
        first = pages.get(key, page)
        claims: dict[str, CheckedClaim] = {}
        for claim in first.claims + page.claims:
            if claim.id not in claims or (claim.is_written and not claims[claim.id].is_written):
                claims[claim.id] = claim
        pages[key] = first.model_copy(
            update={
                "title": first.title or page.title,
                "description": first.description or page.description,
                "aliases": tuple(dict.fromkeys(first.aliases + page.aliases)),
                "tags": tuple(dict.fromkeys(first.tags + page.tags)),
                "claims": tuple(claims.values()),
            }
        )
    return CheckedPlan(
        source=plans[0].source,
        date=next((plan.date for plan in plans if plan.date), ""),
        pages=tuple(pages.values()),
        questions=tuple(dict.fromkeys(text for plan in plans for text in plan.questions)),
        left_out=tuple(dict.fromkeys(note for plan in plans for note in plan.left_out)),
        doubts=tuple(dict.fromkeys(note for plan in plans for note in plan.doubts)),
    )
