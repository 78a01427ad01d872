"""The changes that wait on `wikigate/…` branches, in this clone or on the remote."""

from collections.abc import Iterator
from dataclasses import dataclass

from wikigate.changes.record import BRANCH_PREFIX, Record, read_record
from wikigate.errors import RefusedError
from wikigate.forges.git import LOCAL, REMOTE, Commit
from wikigate.sources.evidence import Evidence
from wikigate.workflows.standing.workspace import Workspace


@dataclass(frozen=True)
class Change:
    """`local` and `pushed` are the two copies of the branch, and `tip` is the one that counts."""

    record: Record
    tip: Commit
    fork: Commit
    local: Commit | None
    pushed: Commit | None

    @property
    def branch(self) -> str:
        return self.record.branch

    def evidence(self, workspace: Workspace) -> dict[str, Evidence]:
        head, found = workspace.repository.snapshot(self.tip), {}
        for entry in (entry for entry in self.record.sources if entry.blob):
            evidence = workspace.stored_evidence(entry.path, head)
            if evidence is None:
                path = workspace.layout.evidence_of(entry.path)
                raise RefusedError(
                    f"{self.branch} has lost {path}. Restore it, or reject the change."
                )
            found[entry.path] = evidence
        return found


def branch_names(workspace: Workspace) -> list[str]:
    tips = (workspace.repository.tips(prefix + BRANCH_PREFIX) for prefix in (LOCAL, REMOTE))
    return sorted({name for names in tips for name in names})


def read_change(workspace: Workspace, name: str) -> Change:
    repository, branch = workspace.repository, BRANCH_PREFIX + name
    local, pushed = (repository.tip(prefix + branch) for prefix in (LOCAL, REMOTE))
    tip = local or pushed
    if tip is None:
        raise RefusedError(f"There is no branch {branch}. See `wikigate status`.")
    if local and pushed and not repository.contains(local, pushed):
        # What only wikigate committed can be made again; a person's commit cannot.
        tip = local if repository.last_person(local, pushed, workspace.base) else pushed
    fork = repository.fork_point(workspace.base, tip)
    if upstream := repository.tip(REMOTE + workspace.branch):
        later = repository.git.merge_base(upstream, tip)
        fork = later if later and repository.contains(later, fork) else fork
    head = repository.snapshot(tip)
    for path in _added_records(workspace, tip, fork):
        record = read_record(head, path)
        if record.name == name and (record.source_paths or record.operation):
            return Change(record, tip, fork, local, pushed)
    raise RefusedError(
        f"{branch} holds no change record of that name. Delete or rename the branch."
    )


def _added_records(workspace: Workspace, tip: Commit, fork: Commit) -> Iterator[str]:
    head, before = workspace.repository.snapshot(tip), workspace.repository.snapshot(fork)
    return filter(head.exists, head.changed_since(before, workspace.layout.records_folder))
