import random

import pytest

from tests.support.team import AGREEMENT, MEMO, NORTHWIND, page

FLEET = "Northwind Freight owns 40 lorries.\n\nNorthwind Freight is based in Leeds.\n"


@pytest.fixture
def second(team, model):
    """The branch of a change whose page another change also creates."""
    team.commit({"raw/agreement.md": AGREEMENT, "raw/fleet.md": FLEET})
    return team.json("ingest")["changes"][1]["branch"]


def land_first_and_refresh(team, branch, code=0):
    team.run("merge", "raw/agreement.md")
    before = team.git("rev-parse", branch).strip()
    (result,) = team.json("refresh", code=code)["changes"]
    team.git("merge-base", "--is-ancestor", before, branch)
    return result


def test_after_a_refresh_plain_git_merges_cleanly(team, second):
    assert land_first_and_refresh(team, second)["outcome"] == "refreshed"
    assert team.json("refresh")["changes"][0]["outcome"] == "current"
    team.run("check", "main", second)
    team.git("merge", "-q", second)
    assert "40 lorries" in team.read(NORTHWIND) and "90 days" in team.read(NORTHWIND)
    team.assert_sound()


def test_reviewers_claim_edits_survive(team, second):
    team.edit(second, NORTHWIND, team.line(NORTHWIND, second, "Leeds"), "")
    team.edit(second, NORTHWIND, "owns 40 lorries", "has **40** lorries")
    cited = "[^fleet] [¶](../.evidence/fleet.md.txt#L3)\n"
    team.edit(
        second, NORTHWIND, "\n[^fleet]:", f"\n## Base\n\nIt is based in Leeds.{cited}\n[^fleet]:"
    )
    land_first_and_refresh(team, second)
    text = team.read(NORTHWIND, second)
    assert text.count("lorries") == text.count("has **40** lorries") == 1
    assert text.count("Leeds") == text.count("## Base\n\nIt is based in Leeds.") == 1
    team.run("merge")
    assert "**40**" in team.read(NORTHWIND)


def test_a_dropped_claim_stays_dropped_through_two_refreshes(team, second):
    team.edit(second, NORTHWIND, team.line(NORTHWIND, second, "Leeds"), "")
    land_first_and_refresh(team, second)
    team.ingest_and_merge({"raw/memo.md": MEMO})
    team.run("merge", second)
    assert "Leeds" not in "".join(team.pages().values())


def test_other_edits_are_merged_as_text(team, second):
    team.edit(second, "wiki/log.md", "**Ingest**", "**Ingest**, checked with the depot")
    team.edit(second, "wiki/documents/fleet.md", "title: Fleet\n", "title: Fleet\nowner: ada\n")
    land_first_and_refresh(team, second)
    assert "checked with the depot" in team.read("wiki/log.md", second)
    assert team.read("wiki/log.md", second).count("**Ingest**") == 2
    assert "owner: ada" in team.read("wiki/documents/fleet.md", second)


def test_a_true_collision_leaves_the_branch_alone(team, second):
    team.edit(second, NORTHWIND, "What the sources say about Northwind Freight.", "A haulier.")
    team.run("merge", "raw/agreement.md")
    team.commit({NORTHWIND: team.read(NORTHWIND).replace("What the sources say about", "On")})
    tip = team.git("rev-parse", second)
    (result,) = team.json("refresh", code=1)["changes"]
    assert result["outcome"] == "left alone" and NORTHWIND in result["reason"]
    assert team.git("rev-parse", second) == tip


def test_the_model_is_asked_only_when_claims_landed_on_the_same_pages(team, model):
    depot = "Selby Depot has 14 loading bays."
    team.commit({"raw/agreement.md": AGREEMENT, "raw/depot.md": depot, "raw/memo.md": MEMO})
    team.run("ingest")
    team.run("merge", "raw/agreement.md")
    model.requests.clear()
    team.run("refresh")
    (request,) = model.requests
    assert request.kind == "verdicts" and "Selby" not in request.text
    assert len(team.json("review", "raw/memo.md")["contradictions"]) == 1


def test_without_a_model_the_rules_compare_and_the_review_says_so(team, model, monkeypatch):
    team.commit({"raw/agreement.md": AGREEMENT, "raw/memo.md": MEMO})
    team.run("ingest")
    monkeypatch.delenv("WIKIGATE_MODEL")
    team.run("merge", "raw/agreement.md")
    team.run("refresh")
    review = team.run("review").out
    assert "by rules alone, without a model" in review and "1 contradiction" in review


@pytest.mark.parametrize("content", [MEMO, None])
def test_a_change_whose_source_changed_or_went_is_superseded(team, second, content):
    team.commit({"raw/fleet.md": content})
    assert "superseded" in team.run("merge", second, code=1).err
    assert {"branch": second, "outcome": "superseded"}.items() <= team.json("refresh")["changes"][
        0
    ].items()
    assert second not in team.branches()


@pytest.mark.parametrize("seed", [1, 2])
def test_overlapping_changes_merge_in_any_order(team, seed):
    chance, subjects = (
        random.Random(seed),
        ["Alder Mill", "Birch Farm", "Cedar Yard", "Dunmore Quay"],
    )
    goods = ["oats", "rye", "barley", "wool", "timber", "slate", "cider", "honey"]
    sentences, branches = [], []
    for number, good in enumerate(goods):
        own = {name: f"{name} sells {good}." for name in chance.sample(subjects, 2)}
        team.commit({f"raw/s{number}.md": "\n\n".join(own.values())})
        pages = [page(name, (line, text)) for line, (name, text) in enumerate(own.items(), 2)]
        branches.append(team.apply(f"raw/s{number}.md", *pages)["branch"])
        sentences += own.values()
    for branch in chance.sample(branches, len(branches)):
        team.git("merge", "-q", "--no-edit", branch)
        team.run("refresh")
    text = "".join(team.pages().values())
    assert [text.count(sentence) for sentence in sentences] == [1] * len(sentences)
    assert len([path for path in team.pages() if "entities/" in path]) == len(subjects) + 1
    assert team.read("wiki/log.md").count("**Ingest**") == len(goods)
    team.assert_sound()


def test_refresh_clears_the_branch_of_a_change_that_is_finished(team, second):
    (first,) = set(team.branches()) - {second}
    team.git("merge", "-q", first)
    team.run("refresh")
    assert team.branches() == [second]
