"""What any job that proposes changes has to tell."""

from dataclasses import dataclass, field

from wikigate.changes.report import Report
from wikigate.workflows.standing.ledger import SourceState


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
