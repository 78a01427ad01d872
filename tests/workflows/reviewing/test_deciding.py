import pytest

from tests.support.model import plan
from tests.support.team import AGREEMENT, MEMO, NORTHWIND, Team, page

FINE = "Northwind Freight was fined 400 pounds."


@pytest.fixture
def change(team, model):
    team.commit({"raw/agreement.md": AGREEMENT})
    return team.json("ingest")["changes"][0]


def claim_id(report, containing):
    claims = [claim for page in report["pages"] for claim in page["claims"]] + report["left_out"]
    return next(claim["id"] for claim in claims if containing in claim["text"])


def test_merge_updates_the_files_and_records_who_decided(team, change):
    team.write({"notes.txt": "untracked", "staged.txt": "staged"})
    team.git("add", "staged.txt")
    team.run("merge", change["branch"])
    assert team.git("status", "--porcelain") == "A  staged.txt\n?? notes.txt\n"
    assert "by: ada-reviewer" in team.read(change["record_path"])
    assert "human:ada-reviewer" in team.read(NORTHWIND)
    assert team.branches() == []


@pytest.mark.parametrize("path", ["wiki/log.md", NORTHWIND, "wiki/entities"])
@pytest.mark.parametrize("staged", [False, True])
def test_merge_refuses_to_overwrite_an_edit(team, change, path, staged):
    team.write({path: "mine"})
    if staged:
        team.git("add", path)
    main = team.git("rev-parse", "main")
    assert path in team.run("merge", code=1).err
    assert (team.read(path), team.git("rev-parse", "main")) == ("mine", main)
    assert team.branches() == [change["branch"]]


def test_merge_from_another_branch_leaves_its_files_alone(team, change):
    team.git("switch", "-qc", "topic")
    team.run("merge")
    assert not (team.root / NORTHWIND).exists() and NORTHWIND in team.pages("main")
    assert team.git("status", "--porcelain") == ""


def test_merge_refuses_what_the_gate_refuses(team, change):
    team.edit(change["branch"], NORTHWIND, "90 days", "19 days")
    assert "Do not merge yet" in team.run("review").out
    assert "claim-mismatch" in team.run("merge", code=1).err


def test_a_rejected_source_waits_until_it_changes_or_is_named(team, model, change):
    team.run("reject", "raw/agreement.md", "--reason", "a draft")
    assert "rejected by Ada Reviewer: a draft" in team.run("ingest").out
    assert (team.branches(), len(model.requests)) == ([], 2)
    (again,) = team.json("ingest", "raw/agreement.md")["changes"]
    assert again["branch"] != change["branch"]
    team.run("reject")
    team.commit({"raw/agreement.md": MEMO})
    assert len(team.json("ingest")["changes"]) == 1


def test_a_reverted_change_counts_as_rejected(team, change):
    team.run("merge")
    team.git("revert", "--no-edit", "-m1", "HEAD")
    team.run("check", "main~", "main")
    team.commit({"README.md": "Later work."})
    assert team.states() == {"raw/agreement.md": "rejected"}


def test_reject_keeps_a_branch_that_holds_a_reviewers_commit(team, change):
    team.edit(change["branch"], NORTHWIND, "requires", "needs")
    team.run("reject")
    assert (team.branches(), team.json("status")["changes"]) == ([change["branch"]], [])


def test_an_unknown_or_ambiguous_change_is_explained(team, change):
    team.commit({"raw/memo.md": MEMO})
    team.run("ingest")
    assert change["branch"] in team.run("review", code=1).err
    assert "wikigate status" in team.run("merge", "raw/nothing.md", code=1).err


def test_drop_takes_a_claim_out_and_keep_puts_it_back(team, change):
    meals = claim_id(change, "ready meals")
    team.run("drop", change["branch"], meals)
    assert "halden-foods" not in "".join(
        [*team.pages(change["branch"]), *team.pages(change["branch"]).values()]
    )
    assert "dropped by Ada Reviewer" in team.run("review").out
    assert team.json("keep", change["branch"], meals)["doubtful"] == []
    assert "ready meals" in team.read("wiki/entities/halden-foods.md", change["branch"])
    assert "no claim with the id" in team.run("drop", change["branch"], "abcdef", code=1).err


