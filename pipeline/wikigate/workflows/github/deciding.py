"""Merging a change's pull request on a person's word."""

from collections.abc import Callable
from contextlib import suppress

from wikigate.changes.record import Record
from wikigate.changes.report import Report
from wikigate.errors import RefusedError, ServiceError
from wikigate.forges.git import LOCAL, REMOTE, WORKER, Commit
from wikigate.forges.github import pacing
from wikigate.forges.github.models import MergeResult, Pull
from wikigate.phrases import listed
from wikigate.planning.choice import Models
from wikigate.wiki.layout import slugify
from wikigate.workflows.github.publishing import GATE_CONTEXT, publish
from wikigate.workflows.github.session import Session
from wikigate.workflows.proposing.branching import require_passed
from wikigate.workflows.reviewing.deciding import with_decision
from wikigate.workflows.reviewing.rebuilding import Rebuild
from wikigate.workflows.reviewing.refresh import merges_to_the_same
from wikigate.workflows.standing.branches import Change

_CHECK_POLLS = 30
_SECONDS_BETWEEN_POLLS = 20


def merge_pull(
    session: Session,
    change: Change,
    person: str,
    models: Callable[[], Models],
    read: Report | None = None,
) -> Report:
    """Refreshes first where that is needed, and merges only the claims that were read.

    `read` is the review that the person saw, if the branch may have moved since.
    """
    workspace, pull = session.workspace, session.pulls.get(change.branch)
    if pull is None:
        raise RefusedError(f"{change.branch} has no open pull request. Run `wikigate ingest --pr`.")
    if pull.base != workspace.branch:
        raise RefusedError(f"Not merged: it points at {pull.base}. Point it at {workspace.branch}.")
    # The gate is run again below, so an old failure of it does not count.
    failed = set(session.github.failing_checks(pull.head).failed) - {GATE_CONTEXT}
    if failed:
        raise RefusedError(f"Not merged: {listed(sorted(failed))} failed. Fix that first.")
    rebuild = Rebuild(workspace, change)
    proposal = rebuild.on_base(
        rebuild.record, session.models_for(change, models), "Refresh", WORKER
    )
    require_passed(proposal.report.findings, change.branch, is_merging=True)
    is_current = merges_to_the_same(workspace, change, proposal.commit)
    if news := _unread(read or rebuild.report(), proposal.report, person):
        _push(session, change, change.tip if is_current else proposal.commit)
        raise RefusedError(f"Not merged: {news}. Read the updated review, then merge again.")
    head = change.tip
    if not (is_current and _is_commit_costly(session, change)):
        accepted = with_decision(proposal.report.record, person, "merge")
        head = rebuild.on_base(accepted, None, "Accept", person).commit
    _push(session, change, head)
    result = _merge(session, pull, head, f"Merge {change.branch}, accepted by {slugify(person)}")
    if result.outcome == "head_moved":
        raise RefusedError("Not merged: the branch moved meanwhile. Read it, then merge again.")
    if result.outcome == "blocked":
        raise RefusedError(f"Not merged. GitHub says: {result.reason}")
    session.synchronise()
    return proposal.report


def written_claims(record: Record) -> set[tuple[str, ...]]:
    """Each starts with the claim's id."""
    return {
        (claim.id, claim.text, claim.markdown, entry.path, str(claim.lines))
        for entry, _, claim in record.claims()
        if claim.is_written
    }


def _unread(read: Report, merging: Report, person: str) -> str:
    """What a merge would now do that the review did not show, the person's own orders aside."""
    shown = {claim.id for *_, claim in read.record.claims()}
    ordered = {c.id for *_, c in merging.record.claims() if person in (c.dropped_by, c.kept_by)}
    changed = written_claims(read.record) ^ written_claims(merging.record)
    preferring = {
        decision.by
        for decision in merging.record.decisions
        if decision.action == "prefer" and decision not in read.record.decisions
    }
    if {claim[0] for claim in changed} - (shown & ordered) or preferring - {slugify(person)}:
        return "its claims have changed since you asked"
    disputes = [{(c.id, c.other and c.other.id) for c in r.contradictions} for r in (read, merging)]
    if disputes[1] - disputes[0]:
        return "a change that merged meanwhile contradicts this one"
    if {w.text for w in merging.record.withdrawn} - {w.text for w in read.record.withdrawn}:
        return "it would now withdraw claims that merged meanwhile"
    return ""


def _is_commit_costly(session: Session, change: Change) -> bool:
    """Writing the decision into the record takes a commit, which can undo approvals and checks."""
    settings = session.github.settings(session.workspace.branch)
    if set(settings.required_checks or ()) - {GATE_CONTEXT}:
        return True
    return settings.dismisses_stale_approvals is not False and session.is_approved(change)


def _push(session: Session, change: Change, commit: Commit) -> None:
    repository, ref = session.repository, LOCAL + change.branch
    if commit != change.tip and repository.checkout_of(change.branch):
        raise RefusedError(f"{change.branch} is checked out. Switch away from it first.")
    if commit != change.tip:
        repository.move(ref, commit, change.local)
    try:
        failures = publish(session, [change.branch], others="none").failures
    finally:
        # A decision that did not reach GitHub must not go out with some later push.
        if commit not in (change.tip, repository.tip(REMOTE + change.branch)):
            with suppress(RefusedError):
                repository.move(ref, change.local, commit)
    if repository.tip(REMOTE + change.branch) not in (commit, change.pushed):
        raise RefusedError("Not merged: the branch moved meanwhile. Read it, then merge again.")
    for failure in failures:
        kind = ServiceError if failure.exit_code == ServiceError.exit_code else RefusedError
        raise kind(failure.message)


def _merge(session: Session, pull: Pull, head: Commit, title: str) -> MergeResult:
    """With an App's token, the push has just started checks that protection may insist on."""
    github = session.github
    result = github.merge_pull(pull.number, str(head), title)
    if result.outcome != "blocked" or not github.failing_checks(str(head)).pending:
        return result
    for _ in range(_CHECK_POLLS):
        pacing.wait(_SECONDS_BETWEEN_POLLS, "checks are still running")
        if not github.failing_checks(str(head)).pending:
            break
    return github.merge_pull(pull.number, str(head), title)
