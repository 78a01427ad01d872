"""The stand-in as tests see it: start it, act as a person, inject faults."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from tests.support.forge.bare import Bare
from tests.support.forge.routes import ROUTES
from tests.support.forge.server import (
    GIT_ROUTES,
    READ_TOKEN,
    WRITE_TOKEN,
    Fault,
    Request,
    Response,
    Server,
)
from tests.support.forge.state import CheckRun, Comment, Protection, Pull, Review, State
from wikigate.forges.github.address import Address


class FakeGitHub(State):
    """One private repository, empty at first. Its settings are the attributes of `State`.

    Faults name a route: a key of `routes.ROUTES` such as "POST /pulls", or "git refs",
    "git fetch", "git push", or "*" for any.
    """

    token = WRITE_TOKEN
    read_token = READ_TOKEN

    def __init__(self, owner: str = "acme", name: str = "wiki", default_branch: str = "main"):
        self._folder = TemporaryDirectory(prefix="fake-github-")
        self._server = Server()
        self._server.state = self
        self._refusals: dict[str, str] = {}
        self.bare = Path(self._folder.name) / f"{name}.git"
        url = self._server.url
        super().__init__(Bare(self.bare, default_branch), url, owner, name, default_branch)
        self.git_url = f"{self.web_url}.git"
        # For the git command, which does not read GITHUB_TOKEN.
        self.clone_url = self.git_url.replace("://", f"://x-access-token:{self.token}@")
        self.address = Address(url, self.api_url, owner, name, self.git_url, self.token)
        self.requests: list[Request] = self._server.log
        self.env = {
            "GITHUB_TOKEN": self.token,
            "GITHUB_REPOSITORY": f"{owner}/{name}",
            "GITHUB_SERVER_URL": url,
            "GITHUB_API_URL": self.api_url,
        }

    def __enter__(self) -> Self:
        self._server.__enter__()
        return self

    def __exit__(self, *exception: object) -> None:
        self._server.__exit__()
        self._folder.cleanup()

    @property
    def pushes(self) -> int:
        return self._server.pushes

    @property
    def writes(self) -> list[Request]:
        """The API calls that were not reads."""
        return [r for r in self.requests if r.route in ROUTES and r.method != "GET"]

    def calls(self, route: str) -> list[Request]:
        return [request for request in self.requests if request.route == _known(route)]

    # What people do.

    @contextmanager
    def _acting(self) -> Iterator[None]:
        with self._server.lock:
            self.follow_branches()
            yield
            self.follow_branches()

    def commit(
        self,
        branch: str,
        files: dict[str, str | bytes | None],
        message: str = "Edit files",
        by: str = "reviewer",
    ) -> str:
        """None deletes a file. A new branch starts from the default branch."""
        with self._acting():
            parent = self.git.tip(branch) or self.git.tip(self.default_branch)
            tree = self.git.edited_tree(parent, files)
            sha = self.git.commit(tree, [parent] if parent else [], message, by)
            self.git.point(f"refs/heads/{branch}", sha)
            return sha

    def open_pull(
        self, branch: str, title: str = "Edit", by: str = "reviewer", fork: bool = False
    ) -> Pull:
        """With `fork`, the branch leaves this repository and stays only as refs/pull/N/head."""
        with self._acting():
            pull = self.add_pull(branch, self.default_branch, title, None, by, fork)
            if fork:
                self.delete_branch(branch)
            return pull

    def comment(self, number: int, body: str, by: str = "reviewer") -> Comment:
        with self._acting():
            return (self.pulls | self.issues)[number].add_comment(by, body)

    def approve(self, number: int, by: str = "reviewer", state: str = "APPROVED") -> None:
        with self._acting():
            pull = self.pulls[number]
            pull.edit(reviews=[*pull.reviews, Review(by, state, pull.head)])

    def close(self, number: int) -> None:
        with self._acting():
            (self.pulls | self.issues)[number].edit(state="closed")

    def press_merge(self, number: int, by: str = "reviewer", method: str = "merge") -> str:
        """Raises ApiError where GitHub would grey the button out."""
        with self._acting():
            return self.merge(self.pulls[number], by, method, None, None)

    def delete_branch(self, branch: str) -> None:
        with self._acting():
            self.git.repo.references.delete(f"refs/heads/{branch}")

    def add_check_run(self, sha: str, name: str, conclusion: str | None) -> None:
        """None means still running."""
        self.check_runs[sha].append(CheckRun(name, conclusion))

    def protect(
        self,
        branch: str,
        checks: Sequence[str] = (),
        approvals: int = 0,
        dismiss_stale: bool = False,
        ruleset: bool = False,
    ) -> None:
        """Also refuses direct pushes; `commit` still gets through, as an administrator would."""
        self.protections[branch] = Protection(tuple(checks), approvals, dismiss_stale, ruleset)
        self.reject_pushes(branch, f"GH006: Protected branch update failed for {branch}.")

    # What goes wrong.

    def reject_pushes(self, glob: str, reason: str = "Declined by a rule.") -> None:
        self._refusals[glob] = reason
        self.git.refuse(self._refusals)

    def accept_pushes(self, glob: str) -> None:
        del self._refusals[glob]
        self.git.refuse(self._refusals)

    def fail(
        self,
        route: str,
        status: int = 502,
        body: Any = None,
        headers: dict[str, str] | None = None,
        times: int = 1,
    ) -> None:
        """Answer the next calls like this, doing nothing."""
        body = {"message": "Injected failure"} if body is None else body
        self._inject(route, lambda answer: Response(status, body, headers or {}), times)

    def rate_limit(self, route: str = "*", retry_after: int = 0, times: int = 1) -> None:
        body = {"message": "You have exceeded a secondary rate limit."}
        self.fail(route, 403, body, {"Retry-After": str(retry_after)}, times)

    def drop_reply(self, route: str, times: int = 1) -> None:
        """Do the work of the next calls, then drop the connection."""

        def fault(answer: Callable[[], Response]) -> None:
            answer()

        self._inject(route, fault, times)

    def cut_reply(self, route: str) -> None:
        """Send only the first half of the next reply."""

        def fault(answer: Callable[[], Response]) -> Response:
            response = answer()
            body = response.body
            data = body if isinstance(body, bytes) else json.dumps(body).encode()
            return replace(response, body=data[: len(data) // 2])

        self._inject(route, fault, 1)

    def withhold_reply(self, route: str) -> None:
        """Do the work of the next call, then say nothing until the client's time-out."""
        self._inject(route, lambda answer: replace(answer(), is_withheld=True), 1)

    def go_down(self) -> None:
        """Drop every connection until `mend`, doing nothing."""
        self._inject("*", lambda answer: None, 1000)

    def before(self, route: str, action: Callable[[], object]) -> None:
        """Stage a race: run `action`, which must make no request, just before the next call."""

        def fault(answer: Callable[[], Response]) -> Response:
            action()
            return answer()

        self._inject(route, fault, 1)

    def on_request(self, action: Callable[[Request], object]) -> None:
        """Run `action` when any call has been carried out, before its reply is sent."""
        self._server.on_request = action

    def mend(self) -> None:
        """Forget the faults that are still waiting."""
        self._server.faults.clear()

    def _inject(self, route: str, fault: Fault, times: int) -> None:
        self._server.faults[_known(route)].extend([fault] * times)


def _known(route: str) -> str:
    names = [*ROUTES, *GIT_ROUTES.values(), "*"]
    if route not in names:
        raise ValueError(f"No route {route!r}. Choose from: {', '.join(names)}")
    return route