def test_a_restored_claim_is_a_named_override_that_gate_and_lint_honour(team, model):
    model.queued["plan"].append(plan(page("Northwind Freight", (4, FINE), (99, "Elsewhere."))))
    team.commit({"raw/agreement.md": AGREEMENT})
    (change,) = team.json("ingest")["changes"]
    assert (
        "cannot be restored"
        in team.run("keep", change["branch"], claim_id(change, "Elsewhere"), code=1).err
    )
    team.run("keep", change["branch"], claim_id(change, "fined"))
    team.run("check", "main", change["branch"])
    team.run("merge")
    assert FINE in team.read(NORTHWIND) and "kept_by: Ada Reviewer" in team.read(
        change["record_path"]
    )
    team.assert_sound()


@pytest.mark.parametrize(("winner", "loser"), [("60 days", "90 days"), ("90 days", "60 days")])
def test_prefer_settles_a_contradiction_and_keeps_both_claims(team, change, winner, loser):
    team.run("merge")
    team.commit({"raw/memo.md": MEMO})
    (memo,) = team.json("ingest")["changes"]
    team.run("prefer", memo["branch"], claim_id(memo if winner == "60 days" else change, winner))
    team.run("merge")
    assert "*Superseded:*" in team.line(NORTHWIND, None, loser)
    assert "*Superseded:*" not in team.line(NORTHWIND, None, winner)
    assert team.json("lint")["findings"] == []


def test_revise_goes_through_the_checks_and_keeps_decisions(team, model, change):
    team.edit(change["branch"], NORTHWIND, "must complete", "has to complete")
    notice = "Northwind Freight requires 90 days' written notice to end the agreement."
    model.queued["plan"].append(plan(page("Northwind Freight", (4, notice), (4, FINE))))
    report = team.json("revise", change["branch"], "keep only the notice period")
    assert "keep only the notice period" in model.asked("plan")[-1].text
    text = team.read(NORTHWIND, change["branch"])
    assert (
        notice in text and "has to complete" in text and "fined" not in text and "2026" not in text
    )
    assert len(report["left_out"]) == 3


def test_merge_lands_a_reviewers_layout_and_title_as_committed(team, change):
    branch = change["branch"]
    team.edit(branch, NORTHWIND, "\nNorthwind Freight ", "\n- Northwind Freight ")
    team.edit(branch, NORTHWIND, "title: Northwind Freight\n", "title: Northwind\n")
    cited = "[^agreement] [¶](../.evidence/agreement.md.txt#L4)"
    team.edit(
        branch,
        NORTHWIND,
        "\n\n[^agreement]:",
        f"\n- The notice must be written.{cited}\n\n[^agreement]:",
    )
    body = team.read(NORTHWIND, branch).split("---")[2]
    team.run("merge")
    assert team.read(NORTHWIND).split("---")[2] == body
    assert "wiki/entities/northwind.md" not in team.pages()


def test_merge_refuses_to_drop_a_pushed_commit_or_an_uncommitted_edit(team, change, tmp_path):
    branch = change["branch"]
    team.git("clone", "-q", ".", tmp_path / "clone")
    clone = Team(tmp_path / "clone")
    clone.edit(branch, NORTHWIND, "requires", "needs")
    team.edit(branch, NORTHWIND, "must complete", "has to complete")
    clone.git("fetch", "-q")
    assert "git pull" in clone.run("merge", code=1).err
    team.git("switch", "-q", branch)
    team.write({NORTHWIND: "Half an edit"})
    assert "uncommitted edits" in team.run("merge", code=1).err


def test_a_review_shows_what_would_land_now(team, change):
    team.commit({"raw/memo.md": MEMO})
    team.run("ingest")
    team.run("merge", change["branch"])
    assert "1 contradiction" in team.run("review").out


def test_a_change_is_never_taken_for_the_base(team, change):
    team.git("branch", "-m", "main", "trunk")
    team.git("switch", "-q", change["branch"])
    assert team.json("status")["base"] == "trunk"


