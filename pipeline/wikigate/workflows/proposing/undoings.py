"""What undoing a merged change withdraws, given all that has landed since."""

from collections.abc import Iterator

from wikigate.changes.filing.synthesis import is_synthesis, synthesis_named
from wikigate.changes.record import Undoing, read_record
from wikigate.wiki.claims import quote_hash
from wikigate.workflows.proposing.lineage import Contribution, lineage_of
from wikigate.workflows.standing.ledger import Ledger
from wikigate.workflows.standing.workspace import Workspace


def undoings_of(ledger: Ledger, record_path: str) -> tuple[Undoing, ...]:
    """Empty if nothing that the change filed is left."""
    target = read_record(ledger.workspace.snapshot, record_path)
    undoings: list[Undoing] = []
    for source, contributions in lineage_of(ledger, target.source_paths).items():
        for own in contributions if source in ledger.history.evidenced else ():
            if own.record.id != target.id:
                continue
            whole = Undoing(record=target.id, source=source, blob=ledger.history.evidenced[source])
            if own.is_promotion:
                undoings += _of_promotion(ledger.workspace, whole, own)
            else:
                others = [c for c in contributions if c is not own and not c.is_promotion]
                undoings += _of_filing(ledger.workspace, whole, own, others)
    return tuple(undoings)


def _of_filing(
    workspace: Workspace, whole: Undoing, own: Contribution, others: list[Contribution]
) -> Iterator[Undoing]:
    """Claims go by the lines that they cite, since people reword them."""
    quotes = {claim.quote_hash for claim in own.claims}
    ids = {claim.corroborates or claim.id for claim in own.claims}
    standing = _standing(workspace, whole.source)
    as_filed = {quote for claim_id, quote in standing if claim_id in ids}
    # Where a claim stands as it was filed, another on the same lines is someone else's.
    spared = {
        claim_id
        for claim_id, quote in standing
        if claim_id not in ids and (quote not in quotes or quote in as_filed)
    }
    if not (others or spared):
        yield whole
        return
    spared |= {claim.corroborates or claim.id for other in others for claim in other.claims}
    if any(quote in quotes and claim_id not in spared for claim_id, quote in standing):
        part = {"quotes": tuple(sorted(quotes)), "spared": tuple(sorted(spared))}
        yield whole.model_copy(update=part)


def _of_promotion(workspace: Workspace, whole: Undoing, own: Contribution) -> Iterator[Undoing]:
    draft = workspace.draft()
    for planned in own.entry.plan.pages if own.entry.plan else ():
        page = synthesis_named(draft, planned.title)
        if page and page.path in draft.citing(whole.source):
            quotes = tuple(sorted({claim.quote_hash for claim in planned.claims}))
            yield whole.model_copy(update={"quotes": quotes, "page": page.path})


def _standing(workspace: Workspace, source: str) -> list[tuple[str, str]]:
    """The id and quote hash of each claim in the wiki that cites the source."""
    draft, path = workspace.draft(), workspace.layout.evidence_of(source)
    citing = draft.catalog.at(draft.citing(source))
    pages = (draft.page(page.path) for page in citing if not is_synthesis(draft, page))
    evidence = draft.evidence(source)
    claims = (claim for page in pages for claim in page.claims if claim.cited(path))
    return [(c.id, quote_hash(evidence, c.cited(path))) for c in claims] if evidence else []
