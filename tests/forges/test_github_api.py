from dataclasses import replace

import pytest

from tests.support.forge import ApiError
from wikigate.errors import RefusedError
from wikigate.forges.github.api import BODY_LIMIT, GitHub
from wikigate.forges.github.models import (
    FailingChecks,
    MergeResult,
    Review,
    Settings,
)

MERGE = "PUT /pulls/{pull_number}/merge"


def propose(fake, github, name="a", files=None):
    fake.commit(f"wikigate/{name}", files or {name: "text"})
    return github.open_pull(f"wikigate/{name}", "main", "Pull title", "Fixes #99")


@pytest.fixture
def pull(fake, github):
    return propose(fake, github)


def test_life_of_a_pull_request(fake, github, pull):
    assert (pull.url, pull.state, pull.from_fork) == (f"{fake.web_url}/pull/1", "open", False)
    assert (pull.branch, pull.base, pull.head) == ("wikigate/a", "main", fake.git.tip("wikigate/a"))
    assert github.open_pull("wikigate/a", "main", "Again", "Again") == pull
    updated = github.update_pull(1, "t" * 300, "")
    assert (len(updated.title), updated.body) == (256, "")
    head = fake.commit("wikigate/a", {"more": "text"})
    assert github.pull(1).head == head == str(fake.git.repo.references["refs/pull/1/head"].target)
    assert github.close_pull(1).state == "closed"
    github.open_pull("wikigate/a", "main", "Again", "Again")
    fake.press_merge(2, by="maintainer")
    assert [pull.state for pull in github.closed_pulls()] == ["merged", "closed"]


def test_empty_or_oversized_pull_request_is_refused(fake, github, pull):
    fake.git.point("refs/heads/empty", fake.git.tip("main"))
    with pytest.raises(RefusedError, match="No commits between main and empty"):
        github.open_pull("empty", "main", "Title", "Body")
    with pytest.raises(RefusedError, match="body is too long"):
        github.update_pull(1, "Title", "x" * (BODY_LIMIT + 1))


def test_forks_branch_of_the_same_name_is_not_ours(fake, github):
    fake.commit("wikigate/a", {"a": "text"})
    fake.open_pull("wikigate/a", by="stranger", fork=True)
    assert [(p.from_fork, p.author) for p in github.open_pulls()] == [(True, "stranger")]


def test_deleted_account_and_fork(fake, github, pull):
    data = fake.requests[-1].response.body
    fake.fail("GET /pulls", 200, [data | {"user": None, "head": data["head"] | {"repo": None}}])
    assert [(p.from_fork, p.author) for p in github.open_pulls()] == [(True, "ghost")]


def test_lists_are_paged_and_closed_ones_lazily(fake, github):
    fake.page_size = 2
    for name in "abcde":
        propose(fake, github, name)
    assert [pull.number for pull in github.open_pulls()] == [1, 2, 3, 4, 5]
    for number in (2, 5, 1):
        fake.close(number)
    fake.delete_branch("wikigate/c")
    fake.requests.clear()
    closed = github.closed_pulls()
    assert (next(closed).number, len(fake.requests)) == (3, 1)
    assert [pull.number for pull in closed] == [1, 5, 2]


def test_labels_are_written_only_when_different(fake, github, pull):
    fake.pulls[1].labels = ["urgent", "wiki: old/one?", "Wiki: kept"]
    github.set_labels(github.pull(1), ["wiki: kept", "wiki: new"], "wiki:")
    assert fake.pulls[1].labels == ["urgent", "Wiki: kept", "wiki: new"]
    fake.requests.clear()
    github.set_labels(github.pull(1), ["wiki: kept", "wiki: new"], "wiki:")
    assert fake.writes == []


def test_statuses_and_check_runs(fake, github, pull):
    fake.page_size = 2
    github.set_status(pull.head, "failure", "", "gate")
    github.set_status(pull.head, "success", "🎉" + "x" * 200, "gate")
    github.set_status(pull.head, "error", "", "scan")
    github.set_status(pull.head, "pending", "", "deploy")
    assert fake.statuses[pull.head]["gate"].description == "x" * 139 + "…"
    assert github.failing_checks(pull.head) == FailingChecks(("scan",), ("deploy",))
    runs = [("tests", "cancelled"), ("tests", "success"), ("docs", "skipped"), ("build", None)]
    for name, conclusion in [*runs, ("gate", "timed_out")]:
        fake.add_check_run(pull.head, name, conclusion)
    assert github.failing_checks(pull.head) == FailingChecks(("gate", "scan"), ("build", "deploy"))


@pytest.mark.parametrize(("allowed", "parents"), [({"merge", "squash"}, 2), ({"squash"}, 1)])
def test_merge_commit_holds_no_pull_request_text(fake, github, pull, allowed, parents):
    fake.merge_methods = allowed
    fake.commit("main", {"other": "text"})
    result = github.merge_pull(1, pull.head, "Add a source")
    assert result == MergeResult("merged", fake.git.tip("main"))
    commit = fake.git.repo[result.commit]
    assert commit.message == f"Add a source\n\nPull request #1 at {pull.head}."
    assert len(commit.parents) == parents
    assert {entry.name for entry in commit.tree} == {"README.md", "a", "other"}


