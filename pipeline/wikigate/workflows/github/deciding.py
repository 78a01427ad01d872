"""Merging a change's pull request on a person's word."""

from collections.abc import Callable

from wikigate.changes.report import Report
from wikigate.errors import RefusedError, ServiceError
from wikigate.forges.git import LOCAL, WORKER, Commit
from wikigate.forges.github.models import Pull
from wikigate.phrases import listed
from wikigate.planning.pipeline import Models
from wikigate.wiki.layout import slugify
from wikigate.workflows.branches import Change
from wikigate.workflows.deciding import with_decision
from wikigate.workflows.github.publishing import GATE_CONTEXT, publish
from wikigate.workflows.github.session import Session
from wikigate.workflows.rebuilding import Rebuild
from wikigate.workflows.refresh import merges_to_the_same


def merge_pull(
    session: Session, change: Change, person: str, models: Callable[[], Models]
) -> Report:
    """Refreshes first where that is needed, and merges only the claims that were read."""
    workspace, github = session.workspace, session.github
    pull = session.pulls.get(change.branch)
    if pull is None:
        raise RefusedError(f"{change.branch} has no open pull request. Run `wikigate ingest --pr`.")
    checks = github.failing_checks(pull.head)
    if checks.failed:
        raise RefusedError(f"Not merged: {listed(list(checks.failed))} failed. Fix that first.")
    rebuild = Rebuild(workspace, change)
    proposal = rebuild.on_base(rebuild.record, models, "Refresh", WORKER)
    if news := _unread(rebuild.report(), proposal.report):
        _push(session, change, proposal.commit)
        raise RefusedError(f"Not merged: {news}. Read the updated review, then merge again.")
    head = change.tip
    if not (
        merges_to_the_same(workspace, change, proposal.commit) and _is_commit_costly(session, pull)
    ):
        accepted = with_decision(proposal.report.record, person, "merge")
        head = rebuild.on_base(accepted, None, "Accept", person).commit
    _push(session, change, head)
    result = github.merge_pull(
        pull.number, str(head), f"Merge {change.branch}, accepted by {slugify(person)}"
    )
    if result.outcome == "head_moved":
        raise ServiceError("Not merged: the branch moved meanwhile. Read it, then merge again.")
    if result.outcome == "blocked":
        raise RefusedError(f"Not merged. GitHub says: {result.reason}")
    session.synchronise()
    return proposal.report


def _unread(read: Report, merging: Report) -> str:
    """What a merge would now do that the review did not show."""
    disputes = [{(c.id, c.other and c.other.id) for c in r.contradictions} for r in (read, merging)]
    if disputes[1] - disputes[0]:
        return "a change that merged meanwhile contradicts this one"
    if {w.text for w in merging.record.withdrawn} - {w.text for w in read.record.withdrawn}:
        return "it would now withdraw claims that merged meanwhile"
    return ""


def _is_commit_costly(session: Session, pull: Pull) -> bool:
    """Writing the decision into the record takes a commit, which can undo approvals and checks."""
    settings = session.github.settings(session.workspace.branch)
    if set(settings.required_checks or ()) - {GATE_CONTEXT}:
        return True
    if settings.dismisses_stale_approvals is False:
        return False
    return any(review.state == "approved" for review in session.github.reviews(pull.number))


def _push(session: Session, change: Change, commit: Commit) -> None:
    if commit != change.tip:
        session.repository.move(
            LOCAL + change.branch, commit, session.repository.tip(LOCAL + change.branch)
        )
    failures = [f for f in publish(session, [change.branch]).failures if f.source == change.branch]
    if failures:
        raise RefusedError(failures[0].message)
