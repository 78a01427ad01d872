"""Proposes withdrawing one merged change, whatever has landed since."""

from collections.abc import Iterator

from wikigate.changes.filing.synthesis import is_synthesis, synthesis_named
from wikigate.changes.record import BRANCH_PREFIX, Record, SourceEntry, Undoing, read_record
from wikigate.errors import RefusedError
from wikigate.wiki.claims import quote_hash
from wikigate.workflows.proposing.branching import new_record, open_branches, prepare
from wikigate.workflows.proposing.result import Proposed
from wikigate.workflows.reviewing.deciding import is_source_meant
from wikigate.workflows.standing.ledger import Ledger, SourceState
from wikigate.workflows.standing.workspace import Workspace


def undo(workspace: Workspace, wanted: str, dry_run: bool = False) -> Proposed:
    ledger = Ledger(workspace)
    records = [read_record(workspace.snapshot, path) for path in ledger.merged]
    records.sort(key=lambda record: record.created)
    undone = {undoing.record for record in records for undoing in record.undoes}
    live = [record for record in records if record.id not in undone]
    # A promotion only borrows a source's lines: it is named by its branch, and goes with them.
    live = [r for r in live if r.workflow != "promote" or wanted in (r.branch, r.name, r.id)]
    target = _find(workspace, live, wanted)
    if target.operation:
        raise RefusedError(f"{target.branch} reorganised pages. Take it back with `git revert`.")
    undoings = _promotion_undoings if target.workflow == "promote" else _undoings
    undoes = tuple(undoings(ledger, target, live))
    if not undoes:
        raise RefusedError(f"Nothing that {target.branch} filed is still in the wiki.")
    name = ledger.unused_name(f"undo-{undoes[0].source.rpartition('/')[2]}", target.id)
    if any(change.record.name == name for change in ledger.open_changes):
        return Proposed(skipped=[SourceState(undoes[0].source, "", "open", BRANCH_PREFIX + name)])
    proposal = prepare(workspace, new_record(workspace, "undo", name, undoes=undoes), {}, {})
    if not dry_run:
        open_branches(workspace, [proposal])
    return Proposed(changes=[proposal.report])


def _find(workspace: Workspace, live: list[Record], wanted: str) -> Record:
    found = [
        record
        for record in live
        if wanted.removeprefix(BRANCH_PREFIX) in (record.name, record.id)
        or any(
            entry.plan and is_source_meant(workspace, _present_path(entry, record, live), wanted)
            for entry in record.sources
        )
    ]
    if len(found) > 1:
        choices = "".join(f"\n  {record.branch} ({record.created})" for record in found)
        raise RefusedError(f"More than one merged change fits {wanted}. Name one:{choices}")
    if not found:
        raise RefusedError(f"No merged change for {wanted} is left to undo. See the wiki's log.")
    return found[0]


def _present_path(entry: SourceEntry, record: Record, records: list[Record]) -> str:
    path = entry.path
    for later in (other for other in records if other.created >= record.created):
        path = next((move.path for move in later.sources if move.moved_from == path), path)
    return path


def _undoings(ledger: Ledger, target: Record, live: list[Record]) -> Iterator[Undoing]:
    for entry in (entry for entry in target.sources if entry.plan):
        path = _present_path(entry, target, live)
        others = [
            other.plan
            for record in live
            for other in record.sources
            if record is not target and other.plan and _present_path(other, record, live) == path
        ]
        # Claims go by the lines that they cite, since people reword them.
        own = [claim for other, _, claim in target.claims() if other is entry and claim.is_written]
        theirs = [claim for plan in others for _, claim in plan.claims() if claim.is_written]
        if path not in ledger.evidenced:
            continue
        quotes, ids = {c.quote_hash for c in own}, {c.corroborates or c.id for c in own}
        standing = _standing(ledger.workspace, path)
        as_filed = {quote for claim_id, quote in standing if claim_id in ids}
        # Where a claim stands as it was filed, another on the same lines is someone else's.
        foreign = {
            c
            for c, quote in standing
            if c not in ids and (quote not in quotes or quote in as_filed)
        }
        spared = {claim.corroborates or claim.id for claim in theirs} | foreign
        yield Undoing(
            record=target.id,
            source=path,
            blob=ledger.evidenced[path],
            quotes=tuple(sorted(quotes)) if others or foreign else None,
            spared=tuple(sorted(spared)),
        )


def _promotion_undoings(ledger: Ledger, target: Record, live: list[Record]) -> Iterator[Undoing]:
    draft = ledger.workspace.draft()
    for entry in target.sources:
        path = _present_path(entry, target, live)
        for planned in entry.plan.pages if entry.plan else ():
            page = synthesis_named(draft, planned.title)
            if page and page.path in draft.citing(path):
                quotes = tuple(sorted({claim.quote_hash for claim in planned.claims}))
                blob = ledger.evidenced[path]
                yield Undoing(
                    record=target.id, source=path, blob=blob, quotes=quotes, page=page.path
                )


def _standing(workspace: Workspace, source: str) -> list[tuple[str, str]]:
    """The id and quote hash of each claim in the wiki that cites the source."""
    draft, path = workspace.draft(), workspace.layout.evidence_of(source)
    citing = draft.catalog.at(draft.citing(source))
    pages = (draft.page(page.path) for page in citing if not is_synthesis(draft, page))
    evidence = draft.evidence(source)
    claims = (claim for page in pages for claim in page.claims if claim.cited(path))
    return [(c.id, quote_hash(evidence, c.cited(path))) for c in claims] if evidence else []
