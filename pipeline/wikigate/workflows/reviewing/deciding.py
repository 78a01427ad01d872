"""Finding a change, and merging or rejecting it with no forge at all."""

from collections.abc import Callable
from contextlib import suppress
from typing import Literal

from wikigate.changes.record import BRANCH_PREFIX, Decision, Record
from wikigate.changes.report import Report
from wikigate.errors import RefusedError
from wikigate.forges.git import LOCAL, WORKER, MovedError
from wikigate.forges.state import Event
from wikigate.forges.worktree import advance
from wikigate.planning.choice import Models
from wikigate.wiki.layout import slugify
from wikigate.workflows.proposing.branching import now, require_passed
from wikigate.workflows.proposing.naming import source_matcher
from wikigate.workflows.reviewing.rebuilding import Rebuild
from wikigate.workflows.standing.branches import Change
from wikigate.workflows.standing.ledger import Ledger
from wikigate.workflows.standing.spans import spans_of
from wikigate.workflows.standing.workspace import Workspace


def find_change(
    ledger: Ledger, wanted: str | None, superseded_too: bool = False, otherwise: str = ""
) -> Change:
    """By its branch or one of its sources; with no name, the only one that is open.

    `otherwise` ends the refusal when there is none.
    """
    stale = {change.branch: reason for change, reason in ledger.changes.superseded}
    changes = [*ledger.changes.open, *(change for change, _ in ledger.changes.superseded)]
    found = [change for change in changes if wanted is None or _is_meant(ledger, change, wanted)]
    found = [change for change in found if change.branch not in stale] or found
    if len(found) > 1:
        choices = "".join(f"\n  {change.branch}" for change in found)
        raise RefusedError(f"There is more than one such change. Name its branch:{choices}")
    if not found:
        problem = ledger.changes.unreadable.get(wanted or "")
        name = f" for {wanted}" if wanted else ""
        missing = f"There is no open change{name}. See `wikigate status`. {otherwise}"
        raise RefusedError(problem or missing.strip())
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
    return any(map(source_matcher(ledger.workspace, wanted), change.record.subjects))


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
    workspace.reload()
    _delete_branch(workspace, change.branch)
    return proposal.report


def reject(workspace: Workspace, change: Change, person: str, reason: str) -> None:
    record = change.record
    event = Event(
        kind="rejected", change=record.name, sources=spans_of(record), by=person, reason=reason
    )
    workspace.state.add(event)
    _delete_branch(workspace, change.branch)


def close_superseded(workspace: Workspace, change: Change, reason: str) -> None:
    workspace.state.add(Event(kind="superseded", change=change.record.name, reason=reason))
    _delete_branch(workspace, change.branch)


def clear_finished(ledger: Ledger) -> None:
    """Deletes the branches that a run left behind when it was stopped just after its decision."""
    for name in (
        ledger.changes.closed_names & ledger.workspace.repository.tips(LOCAL + BRANCH_PREFIX).keys()
    ):
        _delete_branch(ledger.workspace, BRANCH_PREFIX + name)


def _delete_branch(workspace: Workspace, branch: str) -> None:
    """The local copy, unless someone stands on it, or it holds a person's unmerged commit."""
    repository = workspace.repository
    tip = repository.tip(LOCAL + branch)
    if tip and not (repository.checkout_of(branch) or repository.last_person(tip, workspace.base)):
        with suppress(MovedError):
            repository.move(LOCAL + branch, None, tip)
