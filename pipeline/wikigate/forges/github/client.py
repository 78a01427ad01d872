"""JSON calls on one repository over github3.py's session, with retries, pacing and paging."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import github3
import requests
from github3.session import GitHubSession

from wikigate.errors import ServiceError, UsageError
from wikigate.forges.github import pacing
from wikigate.forges.github.address import Address
from wikigate.forges.github.failures import explain
from wikigate.settings.github import GIT_USER
from wikigate.settings.urls import is_served_by

API_VERSION = "2022-11-28"
CONNECT_TIMEOUT = 15
READ_TIMEOUT = 60
LONGEST_RATE_LIMIT_WAIT = 600

Json = dict[str, Any]
Query = Mapping[str, str | int]


@dataclass(frozen=True)
class Reply:
    status: int
    data: Any
    message: str = ""
    next_url: str | None = None

    @property
    def ok(self) -> bool:
        return self.status < 300


class Client:
    """Paths are relative to the repository. A refusal raises, unless its status is expected."""

    def __init__(self, address: Address) -> None:
        self._address = address
        self._root = f"{address.api_url}/repos/{address.owner}/{address.name}"
        session = GitHubSession(CONNECT_TIMEOUT, READ_TIMEOUT)
        github = github3.GitHub(token=address.token, session=session, api_version=API_VERSION)
        self._session: requests.Session = github.session
        # The library's default also sends every body as HTML and as plain text.
        self._session.headers["Accept"] = "application/vnd.github+json"

    def get(self, path: str, expect: Collection[int] = ()) -> Reply:
        return self._checked("GET", path, self._send("GET", self._root + path), expect)

    def pages(
        self,
        path: str,
        query: Query | None = None,
        key: str | None = None,
        expect: Collection[int] = (),
    ) -> Iterator[Json]:
        """The items of a list, fetched as they are needed. An expected refusal ends the list."""
        reply = self._send("GET", self._root + path, query={**(query or {}), "per_page": 100})
        while self._checked("GET", path, reply, expect).ok:
            items = reply.data.get(key) if key and isinstance(reply.data, dict) else reply.data
            if not isinstance(items, list):
                raise ServiceError(
                    f"The answer to GET {self._root}{path} is not a list. "
                    "Check GITHUB_API_URL and any proxy, then try again."
                )
            yield from items
            if reply.next_url is None:
                return
            if not is_served_by(reply.next_url, self._root):
                raise UsageError(
                    f"The list {path} continues on another host than {self._address.api_url}, "
                    "where GITHUB_TOKEN may not go. Set GITHUB_API_URL to the API's own address."
                )
            reply = self._send("GET", reply.next_url)

    def write(
        self,
        method: str,
        path: str,
        body: Json | None = None,
        expect: Collection[int] = (),
        look: Callable[[], Json | None] | None = None,
    ) -> Reply:
        """Send a change. A call that is not safe to repeat must give `look`.

        After a lost answer, `look` returns what the call made, or None if it must be sent again.
        """
        reply = self._send(method, self._root + path, body=body, look=look)
        return self._checked(method, path, reply, expect)

    def may_push(self) -> bool | None:
        """Ask git's endpoint: the API's `permissions` describe a user, not a token."""
        try:
            response = self._session.get(
                f"{self._address.web_url}.git/info/refs?service=git-receive-pack",
                auth=(GIT_USER, self._address.token),
                headers={"Accept": "*/*"},
            )
        except requests.RequestException:
            return None
        return {200: True, 401: False, 403: False}.get(response.status_code)

    def error(self, method: str, path: str, reply: Reply) -> Exception:
        return explain(method, path, reply.status, reply.message, self._address.web_url)

    def _checked(self, method: str, path: str, reply: Reply, expect: Collection[int]) -> Reply:
        if reply.ok or reply.status in expect:
            return reply
        raise self.error(method, path, reply)

    def _send(
        self,
        method: str,
        url: str,
        query: Query | None = None,
        body: Json | None = None,
        look: Callable[[], Json | None] | None = None,
    ) -> Reply:
        for attempt in range(1, pacing.ATTEMPTS + 1):
            last = attempt == pacing.ATTEMPTS
            if method != "GET":
                pacing.take_turn(self._address.api_url, pacing.WRITES)
            try:
                response = self._session.request(method, url, params=query, json=body)
                if response.status_code >= 500:
                    response.raise_for_status()
                if _is_rate_limited(response):
                    _sit_out_rate_limit(response, attempt)
                    continue
                return self._read(response)
            except requests.RequestException as error:
                problem = self._address.redact(str(error))
                if "CERTIFICATE_VERIFY_FAILED" in problem:
                    raise UsageError(
                        f"The certificate of {self._address.api_url} is not trusted. If the server "
                        "uses a private authority, set REQUESTS_CA_BUNDLE to its certificate."
                    ) from None
            if not last:
                pacing.back_off(attempt)
            if look and (made := look()) is not None:
                return Reply(200, made)
        raise ServiceError(
            f"GitHub did not answer {method} {url} in {pacing.ATTEMPTS} attempts: {problem}. "
            "Check the network and any proxy, then try again."
        )

    def _read(self, response: requests.Response) -> Reply:
        if not response.ok:
            return Reply(response.status_code, None, self._address.redact(_message(response)))
        data = None if response.status_code == 204 else response.json()
        return Reply(response.status_code, data, next_url=response.links.get("next", {}).get("url"))


def _message(response: requests.Response) -> str:
    """GitHub's reason with its details, on one line."""
    try:
        data = response.json()
    except ValueError:
        data = None
    if not isinstance(data, dict):
        return response.reason
    parts = [data.get("message") or response.reason, *map(_detail, data.get("errors") or ())]
    return " ".join(": ".join(parts).split())


def _detail(error: Json | str) -> str:
    if isinstance(error, str):
        return error
    return error.get("message") or f"{error.get('field')} is {error.get('code')}"


def _is_rate_limited(response: requests.Response) -> bool:
    if response.status_code != 403:
        return response.status_code == 429
    return "Retry-After" in response.headers or "rate limit" in _message(response).lower()


def _sit_out_rate_limit(response: requests.Response, attempt: int) -> None:
    retry_after = response.headers.get("Retry-After", "")
    reset = response.headers.get("X-RateLimit-Reset", "")
    if retry_after.isdecimal():
        seconds = float(retry_after)
    elif response.headers.get("X-RateLimit-Remaining") == "0" and reset.isdecimal():
        seconds = max(pacing.seconds_until(int(reset)), 0) + 1
    else:
        seconds = 60 * 2 ** (attempt - 1)
    if seconds > LONGEST_RATE_LIMIT_WAIT or attempt == pacing.ATTEMPTS:
        raise ServiceError(
            f"GitHub's rate limit for this token is used up. Try again in {seconds // 60 + 1:.0f} "
            "min; finished work is kept."
        )
    pacing.wait(seconds, "GitHub's rate limit was reached")
