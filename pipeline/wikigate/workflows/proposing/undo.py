"""Proposes withdrawing one merged change, whatever has landed since."""

from wikigate.changes.record import BRANCH_PREFIX, Record, read_record
from wikigate.errors import RefusedError
from wikigate.workflows.proposing.branching import new_record
from wikigate.workflows.proposing.lineage import lineage_of
from wikigate.workflows.proposing.naming import source_matcher
from wikigate.workflows.proposing.result import Proposed, already_open, propose
from wikigate.workflows.proposing.undoings import undoings_of
from wikigate.workflows.standing.ledger import Ledger
from wikigate.workflows.standing.workspace import Workspace


def undo(workspace: Workspace, wanted: str, dry_run: bool = False) -> Proposed:
    ledger = Ledger(workspace)
    target = _find(ledger, wanted)
    if target.operation:
        raise RefusedError(f"{target.branch} reorganised pages. Take it back with `git revert`.")
    undoes = undoings_of(ledger, target.path(workspace.layout))
    if not undoes:
        raise RefusedError(f"Nothing that {target.branch} filed is still in the wiki.")
    source = undoes[0].source
    for change in ledger.changes.open:
        if any(undoing.record == target.id for undoing in change.record.undoes):
            return already_open(source, change.record.name)
    versions = [(undoing.source, undoing.blob) for undoing in undoes]
    name = ledger.changes.unused_name(f"undo-{source.rpartition('/')[2]}", target.id, versions)
    return propose(workspace, new_record(workspace, "undo", name, undoes=undoes), dry_run)


def _find(ledger: Ledger, wanted: str) -> Record:
    found = _named(ledger, wanted.removeprefix(BRANCH_PREFIX)) or _filing_from(ledger, wanted)
    if len(found) > 1:
        choices = "".join(f"\n  {record.branch} ({record.created})" for record in found)
        raise RefusedError(f"More than one merged change fits {wanted}. Name one:{choices}")
    if not found:
        raise RefusedError(f"No merged change for {wanted} is left to undo. See the wiki's log.")
    return found[0]


def _named(ledger: Ledger, name: str) -> list[Record]:
    return [
        read_record(ledger.workspace.snapshot, path)
        for path, brief in ledger.history.merged.items()
        if name in (brief.name, brief.id)
    ]


def _filing_from(ledger: Ledger, wanted: str) -> list[Record]:
    sources = list(filter(source_matcher(ledger.workspace, wanted), ledger.history.evidenced))
    lineage = lineage_of(ledger, sources)
    filed = (one for source in sources for one in lineage[source] if not one.is_promotion)
    return list({one.record.id: one.record for one in filed}.values())
