import re

import pytest

from tests.support.forge.scenes import DEPOT, FLEET, clone, gate_of, land, open_pulls, text_on
from tests.support.team import AGREEMENT, MEMO, page
from wikigate.forges.state import Span
from wikigate.workflows.github.marker import Marker
from wikigate.workflows.standing.workspace import Workspace


@pytest.fixture
def pending(hosted, model):
    land(hosted, {"raw/agreement.md": AGREEMENT})
    return hosted


def test_a_pull_request_has_its_review_labels_and_status(pending, fake):
    base = fake.git.tip("main")
    result = pending.json("ingest", "--pr")
    (pull,) = open_pulls(fake)
    assert result["pull_requests"] == {pull.branch: f"{fake.web_url}/pull/1"}
    assert (pull.title, pull.labels) == ("Ingest Freight agreement", ["wikigate"])
    assert "90 days" in pull.body and f"/blob/{pull.head}/wiki/.evidence/" in pull.body
    assert gate_of(fake, pull) == "success"
    assert (fake.git.tip("main"), fake.pushes) == (base, 3)


def test_a_second_run_writes_nothing_from_any_clone(pending, fake, model):
    pending.run("ingest", "--pr")
    before = len(fake.writes), fake.pushes, len(model.requests)
    for team in (pending, clone(pending, fake, "fresh")):
        team.run("ingest", "--pr")
        team.run("refresh", "--pr")
    assert (len(fake.writes), fake.pushes, len(model.requests)) == before


def test_a_dry_run_writes_nothing(pending, fake):
    pushes = fake.pushes
    assert "90 days" in pending.run("ingest", "--pr", "--dry-run").out
    assert (fake.writes, fake.pushes) == ([], pushes)


def test_apply_opens_only_its_own_change(pending, fake, tmp_path):
    land(pending, {"raw/depot.md": DEPOT})
    pending.apply("raw/depot.md", page("Bergen Depot", (2, DEPOT.strip())))
    plan = tmp_path / "own.yaml"
    claim = "{lines: [6], text: Halden Foods makes chilled ready meals.}"
    halden = f"{{title: Halden Foods, type: Entity, claims: [{claim}]}}"
    plan.write_text(f"source: raw/agreement.md\npages: [{halden}]")
    pending.run("apply", "--pr", plan)
    pending.run("apply", "--pr", plan)
    assert [pull.title for pull in fake.pulls.values()] == ["Ingest Freight agreement"]


def test_a_fresh_clone_opens_what_was_only_pushed(pending, fake, model):
    fake.actions_can_open_pulls = False
    assert "Allow GitHub Actions to create" in pending.run("ingest", "--pr", code=2).err
    fake.actions_can_open_pulls, calls = True, len(model.requests)
    clone(pending, fake, "fresh").run("ingest", "--pr")
    assert [pull.labels for pull in open_pulls(fake)] == [["wikigate"]]
    assert len(model.requests) == calls


def test_a_token_that_cannot_set_statuses_still_opens_pull_requests(pending, fake):
    fake.fail("POST /statuses/{sha}", 403, {"message": "Resource not accessible by integration"})
    assert "statuses: write" in pending.run("ingest", "--pr").err
    pending.run("ingest", "--pr")
    assert gate_of(fake, fake.pulls[1]) == "success"


@pytest.mark.parametrize(("delete_branch", "body"), [(False, None), (True, None), (True, "No.")])
def test_a_closed_pull_request_is_not_proposed_again(pending, fake, model, delete_branch, body):
    pending.run("ingest", "--pr")
    fake.pulls[1].edit(body=body or fake.pulls[1].body)
    fake.close(1)
    if delete_branch:
        fake.delete_branch(fake.pulls[1].branch)
    calls = len(model.requests)
    for team in (clone(pending, fake, "fresh"), pending):
        assert "pull request 1 was closed" in team.run("ingest", "--pr").out
    assert (len(fake.pulls), len(model.requests)) == (1, calls)
    assert bool(fake.git.tip(fake.pulls[1].branch)) != delete_branch


@pytest.mark.parametrize("by_command", [False, True])
def test_a_reopened_pull_request_is_open_again(pending, fake, by_command):
    pending.run("ingest", "--pr")
    for _ in range(2):
        pending.run("reject", "1") if by_command else fake.close(1)
        assert "rejected" in pending.run("ingest", "--pr").out
        assert fake.pulls[1].state == "closed"
        fake.pulls[1].edit(state="open")
        assert pending.json("ingest", "--pr")["skipped"][0]["state"] == "open"
        assert [pull.state for pull in fake.pulls.values()] == ["open"]


def test_a_changed_source_closes_its_old_pull_request(pending, fake):
    pending.run("ingest", "--pr")
    land(pending, {"raw/agreement.md": AGREEMENT.replace("90", "30")})
    for _ in range(2):
        pending.run("ingest", "--pr")
    old, new = fake.pulls.values()
    assert (old.state, new.state, fake.git.tip(old.branch)) == ("closed", "open", None)
    assert [comment.body[:11] for comment in old.comments] == ["Superseded:"]


def test_an_oversize_review_links_to_the_whole(hosted, fake, model):
    filler = "after a long and careful inspection of the loading bays " * 6
    lines = [f"Bergen Depot filled crate {number} {filler}in Bergen." for number in range(150)]
    land(hosted, {"raw/crates.md": "\n\n".join(lines)})
    hosted.run("ingest", "--pr")
    body = fake.pulls[1].body
    path = re.search(r"blob/wikigate-state/(reports/\w+\.md)", body)[1]
    assert "crate 149 " not in body and "crate 149 " in text_on(fake, "wikigate-state", path)


