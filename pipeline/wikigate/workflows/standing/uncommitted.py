"""Sources that are on disk and not on the base branch, which are never passed over in silence."""

from collections.abc import Iterator

from wikigate.forges.worktree import is_edited
from wikigate.sources.files import is_litter
from wikigate.wiki.snapshot import FolderSnapshot
from wikigate.workflows.standing.workspace import Workspace


def uncommitted_warnings(workspace: Workspace) -> list[str]:
    base = workspace.base_name
    return [
        f"{path} has edits that are not on {base}, and were not read. Commit them."
        if workspace.snapshot.exists(path)
        else f"{path} is not committed to {base}. Commit it, or run `wikigate ingest {path}`."
        for path in sorted(_uncommitted(workspace))
        if not is_litter(path) and not workspace.contract.excludes(path)
    ]


def _uncommitted(workspace: Workspace) -> Iterator[str]:
    repository, base, folder = workspace.repository, workspace.snapshot, workspace.layout.sources
    if repository.git.is_bare:
        return
    blobs, stamps = base.files(folder), FolderSnapshot(repository.root).files(folder)
    yield from (p for p in stamps.keys() - blobs.keys() if not repository.git.path_is_ignored(p))
    # Sources can be large, so a file is hashed again only once it has been written to.
    versions = {path: f"{blobs[path]} {stamps[path]}" for path in stamps.keys() & blobs.keys()}
    edited = workspace.cache.facts("edited", versions, lambda p: is_edited(repository, base, p))
    yield from filter(edited.__getitem__, edited)
