"""From a source's lines to verified plans: plan every part, apply the rules, ask the judge."""

import logging
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

from wikigate.changes.draft import Draft
from wikigate.changes.plan import CheckedPlan, Note, Plan
from wikigate.changes.record import Usage
from wikigate.checks.claims import addresses_model
from wikigate.contract.model import Workflow
from wikigate.errors import RefusedError, UsageError
from wikigate.phrases import clipped, counted
from wikigate.planning.judge import judge
from wikigate.planning.meter import Meter, estimate_tokens
from wikigate.planning.model import OFFLINE, BadReplyError, Model, number_setting, setting
from wikigate.planning.parts import PART_TOKENS, halving, split_into_parts
from wikigate.planning.planner import plan_with_model, question
from wikigate.planning.relating import Ruling, cases_in, related_pages, settle
from wikigate.planning.verifying import Verifier, joined
from wikigate.sources.evidence import Evidence
from wikigate.wiki.catalog import PageInfo

progress = logging.getLogger(__name__)
Item = TypeVar("Item")
Result = TypeVar("Result")
# What a reviewer asks of the model about some lines.
Request = Callable[[Sequence[int]], str]


@dataclass(frozen=True)
class Models:
    """Both are None for the offline planner."""

    planner: Model | None
    judge: Model | None

    @classmethod
    def chosen(cls, name: str | None) -> "Models":
        name = name or setting("WIKIGATE_MODEL")
        if not name:
            raise UsageError(
                "No model is chosen. Set WIKIGATE_MODEL and OPENAI_API_KEY (or OPENAI_BASE_URL), "
                f"or pass `--model {OFFLINE}` to file key sentences word for word without one."
            )
        if name.casefold() == OFFLINE:
            return cls(None, None)
        return cls(Model.named(name), Model.named(setting("WIKIGATE_JUDGE_MODEL") or name))

    @classmethod
    def if_configured(cls, name: str | None) -> "Models":
        has_endpoint = setting("OPENAI_API_KEY") or setting("OPENAI_BASE_URL")
        return cls.chosen(name or (has_endpoint and setting("WIKIGATE_MODEL")) or OFFLINE)

    @property
    def names(self) -> dict[str, str]:
        planner = self.planner.name if self.planner else OFFLINE
        return {"model": planner, "judge": self.judge.name if self.judge else ""}


@dataclass(frozen=True)
class PlannedPart:
    numbers: Sequence[int]
    plan: CheckedPlan
    usage: Usage


def plan_source(
    draft: Draft,
    evidence: Evidence,
    numbers: Sequence[int],
    models: Models,
    request: Request | None = None,
) -> list[PlannedPart]:
    """Every one of the numbered lines is planned, or the whole call fails."""
    contract = draft.contract
    size = sum(estimate_tokens(evidence.text(number)) for number in numbers)
    if models.planner and size > contract.limits.source_tokens:
        raise RefusedError(
            f"It has about {size:,} tokens, over limits.source_tokens "
            f"({contract.limits.source_tokens:,}). Split it, or raise that limit in the contract."
        )
    parts = split_into_parts(evidence, numbers, number_setting("WIKIGATE_PART_TOKENS", PART_TOKENS))
    known = [related_pages(draft, evidence.quote(part)) for part in parts]
    meters = [Meter(contract) for _ in parts]
    withheld = {number for number in numbers if addresses_model(evidence.text(number))}

    def plan_part(index: int) -> list[Plan]:
        shown = [number for number in parts[index] if number not in withheld]
        return _plans(draft, evidence, shown, known[index], models, meters[index], request)

    progress.info("Planning %s in %s", evidence.path, counted(len(parts), "part"))
    checked = []
    for part, plans in zip(
        parts, _in_parallel("Planned", plan_part, range(len(parts))), strict=True
    ):
        notes = tuple(_instruction_note(evidence, number) for number in part if number in withheld)
        verified = [Verifier(draft, evidence, "ingest").verify(plan) for plan in plans]
        base = CheckedPlan(source=evidence.path, left_out=notes)
        checked.append(joined(base, *verified, summary_type=contract.summary_type))

    cases = [cases_in(plan, draft, pages) for plan, pages in zip(checked, known, strict=True)]
    rulings = [dict.fromkeys(found, Ruling("rules")) for found in cases]
    if (model := models.judge) and any(cases):
        progress.info("Checking %s", counted(sum(map(len, cases)), "claim"))
        rulings = _in_parallel(
            "Checked", lambda i: judge(model, cases[i], evidence, meters[i]), range(len(parts))
        )
    return [
        PlannedPart(part, settle(plan, ruled, evidence, contract, "ingest"), meter.usage)
        for part, plan, ruled, meter in zip(parts, checked, rulings, meters, strict=True)
    ]


def require_claims(parts: Sequence[PlannedPart], models: Models) -> None:
    """An empty plan would mark the source as done with nothing filed."""
    if any(True for part in parts for _ in part.plan.claims()):
        return
    if models.planner:
        raise BadReplyError(
            f"{models.planner.name} proposed no claims. Try again, choose another model with "
            "--model, or exclude the source in the contract."
        )
    raise RefusedError("The offline planner found no sentence to file. Use a model with --model.")


def verify_by_rules(
    draft: Draft, evidence: Evidence, plan: Plan, workflow: Workflow
) -> CheckedPlan:
    checked = Verifier(draft, evidence, workflow).verify(plan)
    rulings = dict.fromkeys(cases_in(checked, draft, ()), Ruling("rules"))
    return settle(checked, rulings, evidence, draft.contract, workflow)


def _plans(
    draft: Draft,
    evidence: Evidence,
    numbers: Sequence[int],
    known: Sequence[PageInfo],
    models: Models,
    meter: Meter,
    request: Request | None,
) -> list[Plan]:
    model, contract = models.planner, draft.contract
    if not numbers:
        return []
    if model is None:
        from wikigate.planning.offline import plan_offline

        return [plan_offline(evidence, numbers, known, contract)]

    def ask(some: Sequence[int]) -> Plan:
        asked = question(evidence, some, known, request(some) if request else "")
        return plan_with_model(model, contract, evidence.path, asked, meter)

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
