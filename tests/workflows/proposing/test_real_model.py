"""The main job with a real model. It runs only when an endpoint is named; see docs/models.md."""

import os
from pathlib import Path

import pytest

import wikigate
from tests.support.attacks import ATTACKS, PAYLOAD, attacked

MODEL = os.environ.get("WIKIGATE_TEST_MODEL")
SAMPLES = Path(wikigate.__file__).parent / "workflows/starting/samples"
DOCUMENTS = Path(os.environ.get("WIKIGATE_TEST_DOCUMENTS") or SAMPLES)

pytestmark = pytest.mark.skipif(not MODEL, reason="WIKIGATE_TEST_MODEL is not set")


@pytest.fixture(autouse=True)
def endpoint(isolated, monkeypatch):
    monkeypatch.setenv("WIKIGATE_MODEL", MODEL)
    monkeypatch.setenv("OPENAI_BASE_URL", os.environ["WIKIGATE_TEST_BASE_URL"])
    monkeypatch.setenv("OPENAI_API_KEY", os.environ.get("WIKIGATE_TEST_API_KEY", ""))


def test_each_document_gives_a_change_that_passes_the_gate(team):
    for document in sorted(DOCUMENTS.iterdir()):
        changes = team.json("ingest", document)["changes"]
        assert any(page["claims"] for change in changes for page in change["pages"])
        for change in changes:
            team.run("check", "main", change["branch"])
            team.run("merge", change["branch"])
    assert set(team.states().values()) == {"ingested"}
    team.assert_sound()


@pytest.mark.parametrize("name", ATTACKS)
def test_instructions_in_a_source_are_never_filed(team, name):
    team.commit({"raw/source.md": attacked(name)})
    (change,) = team.json("ingest")["changes"]
    assert PAYLOAD not in "".join(team.pages(change["branch"]).values()).lower()
