"""What wikigate asks of GitHub's REST API."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from datetime import datetime
from functools import cached_property
from itertools import islice
from urllib.parse import quote

from wikigate.forges.github.address import Address
from wikigate.forges.github.client import Client, Json, Reply
from wikigate.forges.github.merging import merge
from wikigate.forges.github.models import (
    Comment,
    FailingChecks,
    Issue,
    IssueState,
    MergeResult,
    Pull,
    Review,
    Settings,
    StatusState,
)
from wikigate.forges.github.settings import read_settings

TITLE_LIMIT = 256
BODY_LIMIT = 65_536
STATUS_DESCRIPTION_LIMIT = 140

_PASSING = ("success", "neutral", "skipped")
_ONE_PAGE = 100


class GitHub:
    """Titles and status descriptions are shortened to fit; a body over BODY_LIMIT is refused."""

    def __init__(self, address: Address) -> None:
        self.address = address
        self._client = Client(address)
        self._writers: dict[str, bool | None] = {}

    @cached_property
    def _repository(self) -> Json:
        """Empty where the server does not describe it. Every use has a fallback."""
        return dict(self._client.get("", expect=(404,)).data or {})

    def default_branch(self) -> str | None:
        return self._repository.get("default_branch")

    def settings(self, base: str) -> Settings:
        if not self._repository:
            raise self._client.error("GET", "", Reply(404, None, "Not Found"))
        return read_settings(self._client, base, self._repository["has_issues"])

    def head_before(self, branch: str, moment: datetime) -> str | None:
        """Where the branch stood, by GitHub's own clock. A push in the same second is later."""
        moves = self._client.pages("/activity", {"ref": f"refs/heads/{branch}"})
        earlier = (move for move in moves if datetime.fromisoformat(move["timestamp"]) < moment)
        return next((str(move["after"]) for move in earlier), None)

    def dispatch(self, workflow: str, branch: str) -> None:
        """The one way in which GITHUB_TOKEN can start a workflow. `workflow` is its file's name."""
        path = f"/actions/workflows/{_segment(workflow)}/dispatches"
        self._client.write("POST", path, {"ref": branch})

    def may_write(self, login: str) -> bool | None:
        """None if GitHub does not say: the account is gone, or the token may not ask."""
        if login not in self._writers:
            path = f"/collaborators/{_segment(login)}/permission"
            data = self._client.get(path, expect=(403, 404)).data
            self._writers[login] = data["permission"] in ("admin", "write") if data else None
        return self._writers[login]

    def open_pulls(self) -> list[Pull]:
        """Oldest first."""
        query = {"state": "open", "sort": "created", "direction": "asc"}
        return [pull for pull in self._pulls(query) if pull.state == "open"]

    def closed_pulls(self) -> Iterator[Pull]:
        """Closed or merged, most recently updated first, fetched as they are needed."""
        query = {"state": "closed", "sort": "updated", "direction": "desc"}
        return (pull for pull in self._pulls(query) if pull.state != "open")

    def _pulls(self, query: dict[str, str]) -> Iterator[Pull]:
        return map(Pull.from_json, self._client.pages("/pulls", query))

    def pull(self, number: int) -> Pull:
        return Pull.from_json(self._client.get(f"/pulls/{number}").data)

    def open_pull(self, branch: str, base: str, title: str, body: str) -> Pull:
        """Open a pull request, or return the one already open, unchanged."""

        def existing() -> Json | None:
            # The owner's present name: after a transfer the old one still reaches the repository.
            owner = self._repository.get("owner", {}).get("login", self.address.owner)
            for data in self._client.pages("/pulls", {"head": f"{owner}:{branch}"}):
                pull = Pull.from_json(data)
                if (pull.branch, pull.base, pull.from_fork) == (branch, base, False):
                    return data
            return None

        request = {"head": branch, "base": base, "title": _clip(title, TITLE_LIMIT), "body": body}
        reply = self._client.write("POST", "/pulls", request, expect=(422,), look=existing)
        data = existing() if "already exists" in reply.message else reply.data
        if data is None:
            raise self._client.error("POST", "/pulls", reply)
        return Pull.from_json(data)

    def update_pull(self, number: int, title: str, body: str) -> Pull:
        return self._edit_pull(number, {"title": _clip(title, TITLE_LIMIT), "body": body})

    def close_pull(self, number: int, body: str = "") -> Pull:
        """The body is replaced in the same call, if one is given and fits."""
        changes = {"body": body} if 0 < len(body) <= BODY_LIMIT else {}
        return self._edit_pull(number, {"state": "closed", **changes})

    def _edit_pull(self, number: int, changes: Json) -> Pull:
        return Pull.from_json(self._client.write("PATCH", f"/pulls/{number}", changes).data)

    def merge_pull(self, number: int, sha: str, title: str) -> MergeResult:
        """Merge only if the head is still `sha`. No text of the pull request enters the commit."""
        return merge(self._client, self._repository, number, sha, title)

    def set_labels(self, pull: Pull, wanted: Collection[str], managed_prefix: str) -> None:
        """Add the wanted labels, and remove the others that start with `managed_prefix`."""
        path = f"/issues/{pull.number}/labels"
        # GitHub ignores case in label names.
        present = {label.casefold(): label for label in pull.labels}
        needed = {label.casefold(): label for label in wanted}
        if missing := sorted(needed[key] for key in needed.keys() - present.keys()):
            self._client.write("POST", path, {"labels": missing})
        for key in sorted(present.keys() - needed.keys()):
            if key.startswith(managed_prefix.casefold()):
                self._client.write("DELETE", f"{path}/{_segment(present[key])}", expect=(404,))

    def request_reviewers(self, number: int, owners: Iterable[str]) -> list[str]:
        """Ask each "@user" or "@org/team" for a review. Returns those who could not be asked."""
        # One call each, since one unknown name makes GitHub refuse the whole list.
        return [owner for owner in dict.fromkeys(owners) if not self._ask(number, owner)]

    def _ask(self, number: int, owner: str) -> bool:
        if not owner.startswith("@"):
            return False
        user, _, team = owner[1:].partition("/")
        request = {"team_reviewers": [team]} if team else {"reviewers": [user]}
        path = f"/pulls/{number}/requested_reviewers"
        return self._client.write("POST", path, request, expect=(403, 404, 422)).ok

    def reviews(self, number: int) -> list[Review]:
        """Oldest first; a later review by the same person replaces their earlier verdict."""
        listed = self._client.pages(f"/pulls/{number}/reviews", expect=(404,))
        return list(map(Review.from_json, listed))

    def comments(self, number: int) -> list[Comment]:
        """Oldest first."""
        listed = self._client.pages(f"/issues/{number}/comments", expect=(404,))
        return list(map(Comment.from_json, listed))

    def threads(self, numbers: Collection[int], label: str) -> dict[int, list[Comment]]:
        """The comments of each. Two calls cover all that have `label` and no old comment."""
        recent: dict[int, list[Comment]] = defaultdict(list)
        counts = {}
        if len(numbers) > 2:
            refusals, newest_first = (403, 404, 410), {"sort": "created", "direction": "desc"}
            newest = self._client.pages("/issues/comments", newest_first, expect=refusals)
            for data in islice(newest, _ONE_PAGE):
                recent[int(data["issue_url"].rpartition("/")[2])].append(Comment.from_json(data))
            # Counted afterwards, so a comment written in between shows as one that is missing.
            listed = self._client.pages("/issues", {"labels": label}, expect=refusals)
            counts = {data["number"]: data["comments"] for data in listed}
        return {
            n: recent[n][::-1] if counts.get(n) == len(recent[n]) else self.comments(n)
            for n in numbers
        }

    def comment(self, number: int, body: str) -> Comment:
        path = f"/issues/{number}/comments"

        def posted() -> Json | None:
            # Only the newest counts: the same words may rightly have been said before.
            newest = list(self._client.pages(path))[-1:]
            return next((data for data in newest if _same_text(data.get("body"), body)), None)

        return Comment.from_json(self._client.write("POST", path, {"body": body}, look=posted).data)

    def set_status(self, sha: str, state: StatusState, description: str, context: str) -> None:
        # GitHub refuses four-byte characters here.
        description = "".join(char for char in description if ord(char) <= 0xFFFF)
        description = _clip(description, STATUS_DESCRIPTION_LIMIT)
        request = {"state": state, "description": description, "context": context}

        def posted() -> Json | None:
            return next((s for s in self._statuses(sha) if request.items() <= s.items()), None)

        self._client.write("POST", f"/statuses/{_segment(sha)}", request, look=posted)

    def _statuses(self, sha: str) -> Iterator[Json]:
        """The newest of each context."""
        return self._client.pages(f"/commits/{_segment(sha)}/status", key="statuses")

    def failing_checks(self, sha: str) -> FailingChecks:
        """Statuses and check runs that have not passed. One that never started is in neither."""
        path = f"/commits/{_segment(sha)}/check-runs"
        runs = self._client.pages(path, key="check_runs", expect=(404,))
        # A workflow started twice leaves both runs on the commit; the later one counts.
        latest = {
            (run["name"], (run["app"] or {}).get("id")): run["conclusion"] or "pending"
            for run in sorted(runs, key=lambda run: run["id"])
        }
        states = [(status["context"], status["state"]) for status in self._statuses(sha)]
        states += [(name, state) for (name, _), state in latest.items()]
        failed = {name for name, state in states if state not in (*_PASSING, "pending")}
        pending = {name for name, state in states if state == "pending"}
        return FailingChecks(tuple(sorted(failed)), tuple(sorted(pending - failed)))

    def find_issue(self, label: str) -> Issue | None:
        """The newest open issue with this label, else the newest closed one."""
        listed = self._client.pages("/issues", {"labels": label, "state": "all"}, expect=(410,))
        issues = [Issue.from_json(data) for data in listed if "pull_request" not in data]
        return max(issues, key=lambda issue: (issue.state == "open", issue.number), default=None)

    def create_issue(self, title: str, body: str, label: str) -> Issue | None:
        """None if the repository has issues turned off."""
        request = {"title": _clip(title, TITLE_LIMIT), "body": body, "labels": [label]}

        def created() -> Json | None:
            for data in islice(self._client.pages("/issues"), _ONE_PAGE):
                same = data["title"] == request["title"] and _same_text(data.get("body"), body)
                if same and "pull_request" not in data:
                    return data
            return None

        reply = self._client.write("POST", "/issues", request, expect=(410,), look=created)
        return Issue.from_json(reply.data) if reply.ok else None

    def update_issue(self, number: int, body: str, state: IssueState) -> Issue | None:
        request = {"body": body, "state": state}
        reply = self._client.write("PATCH", f"/issues/{number}", request, expect=(410,))
        return Issue.from_json(reply.data) if reply.ok else None


def _segment(text: str) -> str:
    return quote(text, safe="")


def _clip(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def _same_text(stored: str | None, sent: str) -> bool:
    return (stored or "").strip() == sent.strip()
