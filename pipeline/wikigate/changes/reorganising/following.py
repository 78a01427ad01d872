"""Keeps an open ingest's plan true to a wiki that was reorganised after it was made."""

from wikigate.changes.draft import Draft
from wikigate.changes.plan import CheckedClaim, CheckedPage, CheckedPlan
from wikigate.changes.reorganising.migrating import renamed_types
from wikigate.checks.claims import compare_claims
from wikigate.wiki.catalog import PageInfo
from wikigate.wiki.claims import PageClaim

_PAGES_SEARCHED = 10


def followed(plan: CheckedPlan, before: Draft, now: Draft) -> CheckedPlan:
    """Types get their new names, and a claim goes where the one that it answers has gone."""
    types = renamed_types(before.contract, now.contract)
    pages, arrivals = [], []
    for page in plan.pages:
        page = page.model_copy(update={"type": types.get(page.type, page.type)})
        is_subject, claims = page.type != now.contract.summary_type, []
        for claim in page.claims:
            moved = _counterpart(page, claim, before, now) if is_subject else None
            if moved is None:
                claims.append(claim)
                continue
            home, other = moved
            key = "disputes" if claim.disputes else "corroborates"
            preferred = other.id if claim.preferred == claim.disputes != "" else claim.preferred
            claim = claim.model_copy(update={key: other.id, "preferred": preferred})
            if home == now.subject(page.title, page.aliases):
                claims.append(claim)
            else:
                arrivals.append(CheckedPage(title=home.title, claims=(claim,)))
        if claims or not page.claims:
            pages.append(page.model_copy(update={"claims": tuple(claims)}))
    return plan.model_copy(update={"pages": (*pages, *arrivals)})


def _counterpart(
    page: CheckedPage, claim: CheckedClaim, before: Draft, now: Draft
) -> tuple[PageInfo, PageClaim] | None:
    """The statement that the claim disputes or repeats, if that was split off or folded."""
    wanted = claim.disputes or claim.corroborates
    was = before.subject(page.title, page.aliases) if wanted else None
    old = before.page(was.path).statement(wanted) if was else None
    home = now.subject(page.title, page.aliases) if old else None
    if old is None or (home and now.page(home.path).statement(wanted)):
        return None
    elsewhere = filter(now.is_subject, now.catalog.search(old.text, _PAGES_SEARCHED))
    evidence = {cited.evidence for cited in old.citations}
    for info in [*filter(None, [home]), *elsewhere]:
        for found in now.page(info.path).statements:
            took_over = evidence <= {cited.evidence for cited in found.citations}
            if took_over and compare_claims(old.text, found.text) == "repeats":
                return info, found
    return None
