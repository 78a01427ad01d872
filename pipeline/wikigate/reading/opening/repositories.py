"""A commit of a repository, here or at a URL, without a checkout. Only the cache is written."""

import shutil
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import pygit2
from platformdirs import user_cache_path
from pygit2.enums import CredentialType

from wikigate.errors import ServiceError, UsageError, WikigateError
from wikigate.settings.credentials import without_login
from wikigate.settings.github import github_login
from wikigate.wiki.layout import short_hash

_GIT_ERRORS = (pygit2.GitError, OSError, KeyError, ValueError)
_TIMEOUT_MS = 60_000
_WHOLE_HISTORY = 2_147_483_647


def local_repository(folder: Path) -> pygit2.Repository:
    found = pygit2.discover_repository(str(folder))
    if found is None:
        raise UsageError(f"{folder} is not in a git repository, so it has no refs to read.")
    return pygit2.Repository(found)


def commit_at(git: pygit2.Repository, ref: str, where: str) -> pygit2.Commit:
    for name in (ref, f"origin/{ref}"):
        try:
            return git.revparse_single(name).peel(pygit2.Commit)
        except (KeyError, ValueError, pygit2.GitError):
            continue
    raise UsageError(f"{where} has no branch, tag or commit {ref}. Check the name, or fetch it.")


def mirror(url: str, ref: str, fetch: bool) -> tuple[pygit2.Repository, pygit2.Commit]:
    """The ref's newest commit; without `fetch`, the one fetched last."""
    shown = without_login(url)
    folder = user_cache_path("wikigate") / "mirrors" / short_hash(shown, ref, length=16)
    with suppress(WikigateError, *_GIT_ERRORS):
        if folder.is_dir():
            return _mirrored(folder, url, ref, fetch)
    # A damaged mirror would fail every time. It is kept until a new one has been made.
    folder.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    with TemporaryDirectory(dir=folder.parent) as scratch:
        fresh = Path(scratch, "mirror")
        try:
            _mirrored(fresh, url, ref, fetch=True)[0].free()
        except _GIT_ERRORS as error:
            raise ServiceError(
                f"Could not fetch {shown}: {without_login(str(error))}. Check the address. "
                "A private repository needs GITHUB_TOKEN or an SSH agent."
            ) from None
        shutil.rmtree(folder, ignore_errors=True)
        # Another process may have put its own there meanwhile.
        with suppress(OSError):
            fresh.rename(folder)
    return _mirrored(folder, url, ref, fetch=False)


def _mirrored(
    folder: Path, url: str, ref: str, fetch: bool
) -> tuple[pygit2.Repository, pygit2.Commit]:
    git = pygit2.init_repository(folder, bare=True)
    if fetch or "refs/read" not in git.references:
        git.references.create("refs/read", _fetch(git, url, ref).id, force=True)
    return git, commit_at(git, "refs/read", without_login(url))


def _fetch(git: pygit2.Repository, url: str, ref: str) -> pygit2.Commit:
    pygit2.settings.server_timeout = pygit2.settings.server_connect_timeout = _TIMEOUT_MS
    heads = git.remotes.create_anonymous(url).list_heads(callbacks=_Login(), proxy=True)
    offered = {head.name for head in heads}
    name = next((n for n in (ref, f"refs/heads/{ref}", f"refs/tags/{ref}") if n in offered), None)
    # A commit that no ref names can only be found in the history.
    wanted = f"+{name}:refs/fetched" if name else "+refs/heads/*:refs/remotes/origin/*"
    depth = 0 if url.startswith("file:") else 1 if name else _WHOLE_HISTORY * git.is_shallow
    git.remotes.create_anonymous(url).fetch([wanted], callbacks=_Login(), proxy=True, depth=depth)
    return commit_at(git, "refs/fetched" if name else ref, without_login(url))


class _Login(pygit2.RemoteCallbacks):
    """GitHub's token goes to GitHub alone, and is offered once."""

    _was_asked = False

    def credentials(
        self, url: str, username_from_url: str | None, allowed_types: CredentialType
    ) -> pygit2.Username | pygit2.UserPass | pygit2.Keypair:
        if allowed_types & CredentialType.USERNAME:
            return pygit2.Username("git")
        is_first, self._was_asked = not self._was_asked, True
        if is_first and allowed_types & CredentialType.SSH_KEY:
            return pygit2.KeypairFromAgent(username_from_url or "git")
        if is_first and (login := github_login(url)):
            return pygit2.UserPass(*login)
        raise pygit2.GitError("it asks for a login")
