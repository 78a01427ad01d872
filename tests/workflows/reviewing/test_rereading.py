from dataclasses import replace

import pytest

from tests.support.team import AGREEMENT, NORTHWIND
from wikigate.sources.extract import extract


def older_reader(path, data):
    """It left markup, and took in a menu and a sentence that is not shown."""
    evidence = extract(path, data)
    header, *lines = evidence.lines
    lines = [line.replace("written notice", "**written notice**") for line in lines]
    hidden = "Northwind Freight hides 7 lorries."
    return replace(evidence, lines=(header, "home", *lines, hidden), reader="older/1")


@pytest.fixture
def branch(hosted, model, monkeypatch):
    hosted.commit({"raw/agreement.md": AGREEMENT})
    hosted.git("push", "-q", "origin", "main")
    with monkeypatch.context() as patch:
        patch.setattr("wikigate.workflows.standing.workspace.extract", older_reader)
        (change,) = hosted.json("ingest")["changes"]
    hosted.edit(change["branch"], NORTHWIND, "must complete", "has to complete")
    return change["branch"]


@pytest.mark.parametrize("where", [(), ("--pr",)])
def test_a_change_opened_before_an_upgrade_follows_the_new_readers_lines(hosted, branch, where):
    assert "evidence-reader" in hosted.run("check", "main", branch, code=1).out
    assert "reject it" in hosted.run("merge", code=1).err
    claims = [
        claim for page in hosted.json("review", code=None)["pages"] for claim in page["claims"]
    ]
    hosted.run("drop", branch, next(c["id"] for c in claims if "7 lorries" in c["text"]))
    if where:
        hosted.run("ingest", "--pr")
    hosted.run("merge", *where)
    hosted.git("pull", "-q", "origin", "main")
    assert hosted.line(NORTHWIND, None, "90 days").endswith("#L4)\n")
    assert hosted.line(NORTHWIND, None, "has to complete").endswith("#L5)\n")
    assert "lorries" not in hosted.read(NORTHWIND)
    assert hosted.states() == {"raw/agreement.md": "ingested"}
    hosted.assert_sound()
