"""A repository as of one commit of its base branch: the contract, the wiki and the sources."""

import re
from pathlib import Path

from wikigate.changes.draft import Draft
from wikigate.changes.record import BRANCH_PREFIX
from wikigate.checks.lint.rules import RULES
from wikigate.contract.load import default_contract, parse_contract
from wikigate.contract.model import CONTRACT_PATH, Contract
from wikigate.errors import RefusedError, UsageError
from wikigate.finding import Finding
from wikigate.forges.git import LOCAL, REMOTE, Commit, Repository
from wikigate.forges.state import STATE_BRANCH, State
from wikigate.settings import setting
from wikigate.sources.evidence import Evidence, blob_id
from wikigate.sources.extract import extract
from wikigate.sources.files import read_source
from wikigate.wiki.catalog import Cache, Catalog
from wikigate.wiki.evidence import stored_evidence
from wikigate.wiki.layout import Layout
from wikigate.wiki.snapshot import GitSnapshot, Snapshot

_LFS_POINTER = re.compile(rb"version https://git-lfs\S+\s+oid sha256:((..)(..)[0-9a-f]{60})\s")


def contract_in(snapshot: Snapshot) -> Contract:
    data = snapshot.read(CONTRACT_PATH)
    return default_contract() if data is None else parse_contract(data, known_rules=RULES)


def cache_of(repository: Repository) -> Cache:
    return Cache(str(repository.common_folder))


class Reader:
    """Turns sources into evidence, each version once."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._known: dict[tuple[str, str], Evidence] = {}

    def trust(self, evidence: Evidence) -> Evidence:
        self._known[evidence.path, evidence.blob] = evidence
        return evidence

    def from_bytes(self, path: str, data: bytes) -> Evidence:
        blob = blob_id(data)
        if (path, blob) in self._known:
            return self._known[path, blob]
        if pointer := _LFS_POINTER.match(data):
            # git-lfs keeps fetched content here; libgit2 never runs its filter.
            parts = (pointer[group].decode("ascii", "replace") for group in (2, 3, 1))
            stored = self._repository.common_folder.joinpath("lfs", "objects", *parts)
            data = read_source(stored) if pointer[1].isalnum() and stored.is_file() else data
        return self.trust(extract(path, data).at(path, blob))

    def from_tree(self, snapshot: GitSnapshot, path: str) -> Evidence:
        if known := self._known.get((path, snapshot.version(path) or "")):
            return known
        if not snapshot.exists(path):
            raise RefusedError(f"{path} is not in the repository. Commit it first.")
        if not snapshot.is_regular_file(path):
            raise RefusedError(
                f"{path}: it is a symbolic link or a submodule. Commit the file itself."
            )
        return self.from_bytes(path, snapshot.read(path) or b"")


class Workspace:
    def __init__(self, repository: Repository, branch: str, prefix: str = LOCAL) -> None:
        """`prefix` chooses between this clone's base branch and the remote's."""
        self.repository, self.branch, self.prefix = repository, branch, prefix
        self.reader, self.state = Reader(repository), State(repository)
        self.cache = cache_of(repository)
        self.reload()

    @property
    def base_name(self) -> str:
        return f"origin/{self.branch}" if self.prefix == REMOTE else self.branch

    def reload(self) -> None:
        """Looks at the base branch again."""
        base = self.repository.tip(self.prefix + self.branch)
        if base is None or not self.repository.snapshot(base).exists(CONTRACT_PATH):
            then = " and push" if self.prefix == REMOTE else ""
            raise UsageError(
                f"{self.base_name} has no {CONTRACT_PATH}. Run `wikigate init`{then} first."
            )
        self.base: Commit = base
        self.snapshot = self.repository.snapshot(base)
        self.contract = contract_in(self.snapshot)
        self.layout = Layout.of(self.contract)

    @classmethod
    def open(cls, folder: Path) -> "Workspace":
        repository = Repository(folder)
        names = base_branch_candidates(repository)
        for name, prefix in ((name, prefix) for name in names for prefix in (LOCAL, REMOTE)):
            tip = repository.tip(prefix + name)
            if tip and repository.snapshot(tip).exists(CONTRACT_PATH):
                return cls(repository, name, prefix)
        return cls(repository, names[0])

    def catalog(self, snapshot: Snapshot | None = None) -> Catalog:
        return Catalog(snapshot or self.snapshot, self.layout, self.cache)

    def draft(self, snapshot: Snapshot | None = None) -> Draft:
        return Draft(self.catalog(snapshot), self.contract)

    def stored_evidence(self, source: str, snapshot: Snapshot | None = None) -> Evidence | None:
        return stored_evidence(snapshot or self.snapshot, self.layout, source)

    def gate(self, base: GitSnapshot, head: GitSnapshot) -> list[Finding]:
        # Imported here, since half of the commands that open a workspace never check a change.
        from wikigate.checks.gate.diff import Diff
        from wikigate.checks.gate.run import run_gate
        from wikigate.workflows.standing.regressions import question_findings

        diff = Diff(base, head, self.contract)
        findings = run_gate(diff, self.reader.from_tree, is_change_branch=True)
        return [*findings, *question_findings(diff, self.snapshot, self.cache)]


def base_branch_candidates(repository: Repository) -> list[str]:
    if chosen := setting("WIKIGATE_BASE"):
        return [chosen]
    targets = [
        str(ref.target) if (ref := repository.git.references.get(name)) else ""
        for name in (f"{REMOTE}HEAD", "HEAD")
    ]
    default = [targets[0].removeprefix(REMOTE)] if targets[0].startswith(REMOTE) else []
    current = [targets[1].removeprefix(LOCAL)] if targets[1].startswith(LOCAL) else []
    local = repository.tips(LOCAL)
    others = [name for name in local if not name.startswith((BRANCH_PREFIX, STATE_BRANCH))]
    # A reviewer may be standing on a change, which is never the base.
    mine = [name for name in current if not name.startswith(BRANCH_PREFIX)]
    return [*default, "main", "master", *mine, *(others if len(others) == 1 else ())]
