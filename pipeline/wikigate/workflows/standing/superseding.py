"""Whether the base branch has overtaken an open change."""

from collections.abc import Mapping

from wikigate.wiki.page import Page
from wikigate.workflows.standing.branches import Change
from wikigate.workflows.standing.history import History
from wikigate.workflows.standing.workspace import Workspace


def why_superseded(workspace: Workspace, change: Change, history: History) -> str:
    """Empty if it is not."""
    evidenced = history.evidenced
    is_behind = workspace.repository.contains(workspace.base, change.fork)
    if is_behind and (reason := _lost_ground(workspace, change, evidenced)):
        return reason
    is_done = (
        history.is_ingested(entry.path, entry.blob) if entry.blob else entry.path not in evidenced
        for entry in change.record.sources
    )
    if change.record.workflow == "ingest" and all(is_done):
        return "another change has covered the same ground"
    return ""


def _lost_ground(workspace: Workspace, change: Change, evidenced: Mapping[str, str]) -> str:
    base, fork = workspace.snapshot, workspace.repository.snapshot(change.fork)
    for entry in change.record.sources:
        now = base.version(entry.path) or ""
        travels = not now and not fork.exists(entry.path)
        if now != entry.blob and not travels:
            return f"{entry.path} has {'changed' if now else 'gone'} since"
        old = entry.moved_from
        if old and (base.exists(old) or evidenced.get(old) != entry.blob):
            return f"{old} has been dealt with since"
        # A correction is planned only for the lines that the wiki's evidence lacked at the time.
        stored = workspace.layout.evidence_of(old or entry.path)
        is_due = entry.blob and evidenced.get(entry.path) != entry.blob
        is_ingest = change.record.workflow == "ingest"
        if is_ingest and is_due and fork.version(stored) != base.version(stored):
            return f"what the wiki holds of {entry.path} has changed since"
    for undoing in change.record.undoes:
        if evidenced.get(undoing.source) != undoing.blob:
            return f"{undoing.source} has been moved, corrected or withdrawn since"
    operation = change.record.operation
    for path in operation.paths if operation else ():
        was, page = (Page.read(side, path, workspace.layout) for side in (fork, base))
        if was and (page is None or page.is_retired > was.is_retired):
            return f"{path} has been moved or retired since"
    return ""
