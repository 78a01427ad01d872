import pytest

from tests.support.forge.scenes import (
    DEPOT,
    FLEET,
    clone,
    conflicts,
    gate_of,
    land,
    reword,
    text_on,
)
from tests.support.team import AGREEMENT, MEMO, NORTHWIND


@pytest.fixture
def two(hosted, fake, model):
    """Pull requests 1 and 2, which both create Northwind's page."""
    land(hosted, {"raw/agreement.md": AGREEMENT, "raw/fleet.md": FLEET})
    hosted.run("ingest", "--pr")
    return hosted


def test_review_by_number(two, fake):
    assert "40 lorries" in clone(two, fake, "fresh").run("review", "2").out
    fake.commit("topic", {"a.txt": "a"})
    assert "not a wikigate change" in two.run("review", fake.open_pull("topic").number, code=1).err


@pytest.mark.parametrize("method", ["merge", "squash"])
def test_merge_refreshes_records_the_person_and_tidies_up(two, fake, model, method):
    fake.merge_methods = {method}
    fake.protect("main", ["wikigate/gate"])
    two.run("merge", "1")
    two.run("merge", "#2")
    text = text_on(fake, "main", NORTHWIND)
    assert "90 days" in text and "40 lorries" in text
    assert "accepted by ada-reviewer" in fake.git.repo[fake.git.tip("main")].message
    assert "Nothing new" in two.run("ingest", "--pr").out
    assert len(model.asked("plan")) == len(fake.pulls) == 2
    assert [fake.git.tip(pull.branch) for pull in fake.pulls.values()] == [None, None]
    assert two.branches() == []


def test_the_button_works_again_after_a_refresh(two, fake):
    fake.protect("main", ["wikigate/gate"], approvals=1)
    fake.approve(1), fake.approve(2)
    fake.press_merge(1, method="squash")
    assert conflicts(fake, fake.pulls[2])
    two.run("refresh", "--pr")
    assert fake.git.tip(fake.pulls[2].branch) in fake.pulls[2].body
    fake.press_merge(2, method="squash")
    assert "40 lorries" in text_on(fake, "main", NORTHWIND)


def test_approved_branches_are_pushed_first(two, fake):
    land(two, {"raw/depot.md": DEPOT})
    two.run("ingest", "--pr")
    fake.approve(3)
    fake.press_merge(1)
    known = len(fake.calls("git push"))
    two.run("refresh", "--pr")
    first, second = (call.content for call in fake.calls("git push")[known:])
    assert b"wikigate/depot" in first and b"wikigate/fleet" not in first
    assert b"wikigate/fleet" in second


def test_merge_keeps_an_approval_that_a_push_would_dismiss(two, fake):
    fake.protect("main", ["wikigate/gate"], approvals=1, dismiss_stale=True)
    fake.approve(1)
    two.run("merge", "1")
    assert "approving review is required" in two.run("merge", "2", code=1).err
    fake.approve(2)
    two.run("merge", "2")


def test_merge_stops_at_a_failed_check_and_waits_for_a_running_one(two, fake, waits):
    fake.protect("main", ["spelling"])
    head = fake.pulls[1].head
    fake.add_check_run(head, "spelling", "failure")
    assert "spelling failed" in two.run("merge", "1", code=1).err
    fake.add_check_run(head, "spelling", None)
    route = "GET /commits/{ref}/check-runs"
    for action in (dict, dict, lambda: fake.add_check_run(head, "spelling", "success")):
        fake.before(route, action)
    two.run("merge", "1")
    assert 20 in waits


def test_merge_outlasts_a_pull_request_that_lags_behind_its_branch(two, fake):
    fake.fail("PUT /pulls/{pull_number}/merge", 409, {"message": "Head branch was modified."})
    two.run("merge", "1")
    assert fake.pulls[1].state == "merged"


def test_merge_shows_a_new_contradiction_first(two, fake):
    land(two, {"raw/memo.md": MEMO})
    two.run("ingest", "--pr")
    fake.press_merge(1)
    assert "contradicts" in two.run("merge", "3", "--model", "offline", code=1).err
    assert "wikigate: contradiction" in fake.pulls[3].labels
    two.run("merge", "3")


def test_reject_closes_and_says_why(two, fake):
    two.run("reject", "2", "--reason", "ask @eve, fixes #1")
    (comment,) = fake.pulls[2].comments
    assert fake.pulls[2].state == "closed" and "Rejected by Ada Reviewer" in comment.body
    assert "@eve" not in comment.body and "#1" not in comment.body
    assert "rejected by Ada Reviewer" in clone(two, fake, "fresh").run("ingest", "--pr").out


def test_undo_goes_to_the_owners(two, fake):
    two.set_contract(review={"owners": ["@maintainer", "@gone"]})
    land(two, {"notes.txt": "x"})
    fake.press_merge(1, method="squash")
    assert "would not ask @gone" in two.run("undo", "1").err
    assert "wikigate: deletion" in fake.pulls[3].labels
    assert fake.pulls[3].requested == ["maintainer"]
    fake.press_merge(3)
    assert "90 days" not in text_on(fake, "main", NORTHWIND)


@pytest.mark.parametrize("command", [("refresh", "--pr"), ("merge", "2")])
def test_a_reviewers_push_during_a_refresh_stands(two, fake, model, command):
    branch, verdicts, edits = fake.pulls[2].branch, model.default["verdicts"], []
    fake.press_merge(1)

    def edit_meanwhile(request):
        edits.append(reword(fake, branch, NORTHWIND, "owns 40", "has 40"))
        return verdicts(request)

    model.queued["verdicts"].append(edit_meanwhile)
    two.run(*command, code=int("merge" in command))
    assert [fake.git.tip(branch)] == edits and fake.pulls[2].state == "open"
    two.run("merge", "2")
    assert "has 40 lorries" in text_on(fake, "main", NORTHWIND)


def test_a_reviewers_false_edit_fails_the_status(two, fake):
    reword(fake, fake.pulls[2].branch, NORTHWIND, "owns 40", "owns 400")
    two.run("ingest", "--pr")
    assert gate_of(fake, fake.pulls[2]) == "failure" and "Do not merge" in fake.pulls[2].body
    two.run("merge", "2", code=1)
    assert fake.pulls[2].state == "open"


def test_a_collision_gets_one_comment_and_costs_no_model_call(two, fake, model):
    about = "What the sources say about"
    tip = reword(fake, fake.pulls[2].branch, NORTHWIND, about, "About")
    fake.press_merge(1)
    reword(fake, "main", NORTHWIND, about, "On")
    calls = len(model.requests)
    for _ in range(2):
        two.run("refresh", "--pr", code=1)
    assert len(model.requests) == calls
    (comment,) = fake.pulls[2].comments
    assert "collides" in comment.body and fake.pulls[2].head == tip


def test_drop_by_number_updates_the_review(two, fake):
    claims = [c for page in two.json("review", "2")["pages"] for c in page["claims"]]
    two.run("drop", "2", next(claim["id"] for claim in claims if "Leeds" in claim["text"]))
    assert "Leeds" not in text_on(fake, fake.pulls[2].branch, NORTHWIND)
    assert "dropped by Ada Reviewer" in fake.pulls[2].body


def test_a_pull_request_that_points_elsewhere_is_not_merged(two, fake):
    other = fake.commit("release", {"a.txt": "a"})
    fake.pulls[1].edit(base="release")
    assert "points at release" in two.run("merge", "1", code=1).err
    assert fake.git.tip("release") == other
