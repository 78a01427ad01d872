"""The change record: all that is needed to make a change again, and to account for it."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Annotated, Literal, Self

import yaml
from pydantic import Field, model_validator

from wikigate.changes.observations import Observation
from wikigate.changes.plan import CheckedClaim, CheckedPage, CheckedPlan
from wikigate.changes.reorganising.operation import Reorganisation
from wikigate.contract.forms import Form, read_form
from wikigate.contract.model import Workflow
from wikigate.errors import RefusedError, UsageError
from wikigate.wiki.layout import Layout
from wikigate.wiki.snapshot import Snapshot, read_text

RECORD_FORMAT = 1
BRANCH_PREFIX = "wikigate/"
RecordId = Annotated[str, Field(pattern=r"^\d{4}-\d\d-\d\d-[^/\\\s]+$")]


def name_of(record_id: str) -> str:
    """The id without its date, which is the same whichever day the change is made."""
    return record_id[len("2000-01-01-") :]


class SourceEntry(Form):
    """One source's part in a change. A removed source has no blob."""

    path: str
    blob: str = ""
    reader: str = ""
    lines: tuple[int, int] = Field(default=(0, 0), description="The first and last line covered.")
    total_lines: int = 0
    unchanged: tuple[tuple[int, int], ...] = Field(
        default=(), description="In a correction, the stretches that were not planned again."
    )
    moved_from: str = ""
    warnings: tuple[str, ...] = ()
    secrets: tuple[str, ...] = Field(default=(), description="The kinds that were redacted.")
    plan: CheckedPlan | None = None

    @property
    def is_partial(self) -> bool:
        return self.plan is not None and self.lines != (2, self.total_lines)


class Undoing(Form):
    record: RecordId
    source: str
    blob: str
    quotes: tuple[str, ...] | None = Field(
        default=None,
        description="Hashes of the cited lines to withdraw; none means the whole source.",
    )
    spared: tuple[str, ...] = Field(
        default=(), description="Ids of claims that other changes filed."
    )
    page: str = Field(default="", description="For a promotion, the one page that it wrote.")


class Withdrawal(Form):
    page: str
    text: str
    source: str
    still_cited: bool = Field(default=False, description="Another source supports it, so it stays.")


class Decision(Form):
    by: str
    at: str
    action: Literal["drop", "keep", "prefer", "revise", "edit", "merge"]
    subject: str = ""


class Usage(Form):
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    seconds: float = 0
    coverage_tokens: int = Field(default=0, description="How many went on second passes.")
    cost: float | None = None

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def __add__(self, other: "Usage") -> "Usage":
        priced = self.cost is not None or other.cost is not None
        return Usage(
            calls=self.calls + other.calls,
            input_tokens=self.input_tokens + other.input_tokens,
            output_tokens=self.output_tokens + other.output_tokens,
            coverage_tokens=self.coverage_tokens + other.coverage_tokens,
            seconds=round(self.seconds + other.seconds, 2),
            cost=round((self.cost or 0) + (other.cost or 0), 6) if priced else None,
        )


class Audit(Form):
    """What an audit found and spent. Within an ingest, its usage is apart from the change's."""

    pages: int = 0
    unchanged: int = Field(default=0, description="Pages that an earlier audit had examined.")
    findings: tuple[Observation, ...] = ()
    omitted: int = Field(default=0, description="Further findings, which a record has no room for.")
    waiting: int = Field(default=0, description="Suspicions that no model has settled.")
    model: str = Field(default="", description="Empty when the rules worked alone.")
    usage: Usage = Field(default_factory=Usage)
    failure: str = ""


class ContractStamp(Form):
    version: int
    hash: str


class Record(Form):
    """One change to the wiki. Written by wikigate; the gate refuses later edits."""

    format: Annotated[int, Field(ge=1, le=RECORD_FORMAT)]
    id: RecordId
    workflow: Workflow
    generator: str
    created: str = Field(pattern=r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$")
    contract: ContractStamp
    model: str = Field(default="", description="Empty when a person or an agent wrote the plan.")
    judge: str = ""
    usage: Usage = Field(default_factory=Usage)
    sources: tuple[SourceEntry, ...] = ()
    undoes: tuple[Undoing, ...] = ()
    operation: Reorganisation | None = None
    withdrawn: tuple[Withdrawal, ...] = ()
    audit: Audit | None = None
    notes: tuple[str, ...] = ()
    decisions: tuple[Decision, ...] = ()

    @model_validator(mode="after")
    def _reorganises_or_files(self) -> Self:
        is_mixed = self.operation and (self.source_paths or self.withdrawn)
        if is_mixed or (self.workflow == "page") != bool(self.operation):
            raise ValueError("workflow page needs an operation, and takes no sources")
        return self

    @property
    def subjects(self) -> list[str]:
        """The sources or the pages that the change is about."""
        return self.operation.paths if self.operation else self.source_paths

    @property
    def name(self) -> str:
        return name_of(self.id)

    @property
    def branch(self) -> str:
        return BRANCH_PREFIX + self.name

    @property
    def source_paths(self) -> list[str]:
        return [entry.path for entry in self.sources] + [undone.source for undone in self.undoes]

    def path(self, layout: Layout) -> str:
        return f"{layout.records_folder}/{self.id}.yaml"

    def claims(self) -> Iterator[tuple[SourceEntry, CheckedPage, CheckedClaim]]:
        for entry in self.sources:
            for page, claim in entry.plan.claims() if entry.plan else ():
                yield entry, page, claim

    def serialize(self) -> bytes:
        data = self.model_dump(mode="json", exclude_defaults=True)
        return yaml.dump(
            data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=10_000
        ).encode()


class _Dumper(yaml.CSafeDumper):
    """Lists of numbers stay on one line."""


_Dumper.add_representer(
    list,
    lambda dumper, items: dumper.represent_sequence(
        "tag:yaml.org,2002:seq", items, flow_style=all(isinstance(i, int) for i in items)
    ),
)


def read_record(snapshot: Snapshot, path: str) -> Record:
    return parse_record(read_text(snapshot, path) or "", path)


# A run looks at each open change's record several times, and records are immutable.
@lru_cache(maxsize=64)
def parse_record(text: str, path: str) -> Record:
    stated = re.search(r"^format: (\d{1,9})\s*$", text, re.MULTILINE)
    if stated and int(stated[1]) > RECORD_FORMAT:
        raise RefusedError(f"{path} has record format {stated[1]}. Upgrade wikigate to read it.")
    try:
        return read_form(Record, text.encode("utf-8", "replace").decode(), path)
    except UsageError as error:
        raise RefusedError(f"{error}\nRestore this record from git history.") from None
