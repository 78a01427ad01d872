"""Works out what one source adds to the wiki, as entries for change records."""

from collections.abc import Callable
from dataclasses import dataclass, field

from wikigate.changes.apply import take_evidence
from wikigate.changes.draft import Draft
from wikigate.changes.plan import CheckedPlan
from wikigate.changes.record import SourceEntry, Usage
from wikigate.changes.withdrawing.relocating import following, leaning_lines, standing_lines
from wikigate.planning.choice import Models, empty_plan_error
from wikigate.planning.grouping import grouped
from wikigate.planning.pipeline import PlannedPart, plan_source
from wikigate.planning.replies import Replies
from wikigate.sources.evidence import Evidence
from wikigate.wiki.claims import runs
from wikigate.workflows.proposing.naming import NamedSource
from wikigate.workflows.standing.ledger import Ledger
from wikigate.workflows.standing.spans import gaps
from wikigate.workflows.standing.workspace import Workspace


@dataclass(frozen=True)
class Piece:
    """As much of one source as fits in one change."""

    entry: SourceEntry
    evidence: Evidence | None = None
    usage: Usage = field(default_factory=Usage)
    data: bytes | None = None


def evidence_of(workspace: Workspace, source: NamedSource) -> Evidence:
    """Merged evidence outlasts its reader, since citations depend on its line numbers."""
    stored = workspace.stored_evidence(source.path)
    if stored and stored.blob == source.blob:
        return stored
    if source.data is None:
        return workspace.reader.from_tree(workspace.snapshot, source.path)
    return workspace.reader.from_bytes(source.path, source.data)


def entry_for(evidence: Evidence, **fields: object) -> SourceEntry:
    whole = {
        "path": evidence.path,
        "blob": evidence.blob,
        "reader": evidence.reader,
        "lines": (2, len(evidence.lines)),
        "total_lines": len(evidence.lines),
        "warnings": evidence.warnings,
        "secrets": evidence.secrets,
    }
    return SourceEntry.model_validate(whole | fields)


def replies_for(workspace: Workspace, path: str, blob: str) -> Replies:
    return Replies(workspace.repository.common_folder, path, blob)


def moved_piece(workspace: Workspace, source: NamedSource, old_path: str) -> Piece:
    old = workspace.stored_evidence(old_path)
    assert old is not None
    evidence = old.at(source.path, source.blob)
    return Piece(entry_for(evidence, moved_from=old_path), evidence)


def planned_pieces(
    ledger: Ledger,
    draft: Draft,
    source: NamedSource,
    evidence: Evidence,
    models: Callable[[], Models],
    again: bool,
) -> list[Piece]:
    """`again` also plans the lines whose change was rejected."""
    version = source.path, source.blob
    done = [*ledger.history.covered(*version), *ledger.proposed(*version)]
    done += [] if again else ledger.rejected(*version)
    unchanged = _unchanged_lines(ledger, draft, evidence)
    take_evidence(draft, entry_for(evidence), evidence)
    pieces, replies = [], replies_for(ledger.workspace, *version)
    for first, last in gaps(done, len(evidence.lines)):
        numbers = [
            n for n in range(first, last + 1) if evidence.is_citable(n) and n not in unchanged
        ]
        parts = [PlannedPart((), CheckedPlan(source=source.path), Usage())]
        if numbers:
            parts = plan_source(draft, evidence, numbers, models(), replies=replies)
        is_first = not done and source.path not in ledger.history.evidenced
        if is_first and not any(True for part in parts for _ in part.plan.claims()):
            replies.forget()
            raise empty_plan_error(models())
        groups = grouped(parts, draft.contract)
        starts = [first, *(group.numbers[0] for group in groups[1:]), last + 1]
        for group, start, following_start in zip(groups, starts, starts[1:], strict=False):
            kept = runs(number for number in unchanged if start <= number < following_start)
            entry = entry_for(
                evidence, lines=(start, following_start - 1), unchanged=kept, plan=group.plan
            )
            pieces.append(Piece(entry, evidence, group.usage, source.data))
    return pieces


def _unchanged_lines(ledger: Ledger, draft: Draft, new: Evidence) -> set[int]:
    """Lines of a corrected source that were planned before, and whose claims all stay."""
    old = draft.evidence(new.path)
    if old is None or old.blob == new.blob or not ledger.history.is_ingested(new.path, old.blob):
        return set()
    moved, relocate = standing_lines(old, new), following(old, new)
    path = draft.layout.evidence_of(new.path)
    for claim in (claim for page in draft.citing(new.path) for claim in draft.page(page).claims):
        if not relocate(claim, claim.cited(path)):
            moved = {was: now for was, now in moved.items() if was not in claim.cited(path)}
    unchanged = set(moved.values())
    # A planner cannot place "It is red." without the line that says what "it" is.
    for number, before in reversed(leaning_lines(new).items()):
        if number not in unchanged:
            unchanged.discard(before)
    return unchanged
