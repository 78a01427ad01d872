"""The repository. Commits are built in memory, and a ref moves last, from its expected value."""

import os
from collections import defaultdict
from collections.abc import Sequence
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path

import pygit2
from pygit2.enums import FileMode

from wikigate.errors import RefusedError, UsageError
from wikigate.forges.locks import common_folder, own_file, writing
from wikigate.settings.credentials import credential_in
from wikigate.wiki.snapshot import Edits, GitSnapshot

WORKER = "wikigate"
_ACTIONS_EMAIL = "41898282+github-actions[bot]@users.noreply.github.com"
LOCAL = "refs/heads/"
REMOTE = "refs/remotes/origin/"

Commit = pygit2.Oid

# Hashing each object again on every read would double its cost. git does not do so either.
pygit2.settings.enable_strict_hash_verification(False)


class MovedError(RefusedError):
    """Someone else moved the ref first, and it was left as they set it."""


class Repository:
    def __init__(self, folder: Path) -> None:
        found = pygit2.discover_repository(str(folder)) if folder.is_dir() else None
        if found is None:
            raise UsageError(f"{folder} is not in a git repository. Start with `wikigate init`.")
        self.git = pygit2.Repository(found)
        self.root = Path(self.git.workdir or self.git.path).resolve()
        self.common_folder = common_folder(self.git)

    def tip(self, ref: str) -> Commit | None:
        found = self.git.references.get(ref) if pygit2.reference_is_valid_name(ref) else None
        return found.peel(pygit2.Commit).id if found else None

    def tips(self, prefix: str) -> dict[str, Commit]:
        """By the part of the ref's name that follows the prefix."""
        refs = (name for name in self.git.references if name.startswith(prefix))
        return {name.removeprefix(prefix): tip for name in sorted(refs) if (tip := self.tip(name))}

    def resolve(self, revision: str) -> Commit:
        try:
            return self.git.revparse_single(revision).peel(pygit2.Commit).id
        except (KeyError, ValueError, pygit2.GitError):
            raise UsageError(f"{revision} is not a commit here. Check it, or fetch it.") from None

    def snapshot(self, commit: Commit) -> GitSnapshot:
        return GitSnapshot(self.git[commit].peel(pygit2.Tree))

    def fork_point(self, one: Commit, other: Commit) -> Commit:
        found = self.git.merge_base(one, other)
        if found is None:
            raise UsageError(
                f"{str(one)[:7]} and {str(other)[:7]} share no history here. "
                "If this clone is shallow, run `git fetch --unshallow`."
            )
        return found

    def contains(self, commit: Commit, ancestor: Commit) -> bool:
        return commit == ancestor or self.git.descendant_of(commit, ancestor)

    def last_person(self, tip: Commit, *known: Commit) -> str | None:
        """Who last made or amended a commit that only `tip` leads to, wikigate aside."""
        walker = self.git.walk(tip)
        for commit in known:
            walker.hide(commit)
        names = (name for commit in walker for name in (commit.author.name, commit.committer.name))
        return next((name for name in names if name != WORKER), None)

    @property
    def person(self) -> str:
        name = self.git.config["user.name"] if "user.name" in self.git.config else None  # noqa: SIM401
        return name or os.environ.get("USER") or os.environ.get("USERNAME") or "unknown"

    @property
    def origin_url(self) -> str | None:
        return next((remote.url for remote in self.git.remotes if remote.name == "origin"), None)

    def edited(self, base: GitSnapshot | None, edits: Edits) -> GitSnapshot:
        for path, data in edits.items():
            if name := credential_in(data or b""):
                raise RefusedError(
                    f"{path} would hold the secret in {name}, so nothing was written. "
                    "Take it out of the source, and replace it if it was ever pushed."
                )
        tree = self._edited_tree(base.tree if base else None, edits)
        return GitSnapshot(self.git[tree].peel(pygit2.Tree))

    def _edited_tree(self, tree: pygit2.Tree | None, edits: Edits) -> pygit2.Oid:
        builder = self.git.TreeBuilder(tree) if tree else self.git.TreeBuilder()
        below: dict[str, dict[str, bytes | None]] = defaultdict(dict)
        for path, data in edits.items():
            name, _, rest = path.partition("/")
            old = builder.get(name)
            if old is not None and isinstance(old, pygit2.Tree) != bool(rest):
                raise RefusedError(f"{name} is both a file and a folder. Rename one of them.")
            if rest:
                below[name][rest] = data
            elif data is not None:
                _insert(builder, name, self.git.create_blob(data), FileMode.BLOB)
            elif old is not None:
                builder.remove(name)
        for name, inner in below.items():
            old = builder.get(name)
            subtree = self._edited_tree(old if isinstance(old, pygit2.Tree) else None, inner)
            if len(self.git[subtree].peel(pygit2.Tree)):
                _insert(builder, name, subtree, FileMode.TREE)
            elif old is not None:
                builder.remove(name)
        return builder.write()

    def commit(
        self, tree: GitSnapshot, parents: Sequence[Commit], message: str, author: str = WORKER
    ) -> Commit:
        """No ref moves. `author` names the person whose decision the commit carries out."""
        email = _ACTIONS_EMAIL if os.environ.get("GITHUB_ACTIONS") else "wikigate@localhost"
        committer = pygit2.Signature(WORKER, email)
        if author == self.person and "user.email" in self.git.config:
            email = self.git.config["user.email"] or email
        signature = pygit2.Signature(author, email)
        made = self.git.create_commit(None, signature, committer, message, tree.tree.id, [*parents])
        # libgit2 reports success even when the write failed, as on a full disk.
        if made not in self.git:
            raise OSError(f"Could not write a commit in {self.common_folder}")
        return made

    def move(
        self,
        ref: str,
        new: Commit | None,
        expected: Commit | None,
        alongside: AbstractContextManager[None] | None = None,
    ) -> None:
        """None stands for an absent ref.

        `alongside` updates a checkout. It is entered with the ref locked, and left once it moved.
        """
        files = [ref, *(["packed-refs"] if new is None else [])]
        if alongside and (checkout := self.checkout_of(ref.removeprefix(LOCAL))):
            files.append(own_file(checkout, "index"))
        with writing(self.git, *files), ExitStack() as stack, self.git.transaction() as transaction:
            transaction.lock_ref(ref)
            if self.tip(ref) != expected:
                raise MovedError(f"{ref.removeprefix(LOCAL)} moved meanwhile. Run this again.")
            if alongside:
                stack.enter_context(alongside)
            if new is not None:
                transaction.set_target(ref, new, message=WORKER)
            elif expected is not None:
                transaction.remove(ref)

    def checkout_of(self, branch: str) -> pygit2.Repository | None:
        """The work tree that has this branch checked out, if any."""
        linked = (self.git.lookup_worktree(name) for name in self.git.list_worktrees())
        folders = [tree.path for tree in linked if not tree.is_prunable]
        for git in map(pygit2.Repository, [str(self.common_folder), *folders]):
            if not git.is_bare and git.references["HEAD"].target == LOCAL + branch:
                return git
        return None


def _insert(builder: pygit2.TreeBuilder, name: str, entry: pygit2.Oid, mode: FileMode) -> None:
    try:
        builder.insert(name, entry, mode)
    except (pygit2.GitError, ValueError):
        raise RefusedError(f"git allows no file or folder called {name!r}. Rename it.") from None
