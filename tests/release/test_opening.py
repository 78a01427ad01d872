"""What an earlier release stored opens whole, and work goes on from it."""

import subprocess
from collections import Counter
from pathlib import Path

import pytest
import yaml

from tests.support.forge.scenes import gate_of, open_pulls, pull_for, text_on
from tests.support.team import Team
from wikigate.changes.record import read_record
from wikigate.workflows.github.marker import Marker
from wikigate.workflows.standing.workspace import Workspace

RELEASES = sorted(file.parent for file in Path(__file__).parent.glob("*/repository.txt"))
GROWERS, MARKET, MILL, ORCHARD = (
    f"wiki/entities/{name}.md"
    for name in ("quince-growers", "ember-market", "wren-cider-mill", "tarn-orchard")
)
STATES = {
    "ingested": [
        "bulletin.md",
        "charter.md",
        "mill/rota.txt",
        "press.txt",
        "prices.md",
        "survey.pdf",
    ],
    "rejected": ["advert.txt", "draft.txt", "hasty.txt"],
    "open": ["bees.txt", "stalls.txt"],
    "pending": ["gossip.txt", "leaflet.txt", "pending.txt"],
    "failed": ["blank.txt"],
    "unreadable": ["torn.pdf"],
    "baseline": ["minutes.txt"],
}


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


def load(release, repository):
    stream = (release / "repository.txt").read_bytes()
    command = ["git", "-C", repository, "fast-import", "--quiet", "--force"]
    subprocess.run(command, input=stream, check=True, capture_output=True)


@pytest.fixture
def old(release, tmp_path):
    team = Team(tmp_path)
    team.git("init", "-q", "--initial-branch=main")
    load(release, team.root)
    team.git("reset", "-q", "--hard")
    return team


@pytest.fixture
def old_clone(release, fake, tmp_path, monkeypatch):
    """A fresh clone from the stand-in forge, which holds the release's pull requests."""
    load(release, fake.bare)
    for stored in yaml.safe_load((release / "pulls.yaml").read_bytes()):
        branch, is_closed = stored["branch"], stored["state"] == "closed"
        if is_closed:
            # Its commits are gone, so only the marker can say which source it was about.
            fake.commit(branch, {"unrelated.txt": ""})
        pull = fake.add_pull(branch, "main", stored["title"], stored["body"], stored["author"])
        pull.edit(labels=stored["labels"], state=stored["state"])
        if is_closed:
            fake.delete_branch(branch)
    for name, value in fake.env.items():
        monkeypatch.setenv(name, value)
    Team(tmp_path).git("clone", "-q", fake.clone_url, "clone")
    return Team(tmp_path / "clone")


def unread(stored, read):
    """The stored values that did not come through."""
    if isinstance(stored, dict):
        return [lost for key, value in stored.items() for lost in unread(value, read[key])]
    if isinstance(stored, list):
        return [lost for pair in zip(stored, read, strict=True) for lost in unread(*pair)]
    return [] if stored == read else [stored]


def test_each_source_has_its_state(old):
    status = old.json("status")
    assert old.states() == {f"raw/{name}": s for s, names in STATES.items() for name in names}
    details = {source["path"]: source["detail"] for source in status["sources"]}
    assert "Ada: An advertisement." in details["raw/advert.txt"]
    assert "undone" in details["raw/draft.txt"] and "reverted" in details["raw/hasty.txt"]
    assert "proposed no claims" in details["raw/blank.txt"]
    assert [change["state"] for change in status["changes"]] == ["open", "open"]
    assert status["warnings"] == []


def test_every_record_is_read_with_nothing_lost(old):
    snapshot, records = Workspace.open(old.root).snapshot, []
    for path in snapshot.files("wiki/.changes"):
        records.append(read_record(snapshot, path))
        assert unread(yaml.safe_load(old.read(path)), records[-1].model_dump(mode="json")) == []
    workflows = Counter(record.workflow for record in records)
    assert workflows == {"ingest": 9, "apply": 2, "promote": 1, "undo": 1, "page": 7}
    assert len({record.operation.action for record in records if record.operation}) == 7
    assert {"scripted", "offline"} <= {record.model for record in records}
    decisions = {decision.action for record in records for decision in record.decisions}
    assert decisions == {"drop", "keep", "prefer", "revise", "merge"}
    assert any(record.audit and record.audit.findings for record in records)


