"""The stand-in's state as JSON, with every field that GitHub's API description requires."""

from datetime import datetime, timedelta

from tests.support.forge.state import (
    BOT,
    CheckRun,
    Comment,
    Entry,
    Issue,
    Move,
    Protection,
    Pull,
    Review,
    State,
    Status,
)

_USER_LINKS = (
    "avatar events followers following gists organizations received_events repos starred "
    "subscriptions"
)
_REPOSITORY_LINKS = (
    "archive assignees blobs branches collaborators comments commits compare contents contributors "
    "deployments downloads events forks git git_commits git_refs git_tags hooks issue_comment "
    "issue_events issues keys labels languages merges milestones notifications pulls releases ssh "
    "stargazers statuses subscribers subscription svn tags teams trees"
)
_REPOSITORY_COUNTS = (
    "forks forks_count network_count open_issues open_issues_count size stargazers_count "
    "subscribers_count watchers watchers_count"
)


def _all(names: str, value) -> dict:
    return dict.fromkeys(names.split(), value)


def _links(url: str, names: str) -> dict:
    return {"url": url} | {f"{name}_url": f"{url}/{name}" for name in names.split()}


def _time(moment: datetime) -> str:
    return moment.strftime("%Y-%m-%dT%H:%M:%SZ")


def _identity(number: int) -> dict:
    return {"id": number, "node_id": f"node{number}"}


def _entry(entry: Entry) -> dict:
    return _identity(entry.id) | _all("created_at updated_at", _time(entry.created_at))


def api_root(state: State) -> str:
    return f"{state.api_url}/repos/{state.owner}/{state.name}"


def user(state: State, login: str) -> dict:
    return {
        **_identity(sum(login.encode())),
        **_links(f"{state.api_url}/users/{login}", _USER_LINKS),
        "login": login,
        "html_url": f"{state.url}/{login}",
        "type": "Bot" if login.endswith("[bot]") else "User",
        "gravatar_id": "",
        "site_admin": False,
    }


def repository(state: State, fork_owner: str | None = None) -> dict:
    owner = fork_owner or state.owner
    return {
        **_identity(2 if fork_owner else 1),
        **_links(f"{state.api_url}/repos/{owner}/{state.name}", _REPOSITORY_LINKS),
        **_all(_REPOSITORY_COUNTS, 0),
        **_all("description homepage language license mirror_url", None),
        **_all("archived disabled has_discussions has_downloads has_pages has_projects", False),
        **_all("has_wiki allow_rebase_merge", False),
        **_all("created_at updated_at pushed_at", "2026-01-01T00:00:00Z"),
        "name": state.name,
        "full_name": f"{owner}/{state.name}",
        "owner": user(state, owner),
        "html_url": f"{state.url}/{owner}/{state.name}",
        "clone_url": f"{state.url}/{owner}/{state.name}.git",
        "private": True,
        "fork": bool(fork_owner),
        "default_branch": state.default_branch,
        "has_issues": state.has_issues,
        "allow_merge_commit": "merge" in state.merge_methods,
        "allow_squash_merge": "squash" in state.merge_methods,
    }


def labels(state: State, item: Issue) -> list[dict]:
    shared = {"color": "ededed", "default": False, "description": "", "archived_at": None}
    shared |= {"archived_by": None, "url": f"{api_root(state)}/labels"}
    return [{**_identity(sum(name.encode())), **shared, "name": name} for name in item.labels]


def _conversation(state: State, item: Issue) -> dict:
    kind = "pull" if isinstance(item, Pull) else "issues"
    return {
        **_entry(item),
        **_all("assignee milestone", None),
        "number": item.number,
        "html_url": f"{state.web_url}/{kind}/{item.number}",
        "title": item.title,
        "body": item.body or None,
        "state": "open" if item.state == "open" else "closed",
        "user": user(state, item.author),
        "labels": labels(state, item),
        "locked": item.is_locked,
        "author_association": "NONE",
        "updated_at": _time(item.updated_at),
        "closed_at": None if item.state == "open" else _time(item.updated_at),
    }


def issue(state: State, item: Issue) -> dict:
    url = f"{api_root(state)}/issues/{item.number}"
    data = _conversation(state, item) | _links(url, "comments events labels repository")
    if isinstance(item, Pull):
        data["pull_request"] = _links(url, "diff html patch")
    return data | {"comments": len(item.comments)}


