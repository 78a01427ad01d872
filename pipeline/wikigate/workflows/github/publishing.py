"""Makes GitHub match this clone's open changes. Each step is skipped if it is already done."""

import logging
from collections.abc import Collection
from dataclasses import dataclass, field

from wikigate.changes.record import BRANCH_PREFIX
from wikigate.changes.report import LABEL_PREFIX, Report
from wikigate.changes.review import BODY_BYTES, defused, in_markdown, shortened
from wikigate.errors import RefusedError, ServiceError, WikigateError
from wikigate.finding import errors_in
from wikigate.forges.git import LOCAL, REMOTE, Commit
from wikigate.forges.github import transport
from wikigate.forges.github.models import Pull
from wikigate.forges.state import STATE_BRANCH
from wikigate.phrases import counted
from wikigate.workflows.branches import Change
from wikigate.workflows.github.marker import Marker
from wikigate.workflows.github.session import Session
from wikigate.workflows.ingest import Failure
from wikigate.workflows.ledger import Ledger, spans_of
from wikigate.workflows.rebuilding import Rebuild

GATE_CONTEXT = "wikigate/gate"
progress = logging.getLogger(__name__)
_STATE_PUSH_ATTEMPTS = 3


@dataclass
class Published:
    """`urls` gives each change's pull request by its branch."""

    urls: dict[str, str] = field(default_factory=dict)
    failures: list[Failure] = field(default_factory=list)


@dataclass(frozen=True)
class _Presentation:
    change: Change
    report: Report
    body: str


def publish(session: Session, only: Collection[str] | None = None) -> Published:
    """`only` names the branches that may leave this clone for the first time; None means all."""
    ledger, result, due = Ledger(session.workspace), Published(), []
    changes = [c for c in ledger.open_changes if c.pushed or only is None or c.branch in only]
    for change in changes:
        pull = session.pulls.get(change.branch)
        try:
            if pull is None or Marker.read(pull.body).head != str(change.tip):
                due.append(_presentation(session, change))
        except RefusedError as refusal:
            result.failures.append(Failure(change.branch, str(refusal), refusal.exit_code))
    refused = _push(session, ledger, [item.change for item in due])
    for item in due:
        try:
            if item.change.branch in refused:
                _explain_refusal(session, item.change, refused[item.change.branch])
            else:
                _present(session, item)
        except WikigateError as error:
            result.failures.append(Failure(item.change.branch, str(error), error.exit_code))
            if item.change.branch not in refused and not isinstance(error, RefusedError):
                return result
    for change in changes:
        if pull := session.pulls.get(change.branch):
            _label(session, pull)
            result.urls[change.branch] = pull.url
    _close_decided(session, ledger)
    return result


def _presentation(session: Session, change: Change) -> _Presentation:
    workspace, web_url = session.workspace, session.address.web_url
    if not change.pushed and not _starts_on_pushed_commit(session, change):
        raise RefusedError(
            f"{change.branch} builds on commits that are not on {workspace.base_name}. "
            f"Push {workspace.branch} first."
        )
    report = Rebuild(workspace, change).report()
    files_url = f"{web_url}/blob/{change.tip}"
    body = in_markdown(report, files_url)
    if len(body.encode()) > BODY_BYTES:
        full_url = f"{web_url}/blob/{STATE_BRANCH}/{workspace.state.add_report(body)}"
        body = shortened(report, files_url, full_url)
    marker = Marker(
        head=str(change.tip), labels=tuple(report.labels), sources=spans_of(change.record)
    )
    return _Presentation(change, report, f"{body}\n{marker.written()}\n")


def _starts_on_pushed_commit(session: Session, change: Change) -> bool:
    repository, workspace = session.repository, session.workspace
    local = repository.tip(LOCAL + workspace.branch)
    return not local or repository.contains(
        workspace.base, repository.fork_point(local, change.tip)
    )


def _push(session: Session, ledger: Ledger, changes: list[Change]) -> dict[str, str]:
    """One push carries every branch, the state, and the removal of merged branches."""
    repository, state = session.repository, session.workspace.state
    moving = [change for change in changes if change.tip != change.pushed]
    updates: dict[str, Commit | None] = {change.branch: change.tip for change in moving}
    merged = {found["name"] for found in ledger.merged.values()}
    for prefix in (REMOTE, LOCAL):
        for name, tip in repository.tips(prefix + BRANCH_PREFIX).items():
            branch = BRANCH_PREFIX + name
            if name not in merged or repository.last_person(tip, session.workspace.base):
                continue
            if prefix == REMOTE:
                updates[branch] = None
            elif not repository.checkout_of(branch):
                repository.move(LOCAL + branch, None, tip)
    refused: dict[str, str] = {}
    for _ in range(_STATE_PUSH_ATTEMPTS):
        if commit := state.unpushed():
            updates[STATE_BRANCH] = commit
        if moving and not refused:
            progress.info("Pushing %s", counted(len(moving), "change"))
        refused |= transport.push(repository.git, session.address, updates)
        reason = refused.pop(STATE_BRANCH, None)
        if reason is None:
            return refused
        transport.fetch(repository.git, session.address, [STATE_BRANCH])
        updates = {}
    raise ServiceError(f"GitHub refused the push of {STATE_BRANCH}: {reason}. Allow pushes to it.")


def _explain_refusal(session: Session, change: Change, reason: str) -> None:
    """Losing a race to a reviewer or another worker is no failure: their commit stands."""
    transport.fetch(session.repository.git, session.address, [change.branch])
    theirs = session.repository.tip(REMOTE + change.branch)
    if theirs == change.pushed or (
        theirs and session.repository.last_person(change.tip, theirs, session.workspace.base)
    ):
        raise RefusedError(f"GitHub refused the push of {change.branch}: {reason}.")
    progress.info("%s moved on GitHub meanwhile, and was left as it is there", change.branch)


def _present(session: Session, item: _Presentation) -> None:
    """The body goes last: its marker tells later runs that this commit has been dealt with."""
    github, change, report = session.github, item.change, item.report
    errors = errors_in(report.findings)
    summary = f"{counted(len(errors), 'check')} failed" if errors else "Every check passed"
    github.set_status(str(change.tip), "failure" if errors else "success", summary, GATE_CONTEXT)
    title, pull = defused(report.title), session.pulls.get(change.branch)
    if pull is None:
        pull = github.open_pull(change.branch, session.workspace.branch, title, item.body)
        progress.info("Opened %s", pull.url)
    elif pull.body != item.body:
        pull = github.update_pull(pull.number, title, item.body)
    session.pulls[change.branch] = pull


def _label(session: Session, pull: Pull) -> None:
    wanted = Marker.read(pull.body).labels
    strict = {f"{LABEL_PREFIX}: deletion", f"{LABEL_PREFIX}: broad"}
    if strict & (set(wanted) - set(pull.labels)):
        session.github.request_reviewers(pull.number, session.workspace.contract.review.owners)
    if wanted:
        session.github.set_labels(pull, wanted, f"{LABEL_PREFIX}:")


def _close_decided(session: Session, ledger: Ledger) -> None:
    for event in (event for event in ledger.events if event.kind in ("superseded", "rejected")):
        if pull := session.pulls.pop(BRANCH_PREFIX + event.change, None):
            verdict = f"Rejected by {event.by}" if event.kind == "rejected" else "Superseded"
            session.say_once(pull, f"{verdict}: {event.reason or 'no reason given'}.")
            session.github.close_pull(pull.number)