def notice(team, days):
    team.commit({f"raw/memo-{days}.md": MEMO.replace("60", days)})
    return team.json("ingest", f"raw/memo-{days}.md")["changes"][0]


def superseded(team):
    lines = team.read(NORTHWIND).splitlines()
    return {line.split(" days")[0][-2:] for line in lines if "*Superseded:*" in line}


@pytest.mark.parametrize("is_settled", [False, True])
@pytest.mark.parametrize("winner", ["90", "60", "30"])
def test_prefer_settles_every_side_of_a_contradiction(team, change, winner, is_settled):
    team.run("merge")
    second = notice(team, "60")
    if is_settled:
        team.run("prefer", second["branch"], claim_id(second, "60 days"))
    team.run("merge")
    third = notice(team, "30")
    reports = {"90": change, "60": second, "30": third}
    ids = {days: claim_id(report, f"{days} days") for days, report in reports.items()}
    review = team.run("review").out
    assert all(f"[{one}]" in review for one in ids.values())
    said = team.run("prefer", third["branch"], ids[winner]).out
    assert f"Holds on Northwind Freight: Northwind Freight requires {winner} days" in said
    assert said.count("Superseded on") == 2 and "1 settled contradiction" in said
    team.run("check", "main", third["branch"])
    team.run("merge")
    assert superseded(team) == ids.keys() - {winner}
    assert team.read("wiki/log.md").count("Open: sources disagree") == (not is_settled)
    assert team.json("lint")["findings"] == []


def test_one_choice_settles_two_new_claims_until_the_chosen_one_is_dropped(team, change):
    team.run("merge")
    said = "Northwind Freight requires {} days' written notice to end the agreement.".format
    team.commit({"raw/memo.md": f"{MEMO}{said(30)}\n"})
    claims = ((line, said(days), {"disputes": said(90)}) for line, days in ((3, 60), (4, 30)))
    memo = team.apply("raw/memo.md", page("Northwind Freight", *claims))
    branch, chosen = memo["branch"], claim_id(memo, "30 days")
    report = team.json("prefer", branch, chosen)
    assert [claim["preferred"] for claim in report["contradictions"]] == [chosen, chosen]
    assert team.read(NORTHWIND, branch).count("*Superseded:*") == 2
    assert [
        claim["preferred"] for claim in team.json("drop", branch, chosen)["contradictions"]
    ] == [""]
    assert "Superseded" not in team.read(NORTHWIND, branch)


def test_a_choice_does_not_supersede_a_claim_that_the_reviewer_never_saw(team, change):
    team.run("merge")
    second, third = notice(team, "60"), notice(team, "30")
    team.run("prefer", third["branch"], claim_id(third, "30 days"))
    team.run("merge", second["branch"])
    assert "Sources disagree on Northwind Freight" in team.run("merge", third["branch"]).out
    assert superseded(team) == set() and "> Sources disagree." in team.read(NORTHWIND)


def test_a_merged_contradiction_is_settled_by_the_edit_that_lint_and_prefer_describe(team, change):
    team.run("merge")
    memo = notice(team, "60")
    team.run("merge")
    (finding,) = team.json("lint", code=None)["findings"]
    kind, opening, mark = finding["message"].split("`")[1::2]
    assert opening in team.run("prefer", memo["branch"], claim_id(memo, "60 days"), code=1).err
    team.git("switch", "-qc", "settle")
    text = team.read(NORTHWIND).replace("> [!WARNING]\n> Sources disagree.", f"{kind}\n{opening}")
    old = "Northwind Freight requires 90"
    team.commit({NORTHWIND: text.replace(old, mark + old)})
    team.run("check", "main", "settle")
    assert team.json("lint")["findings"] == [] and superseded(team) == {"90"}


def test_a_title_taken_from_the_files_name_is_not_said_to_be_left_out(team):
    team.commit({"raw/call.txt": "Northwind Freight owns 40 lorries in Leeds.\n"})
    (change,) = team.json("ingest", "--model", "offline")["changes"]
    assert (change["pages"][0]["title"], change["omissions"]) == ("Call", [])
