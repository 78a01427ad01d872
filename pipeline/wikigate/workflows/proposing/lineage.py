"""The merged changes that a source's claims come from, through its moves and corrections."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from wikigate.changes.plan import CheckedClaim
from wikigate.changes.record import Record, SourceEntry, read_record
from wikigate.workflows.standing.ledger import Ledger
from wikigate.workflows.standing.workspace import Workspace


@dataclass
class Contribution:
    """What one change filed from one source, less what a correction has filed anew."""

    record: Record
    entry: SourceEntry
    claims: list[CheckedClaim]

    @property
    def is_promotion(self) -> bool:
        """It only borrows the source's lines, and goes with them."""
        return self.record.workflow == "promote"


# By each source's present path, oldest first. A removal or an undo ends what went before.
Lineage = dict[str, list[Contribution]]


def lineage_of(ledger: Ledger, sources: Iterable[str]) -> Lineage:
    """Reads only the records of these sources, whatever they were called."""
    lineage: Lineage = defaultdict(list)
    for record in _in_order(ledger.workspace, _records_of(ledger, sources)):
        for undoing in record.undoes:
            left = [one for one in lineage[undoing.source] if one.record.id != undoing.record]
            lineage[undoing.source] = [] if undoing.quotes is None else left
        for entry in record.sources:
            earlier = lineage.pop(entry.moved_from or entry.path, [])
            if entry.blob:
                lineage[entry.path] = _continued(earlier, record, entry)
    return lineage


def _continued(
    earlier: list[Contribution], record: Record, entry: SourceEntry
) -> list[Contribution]:
    if entry.plan is None:
        return earlier
    claims = [claim for _, claim in entry.plan.claims() if claim.is_written]
    # An ingest plans a line a second time only if the line's claims are gone.
    anew = {claim.quote_hash for claim in claims if record.workflow == "ingest"}
    for old in earlier:
        if not old.is_promotion:
            old.claims = [claim for claim in old.claims if claim.quote_hash not in anew]
    return [*earlier, Contribution(record, entry, claims)]


def _records_of(ledger: Ledger, sources: Iterable[str]) -> list[Record]:
    records: dict[str, Record] = {}
    known, newest = set[str](), set(sources)
    while newest:
        known |= newest
        for path, brief in ledger.history.merged.items():
            if path not in records and not newest.isdisjoint(brief.paths):
                records[path] = read_record(ledger.workspace.snapshot, path)
        entries = (entry for record in records.values() for entry in record.sources)
        moves = ({entry.moved_from, entry.path} for entry in entries if entry.moved_from)
        newest = {path for move in moves if move & known for path in move} - known
    return list(records.values())


def _in_order(workspace: Workspace, records: list[Record]) -> list[Record]:
    """As they reached the base branch, which need not be as they were made."""
    repository = workspace.repository
    walker = repository.git.walk(workspace.base)
    walker.simplify_first_parent()
    history = [commit.id for commit in walker][::-1] if len(records) > 1 else []

    def arrival(record: Record) -> tuple[int, str, str]:
        path = record.path(workspace.layout)
        first = bisect_left(history, True, key=lambda at: repository.snapshot(at).exists(path))
        return first, record.created, record.id

    return sorted(records, key=arrival)
