"""Gathers planned parts into as few changes as the contract's limits allow."""

from collections.abc import Sequence

from wikigate.changes.plan import CheckedClaim, CheckedPlan
from wikigate.changes.record import Usage
from wikigate.contract.model import Contract
from wikigate.planning.citing import refused
from wikigate.planning.joining import joined
from wikigate.planning.meter import exceeded_budget
from wikigate.planning.pipeline import PlannedPart


def exceeded_limit(plans: Sequence[CheckedPlan], usage: Usage, contract: Contract) -> str | None:
    written = [(p, page) for p in plans for page, claim in p.claims() if claim.is_written]
    pages = {
        plan.source if page.type == contract.summary_type else page.title for plan, page in written
    }
    if len(written) > contract.limits.claims:
        return f"limits.claims ({contract.limits.claims})"
    if len(pages) > contract.limits.pages:
        return f"limits.pages ({contract.limits.pages})"
    return exceeded_budget(usage, contract)


def grouped(parts: Sequence[PlannedPart], contract: Contract) -> list[PlannedPart]:
    groups: list[PlannedPart] = []
    for part in (piece for whole in parts for piece in _within_limits(whole, contract)):
        if groups:
            last = groups[-1]
            plan = joined(last.plan, part.plan, summary_type=contract.summary_type)
            if not exceeded_limit([plan], last.usage + part.usage, contract):
                groups[-1] = PlannedPart(
                    [*last.numbers, *part.numbers], plan, last.usage + part.usage
                )
                continue
        groups.append(PlannedPart(part.numbers, _trimmed(part.plan, contract), part.usage))
    return groups


def _within_limits(part: PlannedPart, contract: Contract) -> list[PlannedPart]:
    """A part with more claims or pages than one change may hold is divided by its lines."""
    if len(part.numbers) < 2 or not exceeded_limit([part.plan], Usage(), contract):
        return [part]
    middle = len(part.numbers) // 2

    def is_late(claim: CheckedClaim) -> bool:
        return min(claim.lines, default=0) >= part.numbers[middle]

    early = part.plan.with_claims(lambda _, claim: None if is_late(claim) else claim)
    late = part.plan.with_claims(lambda _, claim: claim if is_late(claim) else None)
    late = late.model_copy(update={"questions": (), "left_out": ()})
    halves = (
        PlannedPart(part.numbers[:middle], early, part.usage),
        PlannedPart(part.numbers[middle:], late, Usage()),
    )
    return [piece for half in halves for piece in _within_limits(half, contract)]


def _trimmed(plan: CheckedPlan, contract: Contract) -> CheckedPlan:
    """A single line over the limits keeps its first claims; the review lists the others."""
    limits, pages = contract.limits, []
    claims_left, pages_left = limits.claims, limits.pages
    reason = f"one change may add {limits.claims} claims to {limits.pages} pages, and it is full"
    for page in plan.pages:
        claims = []
        for claim in page.claims:
            fits = claims_left > 0 and pages_left > 0
            claims.append(refused(claim, reason) if claim.is_written and not fits else claim)
            claims_left -= claim.is_written and fits
        pages_left -= any(claim.is_written for claim in claims)
        pages.append(page.model_copy(update={"claims": tuple(claims)}))
    return plan.model_copy(update={"pages": tuple(pages)})