def listed_pull(state: State, item: Pull) -> dict:
    def end(ref: str, sha: str, fork_owner: str | None) -> dict:
        repo = repository(state, fork_owner)
        label = f"{repo['owner']['login']}:{ref}"
        return {"label": label, "ref": ref, "sha": sha, "repo": repo, "user": repo["owner"]}

    url = f"{api_root(state)}/pulls/{item.number}"
    related = "comments commits issue review_comment review_comments statuses"
    return {
        **_conversation(state, item),
        **_links(url, f"{related} diff patch"),
        "_links": _all(f"{related} html self", {"href": url}),
        "head": end(item.branch, item.head, item.author if item.fork else None),
        "base": end(item.base, item.base_sha, None),
        "draft": item.draft,
        "auto_merge": None,
        "merge_commit_sha": item.merge_commit,
        "merged_at": _time(item.updated_at) if item.state == "merged" else None,
    }


def pull(state: State, item: Pull) -> dict:
    mergeable = None
    if item.state == "open":
        mergeable = state.git.merged_tree(item.base_sha, item.head) is not None
    return {
        **listed_pull(state, item),
        **_all("additions changed_files commits deletions review_comments", 0),
        "comments": len(item.comments),
        "maintainer_can_modify": False,
        "mergeable": mergeable,
        "mergeable_state": {True: "clean", False: "dirty", None: "unknown"}[mergeable],
        "merged": item.state == "merged",
        "merged_by": user(state, item.merged_by) if item.merged_by else None,
    }


def comment(state: State, item: Comment) -> dict:
    links = _links(f"{api_root(state)}/issues/comments/{item.id}", "html")
    links["issue_url"] = f"{api_root(state)}/issues/{item.number}"
    edit = {"updated_at": _time(item.created_at + timedelta(minutes=1))} if item.is_edited else {}
    return {**_entry(item), **edit, **links, "user": user(state, item.author), "body": item.body}


def activity(state: State, item: Move, ref: str) -> dict:
    return {
        **_identity(item.id),
        "ref": ref,
        "before": item.before,
        "after": item.after,
        "timestamp": _time(item.created_at),
        "activity_type": "push",
        "actor": user(state, BOT),
    }


def review(state: State, item: Review) -> dict:
    return {
        **_identity(item.id),
        **_all("html_url pull_request_url", state.web_url),
        "_links": _all("html pull_request", {"href": state.web_url}),
        "user": user(state, item.author),
        "body": "",
        "state": item.state,
        "commit_id": item.commit,
        "author_association": "NONE",
    }


def status(state: State, item: Status) -> dict:
    return {
        **_entry(item),
        **_links(f"{api_root(state)}/statuses/{item.id}", "avatar"),
        "context": item.context,
        "state": item.state,
        "description": item.description,
        "target_url": None,
        "creator": user(state, BOT),
    }


def check_run(state: State, item: CheckRun, sha: str) -> dict:
    url = f"{api_root(state)}/check-runs/{item.id}"
    output = {"annotations_count": 0, "annotations_url": url} | _all("title summary text", None)
    return {
        **_identity(item.id),
        **_links(url, "html details"),
        **_all("app check_suite external_id started_at completed_at", None),
        "name": item.name,
        "head_sha": sha,
        "status": "completed" if item.conclusion else "in_progress",
        "conclusion": item.conclusion,
        "output": output,
        "pull_requests": [],
    }


def protection(rule: Protection | None) -> dict:
    """The part of classic protection that any reader sees."""
    classic = rule is not None and not rule.ruleset
    names = list(rule.checks) if classic else []
    checks = {"contexts": names, "checks": [{"context": name, "app_id": None} for name in names]}
    return {"enabled": classic, "required_status_checks": checks}


def branch(state: State, name: str, sha: str) -> dict:
    url = f"{api_root(state)}/commits/{sha}"
    nobody = _all("author committer", None)
    tip = state.git.repo[sha]
    tree = {"sha": str(tip.tree_id), "url": url}
    details = {**nobody, "comment_count": 0, "message": tip.message, "tree": tree, "url": url}
    parents = [{"sha": str(parent), "url": url} for parent in tip.parent_ids]
    commit = {"sha": sha, "node_id": sha, "commit": details, "parents": parents}
    return {
        "name": name,
        "commit": commit | nobody | _links(url, "html comments"),
        "_links": _all("html self", url),
        "protected": name in state.protections,
        "protection": protection(state.protections.get(name)),
        "protection_url": f"{api_root(state)}/branches/{name}/protection",
    }


def rules(rule: Protection | None) -> list[dict]:
    if rule is None or not rule.ruleset:
        return []
    reviews = {
        **_all("require_code_owner_review require_last_push_approval", False),
        "required_review_thread_resolution": False,
        "required_approving_review_count": rule.approvals,
        "dismiss_stale_reviews_on_push": rule.dismiss_stale,
    }
    checks = {
        "required_status_checks": [{"context": name} for name in rule.checks],
        "strict_required_status_checks_policy": False,
    }
    return [
        {"type": "pull_request", "parameters": reviews},
        {"type": "required_status_checks", "parameters": checks},
    ]
