"""The gate on two commits."""

import os
from pathlib import Path

from wikigate.changes.record import BRANCH_PREFIX
from wikigate.checks.gate.diff import Diff
from wikigate.checks.gate.run import run_gate
from wikigate.finding import Finding
from wikigate.forges.git import LOCAL, REMOTE, Repository
from wikigate.workflows.standing.regressions import question_findings
from wikigate.workflows.standing.workspace import Reader, cache_of, contract_in


def check(folder: Path, base: str, head: str) -> list[Finding]:
    """The contract comes from `base`; what `head` introduces counts from where the two parted."""
    repository = Repository(folder)
    base_commit, head_commit = repository.resolve(base), repository.resolve(head)
    fork = repository.fork_point(base_commit, head_commit)
    contract = contract_in(repository.snapshot(base_commit))
    diff = Diff(repository.snapshot(fork), repository.snapshot(head_commit), contract)
    tips = (repository.tips(prefix + BRANCH_PREFIX).values() for prefix in (LOCAL, REMOTE))
    is_change_branch = os.environ.get("GITHUB_HEAD_REF", "").startswith(BRANCH_PREFIX) or any(
        head_commit in found for found in tips
    )
    findings = run_gate(diff, Reader(repository).from_tree, is_change_branch)
    questions = question_findings(diff, repository.snapshot(base_commit), cache_of(repository))
    return [*findings, *questions]