def test_every_event_is_read_with_nothing_lost(old):
    paths = old.git("ls-tree", "-r", "--name-only", "wikigate-state", "events").split()
    stored = sorted(
        (yaml.safe_load(old.read(path, "wikigate-state")) for path in paths), key=lambda e: e["at"]
    )
    events = [event.model_dump(mode="json") for event in Workspace.open(old.root).state.events()]
    assert unread(stored, events) == []
    kinds = Counter(event["kind"] for event in events)
    assert kinds == {"rejected": 1, "failed": 3, "unreadable": 1, "superseded": 1}


def test_lint_honours_the_override_and_sees_the_open_dispute(old):
    findings = old.json("lint")["findings"]
    assert "Quince Growers has 9 directors." in old.read(GROWERS)
    assert [(f["rule"], f["path"]) for f in findings if "packing-shed" not in f["path"]] == [
        ("contradiction", GROWERS)
    ]


def test_the_wiki_can_be_searched_measured_and_published(old, tmp_path_factory):
    assert ORCHARD in [hit["path"] for hit in old.json("search", "pear trees")["hits"][:3]]
    old.run("eval", "--against", "main~1")
    assert "1 of 1" in old.run("eval").out
    metrics = {name: found["value"] for name, found in old.json("metrics")["metrics"].items()}
    assert (metrics["citation_resolution"], metrics["unsupported_claim_rate"]) == (1, 0)
    assert metrics["accepted_diff_rate"] == pytest.approx(18 / 21)
    records = [yaml.safe_load(file.read_bytes()) for file in old.root.glob("wiki/.changes/*")]
    spenders = [*records, *(record.get("audit", {}) for record in records)]
    cost = sum(spender.get("usage", {}).get("cost", 0) for spender in spenders)
    assert metrics["cost_per_accepted_update"] == pytest.approx(cost / 18) and cost > 0
    site = tmp_path_factory.mktemp("site")
    old.run("site", "--out", site)
    assert "£14" in (site / "wiki/entities/ember-market.html").read_text(encoding="utf-8")


def test_open_changes_are_reviewed_refreshed_and_merged(old):
    for branch in old.branches():
        old.run("check", "main", branch)
    claims = [c for page in old.json("review", "raw/stalls.txt")["pages"] for c in page["claims"]]
    assert [(claim["quotes"][0]["text"], claim["reasons"]) for claim in claims] == [
        ("Ember Market has 38 stalls.", [])
    ]
    old.run("merge", "raw/stalls.txt")
    assert [change["outcome"] for change in old.json("refresh")["changes"]] == ["refreshed"]
    old.run("merge", "raw/bees.txt")
    assert "38 stalls" in old.read(MARKET) and "keeps **14** hives" in old.read(ORCHARD)
    old.assert_sound()


@pytest.mark.parametrize(
    ("source", "page", "gone", "left"),
    [
        ("raw/prices.md", MARKET, "£14", "4 days"),
        ("raw/bulletin.md", GROWERS, "Sources disagree", "47 member farms"),
        ("raw/survey.pdf", "wiki/syntheses/orchard-and-market.md", "812", "4 days"),
        ("raw/press.txt", MILL, "1911", "8 people"),
    ],
)
def test_a_merged_change_is_undone(old, source, page, gone, left):
    assert gone in old.read(page)
    old.run("merge", old.json("undo", source)["changes"][0]["branch"])
    assert gone not in old.read(page) and left in old.read(page)
    old.assert_sound()


def test_new_and_corrected_sources_land_on_the_old_pages(old, model):
    rota = old.read("raw/mill/rota.txt").replace("8 people", "12 people")
    old.commit({"raw/mill/rota.txt": rota})
    old.ingest_and_merge(
        {"raw/more.txt": "Old Press has 1 chimney.\n"},
        "raw/mill",
        "raw/pending.txt",
        "raw/more.txt",
    )
    text = old.read(MILL)
    assert all(said in text for said in ("Mondays", "12 people", "410 litres", "1 chimney"))
    assert "8 people" not in text
    old.assert_sound()


def test_pull_requests_go_on(old_clone, fake):
    for pull in open_pulls(fake):
        marker = Marker.read(pull.body)
        assert (marker.head, list(marker.labels)) == (pull.head, pull.labels)
    states = {s["path"]: s["state"] for s in old_clone.json("status", "--pr")["sources"]}
    assert (states["raw/gossip.txt"], states["raw/leaflet.txt"]) == ("rejected", "rejected")
    old_clone.run("merge", pull_for(fake, "stalls").number)
    old_clone.run("refresh", "--pr")
    bees = pull_for(fake, "bees")
    assert gate_of(fake, bees) == "success"
    fake.press_merge(bees.number)
    assert "keeps **14** hives" in text_on(fake, "main", ORCHARD)
    assert len(fake.pulls) == 4