def test_merge_method_that_turns_out_refused_gives_way(fake, github, pull):
    github.default_branch()
    fake.merge_methods = {"squash"}
    assert github.merge_pull(1, pull.head, "Add").outcome == "merged"
    assert [call.json["merge_method"] for call in fake.calls(MERGE)] == ["merge", "squash"]


def test_merge_survives_a_moving_base_and_a_lost_answer(fake, github, pull):
    fake.fail(MERGE, 405, {"message": "Base branch was modified. Review and try the merge again."})
    fake.drop_reply(MERGE)
    assert github.merge_pull(1, pull.head, "Add") == MergeResult("merged", fake.git.tip("main"))


def test_moved_head_conflict_and_closing_stop_a_merge(fake, github, pull):
    head = fake.commit("wikigate/a", {"a": "edited"})
    assert github.merge_pull(1, pull.head, "Add").outcome == "head_moved"
    base = fake.commit("main", {"a": "conflicting"})
    blocked = MergeResult("blocked", reason="Pull Request is not mergeable")
    assert github.merge_pull(1, head, "Add") == blocked
    with pytest.raises(ApiError, match="not mergeable"):
        fake.press_merge(1)
    fake.close(1)
    assert github.merge_pull(1, head, "Add") == blocked
    assert fake.git.tip("main") == base


def test_branch_protection(fake, github, pull):
    fake.protect("main", checks=["gate"], approvals=1, dismiss_stale=True)
    fake.approve(1)
    head = fake.commit("wikigate/a", {"a": "edited"})
    fake.approve(1, by="reader")
    assert github.reviews(1) == [
        Review("reviewer", "dismissed"),
        Review("reader", "approved"),
    ]
    assert "approving review is required" in github.merge_pull(1, head, "Add").reason
    fake.approve(1)
    assert '"gate" is expected' in github.merge_pull(1, head, "Add").reason
    github.set_status(head, "success", "Fine", "gate")
    assert github.merge_pull(1, head, "Add").outcome == "merged"


def test_comments_and_permissions(fake, github, pull):
    fake.comment(1, "/wiki merge")
    reply = github.comment(1, "Merged.")
    person, bot = github.comments(1)
    assert (person.author, person.body, person.is_bot) == ("reviewer", "/wiki merge", False)
    assert (bot, bot.is_bot) == (reply, True)
    logins = ["maintainer", "reviewer", "reader", "stranger", "a/b"]
    assert list(map(github.may_write, logins)) == [True, True, False, False, False]
    fake.fail("GET /collaborators/{username}/permission", 404)
    assert github.may_write("ghost") is None


def test_many_threads_take_two_calls_unless_comments_are_old(fake, github):
    for name in "abcd":
        github.set_labels(propose(fake, github, name), ["wiki"], "wiki")
    for number in (1, *[2] * 97, 1, 3, 3):
        fake.comment(number, "Hello")
    expected = {number: github.comments(number) for number in fake.pulls}
    fake.requests.clear()
    assert github.threads(fake.pulls, "wiki") == expected
    assert [call.path.partition("/issues")[2] for call in fake.requests] == [
        "/comments",
        "",
        "/1/comments",
    ]


def test_unknown_reviewers_do_not_stop_the_others(fake, github, pull):
    fake.teams = {"editors"}
    unknown = ["@stranger", "@acme/absent", "person@example.com"]
    assert github.request_reviewers(1, [*unknown, "@reviewer", "@acme/editors"]) == unknown
    assert fake.pulls[1].requested == ["reviewer", "editors"]


def test_status_issue(fake, github, pull):
    github.set_labels(pull, ["status"], "status")
    assert github.find_issue("status") is None
    issue = github.create_issue("Status", "Two pending", "status")
    assert github.find_issue("status") == issue
    closed = github.update_issue(issue.number, "None pending", "closed")
    assert closed == replace(issue, body="None pending", state="closed")
    assert github.find_issue("status") == closed
    fake.has_issues = False
    assert github.find_issue("status") is None
    assert github.create_issue("Status", "", "status") is None
    assert github.update_issue(issue.number, "", "open") is None


def test_settings_say_what_the_token_can_see(fake, github):
    assert github.settings("main") == Settings(True, None, (), False)
    assert github.settings("absent") == Settings(True, None, None, None)
    fake.protect("main", checks=["gate"], dismiss_stale=True)
    reader = GitHub(replace(fake.address, token=fake.read_token))
    assert reader.settings("main") == Settings(False, None, ("gate",), None)
    fake.token_is_admin, fake.actions_can_open_pulls = True, False
    assert github.settings("main") == Settings(True, False, ("gate",), True)


@pytest.mark.parametrize("dismiss", [False, True])
def test_settings_from_a_ruleset(fake, github, dismiss):
    fake.commit("docs/live", {"a": "text"})
    fake.protect("docs/live", checks=["gate"], dismiss_stale=dismiss, ruleset=True)
    assert github.settings("docs/live") == Settings(True, None, ("gate",), dismiss)
