"""The one issue that lists what is pending, failed or rejected, and why."""

from collections.abc import Sequence
from contextlib import suppress

from wikigate.changes.report import LABEL_PREFIX
from wikigate.errors import UsageError
from wikigate.forges.github.api import BODY_LIMIT
from wikigate.forges.github.models import Issue, IssueState
from wikigate.phrases import counted
from wikigate.workflows.github.session import Session, as_text
from wikigate.workflows.proposing.result import Failure
from wikigate.workflows.standing.ledger import (
    ATTEMPTS_BEFORE_PARKING,
    NEEDS_WORK,
    Ledger,
    SourceState,
)

STATUS_LABEL = f"{LABEL_PREFIX} status"
_TITLE = "Wiki status: sources that are not in the wiki yet"
_ITEM_CAPS = (50, 20, 5)
_REJECTED = "Rejected"
_ADVICE = {
    "The last run": "The run's log has the details.",
    "Failed": f"Each is tried {ATTEMPTS_BEFORE_PARKING} times. Comment `/wiki retry` for one more.",
    "Unreadable": "Replace or remove the file, or exclude it in the contract.",
    "Pending": "At most {cap} pull requests are open at a time. Each one decided frees a place.",
    _REJECTED: "Proposed again when the file changes, or when you comment `/wiki retry PATH`.",
}


def find_status_issue(session: Session) -> Issue | None:
    """A token without access to issues has none."""
    with suppress(UsageError):
        return session.github.find_issue(STATUS_LABEL)
    return None


def update_status_issue(session: Session, failures: Sequence[Failure]) -> list[str]:
    """It is open while there is something to wait for or to fix. Returns warnings."""
    sections = _sections(session, failures)
    bodies = (_body(session, sections, most) for most in _ITEM_CAPS)
    body = next(body for body in bodies if len(body) <= BODY_LIMIT)
    state: IssueState = "open" if sections.keys() - {_REJECTED} else "closed"
    issue = find_status_issue(session)
    try:
        if issue is None and sections:
            issue = session.github.create_issue(_TITLE, body, STATUS_LABEL)
        if issue and (issue.body, issue.state) != (body, state):
            session.github.update_issue(issue.number, body, state)
    except UsageError as denial:
        return [f"The status issue was not updated. {denial}"]
    return []


def _sections(session: Session, failures: Sequence[Failure]) -> dict[str, list[str]]:
    ledger = Ledger(session.workspace)
    sections: dict[str, list[str]] = {heading: [] for heading in _ADVICE}
    explained = set()
    for source in ledger.sources:
        if heading := _heading(session, source):
            has_reason = heading != "Pending"
            sections[heading].append(_with_reason(source) if has_reason else _waiting(source))
            explained |= {source.path} if has_reason else set()
    troubles = [failure.message for failure in failures if failure.source not in explained]
    sections["The last run"] = list(dict.fromkeys([*troubles, *ledger.changes.unreadable.values()]))
    return {heading: items for heading, items in sections.items() if items}


def _heading(session: Session, source: SourceState) -> str | None:
    if source.state in NEEDS_WORK:
        return "Failed" if source.detail and source.state != "moved" else "Pending"
    if source.state == "open":
        return None if source.detail in session.pulls else "Pending"
    return {"failed": "Failed", "unreadable": "Unreadable", "rejected": _REJECTED}.get(source.state)


def _with_reason(source: SourceState) -> str:
    return f"{source.path}: {source.detail.removeprefix(f'{source.path}: ')}"


def _waiting(source: SourceState) -> str:
    notes = {"pending": "", "open": " (planned, waiting for its pull request)"}
    return source.path + notes.get(source.state, f" ({source.state})")


def _body(session: Session, sections: dict[str, list[str]], most: int) -> str:
    cap = session.workspace.contract.limits.open_changes
    opened = counted(len(session.pulls), "change")
    link = f"{session.address.web_url}/pulls?q=is%3Aopen+label%3A{LABEL_PREFIX}"
    lines = [f"Open for review: [{opened}]({link}). wikigate rewrites this issue on every run."]
    for heading, items in sections.items():
        lines += ["", f"### {heading} ({len(items):,})", "", _ADVICE[heading].format(cap=cap), ""]
        lines += [f"- {as_text(item)}" for item in items[:most]]
        if len(items) > most:
            lines.append(f"- … and {len(items) - most:,} more. `wikigate status --pr` lists all.")
    return "\n".join(lines if sections else [*lines, "", "Nothing else is waiting."])
