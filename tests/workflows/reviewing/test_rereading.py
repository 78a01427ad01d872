from dataclasses import replace

import pytest

from tests.support.team import AGREEMENT, NORTHWIND
from wikigate.sources.extract import extract


def older_reader(path, data):
    """It took in a menu, and a sentence that is not shown."""
    evidence = extract(path, data)
    header, *lines = evidence.lines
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
    (left_out,) = hosted.json("review")["left_out"]
    assert "7 lorries" in left_out["text"] and "newer reader" in left_out["reasons"][0]
    if where:
        hosted.run("ingest", "--pr")
        assert "claims have changed" in hosted.run("merge", "--pr", code=1).err
    hosted.run("merge", *where)
    hosted.git("pull", "-q", "origin", "main")
    assert hosted.line(NORTHWIND, None, "90 days").endswith("#L4)\n")
    assert hosted.line(NORTHWIND, None, "has to complete").endswith("#L5)\n")
    assert "lorries" not in hosted.read(NORTHWIND)
    assert hosted.states() == {"raw/agreement.md": "ingested"}
    hosted.assert_sound()
