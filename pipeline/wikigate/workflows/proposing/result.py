"""How any job that proposes changes ends, and what it has to tell."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from wikigate.changes.record import BRANCH_PREFIX, Record
from wikigate.changes.report import Report
from wikigate.sources.evidence import Evidence
from wikigate.workflows.proposing.branching import open_branches, prepare
from wikigate.workflows.standing.ledger import SourceState
from wikigate.workflows.standing.workspace import Workspace


@dataclass(frozen=True)
class Failure:
    source: str
    message: str
    exit_code: int


@dataclass
class Proposed:
    changes: list[Report] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    skipped: list[SourceState] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def exit_code(self) -> int:
        codes = {failure.exit_code for failure in self.failures}
        return 2 if 2 in codes else max(codes, default=0)


def propose(
    workspace: Workspace,
    record: Record,
    dry_run: bool,
    evidence: Mapping[str, Evidence] | None = None,
    travelling: Mapping[str, bytes] | None = None,
) -> Proposed:
    proposal = prepare(workspace, record, evidence or {}, travelling or {})
    if not dry_run:
        open_branches(workspace, [proposal])
    return Proposed(changes=[proposal.report])


def already_open(subject: str, name: str, blob: str = "") -> Proposed:
    return Proposed(skipped=[SourceState(subject, blob, "open", BRANCH_PREFIX + name)])
