"""The user's files. They change only when a person asks, and never over an edit."""

import os
from pathlib import Path

import pygit2
from pygit2.enums import CheckoutStrategy, FileStatus, RepositoryState

from wikigate.errors import RefusedError
from wikigate.forges.git import LOCAL, Commit, Repository
from wikigate.phrases import listed
from wikigate.wiki.snapshot import FolderSnapshot, GitSnapshot

_STAGED = FileStatus.INDEX_NEW | FileStatus.INDEX_MODIFIED | FileStatus.INDEX_DELETED


def advance(repository: Repository, branch: str, new: Commit, expected: Commit) -> None:
    """Moves a branch, after bringing along the work tree that has it checked out."""

    def update_files() -> None:
        git = repository.checkout_of(branch)
        after = repository.snapshot(new)
        paths = after.changed_since(repository.snapshot(expected))
        if git is None or not paths:
            return
        if git.state() != RepositoryState.NONE:
            raise RefusedError(
                f"{branch} is in the middle of a merge or rebase. Finish that first."
            )
        if edited := [path for path in paths if _would_lose_work(git, path, after)]:
            raise RefusedError(
                f"This would overwrite your edits to {listed(edited)}. "
                "Commit or move them, then run this again."
            )
        strategy = CheckoutStrategy.FORCE | CheckoutStrategy.DISABLE_PATHSPEC_MATCH
        git.checkout_tree(git[new], paths=paths, strategy=strategy)  # type: ignore[no-untyped-call]

    repository.move(LOCAL + branch, new, expected, update_files)


def _would_lose_work(git: pygit2.Repository, path: str, after: GitSnapshot) -> bool:
    root = Path(git.workdir)
    file = root / path
    folders = (root / parent for parent in Path(path).parents[:-1])
    if file.is_dir() or any(folder.is_symlink() or folder.is_file() for folder in folders):
        return True
    if not os.path.lexists(file) and path not in git.index:
        return False
    status = git.status_file(path)
    if status & _STAGED and path in git.index and str(git.index[path].id) != after.version(path):
        return True
    is_identical = file.is_file() and file.read_bytes() == after.read(path)
    return not is_identical and status not in (FileStatus.CURRENT, FileStatus.WT_DELETED)


def uncommitted(repository: Repository, base: GitSnapshot, folder: str) -> dict[str, str]:
    """Files of the folder that the base lacks ("new") or has in another version ("edited")."""
    git = repository.git
    if git.is_bare:
        return {}
    found = {}
    for path in FolderSnapshot(repository.root).files(folder):
        if not base.exists(path):
            if not git.path_is_ignored(path):
                found[path] = "new"
        elif is_edited(repository, base, path):
            found[path] = "edited"
    return found


def is_edited(repository: Repository, base: GitSnapshot, path: str) -> bool:
    """Whether the file on disk differs from the base's, line-end conversion and LFS aside."""
    file, git = repository.root / path, repository.git
    if (
        file.is_symlink()
        or not file.is_file()
        or str(pygit2.hashfile(str(file))) == base.version(path)
    ):
        return False
    if git.get_attr(path, "filter") == "lfs":
        return False
    is_tracked = path in git.index and str(git.index[path].id) == base.version(path)
    return not is_tracked or bool(git.status_file(path) & FileStatus.WT_MODIFIED)


def commit_files(repository: Repository, paths: list[str], message: str) -> None:
    """Commits these files to the current branch, and nothing else that is staged or edited."""
    git = repository.git
    parent = None if git.head_is_unborn else repository.resolve("HEAD")
    git.index.read()
    for path in paths:
        git.index.add(path)
    edits = {path: git[git.index[path].id].read_raw() for path in paths}
    tree = repository.edited(repository.snapshot(parent) if parent else None, edits)
    commit = repository.commit(tree, [parent] if parent else [], message, repository.person)
    branch = "HEAD" if git.head_is_detached else str(git.references["HEAD"].target)
    repository.move(branch, commit, parent, git.index.write)
