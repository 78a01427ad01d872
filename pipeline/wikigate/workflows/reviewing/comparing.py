"""Compares an open change's claims with what the wiki has gained and lost since it was planned."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace

from wikigate.changes.apply import take_evidence
from wikigate.changes.draft import Draft
from wikigate.changes.filing.disputes import disputed_statement, other_parties
from wikigate.changes.plan import CheckedClaim, CheckedPage, CheckedPlan
from wikigate.changes.record import Record
from wikigate.changes.reorganising.following import followed
from wikigate.planning.choice import Models
from wikigate.planning.judge import judge
from wikigate.planning.meter import Meter
from wikigate.planning.relating import Case, Ruling, cases_in, settle
from wikigate.sources.evidence import Evidence
from wikigate.wiki.snapshot import GitSnapshot
from wikigate.workflows.standing.workspace import Workspace, contract_in

_COMPARED_BY_RULES = (
    "Claims that reached the same pages meanwhile were compared by rules alone, without a model."
)


def compared_again(
    workspace: Workspace,
    fork: GitSnapshot,
    record: Record,
    evidence: Mapping[str, Evidence],
    models: Callable[[], Models],
    restored: Collection[str],
) -> Record:
    """`restored` holds the ids of claims that were left out until now, and so never compared."""
    entries, notes = [], record.notes
    earlier, as_planned = (Draft(workspace.catalog(fork), contract_in(fork)) for _ in range(2))
    draft, meter = workspace.draft(), Meter(workspace.contract)
    for entry in record.sources:
        if entry.plan:
            lines = evidence[entry.path]
            plan = followed(entry.plan, earlier, workspace.draft())
            take_evidence(draft, entry, lines)
            # A correction never met the claims that it withdraws, which others may now uphold.
            take_evidence(as_planned, entry, lines)
            seen = workspace.repository.edited(fork, as_planned.edits())
            plan, cases = _open_cases(plan, as_planned, seen, draft, restored)
            rulings = dict.fromkeys(cases, Ruling(None))
            if cases and (model := models().judge):
                judged = judge(model, cases, lines, meter).items()
                rulings = {case: replace(ruling, support=None) for case, ruling in judged}
            elif cases and _COMPARED_BY_RULES not in notes:
                notes += (_COMPARED_BY_RULES,)
            plan = settle(plan, rulings, lines, workspace.contract, record.workflow)
            entry = entry.model_copy(update={"plan": plan})
        entries.append(entry)
    changed = {"sources": tuple(entries), "notes": notes, "usage": record.usage + meter.usage}
    return record.model_copy(update=changed)


def _open_cases(
    plan: CheckedPlan, earlier: Draft, seen: GitSnapshot, now: Draft, restored: Collection[str]
) -> tuple[CheckedPlan, list[Case]]:
    """Most claims meet only what is new. One that has lost its rival may have had others."""
    unmet = set(restored)

    def released(page: CheckedPage, claim: CheckedClaim) -> CheckedClaim:
        other = claim.disputes or claim.corroborates
        if claim.preferred and _parties(earlier, page, other) != _parties(now, page, other):
            # The reviewer chose among other claims than the page has now.
            claim = claim.model_copy(update={"preferred": ""})
        if not (other and _holds(earlier, page, other)) or _holds(now, page, other):
            return claim
        unmet.add(claim.id)
        return claim.model_copy(update={"disputes": "", "corroborates": "", "preferred": ""})

    plan = plan.with_claims(released)
    met = plan.with_claims(lambda _, claim: None if claim.id in unmet else claim)
    others = plan.with_claims(lambda _, claim: claim if claim.id in unmet else None)
    cases = [*cases_in(met, now, (), seen), *cases_in(others, now, ())]
    return plan, [
        case
        for case in cases
        if case.home and case.similar and not now.page(case.home).statement(case.claim.disputes)
    ]


def _parties(draft: Draft, page: CheckedPage, statement_id: str) -> set[str]:
    home = draft.subject(page.title, page.aliases)
    if not (home and (statement := disputed_statement(draft.page(home.path), statement_id))):
        return set()
    return {party.statement.id for party in other_parties(draft.page(home.path), statement)}


def _holds(draft: Draft, page: CheckedPage, statement_id: str) -> bool:
    home = draft.subject(page.title, page.aliases)
    return bool(home and draft.page(home.path).statement(statement_id))
