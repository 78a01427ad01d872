"""Makes GitHub match this clone's open changes. Each step is skipped if it is already done."""

import logging
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Literal

from wikigate.changes.record import BRANCH_PREFIX
from wikigate.changes.report import LABEL_PREFIX, Report
from wikigate.changes.review import BODY_BYTES, defused, in_markdown, shortened
from wikigate.errors import RefusedError, UsageError, WikigateError
from wikigate.finding import errors_in
from wikigate.forges.git import LOCAL
from wikigate.forges.github.pacing import WRITES
from wikigate.forges.state import STATE_BRANCH
from wikigate.phrases import counted, listed
from wikigate.workflows.github.marker import Marker
from wikigate.workflows.github.pushing import push
from wikigate.workflows.github.session import PostponedError, Session
from wikigate.workflows.proposing.result import Failure
from wikigate.workflows.reviewing.deciding import close_superseded
from wikigate.workflows.reviewing.rebuilding import Rebuild
from wikigate.workflows.standing.branches import Change
from wikigate.workflows.standing.ledger import Ledger
from wikigate.workflows.standing.spans import spans_of

GATE_CONTEXT = "wikigate/gate"
# A title goes into the merge commit, where `[skip ci]` would keep every workflow from starting.
_BEFORE_SKIP_ORDER = re.compile(r"(?<=\[)(?=(?:skip|ci|no|actions) )", re.IGNORECASE)
# Each takes two writes. Fewer are not worth a call each to learn which are approved.
_PRESENTED_IN_A_MINUTE = WRITES[0][0] // 2
progress = logging.getLogger(__name__)


@dataclass
class Published:
    """`urls` gives each change's pull request by its branch."""

    urls: dict[str, str] = field(default_factory=dict)
    failures: list[Failure] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def fail(self, branch: str, error: WikigateError) -> None:
        self.failures.append(Failure(branch, str(error), error.exit_code))

    @contextmanager
    def optional(self, lack: str) -> Iterator[None]:
        """What GitHub refuses here is only a warning. The next run tries again."""
        try:
            yield
        except (RefusedError, UsageError) as denial:
            self.warnings.append(f"{lack} {denial}")


@dataclass(frozen=True)
class _Presentation:
    change: Change
    report: Report
    body: str
    marker: Marker


def publish(
    session: Session,
    named: Collection[str] = (),
    others: Literal["none", "pushed", "all"] = "pushed",
) -> Published:
    """A named change gets its pull request at once. Others wait as branches while the cap is full.

    Unless `others` is "all", a branch that only this clone has leaves it only when named.
    """
    ledger, result = _without_superseded(session), Published()
    changes = [
        change
        for change in ledger.changes.open
        if change.branch in named or others == "all" or (others == "pushed" and change.pushed)
        if _may_leave(session, change, result)
    ]
    shown = {change.branch for change in session.placed(changes)} | set(named)
    due = [c for c in changes if c.branch in shown and not session.is_presented(c)]
    if len(due) > _PRESENTED_IN_A_MINUTE:
        due.sort(key=session.is_approved, reverse=True)
    items = [item for change in due if (item := _presentation(session, change, result))]
    waiting = [change for change in changes if change.branch not in shown]
    stopped = push(session, ledger, [item.change for item in items] + waiting)
    for branch, reason in stopped.items():
        if reason:
            result.fail(branch, RefusedError(reason))
    for item in (item for item in items if item.change.branch not in stopped):
        try:
            _present(session, item, result)
        except WikigateError as error:
            result.fail(item.change.branch, error)
            if not isinstance(error, RefusedError):
                return result
    for change in (change for change in changes if change.branch in session.pulls):
        with result.optional(f"{change.branch} lacks its labels."):
            _label(session, change.branch, result)
        result.urls[change.branch] = session.pulls[change.branch].url
    _close_decided(session, ledger, result)
    return result


def _without_superseded(session: Session) -> Ledger:
    ledger = Ledger(session.workspace)
    overtaken = [(change, reason) for change, reason in ledger.changes.superseded if change.pushed]
    for change, reason in overtaken:
        close_superseded(session.workspace, change, reason)
    return Ledger(session.workspace) if overtaken else ledger


