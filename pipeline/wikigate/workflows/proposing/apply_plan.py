"""A change from a plan that a person or an agent wrote. It needs no model."""

from pathlib import Path

from wikigate.changes.apply import take_evidence
from wikigate.changes.plan import Plan
from wikigate.contract.forms import Mistake, mistakes_in, read_form, saved_text
from wikigate.contract.model import Contract
from wikigate.errors import RefusedError, UsageError
from wikigate.phrases import clipped
from wikigate.planning.pipeline import verify_by_rules
from wikigate.sources.files import read_source
from wikigate.workflows.proposing.branching import new_record
from wikigate.workflows.proposing.naming import Namer, in_repository
from wikigate.workflows.proposing.preparing import entry_for, evidence_of
from wikigate.workflows.proposing.result import Proposed, already_open, propose
from wikigate.workflows.standing.ledger import Ledger, SourceState
from wikigate.workflows.standing.workspace import Workspace


def read_plan(file: Path, contract: Contract) -> Plan:
    text = saved_text(read_source(file.resolve()), str(file))
    plan = read_form(Plan, text, str(file))
    if mistakes := _unknown_types(contract, plan):
        raise mistakes_in(text, str(file), mistakes)
    return plan


def apply_plan(workspace: Workspace, plan: Plan, dry_run: bool = False) -> Proposed:
    if mistakes := _unknown_types(workspace.contract, plan):
        raise UsageError(str(mistakes[0]))
    ledger = Ledger(workspace)
    source = Namer(ledger).identify(_source_file(workspace, ledger, plan), plan.source)
    if not source.blob:
        raise RefusedError(f"{source.path} has been removed, so no plan can cite it.")
    name = ledger.changes.unused_name(source.path, source.blob, plan.model_dump_json())
    if any(change.record.name == name for change in ledger.changes.open):
        return already_open(source.path, name, source.blob)
    is_merged = ledger.changes.is_in_force(source.path, source.blob, plan.model_dump_json())
    if is_merged and ledger.history.is_ingested(source.path, source.blob):
        return Proposed(skipped=[SourceState(source.path, source.blob, "ingested")])

    evidence, draft = evidence_of(workspace, source), workspace.draft()
    take_evidence(draft, entry_for(evidence), evidence)
    entry = entry_for(evidence, plan=verify_by_rules(draft, evidence, plan, "apply"))
    record = new_record(workspace, "apply", name, sources=(entry,))
    travelling = {} if source.data is None else {source.path: source.data}
    return propose(workspace, record, dry_run, {source.path: evidence}, travelling)


def _source_file(workspace: Workspace, ledger: Ledger, plan: Plan) -> Path:
    """A plan may come from an agent, so it cannot bring in files from elsewhere."""
    layout, path = workspace.layout, plan.source.replace("\\", "/").removeprefix("./")
    if not layout.is_source(path) and f"{layout.sources}/{path}" in ledger.blobs:
        path = f"{layout.sources}/{path}"
    file = workspace.repository.root / path
    if not layout.is_source(in_repository(workspace, file) or ""):
        raise RefusedError(
            f"The plan's source, {plan.source}, is not under {layout.sources}/. "
            "Copy it there with `wikigate add`, and name it by that path."
        )
    return file


def _unknown_types(contract: Contract, plan: Plan) -> list[Mistake]:
    allowed = [contract.summary_type, *contract.subject_types]
    return [
        Mistake(
            ("pages", position, "type"),
            f"a plan cannot write {clipped(page.type, 60)} pages; use one of {', '.join(allowed)}",
        )
        for position, page in enumerate(plan.pages)
        if page.type and contract.type_named(page.type) not in allowed
    ]
