import shutil

from platformdirs import user_cache_path

from tests.support.team import AGREEMENT, MEMO
from wikigate.changes.brief import read_record_in_brief
from wikigate.changes.record import read_record
from wikigate.workflows.standing.workspace import Workspace


def test_a_record_in_brief_lacks_only_its_plans(team, model):
    team.ingest_and_merge({"raw/agreement.md": AGREEMENT, "raw/memo.md": MEMO}, "--batch")
    snapshot = Workspace.open(team.root).snapshot
    [path] = snapshot.files("wiki/.changes")
    brief, whole = read_record_in_brief(snapshot, path), read_record(snapshot, path)
    plans = {"sources": {"__all__": {"plan"}}}
    assert brief.model_dump(exclude=plans) == whole.model_dump(exclude=plans)
    assert [len(entry.plan.pages) for entry in brief.sources] == [0, 0]
    assert all(entry.plan.pages for entry in whole.sources)


def test_a_revert_is_remembered_however_much_lands_after_it(team, model):
    team.ingest_and_merge({"raw/memo.md": MEMO})
    team.git("revert", "-m1", "--no-edit", "HEAD")
    assert team.states() == {"raw/memo.md": "rejected"}
    team.ingest_and_merge({"raw/agreement.md": AGREEMENT})
    expected = {"raw/memo.md": "rejected", "raw/agreement.md": "ingested"}
    assert team.states() == expected
    shutil.rmtree(user_cache_path("wikigate"))
    assert team.states() == expected


def test_a_source_that_left_with_its_revert_is_new_when_it_returns(team, model, tmp_path):
    (tmp_path / "memo.md").write_text(MEMO)
    team.run("merge", team.json("ingest", tmp_path / "memo.md")["changes"][0]["branch"])
    team.git("revert", "-m1", "--no-edit", "HEAD")
    team.commit({"raw/memo.md": MEMO})
    assert team.states() == {"raw/memo.md": "pending"}


def test_parts_from_before_a_removal_do_not_count_again(team, model, monkeypatch):
    clock = (f"2026-01-01T00:00:{second:02}Z" for second in range(60))
    monkeypatch.setattr("wikigate.workflows.proposing.branching.now", lambda: next(clock))
    monkeypatch.setenv("WIKIGATE_PART_TOKENS", "300")
    team.set_contract(limits={"claims": 40})
    text = "\n\n".join(f"Northwind Freight ran {n} lorries in week {n}." for n in range(2, 62))
    team.ingest_and_merge({"raw/long.md": text})
    team.ingest_and_merge({"raw/long.md": None})
    team.commit({"raw/long.md": text})
    first, *others = team.json("ingest")["changes"]
    assert others
    team.run("merge", first["branch"])
    assert team.states() == {"raw/long.md": "open"}


def test_a_stray_file_that_was_once_among_the_records_blocks_nothing(team):
    team.commit({"wiki/.changes/notes.yaml": "todo: tidy\n"})
    team.commit({"wiki/.changes/notes.yaml": None, "raw/memo.md": MEMO})
    assert team.states() == {"raw/memo.md": "pending"}
