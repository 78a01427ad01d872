"""From a source's lines to verified plans: plan every part, apply the rules, ask the judge."""

import logging
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

from wikigate.changes.coverage import coverage_of, has_specifics
from wikigate.changes.draft import Draft
from wikigate.changes.plan import CheckedPlan, Note, Plan
from wikigate.changes.record import Usage
from wikigate.checks.claims import content_words, instruction_lines
from wikigate.contract.model import Workflow
from wikigate.errors import RefusedError
from wikigate.phrases import clipped, counted
from wikigate.planning.choice import Models
from wikigate.planning.joining import joined
from wikigate.planning.judge import judge
from wikigate.planning.meter import Meter, estimate_tokens
from wikigate.planning.model import BadReplyError
from wikigate.planning.parts import PART_TOKENS, halving, split_into_parts
from wikigate.planning.planner import describe, has_excerpts, plan_with_model, question
from wikigate.planning.pruning import pruned
from wikigate.planning.relating import Ruling, cases_in, related_pages, settle
from wikigate.planning.replies import Replies
from wikigate.planning.verifying import Verifier
from wikigate.settings import number_setting
from wikigate.sources.evidence import Evidence
from wikigate.wiki.catalog import PageInfo

progress = logging.getLogger(__name__)
_WORTH_A_CALL = 4
Item = TypeVar("Item")
Result = TypeVar("Result")
# What a reviewer asks of the model about some lines.
Request = Callable[[Sequence[int]], str]


@dataclass(frozen=True)
class PlannedPart:
    numbers: Sequence[int]
    plan: CheckedPlan
    usage: Usage


@dataclass
class _Part:
    """`shown` are the lines that a model may see, and `pages` describes related ones to it."""

    numbers: Sequence[int]
    shown: list[int]
    related: list[PageInfo]
    pages: list[str]
    meter: Meter
    plan: CheckedPlan


def plan_source(
    draft: Draft,
    evidence: Evidence,
    numbers: Sequence[int],
    models: Models,
    request: Request | None = None,
    replies: Replies | None = None,
) -> list[PlannedPart]:
    """Every one of the numbered lines is planned, or the whole call fails."""
    contract = draft.contract
    size = sum(estimate_tokens(evidence.text(number)) for number in numbers)
    if models.planner and size > contract.limits.source_tokens:
        raise RefusedError(
            f"It has about {size:,} tokens, over limits.source_tokens "
            f"({contract.limits.source_tokens:,}). Split it, or raise that limit in the contract."
        )
    instructions = set(instruction_lines(evidence.lines))
    limit = number_setting("WIKIGATE_PART_TOKENS", PART_TOKENS)
    parts = [
        _part(draft, evidence, some, instructions, replies)
        for some in split_into_parts(evidence, numbers, limit)
    ]
    verifier = Verifier(draft, evidence, "ingest")

    def take(done: str, some: list[_Part], work: Callable[[_Part], list[Plan]]) -> None:
        for part, plans in zip(some, _in_parallel(done, work, some), strict=True):
            verified = map(verifier.verify, plans)
            part.plan = joined(part.plan, *verified, summary_type=contract.summary_type)

    progress.info("Planning %s in %s", evidence.path, counted(len(parts), "part"))
    take("Planned", parts, lambda part: _plans(draft, evidence, part, part.shown, models, request))
    thin = [
        part
        for part in parts
        if models.planner and not request and _passed_over(draft, evidence, part)
    ]
    if thin:
        progress.info("Going back for lines that no claim draws on")
        take("Covered", thin, lambda part: _second_pass(draft, evidence, part, models))
    for part in parts:
        part.plan = pruned(part.plan, draft, evidence) if models.planner else part.plan

    cases = [(part, cases_in(part.plan, draft, part.related)) for part in parts]
    rulings = [dict.fromkeys(found, Ruling("rules")) for _, found in cases]
    if (model := models.judge) and any(rulings):
        progress.info("Checking %s", counted(sum(map(len, rulings)), "claim"))
        rulings = _in_parallel(
            "Checked", lambda job: judge(model, job[1], evidence, job[0].meter), cases
        )
    return [
        PlannedPart(
            part.numbers, settle(part.plan, ruled, evidence, contract, "ingest"), part.meter.usage
        )
        for part, ruled in zip(parts, rulings, strict=True)
    ]