def _may_leave(session: Session, change: Change, result: Published) -> bool:
    """A push would carry along whatever private commits the change was built on."""
    repository, workspace = session.repository, session.workspace
    local = repository.tip(LOCAL + workspace.branch)
    if change.tip == change.pushed or not local:
        return True
    shared = repository.git.merge_base(local, change.tip)
    if shared is None or repository.contains(workspace.base, shared):
        return True
    problem = f"{change.branch} builds on commits that are not on {workspace.base_name}."
    result.fail(change.branch, RefusedError(f"{problem} Push {workspace.branch} first."))
    return False


def _presentation(session: Session, change: Change, result: Published) -> _Presentation | None:
    workspace, web_url = session.workspace, session.address.web_url
    try:
        report = Rebuild(workspace, change).report()
    except RefusedError as refusal:
        result.fail(change.branch, refusal)
        return None
    except PostponedError:
        session.postponed.add(change.branch)
        return None
    files_url = f"{web_url}/blob/{change.tip}"
    body = in_markdown(report, files_url)
    if len(body.encode()) > BODY_BYTES:
        full_url = f"{web_url}/blob/{STATE_BRANCH}/{workspace.state.add_report(body)}"
        body = shortened(report, files_url, full_url)
    marker = Marker(
        head=str(change.tip), labels=tuple(report.labels), sources=spans_of(change.record)
    )
    return _Presentation(change, report, body, marker.fitted(workspace.state))


def _present(session: Session, item: _Presentation, result: Published) -> None:
    """The body goes last: its marker tells later runs that this commit has been dealt with."""
    github, change, marker = session.github, item.change, item.marker
    errors = errors_in(item.report.findings)
    summary = f"{counted(len(errors), 'check')} failed" if errors else "Every check passed"
    with result.optional(f"{change.branch} has no {GATE_CONTEXT} status."):
        github.set_status(marker.head, "failure" if errors else "success", summary, GATE_CONTEXT)
        marker = marker.model_copy(update={"has_status": True})
    title = _BEFORE_SKIP_ORDER.sub("\u200b", defused(item.report.title))
    pull, body = session.pulls.get(change.branch), f"{item.body}\n{marker.written()}"
    if pull is None:
        # GitHub allows one for a branch, and its author could rewrite the review.
        for intruder in (other for other in session.intruders if other.branch == change.branch):
            github.close_pull(intruder.number)
        pull = github.open_pull(change.branch, session.workspace.branch, title, body)
        progress.info("Opened %s", pull.url)
    elif pull.body != body:
        pull = github.update_pull(pull.number, title, body)
    session.pulls[change.branch] = pull


def _label(session: Session, branch: str, result: Published) -> None:
    pull = session.pulls[branch]
    wanted = Marker.read(pull.body).labels
    strict = {f"{LABEL_PREFIX}: {flag}" for flag in ("deletion", "broad", "reorganisation")}
    if strict & (set(wanted) - set(pull.labels)):
        owners = session.workspace.contract.review.owners
        if missed := session.github.request_reviewers(pull.number, owners):
            result.warnings.append(f"GitHub would not ask {listed(missed)} to review {pull.url}.")
    if wanted:
        session.github.set_labels(pull, wanted, f"{LABEL_PREFIX}:")
        session.pulls[branch] = replace(pull, labels=wanted)


def _close_decided(session: Session, ledger: Ledger, result: Published) -> None:
    for event in (event for event in ledger.events if event.kind in ("superseded", "rejected")):
        if pull := session.pulls.pop(BRANCH_PREFIX + event.change, None):
            verdict = f"Rejected by {event.by}" if event.kind == "rejected" else "Superseded"
            with result.optional(f"{pull.url} was closed without a comment."):
                text = f"{verdict}: {event.reason or 'no reason given'}."
                session.say_once(pull, text, f"closing {event.at}")
            session.close(pull, event.at)
