"""A first run in a new repository, on sample sources, with the real ingest."""

import logging
from dataclasses import dataclass
from pathlib import Path

from wikigate.changes.report import Report
from wikigate.errors import RefusedError, ServiceError
from wikigate.forges.worktree import commit_files
from wikigate.planning.choice import Models
from wikigate.workflows.proposing.ingest import IngestOptions, ingest
from wikigate.workflows.reviewing.deciding import find_change, merge
from wikigate.workflows.standing.ledger import Ledger
from wikigate.workflows.standing.workspace import Workspace
from wikigate.workflows.starting.init import init

progress = logging.getLogger(__name__)
_SAMPLES = Path(__file__).with_name("samples")
# The last one disagrees with the first, and is left for the user to decide.
_ORDER = ("freight-agreement.md", "depot-inspection.pdf", "renewal-memo.md")


@dataclass(frozen=True)
class Demo:
    folder: str
    model: str
    merged: list[Report]
    open: list[Report]


def demo(folder: Path, model: str | None) -> Demo:
    models = Models.if_configured(model)
    options = IngestOptions(model=models.names["model"])
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise RefusedError(f"{folder} is in use. Name a new folder: `wikigate demo another-name`.")
    init(folder)
    workspace = Workspace.open(folder)
    sources = [f"{workspace.layout.sources}/{name}" for name in _ORDER]
    for name, source in zip(_ORDER, sources, strict=True):
        (folder / source).write_bytes((_SAMPLES / name).read_bytes())
    commit_files(workspace.repository, sources, "Add the sample sources")
    workspace.reload()
    merged: list[Report] = []
    for source in sources:
        result = ingest(workspace, [folder / source], options)
        if result.failures:
            then = f"The demo repository is in {folder}; `wikigate -C {folder} ingest` goes on."
            raise ServiceError(f"{result.failures[0].message}\n{then}")
        for report in result.changes if source != sources[-1] else ():
            progress.info(
                "Merging %s for you, so that the wiki has something to disagree with", source
            )
            change = find_change(Ledger(workspace), report.branch)
            merged.append(merge(workspace, change, lambda: models, is_reviewed=False))
    return Demo(str(folder), models.names["model"], merged, result.changes)
