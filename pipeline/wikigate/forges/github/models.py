"""The few facts that wikigate needs from GitHub's replies."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, Self

PullState = Literal["open", "closed", "merged"]
IssueState = Literal["open", "closed"]
StatusState = Literal["success", "failure", "error", "pending"]


def _login(data: dict[str, Any]) -> str:
    """GitHub shows a deleted account as "ghost"."""
    return str(data["user"]["login"]) if data.get("user") else "ghost"


def _is_by_bot(data: dict[str, Any]) -> bool:
    return (data.get("user") or {}).get("type") == "Bot"


@dataclass(frozen=True)
class Pull:
    """`is_vouched_for` is false when only its author's permission can say who opened it."""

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
    is_vouched_for: bool
    is_locked: bool
    updated_at: datetime

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        head, base = data["head"], data["base"]
        # A deleted fork leaves a repository of null.
        origin, target = head.get("repo", {}), base.get("repo", {})
        return cls(
            number=data["number"],
            url=data["html_url"],
            title=data["title"],
            body=data.get("body") or "",
            branch=head["ref"],
            head=head.get("sha", ""),
            base=base["ref"],
            state="merged" if data.get("merged_at") else data["state"],
            from_fork=origin is None or origin.get("id") != target.get("id"),
            labels=tuple(label["name"] for label in data.get("labels", ())),
            author=_login(data),
            is_vouched_for=_is_by_bot(data) or data.get("author_association", "OWNER") == "OWNER",
            is_locked=data.get("locked", False),
            updated_at=datetime.fromisoformat(data.get("updated_at", "1970-01-01T00:00:00Z")),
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
            is_bot=_is_by_bot(data),
            is_edited=data["updated_at"] != data["created_at"],
        )


@dataclass(frozen=True)
class Review:
    author: str
    state: str  # approved, changes_requested, commented, dismissed or pending

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(_login(data), data["state"].lower())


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

    can_push: bool | None
    actions_can_open_pulls: bool | None
    required_checks: tuple[str, ...] | None
    dismisses_stale_approvals: bool | None
    has_issues: bool = True