def _part(
    draft: Draft,
    evidence: Evidence,
    numbers: list[int],
    instructions: set[int],
    replies: Replies | None,
) -> _Part:
    withheld = [number for number in numbers if number in instructions]
    shown = [number for number in numbers if number not in withheld]
    related = related_pages(draft, evidence.quote(shown))
    notes = tuple(_instruction_note(evidence, number) for number in withheld)
    # A small model files claims under any page that it is shown, however remote.
    words = content_words(evidence.quote(shown))
    near = [
        p
        for p in filter(draft.is_subject, related)
        if words & content_words(" ".join([p.title, *p.aliases])) or len(p.title) < 4
    ]
    pages = describe([draft.page(info.path) for info in near])
    plan = CheckedPlan(source=evidence.path, left_out=notes)
    return _Part(numbers, shown, related, pages, Meter(draft.contract, replies), plan)


def _passed_over(draft: Draft, evidence: Evidence, part: _Part) -> list[int]:
    """Lines worth a second call: specific ones, when too little of the part was used."""
    coverage = coverage_of(part.plan, evidence, part.shown)
    specific = [number for number in coverage.unused if has_specifics(evidence.text(number))]
    is_thin = coverage.share < draft.contract.coverage and len(specific) >= _WORTH_A_CALL
    return specific if is_thin else []


def _second_pass(draft: Draft, evidence: Evidence, part: _Part, models: Models) -> list[Plan]:
    subjects = [page.title for page in part.plan.pages if page.type != draft.contract.summary_type]
    asked = (
        "These lines were passed over when the rest of the source was filed. File those that a "
        f"reader would look up. Pages so far: {'; '.join(subjects) or 'none'}."
    )
    before, plans = part.meter.usage.tokens, []
    try:
        plans = _plans(
            draft, evidence, part, _passed_over(draft, evidence, part), models, lambda _: asked
        )
    except (BadReplyError, RefusedError) as error:
        # The first plan stands, and the review shows how little it covers.
        note = Note(what="A second pass over unused lines", reason=str(error))
        part.plan = part.plan.model_copy(update={"left_out": (*part.plan.left_out, note)})
    part.meter.usage += Usage(coverage_tokens=part.meter.usage.tokens - before)
    return [_without_summary(plan, draft) for plan in plans]


def _without_summary(plan: Plan, draft: Draft) -> Plan:
    """Its main points are those of a few lines, not of the document."""
    pages = [page for page in plan.pages if page.type != draft.contract.summary_type]
    return plan.model_copy(update={"pages": tuple(pages)})


def verify_by_rules(
    draft: Draft, evidence: Evidence, plan: Plan, workflow: Workflow
) -> CheckedPlan:
    checked = Verifier(draft, evidence, workflow).verify(plan)
    said = " ".join(f"{page.title}. {claim.text}" for page, claim in checked.claims())
    rulings = dict.fromkeys(cases_in(checked, draft, related_pages(draft, said)), Ruling("rules"))
    return settle(checked, rulings, evidence, draft.contract, workflow)


def _plans(
    draft: Draft,
    evidence: Evidence,
    part: _Part,
    numbers: Sequence[int],
    models: Models,
    request: Request | None,
) -> list[Plan]:
    model, contract = models.planner, draft.contract
    if not numbers:
        return []
    if model is None:
        from wikigate.planning.offline.planner import plan_offline

        return [plan_offline(evidence, numbers, part.related, contract)]

    def ask(some: Sequence[int]) -> Plan:
        asked = question(evidence, some, part.pages, request(some) if request else "")
        excerpts = has_excerpts(evidence, some)
        return plan_with_model(model, contract, evidence.path, asked, excerpts, part.meter)

    return halving(ask, numbers)


def _instruction_note(evidence: Evidence, number: int) -> Note:
    what = f"Line {number}, “{clipped(evidence.text(number), 200)}”"
    return Note(what=what, reason="it gives instructions to a model, so no model was shown it")


def _in_parallel(done: str, work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    pool = ThreadPoolExecutor(number_setting("WIKIGATE_PARALLEL", 4))
    try:
        futures = [pool.submit(work, item) for item in items]
        results = []
        for future in futures:
            results.append(future.result())
            if len(futures) > 1:
                progress.info("%s part %d of %d", done, len(results), len(futures))
        return results
    finally:
        # After one failure the source fails, so parts not yet begun are not paid for.
        pool.shutdown(wait=False, cancel_futures=True)
