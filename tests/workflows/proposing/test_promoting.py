import json

import pytest

from tests.support.reading import DEPOT, NOTICE_60, NOTICE_90, ON_TIME, TWO_PARTS, fill
from tests.support.team import NORTHWIND, Team, page

PAGE = "wiki/syntheses/deliveries-and-depot.md"
OFFLINE = "--model", "offline"


@pytest.fixture
def team(team):
    return fill(team)


def promoted(team, question=TWO_PARTS, code=0):
    result = team.json("promote", question, *OFFLINE, "--title", "Deliveries and depot", code=code)
    return result["changes"][0] if result.get("changes") else result


def test_an_answer_is_reviewed_merged_declined_the_second_time_and_undone(team):
    before, change = team.pages(), promoted(team)
    branch = change["branch"]
    assert team.pages() == before and change["record"]["workflow"] == "promote"
    assert promoted(team)["skipped"][0]["detail"] == branch
    assert "4,000 pallets" in team.run("review", branch).out
    team.run("check", "main", branch)
    team.run("merge", branch)
    text = team.read(PAGE)
    assert "type: Synthesis" in text and "a.md.txt#L5" in text and "depot.md.txt#L3" in text
    assert "**Promotion**" in team.read("wiki/log.md")
    team.assert_sound()
    assert f"already says this, on {PAGE}" in promoted(team, code=1)["error"]

    team.run("merge", team.json("undo", branch)["changes"][0]["branch"])
    assert "status: deprecated" in team.read(PAGE) and "98.5%" not in team.read(PAGE)
    assert team.read(NORTHWIND) == before[NORTHWIND]
    assert set(team.states().values()) == {"ingested"}


def test_what_one_page_says_or_none_does_is_declined(team):
    assert "leeds-depot.md" in promoted(team, "What does the Leeds depot store?", 1)["error"]
    assert "no answer" in promoted(team, "Who painted the Mona Lisa?", 1)["error"]
    team.commit({"wiki/concepts/lunch.md": "# Lunch\n\nThe canteen serves lunch at noon.\n"})
    assert "not evidence" in promoted(team, "When does the canteen serve lunch?", 1)["error"]
    assert team.branches() == []


def test_a_disagreement_stays_one_and_the_question_is_the_title(team):
    question = "What notice does Northwind require, and what does the Leeds depot store?"
    [change] = team.json("promote", question, *OFFLINE)["changes"]
    [new] = (found for found in change["pages"] if found["state"] == "new")
    assert new["title"] == question and len(change["contradictions"]) == 1
    lines = team.read(new["path"], change["branch"]).splitlines()
    shown = [line for line in lines if line.startswith("> - ")]
    assert len(shown) == 2 and {NOTICE_60, NOTICE_90} <= {c["text"] for c in new["claims"]}


def test_a_saved_answer_is_checked_again(team, tmp_path):
    answer, file = team.json("ask", TWO_PARTS, *OFFLINE), tmp_path / "answer.json"
    invented = "Northwind Freight owns 300 lorries."
    answer["sentences"].append({"text": invented, "citations": [3]})
    answer["citations"].append({**answer["citations"][0], "statement": invented})
    file.write_text(json.dumps(answer))
    [change] = team.json("promote", "--answer", file, "--title", "Deliveries and depot")["changes"]
    assert [c["text"] for p in change["pages"] for c in p["claims"]] == [ON_TIME, DEPOT]
    assert invented in change["omissions"][0]["what"]
    assert "--title" in team.run("promote", "--answer", file, "--title", "Top 17", code=1).err
    file.write_text("{}")
    assert "is not an answer" in team.run("promote", "--answer", file, code=2).err


def test_it_survives_a_refresh_and_goes_with_its_source(team):
    branch = promoted(team)["branch"]
    team.commit({"raw/b.md": "Halden Foods makes soup.\n"})
    team.run(
        "merge",
        team.apply("raw/b.md", page("Halden Foods", (2, "Halden Foods makes soup.")))["branch"],
    )
    team.run("merge", branch)
    team.run("merge", team.json("undo", "raw/depot.md")["changes"][0]["branch"])
    assert "98.5%" in team.read(PAGE) and not any("4,000" in text for text in team.pages().values())
    team.assert_sound()


def test_the_contract_can_forbid_it(team):
    team.set_contract(operations={"promote": []})
    assert "does not let promote create" in promoted(team, code=1)["error"]


def test_on_github_a_reviewer_can_drop_a_claim(hosted, fake):
    result = hosted.json("promote", TWO_PARTS, *OFFLINE, "--title", "Deliveries and depot", "--pr")
    [change], [url] = result["changes"], result["pull_requests"].values()
    number = url.rpartition("/")[2]
    claims = {claim["text"]: claim["id"] for found in change["pages"] for claim in found["claims"]}
    hosted.run("drop", number, claims[DEPOT])
    text = hosted.read(PAGE, f"origin/{change['branch']}")
    assert "98.5%" in text and "4,000" not in text
    hosted.run("reject", number)
    assert set(hosted.states().values()) == {"ingested"}


def test_a_promoted_dispute_keeps_the_dates_of_its_sources(tmp_path, monkeypatch):
    monkeypatch.setenv("WIKIGATE_MODEL", "offline")
    team = Team.start(tmp_path / "dated")
    for name, day, price in (("list", "2026-01-10", 18), ("update", "2026-03-03", 21)):
        text = (
            f"# Price {name}\n\nDate: {day}\n\nMillstone Flour charges £{price} per sack. "
            "Millstone Flour is a mill in Leeds.\n"
        )
        team.ingest_and_merge({f"raw/{name}.md": text})
    depot = "# Dairy\n\nDale Dairy delivers at 5 in the morning. Dale Dairy is a farm.\n"
    team.ingest_and_merge({"raw/dairy.md": depot})
    question = "What does Millstone Flour charge and when does Dale Dairy deliver?"
    team.run("promote", question, "--title", "Flour and dairy")
    team.run("merge")
    text = team.read("wiki/syntheses/flour-and-dairy.md")
    for day in ("2026-01-10", "2026-03-03"):
        assert f"*(dated {day})*" in text and f'last_modified: "{day}"' in text
