from hashlib import sha256

import pytest

from tests.support.forge.scenes import (
    DEPOT,
    FLEET,
    clone,
    conflicts,
    gate_of,
    land,
    open_pulls,
    pull_for,
    reword,
    text_on,
)
from tests.support.model import Reply
from tests.support.team import AGREEMENT, NORTHWIND

THREE = {"raw/agreement.md": AGREEMENT, "raw/fleet.md": FLEET, "raw/stores/depot.md": DEPOT}
DENIED = {"message": "Resource not accessible by integration"}


def test_a_push_opens_pull_requests_and_a_repeat_writes_nothing(hosted, runner, fake, model):
    land(hosted, THREE)
    job = runner.run()
    assert job.outputs["opened"] == [f"{fake.web_url}/pull/{number}" for number in (1, 2, 3)]
    assert "Opened" in job.summary and "4 claims" in runner.planning[0].summary
    assert [gate_of(fake, pull) for pull in fake.pulls.values()] == ["success"] * 3
    before = len(fake.writes), fake.pushes, len(model.requests)
    assert "nothing to do" in runner.run().summary
    assert (len(fake.writes), fake.pushes, len(model.requests)) == before
    assert fake.issues == {}


def test_publishing_runs_no_parser(hosted, runner, fake, model, monkeypatch):
    land(hosted, THREE)
    runner.plan()
    monkeypatch.setattr("wikigate.workflows.standing.workspace.extract", None)
    runner.job("publish")
    assert len(open_pulls(fake)) == 3


def test_one_plain_step_with_few_permissions_ingests(hosted, runner, fake, model):
    land(hosted, {"raw/fleet.md": FLEET, "raw/empty.md": " "})
    for route in ("POST /statuses/{sha}", "GET /issues", "POST /issues"):
        fake.fail(route, 403, DENIED, times=9)
    checkout = clone(hosted, fake, "checkout", "--depth", "1")
    job = runner.job("all", code=1, workspace=checkout.root)
    assert len(job.outputs["opened"]) == job.outputs["failures"] == 1
    assert "statuses: write" in job.summary and "issues: write" in job.summary
    assert checkout.branches() == [] and checkout.git("status", "--porcelain") == ""


def test_the_button_refreshes_the_rest_and_frees_a_place(hosted, runner, fake, model):
    hosted.set_contract(limits={"open_changes": 2})
    land(hosted, THREE)
    runner.run()
    (issue,) = fake.issues.values()
    assert issue.state == "open" and "Pending (1)" in issue.body and "stores/depot" in issue.body
    fake.press_merge(pull_for(fake, "agreement").number, method="squash")
    runner.run()
    assert [conflicts(fake, pull) for pull in open_pulls(fake)] == [False, False]
    assert issue.state == "closed" and len(model.asked("plan")) == 3


def test_closing_frees_a_place_and_is_listed(hosted, runner, fake, model):
    hosted.set_contract(limits={"open_changes": 1})
    land(hosted, {"raw/agreement.md": AGREEMENT, "raw/fleet.md": FLEET})
    runner.run()
    fake.close(1)
    runner.run()
    assert [pull.title for pull in open_pulls(fake)] == ["Ingest Fleet"]
    (issue,) = fake.issues.values()
    assert "raw/agreement.md: rejected by a reviewer" in issue.body and issue.state == "closed"


def test_a_bad_source_is_red_once_and_stops_nothing(hosted, runner, fake, model):
    land(hosted, {"raw/a.pdf": b"%PDF-1.7 broken", "raw/fleet.md": FLEET})
    runner.run(code=1)
    assert "::error title=wikigate::raw/a.pdf" in runner.planning[0].log
    runner.run()
    (issue,) = fake.issues.values()
    assert "Unreadable (1)" in issue.body and len(open_pulls(fake)) == 1


def test_a_missing_model_is_red_and_says_why(hosted, runner, fake):
    land(hosted, {"raw/fleet.md": FLEET})
    runner.run(code=2)
    (issue,) = fake.issues.values()
    assert "No model is chosen" in runner.planning[0].summary and "No model" in issue.body


