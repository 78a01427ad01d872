from dataclasses import replace

import pytest

from tests.support.forge import FakeGitHub
from wikigate.errors import RefusedError, ServiceError, UsageError
from wikigate.forges.github import pacing
from wikigate.forges.github.api import GitHub


@pytest.fixture
def pull(fake):
    fake.commit("first", {"a": "1"})
    fake.commit("second", {"b": "1"})
    return fake.open_pull("first")


def test_api_version_is_pinned(fake, github):
    assert github.default_branch() == "main"
    assert fake.requests[0].headers["X-GitHub-Api-Version"] == "2022-11-28"


@pytest.mark.parametrize(("status", "body"), [(502, b"<html>"), (200, b"<html>")])
def test_bad_answers_are_retried_then_reported(fake, github, waits, status, body):
    fake.fail("GET /pulls", status, body, times=7)
    with pytest.raises(ServiceError, match="4 attempts"):
        github.open_pulls()
    assert waits == [1, 2, 4]
    assert github.open_pulls() == []


CREATIONS = {
    "POST /pulls": (
        lambda github, pull: github.open_pull("second", "main", "Title", "Body"),
        lambda fake, pull: len(fake.pulls) - 1,
    ),
    "POST /issues/{issue_number}/comments": (
        lambda github, pull: github.comment(pull.number, "Done.\n"),
        lambda fake, pull: len(pull.comments),
    ),
    "POST /issues": (
        lambda github, pull: github.create_issue("Status", "Body", "status"),
        lambda fake, pull: len(fake.issues),
    ),
    "POST /statuses/{sha}": (
        lambda github, pull: github.set_status(pull.head, "success", "Fine", "gate"),
        lambda fake, pull: len(fake.statuses[pull.head]),
    ),
}


@pytest.mark.parametrize("route", CREATIONS)
@pytest.mark.parametrize(("fault", "sent"), [("drop_reply", 1), ("fail", 2)])
def test_post_is_sent_again_only_if_it_did_not_arrive(fake, github, pull, route, fault, sent):
    create, count = CREATIONS[route]
    getattr(fake, fault)(route)
    create(github, pull)
    assert (len(fake.calls(route)), count(fake, pull)) == (sent, 1)


def test_earlier_identical_comment_does_not_pass_for_a_lost_one(fake, github, pull):
    github.comment(pull.number, "Blocked.")
    fake.comment(pull.number, "/wiki merge")
    fake.fail("POST /issues/{issue_number}/comments")
    github.comment(pull.number, "Blocked.")
    assert [comment.body for comment in pull.comments] == ["Blocked.", "/wiki merge", "Blocked."]


def test_rate_limits_are_waited_out(fake, github, waits):
    fake.rate_limit(retry_after=7)
    fake.fail("*", 429, times=2)
    assert github.open_pulls() == []
    assert waits == [7, 120, 240]


def exhaust(fake, seconds):
    reset = str(int(pacing.time.time()) + seconds)
    headers = {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": reset}
    fake.fail("*", 403, {"message": "API rate limit exceeded for installation"}, headers)


def test_hourly_limit_is_waited_for_only_when_near(fake, github, waits):
    exhaust(fake, 30)
    github.open_pulls()
    assert waits == [pytest.approx(30.5, abs=0.5)]
    exhaust(fake, 1830)
    with pytest.raises(ServiceError, match="Try again in 31 min"):
        github.open_pulls()
    assert len(waits) == 1


def test_rate_limit_that_never_lifts(fake, github):
    fake.rate_limit(times=9)
    with pytest.raises(ServiceError, match="rate limit"):
        github.open_pulls()
    assert len(fake.requests) == 4


def test_clients_share_one_allowance_of_writes(fake, pull, waits):
    for _ in range(75):
        GitHub(fake.address).set_status(pull.head, "success", "", "gate")
    assert waits == []
    GitHub(fake.address).set_status(pull.head, "success", "", "gate")
    assert waits == [60]


def test_paced_writes_stay_under_both_of_githubs_limits(waits):
    moments = []
    for _ in range(1500):
        pacing.take_turn("anywhere", pacing.WRITES)
        moments.append(sum(waits))
    for calls, seconds in ((80, 60), (500, 3600)):
        assert min(b - a for a, b in zip(moments, moments[calls:], strict=False)) >= seconds


def test_next_page_on_another_host_is_not_followed(fake, github):
    with FakeGitHub() as other:
        fake.fail("GET /pulls", 200, [], {"Link": f'<{other.api_url}/more>; rel="next"'})
        with pytest.raises(UsageError, match="GITHUB_API_URL"):
            github.open_pulls()
        assert other.requests == []


@pytest.mark.parametrize(
    ("route", "scope"),
    [
        ("POST /pulls", "pull-requests: write"),
        ("POST /issues/{issue_number}/comments", "pull-requests: write"),
        ("POST /issues", "issues: write"),
        ("POST /statuses/{sha}", "statuses: write"),
    ],
)
def test_missing_scope_is_named(fake, pull, route, scope):
    with pytest.raises(UsageError, match=f"`{scope}`"):
        CREATIONS[route][0](GitHub(replace(fake.address, token=fake.read_token)), pull)


def test_other_refusals_name_the_fix(fake, github, pull):
    with pytest.raises(UsageError, match="Set GITHUB_TOKEN"):
        GitHub(replace(fake.address, token="expired")).open_pulls()
    with pytest.raises(UsageError, match="GITHUB_REPOSITORY"):
        GitHub(replace(fake.address, name="absent")).open_pulls()
    with pytest.raises(RefusedError, match="pulls/99"):
        github.pull(99)
    fake.actions_can_open_pulls = False
    with pytest.raises(UsageError, match="Allow GitHub Actions to create and approve"):
        github.open_pull("second", "main", "Title", "Body")


def test_details_of_every_shape_are_shown_without_the_token(fake, github):
    errors = [f"echo\n{fake.token}", {"field": "head", "code": "invalid"}, {"message": "Third"}]
    fake.fail("GET /pulls", 422, {"message": "Validation Failed", "errors": errors})
    with pytest.raises(RefusedError, match=r"Failed: echo \[token\]: head is invalid: Third"):
        github.open_pulls()


def test_a_reply_that_is_no_list_is_reported(fake, github):
    fake.fail("GET /pulls", 200, {"message": "Sign in to this network."})
    with pytest.raises(ServiceError, match="is not a list"):
        github.open_pulls()
