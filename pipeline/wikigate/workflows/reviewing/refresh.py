"""Brings the open changes up to date with the base branch."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import pygit2
from pygit2.enums import MergeFlag

from wikigate.errors import RefusedError
from wikigate.forges.git import LOCAL, WORKER, Commit
from wikigate.planning.choice import Models
from wikigate.wiki.snapshot import GitSnapshot
from wikigate.workflows.reviewing.deciding import clear_finished, close_superseded
from wikigate.workflows.reviewing.rebuilding import Rebuild
from wikigate.workflows.standing.branches import Change
from wikigate.workflows.standing.ledger import Ledger
from wikigate.workflows.standing.workspace import Workspace

progress = logging.getLogger(__name__)


@dataclass(frozen=True)
class Refreshed:
    branch: str
    outcome: Literal["current", "refreshed", "superseded", "left alone"]
    reason: str = ""


def refresh(workspace: Workspace, models: Callable[[], Models]) -> list[Refreshed]:
    ledger, results = Ledger(workspace), []
    clear_finished(ledger)
    for change, reason in ledger.changes.superseded:
        close_superseded(workspace, change, reason)
        results.append(Refreshed(change.branch, "superseded", reason))
    return results + [refresh_one(workspace, change, models) for change in ledger.changes.open]


def refresh_one(workspace: Workspace, change: Change, models: Callable[[], Models]) -> Refreshed:
    """A branch that git would merge to the same result is not touched, so approvals stand."""
    repository = workspace.repository
    if not has_wiki_moved(workspace, change):
        return Refreshed(change.branch, "current")
    if repository.checkout_of(change.branch):
        return Refreshed(
            change.branch, "left alone", "It is checked out. Switch away from it first."
        )
    progress.info("Refreshing %s", change.branch)
    try:
        rebuild = Rebuild(workspace, change)
        proposal = rebuild.on_base(rebuild.record, models, "Refresh", WORKER)
        if merges_to_the_same(workspace, change, proposal.commit):
            return Refreshed(change.branch, "current")
        repository.move(LOCAL + change.branch, proposal.commit, change.local)
    except RefusedError as refusal:
        return Refreshed(change.branch, "left alone", str(refusal))
    return Refreshed(change.branch, "refreshed")


def has_wiki_moved(workspace: Workspace, change: Change) -> bool:
    fork, wiki = workspace.repository.snapshot(change.fork), workspace.layout.wiki
    return fork.version(wiki) != workspace.snapshot.version(wiki)


def merges_to_the_same(workspace: Workspace, change: Change, rebuilt: Commit) -> bool:
    git = workspace.repository.git
    index = git.merge_commits(workspace.base, change.tip, flags=MergeFlag(0))
    if index.conflicts is not None:
        return False
    merged = GitSnapshot(git[index.write_tree(git)].peel(pygit2.Tree))
    differences = workspace.repository.snapshot(rebuilt).changed_since(merged)
    return all(map(workspace.layout.is_record, differences))
