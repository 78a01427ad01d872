"""A reviewer's decisions on single claims, carried out as a new commit on the change's branch."""

from collections.abc import Callable, Sequence
from typing import Literal

from wikigate.changes.apply import take_evidence
from wikigate.changes.plan import CheckedClaim, CheckedPage, CheckedPlan
from wikigate.changes.record import Record, SourceEntry, Usage
from wikigate.changes.report import Report
from wikigate.checks.lint.content import HOW_TO_SETTLE
from wikigate.errors import RefusedError, UsageError
from wikigate.forges.git import LOCAL
from wikigate.forges.worktree import advance
from wikigate.phrases import clipped
from wikigate.planning.choice import Models
from wikigate.planning.joining import joined
from wikigate.planning.pipeline import plan_source
from wikigate.sources.secrets import redact
from wikigate.wiki.markup import one_line
from wikigate.workflows.reviewing.deciding import with_decision
from wikigate.workflows.reviewing.rebuilding import Rebuild
from wikigate.workflows.standing.branches import Change
from wikigate.workflows.standing.workspace import Workspace

Amendment = Literal["drop", "keep", "prefer", "revise"]
SETTLING_BY_HAND = f"To settle a contradiction that has merged, edit its page: {HOW_TO_SETTLE}"
_LONGEST_INSTRUCTION = 2000


def amend(
    workspace: Workspace,
    change: Change,
    action: Amendment,
    subject: str,
    person: str,
    models: Callable[[], Models],
) -> Report:
    """`subject` is the instruction for "revise", and otherwise one or more claim ids."""
    if change.record.operation:
        raise RefusedError("A reorganisation has no claims to amend. Reject it, and ask anew.")
    rebuild, subject = Rebuild(workspace, change), redact(one_line(subject))
    if not subject or len(subject) > _LONGEST_INSTRUCTION:
        wanted = "an instruction of a few sentences" if action == "revise" else "a claim's id"
        raise UsageError(f"{action} needs {wanted}.")
    # The review also shows contradictions with what has landed since, which the record lacks.
    is_compared = action == "prefer"
    record = rebuild.compared(rebuild.record, models) if is_compared else rebuild.record
    if action == "revise":
        record = _revised(workspace, rebuild, subject, person, models())
    else:
        for claim_id in subject.replace(",", " ").lower().split():
            record = _decided(rebuild, record, action, claim_id.strip("[]`"), person)
    record = with_decision(record, person, action, subject)
    message = f"{action.capitalize()} claims in"
    proposal = rebuild.on_base(record, None if is_compared else models, message, person)
    if change.local:
        advance(workspace.repository, change.branch, proposal.commit, change.local)
    else:
        workspace.repository.move(LOCAL + change.branch, proposal.commit, None)
    return proposal.report


def _decided(rebuild: Rebuild, record: Record, action: str, claim_id: str, person: str) -> Record:
    parties = rebuild.parties(record, claim_id) if action == "prefer" else set()

    def decide(entry: SourceEntry, claim: CheckedClaim) -> dict[str, str]:
        if action == "prefer":
            is_party = claim.is_written and {claim.id, claim.disputes} <= parties
            return {"preferred": claim_id} if is_party else {}
        if claim.id != claim_id:
            return {}
        if action == "drop":
            return {"dropped_by": person, "kept_by": ""}
        is_cited = all(map(rebuild.evidence[entry.path].is_citable, claim.lines))
        if not (is_cited and claim.text and claim.lines):
            raise RefusedError(
                f"Claim {claim_id} cites no lines that exist, so it cannot be restored. "
                "Add it to the page by hand, with a link to the right lines."
            )
        return {"dropped_by": "", "kept_by": person}

    if not any(decide(entry, claim) for entry, _, claim in record.claims()):
        what = "contradiction with" if action == "prefer" else "claim with"
        shown = clipped(claim_id, 20)
        missing = f"This change has no {what} the id {shown}. The review lists the ids."
        raise RefusedError(f"{missing} {SETTLING_BY_HAND}" if action == "prefer" else missing)

    def decided(entry: SourceEntry) -> SourceEntry:
        plan = entry.plan and entry.plan.with_claims(
            lambda _, claim: claim.model_copy(update=decide(entry, claim))
        )
        return entry.model_copy(update={"plan": plan})

    entries = map(decided, record.sources)
    return record.model_copy(update={"sources": tuple(entries)})


def _revised(
    workspace: Workspace, rebuild: Rebuild, instruction: str, person: str, models: Models
) -> Record:
    if models.planner is None:
        raise UsageError("revise needs a model. Set WIKIGATE_MODEL and OPENAI_API_KEY.")
    record, entries, usage = rebuild.record, [], Usage()
    if record.workflow == "promote":
        raise UsageError("An answer cannot be revised. Drop claims, edit the page, or ask again.")
    for entry in record.sources:
        if entry.plan:
            evidence, draft = rebuild.evidence[entry.path], workspace.draft()
            take_evidence(draft, entry, evidence)
            numbers = [n for n in evidence.citable() if entry.lines[0] <= n <= entry.lines[1]]
            parts = plan_source(draft, evidence, numbers, models, _request(entry.plan, instruction))
            usage = sum((part.usage for part in parts), usage)
            summary_type = workspace.contract.summary_type
            new = joined(*(part.plan for part in parts), summary_type=summary_type)
            plan = joined(*_merged(entry.plan, new, person), summary_type=summary_type)
            entry = entry.model_copy(update={"plan": plan})
        entries.append(entry)
    changed = {"sources": tuple(entries), "usage": record.usage + usage, **models.names}
    return record.model_copy(update=changed)


def _request(plan: CheckedPlan, instruction: str) -> Callable[[Sequence[int]], str]:
    def request(numbers: Sequence[int]) -> str:
        claims = [
            f"- {page.title} {list(claim.lines)}: {claim.text}"
            for page, claim in plan.claims()
            if claim.is_written and set(claim.lines) & set(numbers)
        ]
        return "\n".join(
            [
                "<current-claims>",
                *claims,
                "</current-claims>",
                f"The wiki's reviewer asks: {instruction}",
                "Send the whole plan again with that done, and all other claims unchanged.",
            ]
        )

    return request


def _merged(old: CheckedPlan, new: CheckedPlan, person: str) -> tuple[CheckedPlan, CheckedPlan]:
    """The new plan, and what stays of the old: people's decisions, and a list of what went."""

    def is_decided(claim: CheckedClaim) -> bool:
        return bool(claim.dropped_by or claim.kept_by or claim.markdown or claim.preferred)

    def remnant(_: CheckedPage, claim: CheckedClaim) -> CheckedClaim | None:
        if claim.id in planned and not is_decided(claim):
            return None
        gone = {"dropped_by": person, "reasons": ("left out by the revision",)}
        return claim if is_decided(claim) or not claim.is_written else claim.model_copy(update=gone)

    decided = {claim.id for _, claim in old.claims() if is_decided(claim)}
    planned = {claim.id for _, claim in new.claims()}
    undecided = new.with_claims(lambda _, claim: None if claim.id in decided else claim)
    return undecided, old.with_claims(remnant)
