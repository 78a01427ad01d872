"""The audit within an ingest that adds to a heavily linked page."""

from collections.abc import Callable, Mapping

from wikigate.changes.apply import apply
from wikigate.changes.record import Record
from wikigate.planning.choice import Models
from wikigate.sources.evidence import Evidence
from wikigate.workflows.audit.run import audit
from wikigate.workflows.standing.workspace import Workspace

_SHARE_OF_AN_AUDIT = 10
_FINDINGS_KEPT = 30


def with_audit(
    workspace: Workspace,
    record: Record,
    evidence: Mapping[str, Evidence],
    models: Callable[[], Models],
) -> Record:
    """The pages are audited as they would stand. It spends only what the change has left."""
    draft, contract = workspace.draft(), workspace.contract
    plans = {
        (p.title, p.aliases)
        for _, p, claim in record.claims()
        if claim.is_written and p.type != contract.summary_type
    }
    homes = {
        home.path for names in plans if contract.audit.hub_links and (home := draft.subject(*names))
    }
    hubs = [
        path
        for path in sorted(homes)
        if sum(page.path != path for page in draft.catalog.linking_to(path))
        >= contract.audit.hub_links
    ]
    if not hubs:
        return record
    edits = apply(draft.catalog, contract, record, evidence).edits
    limits, spent = contract.limits, record.usage
    left = {
        "tokens": min(contract.audit.tokens // _SHARE_OF_AN_AUDIT, limits.tokens - spent.tokens),
        # A limit of nothing at all would read as no limit.
        "cost": limits.cost and (limits.cost - (spent.cost or 0) or -1),
    }
    tree = workspace.repository.edited(workspace.snapshot, edits)
    found = audit(workspace, models().judge, limits.model_copy(update=left), hubs, tree)
    kept = {
        "findings": found.findings[:_FINDINGS_KEPT],
        "omitted": len(found.findings[_FINDINGS_KEPT:]),
    }
    return record.model_copy(update={"audit": found.model_copy(update=kept)})
