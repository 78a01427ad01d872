"""The question set as part of the gate. It needs no model."""

from collections.abc import Iterator

from wikigate.checks.gate.additions import new_claims
from wikigate.checks.gate.diff import Diff, error
from wikigate.checks.lint.rules import RULES
from wikigate.contract.load import parse_contract
from wikigate.contract.model import CONTRACT_PATH
from wikigate.errors import RefusedError, UsageError
from wikigate.finding import Finding
from wikigate.phrases import clipped, listed
from wikigate.reading.health.evaluation import QUESTIONS_PATH, evaluate, read_question_set
from wikigate.wiki.catalog import Cache, Catalog
from wikigate.wiki.layout import Layout
from wikigate.wiki.snapshot import Snapshot

REGRESSION = "regression"


def question_findings(diff: Diff, base: Snapshot, cache: Cache) -> Iterator[Finding]:
    """The questions come from `base`, so that a change cannot excuse itself."""
    if QUESTIONS_PATH in diff.paths and (edited := diff.head.read(QUESTIONS_PATH)) is not None:
        try:
            read_question_set(edited)
        except (UsageError, RefusedError) as mistake:
            yield error("questions", QUESTIONS_PATH, str(mistake))
    if (data := base.read(QUESTIONS_PATH)) is None:
        return
    try:
        questions = read_question_set(data)
    except (UsageError, RefusedError) as mistake:
        yield Finding("questions", "warning", QUESTIONS_PATH, 1, f"they were not run. {mistake}")
        return
    added = sum(len(new_claims(old, new)) for old, new in diff.pages()) if diff.records else 0
    if CONTRACT_PATH not in diff.paths and added < questions.large_change:
        return
    after, before = (
        Catalog(diff.head, _layout_after(diff), cache),
        Catalog(diff.base, diff.layout, cache),
    )
    for result in evaluate(questions, after, before):
        if result.regressed:
            message = (
                f"“{clipped(result.question, 120)}” no longer finds {listed(result.regressed)} "
                f"in the top {questions.top}. Amend the change, or first amend the question."
            )
            yield error(REGRESSION, QUESTIONS_PATH, message)


def _layout_after(diff: Diff) -> Layout:
    try:
        contract = diff.head.read(CONTRACT_PATH) if CONTRACT_PATH in diff.paths else None
        return Layout.of(parse_contract(contract, RULES)) if contract else diff.layout
    except UsageError:
        # The rule `contract` reports it.
        return diff.layout
