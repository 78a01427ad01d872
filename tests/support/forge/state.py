"""What the stand-in remembers, and GitHub's rules for changing it."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import count

from pygit2.enums import ReferenceFilter

from tests.support.forge.bare import Bare

BOT = "github-actions[bot]"
_ids, _ticks = count(1000), count()
_START = datetime.now(UTC)


def now() -> datetime:
    """GitHub's times have no fractions, so each reading is a second after the last."""
    return _START + timedelta(seconds=next(_ticks))


class ApiError(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status, self.message = status, message


def require_fit(name: str, text: str | None, limit: int) -> None:
    if text and len(text) > limit:
        raise ApiError(422, f"{name} is too long (maximum is {limit} characters)")


@dataclass(kw_only=True)
class Entry:
    id: int = field(default_factory=lambda: next(_ids))
    created_at: datetime = field(default_factory=now)


@dataclass
class Comment(Entry):
    author: str
    body: str
    number: int
    is_edited: bool = False


@dataclass
class Move(Entry):
    before: str
    after: str


@dataclass
class Review(Entry):
    author: str
    state: str
    commit: str


@dataclass
class Status(Entry):
    context: str
    state: str
    description: str = ""


@dataclass
class CheckRun(Entry):
    name: str
    conclusion: str | None


@dataclass(kw_only=True)
class Issue(Entry):
    number: int
    title: str
    body: str | None
    author: str
    state: str = "open"  # A pull request may also be "merged".
    labels: list[str] = field(default_factory=list)
    is_locked: bool = False
    comments: list[Comment] = field(default_factory=list)
    updated_at: datetime = field(default_factory=now)

    def __post_init__(self) -> None:
        self.edit(title=self.title, body=self.body)

    def edit(self, **changes) -> None:
        require_fit("title", changes.get("title"), 256)
        require_fit("body", changes.get("body"), 65_536)
        for label in changes.get("labels", ()):
            require_fit("name", label, 50)
        vars(self).update(changes, updated_at=now())

    def add_comment(self, author: str, body: str) -> Comment:
        require_fit("body", body, 65_536)
        self.comments.append(Comment(author, body, self.number))
        self.edit()
        return self.comments[-1]


@dataclass(kw_only=True)
class Pull(Issue):
    branch: str
    head: str
    base: str
    base_sha: str
    fork: bool = False
    draft: bool = False
    merged_by: str | None = None
    merge_commit: str | None = None
    reviews: list[Review] = field(default_factory=list)
    requested: list[str] = field(default_factory=list)


@dataclass
class Protection:
    checks: tuple[str, ...]
    approvals: int
    dismiss_stale: bool
    ruleset: bool


class State:
    def __init__(self, git: Bare, url: str, owner: str, name: str, default_branch: str) -> None:
        self.git, self.url, self.owner, self.name = git, url, owner, name
        self.default_branch = default_branch
        self.api_url = f"{url}/api/v3"
        self.web_url = f"{url}/{owner}/{name}"
        self.pulls: dict[int, Pull] = {}
        self.issues: dict[int, Issue] = {}
        self.statuses: dict[str, dict[str, Status]] = defaultdict(dict)  # By commit, then context.
        self.check_runs: dict[str, list[CheckRun]] = defaultdict(list)
        self.protections: dict[str, Protection] = {}
        self.collaborators = {"maintainer": "admin", "reviewer": "write", "reader": "read"}
        self.teams: set[str] = set()
        self.merge_methods = {"merge", "squash"}
        self.has_issues = True
        self.actions_can_open_pulls = True
        self.token_is_admin = False
        self.page_size = 100
        self.moves: dict[str, list[Move]] = defaultdict(list)  # By ref, oldest first.
        self.dispatches: list[str] = []

    def next_number(self) -> int:
        return len(self.pulls) + len(self.issues) + 1

    def add_pull(
        self, branch: str, base: str, title: str, body: str | None, author: str, fork: bool = False
    ) -> Pull:
        head, base_sha = self.git.tip(branch), self.git.tip(base)
        if not head or not base_sha:
            raise ApiError(422, f"{'base' if head else 'head'} is invalid")
        for other in self.pulls.values():
            if (other.branch, other.base, other.fork, other.state) == (branch, base, fork, "open"):
                raise ApiError(422, f"A pull request already exists for {self.owner}:{branch}.")
        if self.git.contains(base_sha, head):
            raise ApiError(422, f"No commits between {base} and {branch}")
        number = self.next_number()
        refs = {"branch": branch, "head": head, "base": base, "base_sha": base_sha, "fork": fork}
        self.pulls[number] = Pull(number=number, title=title, body=body, author=author, **refs)
        self.git.point(f"refs/pull/{number}/head", head)
        return self.pulls[number]

    def follow_branches(self) -> None:
        """Update the activity log and the open pull requests after branches moved."""
        for ref in self.git.repo.references.iterator(ReferenceFilter.BRANCHES):
            last = self.moves[ref.name][-1].after if self.moves[ref.name] else "0" * 40
            if str(ref.target) != last:
                self.moves[ref.name].append(Move(last, str(ref.target)))
        for pull in (pull for pull in self.pulls.values() if pull.state == "open"):
            head = pull.head if pull.fork else self.git.tip(pull.branch)
            base_sha = self.git.tip(pull.base)
            if not head or not base_sha:
                pull.edit(state="closed")
                continue
            if head != pull.head:
                self._move_head(pull, head)
            if base_sha != pull.base_sha and self.git.contains(base_sha, head):
                pull.edit(state="merged", merge_commit=base_sha, merged_by=BOT)
            pull.base_sha = base_sha

    def _move_head(self, pull: Pull, head: str) -> None:
        pull.edit(head=head)
        self.git.point(f"refs/pull/{pull.number}/head", head)
        protection = self.protections.get(pull.base)
        for review in pull.reviews:
            if protection and protection.dismiss_stale and review.state == "APPROVED":
                review.state = "DISMISSED"

    def merge(self, pull: Pull, by: str, method: str, title: str | None, text: str | None) -> str:
        tree = self.git.merged_tree(pull.base_sha, pull.head) if pull.state == "open" else None
        if tree is None:
            raise ApiError(405, "Pull Request is not mergeable")
        if pull.draft:
            raise ApiError(405, "Pull Request is still a draft")
        if method not in self.merge_methods:
            kind = "Merge commits" if method == "merge" else f"{method.title()} merges"
            raise ApiError(405, f"{kind} are not allowed on this repository.")
        if protection := self.protections.get(pull.base):
            self._require_approvals(pull, protection.approvals)
            self._require_checks(pull.head, protection.checks)
        parents = [pull.base_sha, pull.head] if method == "merge" else [pull.base_sha]
        message = f"{title or f'{pull.title} (#{pull.number})'}\n\n{text or pull.body or ''}"
        sha = self.git.commit(tree, parents, message, by)
        self.git.point(f"refs/heads/{pull.base}", sha)
        pull.edit(state="merged", merged_by=by, merge_commit=sha)
        return sha

    def can_write(self, login: str) -> bool:
        return self.collaborators.get(login) in ("admin", "write")

    def _require_approvals(self, pull: Pull, needed: int) -> None:
        latest = {r.author: r.state for r in pull.reviews if r.state != "COMMENTED"}
        verdicts = [state for login, state in latest.items() if self.can_write(login)]
        if needed and "CHANGES_REQUESTED" in verdicts:
            raise ApiError(405, "1 review requesting changes by reviewers with write access.")
        if verdicts.count("APPROVED") < needed:
            raise ApiError(
                405,
                f"At least {needed} approving review is required by reviewers with write access.",
            )

    def _require_checks(self, sha: str, names: tuple[str, ...]) -> None:
        for name in names:
            states = [run.conclusion for run in self.check_runs[sha] if run.name == name][-1:]
            states += [s.state for s in self.statuses[sha].values() if s.context == name]
            if not states or not set(states) <= {"success", "neutral", "skipped"}:
                problem = "failing" if states else "expected"
                raise ApiError(405, f'Required status check "{name}" is {problem}.')
