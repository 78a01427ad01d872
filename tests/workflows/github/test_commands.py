import pytest

from tests.support.forge.scenes import (
    DEPOT,
    FLEET,
    claim_in,
    conflicts,
    land,
    open_pulls,
    pull_for,
    replies_on,
    reword,
    text_on,
)
from tests.support.model import Reply, plan
from tests.support.team import AGREEMENT, MEMO, NORTHWIND, page


@pytest.fixture
def fleet(hosted, runner, fake, model):
    land(hosted, {"raw/fleet.md": FLEET})
    runner.run()
    return fake.pulls[1]


def test_drop_and_keep_are_each_answered_once(fleet, runner, fake):
    leeds = claim_in(fleet, "Leeds")
    fake.comment(1, f"/wiki drop {leeds}\n\nSent from my phone")
    runner.run(), runner.run()
    assert "Leeds" not in text_on(fake, fleet.branch, NORTHWIND)
    assert "dropped by reviewer" in fleet.body and len(replies_on(fleet)) == 1
    fake.comment(1, f"/WIKI keep `[{leeds}]`")
    runner.job("all")
    assert "Leeds" in text_on(fake, fleet.branch, NORTHWIND) and len(replies_on(fleet)) == 2


def test_revise_asks_the_model_while_planning(fleet, runner, fake, model):
    model.queued["plan"].append(
        plan(page("Northwind Freight", (2, "Northwind Freight has 40 lorries.")))
    )
    fake.comment(1, "/wiki revise Keep only\nthe fleet's size.")
    runner.run()
    assert "Keep only the fleet's size." in model.asked("plan")[-1].text
    assert "has 40 lorries" in text_on(fake, fleet.branch, NORTHWIND)


def test_what_is_not_a_writers_command_changes_nothing(fleet, runner, fake):
    head = fleet.head
    fake.commit("wikigate/theirs", {"a.txt": "a"})
    fork = fake.open_pull("wikigate/theirs", by="stranger", fork=True)
    fake.comment(fork.number, "/wiki merge")
    fake.comment(1, "/wiki merge", by="other[bot]")
    fake.comment(1, "Should I write /wiki merge here?")
    fake.comment(1, "/wikipedia")
    runner.run()
    assert replies_on(fleet) == replies_on(fork) == []
    fake.comment(1, "/wiki merge", by="reader")
    fake.comment(1, "/wiki merge", by="maintainer").is_edited = True
    for text in ("merge later?", "close #1 @eve", "drop 0000", "drop", "keep a\n/wiki merge"):
        fake.comment(1, f"/wiki {text}")
    runner.run(), runner.run()
    (reply,) = replies_on(fleet)
    assert reply.count("wikigate answers") == 7 and reply.count("one to a comment") == 3
    assert "write access to this" in reply and "was edited" in reply and "no claim with" in reply
    assert "@eve" not in reply and "#1" not in reply
    assert (fleet.state, fleet.head) == ("open", head)


def test_an_outsider_cannot_mark_a_command_as_answered(fleet, runner, fake):
    command = fake.comment(1, "/wiki merge")
    fake.comment(1, f"<!-- wikigate answers {command.id} -->", by="stranger")
    assert runner.run().outputs["merged"] == [f"{fake.web_url}/pull/1"]


@pytest.mark.parametrize(("in_one_step", "count"), [(False, 4), (True, 3)])
def test_merges_in_a_row_all_land(hosted, runner, fake, model, in_one_step, count):
    towns = [f"Town{letter}" for letter in "ABCDEFGHIJ"[:count]]
    land(hosted, {f"raw/{t}.md": f"Northwind Freight serves {t}.\n" for t in towns})
    run = (lambda: runner.job("all")) if in_one_step else runner.run
    fake.protect("main", ["wikigate/gate"], approvals=1)
    run()
    for number in range(count, 0, -1):
        fake.approve(number)
        fake.comment(number, "/wiki merge")
    run()
    text = text_on(fake, "main", NORTHWIND)
    assert [text.count(f"serves {town}.") for town in towns] == [1] * count
    assert [len(replies_on(pull)) for pull in fake.pulls.values()] == [1] * count
    assert open_pulls(fake) == []
    records = fake.git.repo[fake.git.tip("main")].tree["wiki/.changes"]
    assert not any(b"rules alone" in record.data for record in records)
    merges = [fake.git.repo[pull.merge_commit].message for pull in fake.pulls.values()]
    assert all("accepted by reviewer" in message for message in merges)


def test_a_run_that_merges_also_refreshes_and_ingests(hosted, runner, fake, model):
    hosted.set_contract(limits={"open_changes": 2})
    land(hosted, {"raw/a.md": FLEET, "raw/b.md": DEPOT, "raw/c.md": "Halden Foods sells soup.\n"})
    runner.run()
    fake.comment(1, "/wiki merge")
    job = runner.run()
    assert len(job.outputs["merged"]) == len(job.outputs["opened"]) == 1 and not fake.dispatches
    assert [conflicts(fake, pull) for pull in open_pulls(fake)] == [False, False]


@pytest.mark.parametrize(
    ("is_edit_first", "old", "new"),
    [(True, "owns 40", "has 40"), (False, "owns 40", "has 40"), (False, "What the", "All the")],
)
def test_merge_takes_only_what_was_there(fleet, runner, fake, is_edit_first, old, new):
    steps = [
        lambda: reword(fake, fleet.branch, NORTHWIND, old, new),
        lambda: fake.comment(1, "/wiki merge"),
    ]
    for step in steps if is_edit_first else reversed(steps):
        step()
    runner.run()
    assert fleet.state == ("merged" if is_edit_first else "open")
    assert ("edited after your comment" in replies_on(fleet)[0]) != is_edit_first


