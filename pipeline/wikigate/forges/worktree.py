"""The user's files. They change only when a person asks, and never over an edit."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pygit2
from pygit2.enums import CheckoutStrategy, FileMode, FileStatus, RepositoryState

from wikigate.errors import RefusedError
from wikigate.forges.git import LOCAL, Commit, Repository
from wikigate.phrases import listed
from wikigate.wiki.snapshot import GitSnapshot

_DISK_BLOCK = 4096
_STAGED = FileStatus.INDEX_NEW | FileStatus.INDEX_MODIFIED | FileStatus.INDEX_DELETED


def advance(repository: Repository, branch: str, new: Commit, expected: Commit) -> None:
    """Moves a branch, after bringing along the work tree that has it checked out."""
    git = repository.checkout_of(branch)
    update = _updated(repository, git, new, expected) if git else None
    repository.move(LOCAL + branch, new, expected, update)


@contextmanager
def _updated(
    repository: Repository, git: pygit2.Repository, new: Commit, old: Commit
) -> Iterator[None]:
    """The update is noted first, so that it can be taken back even after a kill."""
    if git.state() != RepositoryState.NONE:
        raise RefusedError(
            f"{git.head.shorthand} is in the middle of a merge or rebase. Finish that first."
        )
    note, after = Path(git.path, "wikigate-updating"), repository.snapshot(new)
    _take_back(repository, git, note, is_at_once=False)
    paths = after.changed_since(repository.snapshot(old))
    if edited := [path for path in paths if _would_lose_work(git, path, after)]:
        raise RefusedError(
            f"This would overwrite your edits to {listed(edited)}. "
            "Commit or move them, then run this again."
        )
    absorbed = [path for path in paths if _on_disk(git, path) == after.read(path)]
    try:
        note.write_text(json.dumps([str(old), str(new), absorbed]))
        # A checkout would empty and rewrite these, and they may be the user's only copies.
        _check_out(git, new, sorted(set(paths).difference(absorbed)))
        for path in filter(after.exists, absorbed):
            if after.tree[path].filemode == FileMode.BLOB:
                file = Path(git.workdir, path)
                file.chmod(file.stat().st_mode & ~0o111)
        _stage(git, absorbed, after)
        yield
    finally:
        _take_back(repository, git, note, is_at_once=True)


def _take_back(
    repository: Repository, git: pygit2.Repository, note: Path, is_at_once: bool
) -> None:
    """Undoes the noted update unless the branch has moved. A file edited since is left alone."""
    try:
        old, new, absorbed = json.loads(note.read_bytes())
    except (FileNotFoundError, ValueError):
        old = None
    if old == str(git.head.target) and new in git:
        before, after = (repository.snapshot(repository.resolve(name)) for name in (old, new))
        git.index.read()
        paths = [
            path
            for path in after.changed_since(before)
            if _staged(git.index, path) in (before.version(path), after.version(path))
            if any(
                _was_writing(_on_disk(git, path), side.read(path), is_at_once)
                for side in (before, after)
            )
        ]
        written = set(paths).difference(absorbed)
        # Removed first, since that makes room on a full disk.
        for path in (path for path in written if _on_disk(git, path) != before.read(path)):
            Path(git.workdir, path).unlink(missing_ok=True)
        restored = [path for path in written if before.exists(path)]
        _check_out(git, repository.resolve(old), restored, CheckoutStrategy.DONT_UPDATE_INDEX)
        _stage(git, paths, before)
    note.unlink(missing_ok=True)


def _check_out(git: pygit2.Repository, commit: Commit, paths: list[str], flags: int = 0) -> None:
    if paths:
        strategy = CheckoutStrategy.FORCE | CheckoutStrategy.DISABLE_PATHSPEC_MATCH | flags
        git.checkout_tree(git[commit], paths=paths, strategy=strategy)  # type: ignore[no-untyped-call]


def _stage(git: pygit2.Repository, paths: list[str], tree: GitSnapshot) -> None:
    """Makes the index hold the tree's versions."""
    index = git.index
    index.read()
    stale = [p for p in paths if tree.version(p) != _staged(index, p)]
    for path in stale:
        if tree.exists(path):
            entry = tree.tree[path]
            index.add(pygit2.IndexEntry(path, entry.id, entry.filemode))
        else:
            index.remove(path)
    if stale:
        index.write()


def _on_disk(git: pygit2.Repository, path: str) -> bytes | None:
    file = Path(git.workdir, path)
    return file.read_bytes() if file.is_file() else None


def _staged(index: pygit2.Index, path: str) -> str | None:
    return str(index[path].id) if path in index else None


def _was_writing(found: bytes | None, whole: bytes | None, is_at_once: bool) -> bool:
    """Whether a write left this, finished or not, with whatever line ends git chose.

    Later on, a person may have deleted the last lines, so it must stop where only a write would.
    """
    start, full = ((data or b"").replace(b"\r", b"") for data in (found, whole))
    is_cut_off = is_at_once or len(found or b"") % _DISK_BLOCK == 0
    return start == full or (is_cut_off and full.startswith(start))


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

    @contextmanager
    def staged() -> Iterator[None]:
        git.index.write()
        yield

    repository.move(branch, commit, parent, staged())
