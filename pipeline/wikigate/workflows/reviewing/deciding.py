"""Finding a change, and merging or rejecting it with no forge at all."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal

from wikigate.changes.record import BRANCH_PREFIX, Decision, Record
from wikigate.changes.report import Report
from wikigate.errors import RefusedError
from wikigate.forges.git import LOCAL, WORKER
from wikigate.forges.state import Event
from wikigate.forges.worktree import advance
from wikigate.planning.choice import Models
from wikigate.wiki.layout import slugify
from wikigate.workflows.proposing.branching import now, require_passed
from wikigate.workflows.proposing.naming import in_repository
from wikigate.workflows.reviewing.rebuilding import Rebuild
from wikigate.workflows.standing.branches import Change
from wikigate.workflows.standing.ledger import Ledger, spans_of
from wikigate.workflows.standing.workspace import Workspace


def find_change(ledger: Ledger, wanted: str | None, superseded_too: bool = False) -> Change:
    """By its branch or one of its sources; with no name, the only one that is open."""
    stale = {change.branch: reason for change, reason in ledger.superseded}
    changes = [*ledger.open_changes, *(change for change, _ in ledger.superseded)]
    found = [change for change in changes if wanted is None or _is_meant(ledger, change, wanted)]
    found = [change for change in found if change.branch not in stale] or found
    if len(found) > 1:
        choices = "".join(f"\n  {change.branch}" for change in found)
        raise RefusedError(f"There is more than one such change. Name its branch:{choices}")
    if not found:
        problem = ledger.unreadable_branches.get(wanted or "")
        name = f" for {wanted}" if wanted else ""
        raise RefusedError(problem or f"There is no open change{name}. See `wikigate status`.")
    if found[0].branch in stale and not superseded_too:
        raise RefusedError(
            f"{found[0].branch} is superseded: {stale[found[0].branch]}. "
            "Run `wikigate refresh` to close it, and `wikigate ingest` for a new one."
        )
    return found[0]


def _is_meant(ledger: Ledger, change: Change, wanted: str) -> bool:
    if wanted.removeprefix("origin/").removeprefix(BRANCH_PREFIX) in (
        change.record.name,
        change.record.id,
    ):
        return True
    return any(is_source_meant(ledger.workspace, path, wanted) for path in change.record.subjects)


def is_source_meant(workspace: Workspace, source: str, wanted: str) -> bool:
    """By its path from here, the root or the sources folder, or as it was named outside."""
    inside = in_repository(workspace, Path(wanted))
    if source in (wanted, inside) or source.endswith(f"/{wanted}"):
        return True
    is_outside = not workspace.layout.is_source(inside or "") and Path(wanted).is_file()
    return is_outside and source.endswith(f"/{Path(wanted).name}")


def with_decision(
    record: Record,
    person: str,
    action: Literal["drop", "keep", "prefer", "revise", "merge"],
    subject: str = "",
) -> Record:
    decision = Decision(by=slugify(person), at=now(), action=action, subject=subject)
    # A merge that did not go through leaves no mark once the change is worked on again.
    earlier = tuple(old for old in record.decisions if old.action != "merge")
    return record.model_copy(update={"decisions": (*earlier, decision)})


def merge(
    workspace: Workspace, change: Change, models: Callable[[], Models], is_reviewed: bool = True
) -> Report:
    repository = workspace.repository
    if workspace.prefix != LOCAL:
        raise RefusedError(
            f"This clone has no {workspace.branch}. Run `git switch {workspace.branch}`."
        )
    checkout = repository.checkout_of(change.branch)
    if checkout and any(map(workspace.layout.is_markdown, checkout.status())):
        raise RefusedError(f"You have uncommitted edits on {change.branch}. Commit or undo them.")
    person, rebuild = repository.person if is_reviewed else WORKER, Rebuild(workspace, change)
    record = with_decision(rebuild.record, person, "merge") if is_reviewed else rebuild.record
    proposal = rebuild.on_base(record, models, "Accept", person)
    require_passed(proposal.report.findings, change.branch, is_merging=True)
    tree, parents = repository.snapshot(proposal.commit), [workspace.base, proposal.commit]
    merged = repository.commit(tree, parents, f"Merge {change.branch}", person)
    advance(repository, workspace.branch, merged, workspace.base)
    delete_branch(workspace, change)
    workspace.reload()
    return proposal.report


def reject(workspace: Workspace, change: Change, person: str, reason: str) -> None:
    record = change.record
    event = Event(
        kind="rejected", change=record.name, sources=spans_of(record), by=person, reason=reason
    )
    workspace.state.add(event)
    if not _holds_reviewers_work(workspace, change):
        delete_branch(workspace, change)


def close_superseded(workspace: Workspace, change: Change, reason: str) -> None:
    workspace.state.add(Event(kind="superseded", change=change.record.name, reason=reason))
    if not _holds_reviewers_work(workspace, change):
        delete_branch(workspace, change)


def _holds_reviewers_work(workspace: Workspace, change: Change) -> bool:
    return bool(workspace.repository.last_person(change.tip, workspace.base))


def delete_branch(workspace: Workspace, change: Change) -> None:
    """The local copy, unless someone is standing on it."""
    if change.local and not workspace.repository.checkout_of(change.branch):
        workspace.repository.move(LOCAL + change.branch, None, change.local)
