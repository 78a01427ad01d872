"""The audit in two jobs: one asks the model, the other may write the issue."""

from pathlib import Path

from pydantic import ValidationError

from wikigate.changes.record import Audit
from wikigate.errors import RefusedError
from wikigate.planning.choice import Models
from wikigate.sources.files import read_source
from wikigate.workflows.audit.run import audit, budget
from wikigate.workflows.standing.workspace import Workspace

_FILE = "audit.json"


def audit_and_hand_over(workspace: Workspace, folder: Path) -> Audit:
    found = audit(workspace, Models.chosen(None).judge, budget(workspace.contract))
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _FILE).write_bytes(found.model_dump_json().encode())
    return found


def handed_audit(folder: Path) -> Audit | None:
    """Only ever shown as text, so it needs no more trust than its shape."""
    if not (folder / _FILE).is_file():
        return None
    try:
        return Audit.model_validate_json(read_source(folder / _FILE))
    except ValidationError:
        raise RefusedError(f"{folder / _FILE} is not an audit. Run the workflow again.") from None
