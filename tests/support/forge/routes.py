"""The REST routes, named as in GitHub's API description and relative to the repository."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from urllib.parse import unquote

from tests.support.forge import replies
from tests.support.forge.state import BOT, ApiError, Issue, Pull, State, Status, require_fit

NOT_ACCESSIBLE = "Resource not accessible by integration"


@dataclass
class Listing:
    """A reply to be paged. With `key`, the page goes under that key of `envelope`."""

    items: list
    render: Callable
    key: str | None = None
    envelope: dict = field(default_factory=dict)


# A handler takes the state, the query or JSON body, and the values in the path.
ROUTES: dict[str, tuple[re.Pattern, Callable, int]] = {}


def route(name: str, status: int = 200):
    def register(handler: Callable) -> Callable:
        ROUTES[name] = (re.compile(re.sub(r"\{\w+\}", "([^/]+)", name)), handler, status)
        return handler

    return register


def find_route(method: str, path: str) -> tuple[str, list[str]] | None:
    for name, (pattern, _, _) in ROUTES.items():
        if match := pattern.fullmatch(f"{method} {path or '/'}"):
            return name, [unquote(value) for value in match.groups()]
    return None


def _found(value):
    if value is None:
        raise ApiError(404, "Not Found")
    return value


def _pull(state: State, number: str) -> Pull:
    return _found(state.pulls.get(int(number)))


def _issue(state: State, number: str) -> Issue:
    if int(number) in state.pulls:
        return _pull(state, number)
    _require_issues(state)
    return _found(state.issues.get(int(number)))


def _require_issues(state: State) -> None:
    if not state.has_issues:
        raise ApiError(410, "Issues are disabled for this repo")


def _require_admin(state: State) -> None:
    if not state.token_is_admin:
        raise ApiError(403, NOT_ACCESSIBLE)


def _select(items, query: dict) -> list:
    wanted = query.get("state", "open")
    chosen = [i for i in items if wanted == "all" or (i.state == "open") == (wanted == "open")]
    order = "updated_at" if query.get("sort") == "updated" else "number"
    return sorted(chosen, key=lambda i: getattr(i, order), reverse=query.get("direction") != "asc")


def _edit(item: Issue, body: dict) -> Issue:
    changes = {key: body[key] for key in ("title", "body", "state") if key in body}
    if item.state == "merged":
        changes.pop("state", None)
    item.edit(**changes)
    return item


@route("GET /")
def get_repository(state, query):
    return replies.repository(state)


@route("GET /pulls")
def list_pulls(state, query):
    pulls = _select(state.pulls.values(), query)
    # As on GitHub, a filter without the owner is ignored.
    if ":" in (head := query.get("head", "")):
        pulls = [p for p in pulls if f"{p.author if p.fork else state.owner}:{p.branch}" == head]
    return Listing(pulls, replies.listed_pull)


@route("POST /pulls", 201)
def create_pull(state, body):
    if not state.actions_can_open_pulls:
        raise ApiError(403, "GitHub Actions is not permitted to create or approve pull requests.")
    pull = state.add_pull(body["head"], body["base"], body["title"], body.get("body"), BOT)
    return replies.pull(state, pull)


@route("GET /pulls/{pull_number}")
def get_pull(state, query, number):
    return replies.pull(state, _pull(state, number))


@route("PATCH /pulls/{pull_number}")
def edit_pull(state, body, number):
    return replies.pull(state, _edit(_pull(state, number), body))


@route("PUT /pulls/{pull_number}/merge")
def merge_pull(state, body, number):
    pull = _pull(state, number)
    if body.get("sha", pull.head) != pull.head:
        raise ApiError(409, "Head branch was modified. Review and try the merge again.")
    method = body.get("merge_method", "merge")
    sha = state.merge(pull, BOT, method, body.get("commit_title"), body.get("commit_message"))
    return {"sha": sha, "merged": True, "message": "Pull Request successfully merged"}


@route("GET /pulls/{pull_number}/reviews")
def list_reviews(state, query, number):
    return Listing(_pull(state, number).reviews, replies.review)


@route("POST /pulls/{pull_number}/requested_reviewers", 201)
def request_reviewers(state, body, number):
    pull = _pull(state, number)
    users, teams = body.get("reviewers", []), body.get("team_reviewers", [])
    if pull.author in users:
        raise ApiError(422, "Review cannot be requested from pull request author.")
    if set(users) - state.collaborators.keys() or set(teams) - state.teams:
        raise ApiError(422, "Reviews may only be requested from collaborators.")
    pull.edit(requested=list(dict.fromkeys([*pull.requested, *users, *teams])))
    return replies.listed_pull(state, pull)


@route("GET /issues")
def list_issues(state, query):
    items = [*state.pulls.values(), *(state.issues.values() if state.has_issues else ())]
    labels = set(filter(None, query.get("labels", "").split(",")))
    return Listing([i for i in _select(items, query) if labels <= set(i.labels)], replies.issue)


@route("POST /issues", 201)
def create_issue(state, body):
    _require_issues(state)
    issue = Issue(number=state.next_number(), title=body["title"], body=body["body"], author=BOT)
    issue.edit(labels=body.get("labels", []))
    state.issues[issue.number] = issue
    return replies.issue(state, issue)


@route("PATCH /issues/{issue_number}")
def edit_issue(state, body, number):
    return replies.issue(state, _edit(_issue(state, number), body))


@route("POST /issues/{issue_number}/labels")
def add_labels(state, body, number):
    item = _issue(state, number)
    item.edit(labels=list(dict.fromkeys([*item.labels, *body["labels"]])))
    return replies.labels(state, item)


@route("DELETE /issues/{issue_number}/labels/{name}")
def remove_label(state, body, number, name):
    item = _issue(state, number)
    if name not in item.labels:
        raise ApiError(404, "Label does not exist")
    item.edit(labels=[label for label in item.labels if label != name])
    return replies.labels(state, item)


@route("GET /issues/comments")
def list_all_comments(state, query):
    comments = [c for item in (state.pulls | state.issues).values() for c in item.comments]
    comments.sort(key=lambda comment: comment.id, reverse=query.get("direction") == "desc")
    return Listing(comments, replies.comment)


@route("GET /issues/{issue_number}/comments")
def list_comments(state, query, number):
    return Listing(_issue(state, number).comments, replies.comment)


@route("POST /issues/{issue_number}/comments", 201)
def create_comment(state, body, number):
    if _issue(state, number).is_locked:
        raise ApiError(403, "Unable to create comment because issue is locked.")
    return replies.comment(state, _issue(state, number).add_comment(BOT, body["body"]))


@route("POST /statuses/{sha}", 201)
def create_status(state, body, sha):
    if sha not in state.git.repo:
        raise ApiError(422, f"No commit found for SHA: {sha}")
    require_fit("description", body.get("description"), 140)
    status = Status(body.get("context", "default"), body["state"], body.get("description", ""))
    state.statuses[sha][status.context] = status
    return replies.status(state, status)


@route("GET /commits/{ref}/status")
def combined_status(state, query, sha):
    statuses = list(state.statuses[sha].values())
    states = {status.state for status in statuses}
    overall = "success" if states == {"success"} else "pending"
    envelope = {
        "state": "failure" if states & {"failure", "error"} else overall,
        "sha": sha,
        "repository": replies.repository(state),
        "url": f"{replies.api_root(state)}/commits/{sha}/status",
        "commit_url": f"{replies.api_root(state)}/commits/{sha}",
    }
    return Listing(statuses, replies.status, "statuses", envelope)


@route("GET /commits/{ref}/check-runs")
def list_check_runs(state, query, sha):
    return Listing(state.check_runs[sha][::-1], partial(replies.check_run, sha=sha), "check_runs")


@route("GET /collaborators/{username}/permission")
def get_permission(state, query, login):
    permission = state.collaborators.get(login, "none")
    user = replies.user(state, login) | {"role_name": permission}
    return {"permission": permission, "role_name": permission, "user": user}


@route("GET /actions/permissions/workflow")
def get_workflow_permissions(state, query):
    _require_admin(state)
    allowed = state.actions_can_open_pulls
    return {"default_workflow_permissions": "read", "can_approve_pull_request_reviews": allowed}


@route("POST /actions/workflows/{workflow_id}/dispatches", 204)
def dispatch_workflow(state, body, workflow):
    tree = state.git.repo[_found(state.git.tip(body["ref"]))].tree
    if f".github/workflows/{workflow}" not in tree:
        raise ApiError(404, "Not Found")
    state.dispatches.append(workflow)
    return b""


@route("GET /activity")
def list_activity(state, query):
    return Listing(state.moves[query["ref"]][::-1], partial(replies.activity, ref=query["ref"]))


@route("GET /branches/{branch}")
def get_branch(state, query, name):
    return replies.branch(state, name, _found(state.git.tip(name)))


@route("GET /branches/{branch}/protection")
def get_protection(state, query, name):
    _require_admin(state)
    rule = state.protections.get(name)
    if rule is None or rule.ruleset:
        raise ApiError(404, "Branch not protected")
    reviews = {
        "dismiss_stale_reviews": rule.dismiss_stale,
        "require_code_owner_reviews": False,
        "required_approving_review_count": rule.approvals,
    }
    return replies.protection(rule) | {"required_pull_request_reviews": reviews}


@route("GET /rules/branches/{branch}")
def list_rules(state, query, name):
    return Listing(replies.rules(state.protections.get(name)), lambda _, rule: rule)