def test_a_lost_handover_is_red(runner):
    assert "handed nothing over" in runner.job("publish", code=1).summary


def test_an_interrupted_plan_keeps_what_it_paid_for(hosted, runner, fake, model, monkeypatch):
    from wikigate.workflows.proposing import ingest

    def until_the_last(workspace, source, real=ingest.evidence_of):
        if "depot" in source.path:
            raise KeyboardInterrupt
        return real(workspace, source)

    land(hosted, THREE)
    monkeypatch.setattr(ingest, "evidence_of", until_the_last)
    runner.plan(code=130)
    assert len(runner.job("publish").outputs["opened"]) == 2


def test_dispatch_chooses_batches_and_rehearses(hosted, runner, fake, model):
    land(hosted, THREE)
    pushes = fake.pushes
    runner.run(dry_run=True, sources="fleet.md")
    assert (
        "40 lorries" in runner.planning[0].summary and "90 days" not in runner.planning[0].summary
    )
    assert (fake.writes, fake.pushes) == ([], pushes)
    runner.run(sources="raw/fleet.md, stores/", batch=True)
    assert [pull.title for pull in open_pulls(fake)] == ["Ingest 2 sources"]
    assert "is not in raw/" in runner.plan(code=1, sources="../README.md")[0].summary
    assert "true or false" in runner.job("all", code=2, batch="yes").summary


def test_dispatch_retries_what_kept_failing(hosted, runner, fake, model):
    land(hosted, {"raw/fleet.md": FLEET})
    plan, model.default["plan"] = model.default["plan"], Reply("not JSON")
    for code in (3, 3, 3, 0):
        runner.run(code)
    model.default["plan"] = plan
    assert len(runner.run(retry=True).outputs["opened"]) == 1


def test_a_backfill_is_planned_once_and_opened_as_places_free(hosted, runner, fake, model):
    hosted.set_contract(limits={"open_changes": 2, "pages": 2})
    land(hosted, {f"raw/{n}.md": f"Depot{n} stores frozen fish.\n" for n in range(6)})
    runner.run(shards=2, backfill=True)
    (issue,) = fake.issues.values()
    assert len(open_pulls(fake)) == 2 and "planned, waiting" in issue.body
    while pulls := open_pulls(fake):
        assert len(pulls) <= 2
        fake.press_merge(pulls[0].number)
        runner.run()
    hosted.git("pull", "-q", "origin", "main")
    assert set(hosted.states().values()) == {"ingested"} and len(model.asked("plan")) == 6


def test_two_racing_runs_propose_each_source_once(hosted, runner, fake, model):
    land(hosted, THREE)
    runner.plan(batch=True)
    runner.job("all", sources="fleet.md")
    runner.job("publish")
    runner.run()
    assert len(fake.pulls) == 3 and "sources" not in "".join(p.title for p in fake.pulls.values())


def test_a_reviewers_push_between_the_jobs_stands(hosted, runner, fake, model):
    land(hosted, THREE)
    runner.run()
    pull = pull_for(fake, "fleet")
    fake.press_merge(1)
    runner.plan()
    edit = reword(fake, pull.branch, NORTHWIND, "owns 40", "has 40")
    runner.job("publish")
    assert pull.head == edit and fake.dispatches == ["wikigate.yml"]
    runner.run()
    assert "has 40" in pull.body and not conflicts(fake, pull)


def test_forged_evidence_fails_the_status_that_publishing_sets(hosted, runner, fake, model):
    land(hosted, {"raw/fleet.md": FLEET})
    runner.run()
    for path in (NORTHWIND, "wiki/.evidence/fleet.md.txt"):
        reword(fake, fake.pulls[1].branch, path, "40 lorries", "400 lorries")
    runner.run()
    assert gate_of(fake, fake.pulls[1]) == "failure" and "does not yield" in fake.pulls[1].body


