"""The one GitHub issue that holds the latest audit."""

from wikigate.changes.record import Audit
from wikigate.changes.report import LABEL_PREFIX
from wikigate.changes.review import audit_in_markdown
from wikigate.errors import RefusedError
from wikigate.forges.github.models import Issue, IssueState
from wikigate.workflows.github.session import Session

AUDIT_LABEL = f"{LABEL_PREFIX} audit"
_TITLE = "Wiki audit: what needs a person's look"


def update_audit_issue(session: Session, audit: Audit) -> str:
    """Returns its address, if there is one. Closed by a person, it stays so until it changes."""
    github, web_url = session.github, session.address.web_url
    body = audit_in_markdown(audit, f"{web_url}/blob/{session.workspace.branch}")
    state: IssueState = "open" if audit.findings or audit.failure else "closed"
    issue = github.find_issue(AUDIT_LABEL)
    if issue is None and state == "closed":
        return ""
    if issue is None:
        written = github.create_issue(_TITLE, body, AUDIT_LABEL)
    else:
        is_current = issue.body.strip() == body.strip()
        written = issue if is_current else github.update_issue(issue.number, body, state)
    if not isinstance(written, Issue):
        raise RefusedError("This repository has issues switched off. Switch them on in Settings.")
    return f"{web_url}/issues/{written.number}"
