"""The gate on two commits, and lint on a folder."""

import os
from pathlib import Path

from wikigate.changes.record import BRANCH_PREFIX
from wikigate.checks.gate.diff import Diff
from wikigate.checks.gate.run import run_gate
from wikigate.checks.lint.context import Context
from wikigate.checks.lint.run import lint
from wikigate.contract.model import CONTRACT_PATH
from wikigate.errors import RefusedError
from wikigate.finding import Finding
from wikigate.forges.git import LOCAL, REMOTE, Repository
from wikigate.wiki.layout import Layout
from wikigate.wiki.snapshot import FolderSnapshot
from wikigate.workflows.workspace import Reader, contract_in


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
    return run_gate(diff, Reader(repository).from_tree, is_change_branch)


def open_folder(folder: Path) -> Context:
    """A repository's root, its wiki folder, or any bare bundle."""
    if not folder.is_dir():
        raise RefusedError(f"{folder} is not a folder. Name a repository or a wiki's folder.")
    folder = folder.resolve()
    for root in (folder, *folder.parents):
        if (root / CONTRACT_PATH).is_file():
            snapshot = FolderSnapshot(root)
            contract = contract_in(snapshot)
            if folder in (root, root / contract.folders.sources) or folder.is_relative_to(
                root / contract.folders.wiki
            ):
                return Context(snapshot, Layout.of(contract), contract)
    if (folder / "wiki").is_dir() and not (folder / "index.md").exists():
        return Context(FolderSnapshot(folder), Layout("wiki", "raw"), None)
    return Context(FolderSnapshot(folder), Layout("", "../raw"), None)


def lint_folder(folder: Path) -> list[Finding]:
    return lint(open_folder(folder))