def test_the_gate_annotates_lines(hosted, runner, fake, model):
    land(hosted, {"raw/fleet.md": FLEET})
    runner.run()
    assert "Every check passed" in runner.check(fake.pulls[1]).summary
    reword(fake, fake.pulls[1].branch, NORTHWIND, "40 lorries", "45% more lorries")
    log = runner.check(fake.pulls[1], code=1).log
    (line, *_) = (line for line in log.splitlines() if line.startswith("::error"))
    assert line.startswith(f"::error file={NORTHWIND},line=") and "45%25" in line


@pytest.mark.parametrize(
    ("files", "code"),
    [({"raw/new.md": DEPOT}, 0), ({"schema/contract.yaml": "version: 1\npurpose: Mine."}, 1)],
)
def test_the_gate_reads_a_fork_with_no_secret(runner, fake, files, code):
    fake.commit("topic", files, by="stranger")
    assert runner.check(fake.open_pull("topic", by="stranger", fork=True), code=None).code == code
    assert "on: pull_request" in runner.job("check", code=2).summary


def test_a_missing_secret_is_red_and_no_turn_to_the_rules(hosted, runner, fake, model):
    land(hosted, {"raw/agreement.md": AGREEMENT, "raw/fleet.md": FLEET})
    runner.run()
    fake.press_merge(1)
    runner.run(code=2, env={"OPENAI_API_KEY": "", "OPENAI_BASE_URL": ""})
    assert "set OPENAI_API_KEY" in runner.planning[0].summary
    assert "rules alone" not in fake.pulls[2].body


def test_a_source_is_corrected_renamed_and_removed(hosted, runner, fake, model):
    def accept(files):
        land(hosted, files)
        runner.run()
        (pull,) = open_pulls(fake)
        assert gate_of(fake, pull) == "success"
        runner.check(pull)
        fake.press_merge(pull.number, method="squash")
        return pull

    accept({"raw/fleet.md": FLEET})
    corrected = FLEET.replace("40", "50")
    accept({"raw/fleet.md": corrected})
    calls = len(model.requests)
    accept({"raw/fleet.md": None, "raw/old/fleet.md": corrected})
    text = text_on(fake, "main", NORTHWIND)
    assert "50 lorries" in text and "Leeds" in text and "40 lorries" not in text
    assert "wikigate: deletion" in accept({"raw/old/fleet.md": None}).labels
    assert "lorries" not in text_on(fake, "main", NORTHWIND) and len(model.requests) == calls


def test_a_checkout_lends_what_lfs_fetched(hosted, runner, fake, model):
    digest = sha256(FLEET.encode()).hexdigest()
    pointer = "version https://git-lfs.github.com/spec/v1\n"
    pointer += f"oid sha256:{digest}\nsize {len(FLEET)}\n"
    land(hosted, {"raw/fleet.md": pointer})
    runner.run(code=1)
    assert "LFS" in runner.planning[0].summary
    checkout = clone(hosted, fake, "checkout", "--depth", "1")
    checkout.write({f".git/lfs/objects/{digest[:2]}/{digest[2:4]}/{digest}": FLEET})
    runner.plan(workspace=checkout.root)
    runner.job("publish")
    (pull,) = open_pulls(fake)
    assert "40 lorries" in pull.body and gate_of(fake, pull) == "success"


def test_a_branch_that_merges_cleanly_is_judged_once(hosted, runner, fake, model):
    """A person adds a like claim far enough from the change's own for git to merge the two."""
    land(hosted, {"raw/fleet.md": FLEET})
    runner.run()
    fake.press_merge(1)
    land(hosted, {"raw/route.md": "Northwind Freight serves Tromso.\n"})
    runner.run()
    pull = pull_for(fake, "route")
    head, calls = pull.head, len(model.requests)
    own = "# Northwind Freight\n\nNorthwind Freight serves many towns.\n"
    reword(fake, "main", NORTHWIND, "# Northwind Freight\n", own)
    runner.run()
    assert (pull.head, len(model.requests)) == (head, calls + 1)
    writes = len(fake.writes)
    runner.run()
    assert (len(model.requests), len(fake.writes)) == (calls + 1, writes)
