"""One push carries every branch, the state, and the removal of branches that are done with."""

import logging

from wikigate.changes.record import BRANCH_PREFIX
from wikigate.errors import ServiceError
from wikigate.forges.git import LOCAL, REMOTE, Commit
from wikigate.forges.github import transport
from wikigate.forges.state import STATE_BRANCH
from wikigate.phrases import counted
from wikigate.workflows.github.session import Session
from wikigate.workflows.standing.branches import Change
from wikigate.workflows.standing.ledger import Ledger

progress = logging.getLogger(__name__)
_STATE_PUSH_ATTEMPTS = 3


def push(session: Session, ledger: Ledger, changes: list[Change]) -> dict[str, str | None]:
    """By branch, why one was not pushed. None means that it lost a race, and nothing with it."""
    repository, state = session.repository, session.workspace.state
    moving = {change.branch: change for change in changes if change.tip != change.pushed}
    updates: dict[str, Commit | None] = {branch: change.tip for branch, change in moving.items()}
    updates |= dict.fromkeys(_clear_finished(session, ledger))
    if moving:
        progress.info("Pushing %s", counted(len(moving), "change"))
    refused: dict[str, str] = {}
    for _ in range(_STATE_PUSH_ATTEMPTS):
        if commit := state.unpushed():
            updates[STATE_BRANCH] = commit
        refused |= transport.push(repository.git, session.address, updates)
        reason = refused.pop(STATE_BRANCH, None)
        if reason is None:
            break
        transport.fetch(repository.git, session.address, [STATE_BRANCH])
        updates = {}
    else:
        raise ServiceError(
            f"GitHub refused the push of {STATE_BRANCH}: {reason}. Allow pushes to it."
        )
    stopped = [branch for branch in refused if branch in moving]
    transport.fetch(repository.git, session.address, stopped)
    return {branch: _why(session, moving[branch], refused[branch]) for branch in stopped}


def _clear_finished(session: Session, ledger: Ledger) -> list[str]:
    """Deletes the local copies and returns the remote ones. A rejected change may be reopened."""
    repository, remote = session.repository, []
    superseded = {event.change for event in ledger.events if event.kind == "superseded"}
    finished = ledger.history.merged_names | superseded
    for prefix in (REMOTE, LOCAL):
        for name, tip in repository.tips(prefix + BRANCH_PREFIX).items():
            branch = BRANCH_PREFIX + name
            if name not in finished or branch in session.pulls:
                continue
            is_kept_by_github = str(tip) in session.merged_heads
            if not is_kept_by_github and repository.last_person(tip, session.workspace.base):
                continue
            if prefix == REMOTE:
                remote.append(branch)
            elif not repository.checkout_of(branch):
                repository.move(LOCAL + branch, None, tip)
    return remote


def _why(session: Session, change: Change, reason: str) -> str | None:
    """Losing a race to a reviewer or another worker is no failure: their commit stands."""
    repository, branch = session.repository, change.branch
    theirs = repository.tip(REMOTE + branch)
    if theirs == change.pushed and "non-fast-forward" not in reason:
        return f"GitHub refused the push of {branch}: {reason}. Allow pushes to {BRANCH_PREFIX}*."
    if theirs and repository.last_person(change.tip, theirs, session.workspace.base):
        return (
            f"{branch} has moved on GitHub, so your commit {str(change.tip)[:7]} was not pushed. "
            f"Merge origin/{branch} into it, or run `git branch -D {branch}` and decide again."
        )
    progress.info("%s moved on GitHub meanwhile, and was left as it is there", branch)
    return None