def test_a_marker_keeps_any_number_of_sources(team):
    state = Workspace.open(team.root).state
    spans = tuple(Span(path=f"raw/{n}.md", blob=f"{7 ** (n + 50):x}"[-40:]) for n in range(2000))
    written = Marker(sources=spans).fitted(state).written()
    assert len(written) < 500 and Marker.read(written).all_sources(state) == spans


def test_outside_text_mentions_nobody_and_closes_nothing(hosted, fake, model):
    text = "# Fixes #1 [Skip CI] @admin\n\nBergen Depot closes #2, acme/wiki#3, says @acme/a.\n"
    land(hosted, {"raw/fixes #4 @eve.md": text})
    hosted.run("ingest", "--pr")
    pull = fake.pulls[1]
    assert "Skip CI" in pull.title
    message = fake.git.repo[pull.head].message
    assert "Bergen Depot closes" in pull.body
    assert re.findall(r"@\w|#\d|\[Skip CI]", pull.title + pull.body + message) == []


def test_a_shallow_clone_is_deepened(pending, fake):
    pending.run("ingest", "--pr")
    land(pending, {"raw/depot.md": DEPOT})
    clone(pending, fake, "shallow", "--depth", "1").run("ingest", "--pr")
    assert len(open_pulls(fake)) == 2


def test_one_rejected_push_does_not_stop_the_rest(pending, fake, model):
    land(pending, {"raw/depot.md": DEPOT})
    fake.reject_pushes("wikigate/agreement-*", "Names like this are reserved.")
    assert "Names like this are reserved" in pending.run("ingest", "--pr", code=1).err
    assert [pull.title for pull in open_pulls(fake)] == ["Ingest Depot"]
    fake.accept_pushes("wikigate/agreement-*")
    calls = len(model.requests)
    pending.run("ingest", "--pr")
    assert (len(open_pulls(fake)), len(model.requests)) == (2, calls)


def test_private_commits_are_not_pushed_along(pending, fake):
    pending.commit({"notes.txt": "Not for GitHub yet."})
    pending.run("ingest")
    assert "Push main first" in pending.run("ingest", "--pr", code=1).err
    assert fake.pulls == {}


def test_rate_limits_and_lost_replies_open_one_pull_request(pending, fake, waits):
    fake.rate_limit("POST /statuses/{sha}", retry_after=7)
    fake.drop_reply("POST /pulls")
    pending.run("ingest", "--pr")
    assert len(fake.pulls) == 1 and 7 in waits


def test_every_page_of_a_list_is_read(pending, fake):
    fake.page_size = 1
    land(pending, {"raw/depot.md": DEPOT, "raw/fleet.md": FLEET, "raw/memo.md": MEMO})
    pending.run("ingest", "--pr")
    fake.close(1), fake.close(2)
    skipped = clone(pending, fake, "fresh").json("ingest", "--pr")["skipped"]
    assert sorted(source["state"] for source in skipped) == ["open", "open", *["rejected"] * 2]
    assert len(fake.pulls) == 4


def test_the_cap_is_checked_before_the_model_is_paid(pending, fake, model):
    pending.set_contract(limits={"open_changes": 1})
    land(pending, {"raw/depot.md": DEPOT})
    assert "1 more must wait" in pending.run("ingest", "--pr").err
    assert len(fake.pulls) == len(model.asked("plan")) == 1
    pending.run("ingest", "--pr", "raw/depot.md")
    assert len(fake.pulls) == 2


def test_of_two_racing_workers_one_opens_the_pull_request(pending, fake, model):
    other, plan = clone(pending, fake, "other"), model.default["plan"]

    def overtake(request):
        fake.commit("main", {"notes.txt": "So that the two commits differ."})
        other.run("ingest", "--pr")
        return plan(request)

    model.queued["plan"].append(overtake)
    pending.run("ingest", "--pr")
    (pull,) = fake.pulls.values()
    assert pull.head == other.git("rev-parse", pull.branch).strip()
    writes = len(fake.writes)
    pending.run("ingest", "--pr")
    assert len(fake.writes) == writes


def test_an_outsiders_pull_request_takes_no_rejection_back(pending, fake):
    pending.run("ingest", "--pr")
    fake.close(1)
    pending.run("ingest", "--pr")
    fake.open_pull(fake.pulls[1].branch, by="stranger")
    assert "rejected" in pending.run("ingest", "--pr").out and fake.pulls[2].body is None


@pytest.mark.parametrize("is_closed", [False, True])
def test_an_outsiders_pull_request_neither_rejects_nor_describes(pending, fake, is_closed):
    (change,) = pending.json("ingest")["changes"]
    pending.git("push", "-q", "origin", change["branch"])
    theirs = fake.open_pull(change["branch"], by="reader")
    if is_closed:
        fake.close(theirs.number)
    for _ in range(2):
        pending.run("ingest", "--pr")
    (pull,) = open_pulls(fake)
    assert pull.number == 2 and "90 days" in pull.body


def test_a_writers_own_pull_request_counts(pending, fake):
    (change,) = pending.json("ingest")["changes"]
    pending.git("push", "-q", "origin", change["branch"])
    fake.close(fake.open_pull(change["branch"], by="reviewer").number)
    assert "pull request 1 was closed" in pending.run("ingest", "--pr").out


def test_refused_labels_stop_nothing_and_are_tried_again(pending, fake):
    land(pending, {"raw/depot.md": DEPOT})
    fake.fail("POST /issues/{issue_number}/labels", 403)
    assert "lacks its labels" in pending.run("ingest", "--pr").err
    assert [pull.labels for pull in open_pulls(fake)] == [[], ["wikigate"]]
    pending.run("ingest", "--pr")
    assert fake.pulls[1].labels == ["wikigate"]
