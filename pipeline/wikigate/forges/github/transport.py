"""Fetching and pushing branches with pygit2."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

import pygit2
from pygit2.enums import CredentialType, FetchPrune
from pygit2.remotes import PushUpdate

from wikigate.errors import ServiceError, UsageError
from wikigate.forges.git import LOCAL, REMOTE
from wikigate.forges.github import pacing
from wikigate.forges.github.address import Address
from wikigate.forges.locks import own_file, writing
from wikigate.settings.github import GIT_USER

CONNECT_TIMEOUT_MS = 15_000
READ_TIMEOUT_MS = 120_000

_WHOLE_HISTORY = 2**31 - 1
_ABSENT = pygit2.Oid(raw=bytes(20))

# libgit2 reports trouble with this clone as it does trouble with the network.
_LOCAL_TROUBLE = re.compile(
    r"No space left|quota exceeded|File too large|Read-only file|Permission denied|\.lock\b"
)

_Result = TypeVar("_Result")


def fetch(
    repo: pygit2.Repository, address: Address, branches: list[str], pull: int | None = None
) -> None:
    """Make refs/remotes/origin/ match the server for these names or globs, with full history.

    `pull` also brings that pull request's commits, which may be a fork's.
    """
    if not branches:
        return
    for pattern in branches:
        _require_valid(pattern.replace("*", "any", 1))
    if repo.is_shallow and not address.trusts(address.git_url):
        raise UsageError("This clone of a local folder is shallow. Run `git fetch --unshallow`.")
    specs = [f"+{LOCAL}{pattern}:{REMOTE}{pattern}" for pattern in branches]
    specs += [f"+refs/pull/{pull}/head:refs/pull/{pull}/head"] if pull else []
    refs = [spec.rpartition(":")[2] for spec in specs]

    def attempt() -> None:
        remote = repo.remotes.create_anonymous(address.git_url)
        depth = _WHOLE_HISTORY if repo.is_shallow else 0
        with writing(repo, *refs, "packed-refs", "shallow", own_file(repo, "FETCH_HEAD")):
            try:
                remote.fetch(
                    specs,
                    callbacks=_SignIn(address),
                    prune=FetchPrune.PRUNE,
                    proxy=True,
                    depth=depth,
                )
            finally:
                # libgit2 leaves it after a failed write. git itself never takes this lock.
                Path(repo.path, "FETCH_HEAD.lock").unlink(missing_ok=True)

    _with_retries(attempt, address, "fetch from", scope="contents: read")


def push(
    repo: pygit2.Repository, address: Address, updates: dict[str, pygit2.Oid | None]
) -> dict[str, str]:
    """Move branches forward, or delete those given None, in one push.

    Returns the reason for each branch that was refused; the others are pushed all the same.
    A branch that moved since the last fetch is not deleted, and one deleted since then is not
    brought back.
    """
    for branch in updates:
        _require_valid(branch)
    if updates and address.trusts(address.git_url):
        pacing.take_turn(address.git_url, pacing.PUSHES)
    verdicts: dict[str, str | None] = {}
    while pending := {branch: new for branch, new in updates.items() if branch not in verdicts}:
        attempt = partial(_push_once, repo, address, pending)
        verdicts |= _with_retries(attempt, address, "push to", scope="contents: write")
    if accepted := [branch for branch in updates if verdicts[branch] is None]:
        with writing(repo, "packed-refs", *(REMOTE + branch for branch in accepted)):
            for branch in accepted:
                _track(repo, branch, updates[branch])
    return {branch: address.redact(reason) for branch, reason in verdicts.items() if reason}


class _SignIn(pygit2.RemoteCallbacks):
    def __init__(self, address: Address) -> None:
        super().__init__()
        self._address = address

    def credentials(
        self, url: str, username_from_url: str | None, allowed_types: CredentialType
    ) -> pygit2.UserPass:
        if not self._address.trusts(url):
            raise UsageError(
                f"A redirect or git's configuration sends {self._address.git_url} elsewhere, where "
                "GITHUB_TOKEN may not go. Correct the remote, or remove the `url.*.insteadOf` or "
                "`pushInsteadOf` setting that does."
            )
        return pygit2.UserPass(GIT_USER, self._address.token)


class _SettledEarlyError(Exception):
    """Stops a push before its upload, so that it can be repeated with fewer branches."""


class _Push(_SignIn):
    """Collects a verdict per branch: None when accepted, else the reason."""

    def __init__(self, repo: pygit2.Repository, address: Address) -> None:
        super().__init__(address)
        self._repo = repo
        self.verdicts: dict[str, str | None] = {}
        self.remarks: list[str] = []

    def push_negotiation(self, updates: list[PushUpdate]) -> None:
        # libgit2 would fail the whole push over one branch that is not a fast-forward.
        for update in updates:
            branch = update.dst_refname.removeprefix(LOCAL)
            if update.src == update.dst:
                self.verdicts[branch] = None
            elif reason := _objection(self._repo, branch, update.src, update.dst):
                self.verdicts[branch] = reason
        if self.verdicts:
            raise _SettledEarlyError

    def sideband_progress(self, string: str) -> None:
        self.remarks.append(string)

    def push_update_reference(self, refname: str, message: str | None) -> None:
        if message is not None and (remarks := _remarks_on(refname, "".join(self.remarks))):
            message = f"{message} ({remarks})"
        self.verdicts[refname.removeprefix(LOCAL)] = message


def _remarks_on(refname: str, output: str) -> str:
    """What the server printed, without progress meters and lines about other branches."""
    names_it = re.compile(re.escape(refname) + r"[.:']*(\s|$)")
    lines = (
        line.strip()
        for line in output.split("\n")
        if "\r" not in line and (LOCAL not in line or names_it.search(line))
    )
    return " ".join(dict.fromkeys(filter(None, lines)))


def _objection(
    repo: pygit2.Repository, branch: str, on_server: pygit2.Oid, new: pygit2.Oid
) -> str | None:
    tracking = repo.references.get(REMOTE + branch)
    if on_server == _ABSENT:
        return "deleted on the server since the last fetch" if tracking else None
    if new == _ABSENT:
        moved = tracking is not None and tracking.target != on_server
        return "moved on the server since the last fetch" if moved else None
    if on_server in repo and repo.descendant_of(new, on_server):
        return None
    return "non-fast-forward: the branch on the server has other commits"


def _push_once(
    repo: pygit2.Repository, address: Address, updates: dict[str, pygit2.Oid | None]
) -> dict[str, str | None]:
    callbacks = _Push(repo, address)
    specs = [f"{new or ''}:{LOCAL}{branch}" for branch, new in updates.items()]
    try:
        repo.remotes.create_anonymous(address.git_url).push(specs, callbacks, proxy=True)
    except _SettledEarlyError:
        return callbacks.verdicts
    return {branch: callbacks.verdicts.get(branch, "no answer for it") for branch in updates}


def _track(repo: pygit2.Repository, branch: str, new: pygit2.Oid | None) -> None:
    if new is not None:
        repo.references.create(REMOTE + branch, new, force=True)
    elif tracking := repo.references.get(REMOTE + branch):
        tracking.delete()


def _require_valid(branch: str) -> None:
    if not pygit2.reference_is_valid_name(LOCAL + branch):
        raise UsageError(f"{branch!r} is not a valid branch name. See `git help check-ref-format`.")


def _with_retries(
    operation: Callable[[], _Result], address: Address, verb: str, scope: str
) -> _Result:
    """Repeating is safe: a push that did arrive is seen as nothing left to do."""
    pygit2.settings.server_connect_timeout = CONNECT_TIMEOUT_MS
    pygit2.settings.server_timeout = READ_TIMEOUT_MS
    for attempt in range(pacing.ATTEMPTS):
        pacing.back_off(attempt)
        try:
            return operation()
        except (pygit2.GitError, OSError) as error:
            problem = address.redact(f"Could not {verb} {address.git_url}: {error}.")
            if _LOCAL_TROUBLE.search(str(error)):
                raise OSError(problem.removesuffix(".")) from None
            if fix := _fix_for(error, address, scope):
                raise UsageError(f"{problem} {fix}") from None
    raise ServiceError(f"{problem} Check the network and any proxy, then try again.")


def _fix_for(error: Exception, address: Address, scope: str) -> str | None:
    """What the user must change, or None when trying again may help."""
    text = str(error)
    if not address.trusts(address.git_url):
        return "The remote origin must be a bare repository or a GitHub URL."
    if isinstance(error, pygit2.CertificateError):
        return "If the server uses a private authority, set SSL_CERT_FILE to its certificate."
    if isinstance(error, pygit2.AuthError) or "authentication replays" in text:
        return "GitHub did not accept GITHUB_TOKEN. Set it to a token that has not expired."
    if re.search(r"status code: 40[34]", text):
        return f"Check that the repository exists and that GITHUB_TOKEN has `{scope}` on it."
    return None
