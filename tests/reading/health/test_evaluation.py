import pytest
import yaml

from tests.support.site import bundle, disputed_wiki
from tests.support.team import page, wikigate

PATH = "schema/questions.yaml"
HALDEN = "wiki/entities/halden-foods.md"
MEALS = {"question": "Who makes chilled meals?", "source": "raw/agreement.md"}
QUESTIONS = [
    {**MEALS, "pages": ["Halden Foods", "entities/halden-foods", HALDEN]},
    {"question": "Who audits the depot?", "pages": "Auditor"},
]
RIVAL = "Chilled Meals makes chilled meals."


@pytest.fixture
def asked(team):
    """One question passes, and one has never passed."""
    team.run("reject", disputed_wiki(team))
    team.commit({PATH: yaml.safe_dump({"top": 1, "large_change": 1, "questions": QUESTIONS})})
    return team


def rival(team):
    team.commit({"raw/rival.md": RIVAL})
    return team.apply("raw/rival.md", page("Chilled Meals", (2, RIVAL)))


def rules(team, head, code):
    return [finding["rule"] for finding in team.json("check", "main", head, code=code)["findings"]]


def test_only_what_passed_before_can_fail(asked):
    run = asked.json("eval")
    assert (run["passed"], run["regressions"]) == (1, 0)
    asked.write({HALDEN: None})
    assert "REGRESSED: Who makes chilled meals?" in asked.run("eval", code=1).out
    asked.commit({})
    assert asked.json("eval", code=1)["results"][0]["regressed"][0] == "page Halden Foods"
    asked.commit({"notes.txt": "later"})
    asked.run("eval")
    asked.run("eval", "--against", "HEAD~2", code=1)


def test_a_large_change_that_buries_an_answer_is_kept_for_review_but_not_merged(asked):
    report = rival(asked)
    branch = report["branch"]
    assert report["verdict"] == "blocked"
    assert rules(asked, branch, 1).count("regression") == 1
    assert "source raw/agreement.md" in asked.run("eval", branch, code=1).out
    assert "no longer finds" in asked.run("merge", branch, code=1).err
    asked.commit({PATH: yaml.safe_dump({"top": 5, "large_change": 1, "questions": QUESTIONS})})
    assert "regression" not in rules(asked, branch, 0)
    asked.run("merge", branch)


def test_the_gate_leaves_a_small_change_alone(asked):
    asked.commit({PATH: yaml.safe_dump({"top": 1, "questions": QUESTIONS})})
    branch = rival(asked)["branch"]
    assert "regression" not in rules(asked, branch, 0)
    asked.run("eval", branch, code=1)


def test_a_contract_change_answers_to_the_questions_of_the_base(asked):
    asked.git("switch", "-qc", "move")
    asked.write({PATH: "questions: []", "schema/CHANGELOG.md": "## Version 2\n"})
    asked.set_contract(version=2, folders={"wiki": "pages"})
    assert "regression" in rules(asked, "move", 1)
    asked.git("mv", "wiki", "pages")
    asked.commit({})
    assert "regression" not in rules(asked, "move", None)


def test_mistakes_in_the_set_are_named(team):
    assert "Write one like this" in team.run("eval", code=2).err
    team.git("switch", "-qc", "ask")
    team.commit({PATH: "questions:\n  - question: Why?\n"})
    assert f"{PATH}:2: questions.0: expects nothing" in team.run("eval", code=2).err
    assert rules(team, "ask", 1) == ["questions"]


def test_without_history_every_miss_fails(tmp_path):
    text = "---\nsources: [{resource: 'https://example.com/a'}]\n---\nChilled meals."
    wiki, file = bundle(tmp_path / "bundle", {"a.md": text}), tmp_path / "set.yaml"
    for source, code in ("https://example.com/a", 0), ("https://example.com/b", 1):
        file.write_text(yaml.safe_dump({"questions": [{**MEALS, "source": source, "pages": "a"}]}))
        wikigate("eval", "--wiki", wiki, "--questions", file, code=code)


def test_a_pull_request_with_a_regression_is_opened_but_not_merged(asked, hosted):
    branch = rival(hosted)["branch"]
    hosted.git("push", "-q", "origin", "main")
    hosted.run("ingest", "--pr", "--model", "offline")
    assert "no longer finds" in hosted.run("merge", "--pr", branch, code=1).err