@pytest.mark.parametrize(
    ("dropper", "subject", "state"),
    [("reviewer", None, "merged"), ("maintainer", None, "open"), ("reviewer", "typo", "open")],
)
def test_merge_may_follow_ones_own_drop(fleet, runner, fake, dropper, subject, state):
    fake.comment(1, f"/wiki drop {subject or claim_in(fleet, 'Leeds')}", by=dropper)
    fake.comment(1, "/wiki merge")
    runner.run()
    assert fleet.state == state
    assert state == "open" or "Leeds" not in text_on(fake, "main", NORTHWIND)


def test_a_new_contradiction_stops_a_merge_until_it_is_read(hosted, runner, fake, monkeypatch):
    monkeypatch.setenv("WIKIGATE_MODEL", "offline")
    land(hosted, {"raw/agreement.md": AGREEMENT, "raw/memo.md": MEMO})
    runner.run()
    memo = pull_for(fake, "memo")
    fake.comment(pull_for(fake, "agreement").number, "/wiki merge")
    fake.comment(memo.number, "/wiki merge")
    runner.run()
    assert memo.state == "open" and "contradicts" in replies_on(memo)[0]
    fake.comment(memo.number, f"/wiki prefer {claim_in(memo, '60 days')}")
    fake.comment(memo.number, "/wiki merge")
    runner.run()
    assert memo.state == "merged" and "prefer" in memo.body


def test_a_collision_is_explained_and_holds_up_no_other_merge(hosted, runner, fake, model):
    land(hosted, {"raw/a.md": AGREEMENT, "raw/b.md": FLEET, "raw/c.md": DEPOT})
    runner.run()
    about = "description: "
    reword(fake, fake.pulls[2].branch, NORTHWIND, about, f"{about}A haulier. ")
    fake.press_merge(1)
    reword(fake, "main", NORTHWIND, about, f"{about}A carrier. ")
    fake.comment(2, "/wiki merge"), fake.comment(3, "/wiki merge")
    runner.run(), runner.run()
    assert ["collides" in reply for reply in replies_on(fake.pulls[2])] == [True, True]
    assert [pull.number for pull in open_pulls(fake)] == [2]


def test_protection_has_the_last_word(fleet, runner, fake):
    fake.protect("main", approvals=1)
    fake.comment(1, "/wiki merge")
    runner.run()
    fake.approve(1)
    runner.run()
    assert fleet.state == "open" and "approving review is required" in replies_on(fleet)[0]


@pytest.mark.parametrize("is_refused", [False, True])
def test_an_amendment_that_does_not_arrive_says_so(fleet, runner, fake, is_refused):
    fake.comment(1, f"/wiki drop {claim_in(fleet, 'Leeds')}")
    runner.plan()
    if is_refused:
        fake.reject_pushes("wikigate/*")
    else:
        reword(fake, fleet.branch, NORTHWIND, "owns 40", "has 40")
    runner.job("publish", code=int(is_refused))
    assert "Not done" in replies_on(fleet)[0] and "Leeds" in text_on(fake, fleet.branch, NORTHWIND)


def test_retry_on_the_status_issue(hosted, runner, fake, model):
    land(hosted, {"raw/fleet.md": FLEET})
    model.queued["plan"] += [Reply("not JSON")] * 9
    for _ in range(3):
        runner.run(code=3)
    (issue,) = fake.issues.values()
    assert "Failed (1)" in issue.body
    fake.comment(issue.number, "/wiki retry")
    runner.run()
    assert "proposed 1 change" in replies_on(issue)[0] and issue.state == "closed"
    fake.close(open_pulls(fake)[0].number)
    fake.comment(issue.number, "/wiki retry raw/fleet.md")
    runner.run()
    assert len(open_pulls(fake)) == 1


def test_a_conversation_that_takes_no_answer_holds_up_no_other(hosted, runner, fake, model):
    land(hosted, {"raw/a.md": FLEET, "raw/b.md": DEPOT, "raw/c.md": "Halden Foods sells soup.\n"})
    runner.run()
    fake.comment(1, "/wiki merge"), fake.comment(2, "/wiki merge", by="stranger")
    fake.comment(3, "/wiki merge")
    fake.pulls[1].is_locked = True
    fake.fail("POST /issues/{issue_number}/comments", 403, {"message": "Commenting is disabled"})
    runner.plan()
    assert "Commenting is disabled" in runner.job("publish", code=2).summary
    assert [pull.state for pull in fake.pulls.values()] == ["open", "open", "merged"]


def test_a_revision_pushed_but_never_answered_is_not_made_again(fleet, runner, fake, model):
    fake.comment(fleet.number, "/wiki revise Be brief.")
    fake.fail("POST /issues/{issue_number}/comments", times=99)
    runner.job("all", code=3)
    fake.mend()
    head, calls = fleet.head, len(model.requests)
    runner.run()
    assert (fleet.head, len(model.requests)) == (head, calls)
    assert ["Done." in reply for reply in replies_on(fleet)] == [True]
    fake.comment(fleet.number, "/wiki revise Be brief.")
    runner.run()
    assert len(model.requests) > calls
