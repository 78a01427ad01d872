"""The few facts that wikigate needs from GitHub's replies."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, Self

PullState = Literal["open", "closed", "merged"]
IssueState = Literal["open", "closed"]
StatusState = Literal["success", "failure", "error", "pending"]
Permission = Literal["admin", "write", "read", "none"]


def _login(data: dict[str, Any]) -> str:
    """GitHub shows a deleted account as "ghost"."""
    return str(data["user"]["login"]) if data["user"] else "ghost"


@dataclass(frozen=True)
class Pull:
    number: int
    url: str
    title: str
    body: str
    branch: str
    head: str
    base: str
    state: PullState
    from_fork: bool
    labels: tuple[str, ...]
    author: str
    updated_at: datetime
    merged_by: str | None  # Lists leave it out; ask for the single pull request.
    draft: bool

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        head, base = data["head"], data["base"]
        return cls(
            number=data["number"],
            url=data["html_url"],
            title=data["title"],
            body=data["body"] or "",
            branch=head["ref"],
            head=head["sha"],
            base=base["ref"],
            state="merged" if data["merged_at"] else data["state"],
            # A deleted fork leaves no repository.
            from_fork=head["repo"] is None or head["repo"]["id"] != base["repo"]["id"],
            labels=tuple(label["name"] for label in data["labels"]),
            author=_login(data),
            updated_at=datetime.fromisoformat(data["updated_at"]),
            merged_by=(data.get("merged_by") or {}).get("login"),
            draft=data.get("draft", False),
        )


@dataclass(frozen=True)
class Comment:
    id: int
    author: str
    body: str
    created_at: datetime
    is_bot: bool
    is_edited: bool

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(
            id=data["id"],
            author=_login(data),
            body=data.get("body") or "",
            created_at=datetime.fromisoformat(data["created_at"]),
            is_bot=(data["user"] or {}).get("type") == "Bot",
            is_edited=data["updated_at"] != data["created_at"],
        )


@dataclass(frozen=True)
class Review:
    author: str
    state: str  # approved, changes_requested, commented, dismissed or pending
    commit: str | None

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(_login(data), data["state"].lower(), data["commit_id"])


@dataclass(frozen=True)
class Issue:
    number: int
    url: str
    title: str
    body: str
    state: IssueState

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        body = data.get("body") or ""
        return cls(data["number"], data["html_url"], data["title"], body, data["state"])


@dataclass(frozen=True)
class IssuesDisabled:
    """The repository has issues turned off."""


@dataclass(frozen=True)
class FailingChecks:
    failed: tuple[str, ...]
    pending: tuple[str, ...]


@dataclass(frozen=True)
class MergeResult:
    outcome: Literal["merged", "head_moved", "blocked"]
    commit: str | None = None
    reason: str = ""


@dataclass(frozen=True)
class Settings:
    """None means that the token cannot see the setting."""

    default_branch: str
    can_push: bool | None
    actions_can_open_pulls: bool | None
    required_checks: tuple[str, ...] | None
    dismisses_stale_approvals: bool | None
    has_issues: bool = True
