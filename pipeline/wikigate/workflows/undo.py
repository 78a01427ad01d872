"""Proposes withdrawing one merged change, whatever has landed since."""

from collections.abc import Iterator

from wikigate.changes.record import BRANCH_PREFIX, Record, SourceEntry, Undoing, read_record
from wikigate.errors import RefusedError
from wikigate.workflows.deciding import is_source_meant
from wikigate.workflows.ingest import IngestResult
from wikigate.workflows.ledger import Ledger, SourceState
from wikigate.workflows.proposing import new_record, open_branches, prepare
from wikigate.workflows.workspace import Workspace


def undo(workspace: Workspace, wanted: str, dry_run: bool = False) -> IngestResult:
    ledger = Ledger(workspace)
    records = [read_record(workspace.snapshot, path) for path in ledger.merged]
    records.sort(key=lambda record: record.created)
    undone = {undoing.record for record in records for undoing in record.undoes}
    live = [record for record in records if record.id not in undone]
    target = _find(workspace, live, wanted)
    undoes = tuple(_undoings(ledger, target, live))
    if not undoes:
        raise RefusedError(f"Nothing that {target.branch} filed is still in the wiki.")
    name = ledger.unused_name(f"undo-{undoes[0].source.rpartition('/')[2]}", target.id)
    if any(change.record.name == name for change in ledger.open_changes):
        return IngestResult(
            skipped=[SourceState(undoes[0].source, "", "open", BRANCH_PREFIX + name)]
        )
    proposal = prepare(workspace, new_record(workspace, "undo", name, undoes=undoes), {}, {})
    if not dry_run:
        open_branches(workspace, [proposal])
    return IngestResult(changes=[proposal.report])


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
        if path in ledger.evidenced:
            yield Undoing(
                record=target.id,
                source=path,
                blob=ledger.evidenced[path],
                quotes=tuple(sorted({claim.quote_hash for claim in own})) if others else None,
                spared=tuple(
                    sorted({c.id for c in theirs} | {c.corroborates for c in theirs} - {""})
                ),
            )
