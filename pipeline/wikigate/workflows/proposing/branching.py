"""From a record to a branch. The tree is built and gated first; the ref moves last."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from wikigate.changes.apply import apply
from wikigate.changes.record import RECORD_FORMAT, ContractStamp, Record
from wikigate.changes.report import Report, build_report
from wikigate.contract.model import Workflow
from wikigate.errors import RefusedError
from wikigate.finding import Finding, errors_in
from wikigate.forges.git import LOCAL, Commit, MovedError
from wikigate.sources.evidence import Evidence
from wikigate.version import __version__
from wikigate.workflows.standing.ledger import Ledger
from wikigate.workflows.standing.regressions import REGRESSION
from wikigate.workflows.standing.workspace import Workspace

progress = logging.getLogger(__name__)
_FINDINGS_SHOWN = 10


@dataclass(frozen=True)
class Proposal:
    report: Report
    commit: Commit


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def new_record(workspace: Workspace, workflow: Workflow, name: str, **fields: Any) -> Record:
    created, contract = now(), workspace.contract
    return Record(
        format=RECORD_FORMAT,
        id=f"{created[:10]}-{name}",
        workflow=workflow,
        generator=f"wikigate/{__version__}",
        created=created,
        contract=ContractStamp(version=contract.version, hash=contract.digest),
        **fields,
    )


def require_passed(findings: list[Finding], what: str, is_merging: bool = False) -> None:
    """A regression stops only a merge, so that the change can still be read and amended."""
    if errors := [found for found in errors_in(findings) if is_merging or found.rule != REGRESSION]:
        shown = "".join(f"\n  {finding}" for finding in errors[:_FINDINGS_SHOWN])
        raise RefusedError(f"The gate refuses {what}:{shown}")


def prepare(
    workspace: Workspace,
    record: Record,
    evidence: Mapping[str, Evidence],
    travelling: Mapping[str, bytes],
) -> Proposal:
    """`travelling` holds the sources that the base branch lacks. No ref moves."""
    repository, parent = workspace.repository, workspace.base
    outcome = apply(workspace.catalog(), workspace.contract, record, evidence)
    with_sources = repository.edited(workspace.snapshot, travelling)
    tree = repository.edited(with_sources, outcome.edits)
    findings = workspace.gate(workspace.snapshot, tree)
    require_passed(findings, "this change, so nothing was written")
    # Commit messages hold only the change's name: GitHub acts on mentions and "fixes #1" in them.
    if travelling:
        parent = repository.commit(with_sources, [parent], f"Add the source of {record.name}")
    commit = repository.commit(tree, [parent], f"{record.workflow.capitalize()} {record.name}")
    return Proposal(build_report(outcome, evidence, tree, workspace.contract, findings), commit)


def open_branches(workspace: Workspace, proposals: Sequence[Proposal]) -> None:
    for proposal in proposals:
        branch = proposal.report.branch
        try:
            workspace.repository.move(LOCAL + branch, proposal.commit, None)
        except MovedError:
            # A name stands for its work, so an open change of that name is this one.
            if all(change.branch != branch for change in Ledger(workspace).changes.open):
                raise
            progress.info("Another run has opened %s meanwhile", branch)
