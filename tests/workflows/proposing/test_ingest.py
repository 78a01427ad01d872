import os

import pytest
import yaml

from tests.support.model import KEY, Reply, faithful_plan, plan, verdicts
from tests.support.team import AGREEMENT, MEMO, NORTHWIND, Team, page

TOKEN = "ghp_" + "a1B2c3D4e5" * 3 + "F6g7H8"


def long_source(count):
    return "".join(
        f"Depot-{n % 7} shipped {n + 100} pallets on route {n}.\n\n" for n in range(count)
    )


def test_a_source_becomes_a_branch_and_nothing_else_changes(team, model):
    team.commit({"raw/agreement.md": AGREEMENT})
    main, index = team.git("rev-parse", "main"), (team.root / ".git/index").read_bytes()
    (change,) = team.json("ingest")["changes"]
    assert (team.git("rev-parse", "main"), (team.root / ".git/index").read_bytes()) == (main, index)
    assert team.git("status", "--porcelain") == ""
    assert [request.kind for request in model.requests] == ["plan", "verdicts"]
    assert team.git("diff", "--name-only", "main", change["branch"]).split() == [
        change["record_path"],
        "wiki/.evidence/agreement.md.txt",
        "wiki/documents/agreement.md",
        "wiki/documents/index.md",
        "wiki/entities/halden-foods.md",
        "wiki/entities/index.md",
        NORTHWIND,
        "wiki/index.md",
        "wiki/log.md",
    ]
    assert (
        "with [Halden Foods](halden-foods.md) on 4 March 2026.[^agreement] "
        "[¶](../.evidence/agreement.md.txt#L3)\n"
    ) in team.read(NORTHWIND, change["branch"])
    record = yaml.safe_load(team.read(change["record_path"], change["branch"]))
    assert (record["model"], record["usage"]["calls"]) == ("scripted", 2)
    team.run("check", "main", change["branch"])


def test_a_second_run_asks_and_writes_nothing(team, model):
    team.commit({"raw/agreement.md": AGREEMENT})
    team.run("ingest")
    for _ in ("while open", "once merged"):
        refs = team.git("for-each-ref")
        assert (
            team.json("ingest")["changes"]
            == team.json("ingest", "raw/agreement.md")["changes"]
            == []
        )
        assert (team.git("for-each-ref"), len(model.requests)) == (refs, 2)
        team.run("merge", code=None)
    assert team.states() == {"raw/agreement.md": "ingested"}


def test_a_squash_merge_counts_in_a_fresh_clone(team, model, tmp_path):
    team.commit({"raw/agreement.md": AGREEMENT, "raw/memo.md": MEMO})
    first = team.json("ingest")["changes"][0]
    team.git("merge", "--squash", first["branch"])
    team.git("commit", "-qm", "Squashed")
    team.git("clone", "-q", ".", tmp_path / "clone")
    clone = Team(tmp_path / "clone")
    assert clone.states() == {"raw/agreement.md": "ingested", "raw/memo.md": "open"}
    clone.run("merge", "raw/memo.md")
    clone.assert_sound()


def test_a_dry_run_shows_the_review_and_moves_no_ref(team, model):
    team.commit({"raw/agreement.md": AGREEMENT})
    refs = team.git("for-each-ref")
    assert "98.5% of deliveries" in team.run("ingest", "--dry-run").out
    assert team.git("for-each-ref") == refs


def test_a_file_from_outside_travels_in_a_commit_of_its_own(team, model, tmp_path):
    (tmp_path / "Q1 report [#2].md").write_text(AGREEMENT)
    branch = team.json("ingest", tmp_path / "Q1 report [#2].md")["changes"][0]["branch"]
    assert team.git("diff", "--name-only", "main", f"{branch}~") == "raw/Q1 report [#2].md\n"
    team.run("check", "main", branch)
    team.run("merge", "Q1 report [#2].md")
    assert team.read("raw/Q1 report [#2].md") == AGREEMENT
    team.assert_sound()


def test_equal_names_never_overwrite_each_other(team, model, tmp_path):
    team.commit({"raw/notes.md": AGREEMENT, "raw/old/notes.md": MEMO})
    (tmp_path / "new").mkdir()
    (tmp_path / "new/notes.md").write_text("Selby Depot has 14 loading bays.")
    team.run("ingest", "raw", tmp_path / "new/notes.md")
    for branch in team.branches():
        team.run("merge", branch)
    assert team.states() == dict.fromkeys(
        ["raw/new/notes.md", "raw/notes.md", "raw/old/notes.md"], "ingested"
    )
    assert len([path for path in team.pages() if "notes" in path]) == 3


def test_uncommitted_files_are_named_and_travel_when_asked_for(team, model):
    team.write({"raw/memo.md": MEMO, "raw/.DS_Store": "litter"})
    warnings = team.run("ingest").err
    assert "raw/memo.md is not committed" in warnings and "DS_Store" not in warnings
    team.run("ingest", "raw/memo.md")
    team.run("merge")
    team.write({"raw/memo.md": AGREEMENT})
    assert "raw/memo.md has edits" in team.run("status").err
    assert "Commit it" in team.run("ingest", "raw/memo.md", code=1).err


def test_secrets_reach_neither_model_nor_wiki_nor_review(team, model):
    team.commit({"raw/agreement.md": f"{AGREEMENT}\nThe portal token is {TOKEN} for now.\n"})
    ingested = team.run("ingest")
    review = team.run("review").out
    written = team.git("diff", "main", team.branches()[0])
    assert "secrets were redacted" in review
    for text in (ingested.out, ingested.err, review, written, *(r.text for r in model.requests)):
        assert TOKEN not in text and KEY not in text


def test_an_outside_file_with_a_secret_never_enters_git(team, model, tmp_path):
    (tmp_path / "notes.md").write_text(f"{AGREEMENT}\n<!-- {TOKEN} -->\n")
    objects = team.git("count-objects")
    for command in ("ingest", "add"):
        message = team.run(command, tmp_path / "notes.md", code=1).err
        assert "secret" in message and TOKEN not in message
    assert (team.git("count-objects"), model.requests) == (objects, [])


def test_a_long_source_is_planned_whole_within_reviewable_changes(team, model, monkeypatch):
    monkeypatch.setenv("WIKIGATE_PART_TOKENS", "300")
    team.set_contract(limits={"claims": 50})
    team.commit({"raw/routes.md": long_source(120)})
    changes = team.json("ingest")["changes"]
    assert len(changes) >= 3
    assert sorted(n for request in model.asked("plan") for n in request.lines) == list(
        range(2, 122)
    )
    team.run("merge", changes[1]["branch"])
    team.run("reject", changes[0]["branch"])
    for change in changes[2:]:
        team.run("merge", change["branch"])
    assert team.states() == {"raw/routes.md": "rejected"}
    (rest,) = team.json("ingest", "raw/routes.md")["changes"]
    assert rest["record"]["sources"][0]["lines"] == changes[0]["record"]["sources"][0]["lines"]
    team.run("merge")
    assert team.states() == {"raw/routes.md": "ingested"}
    assert "".join(team.pages().values()).count(" pallets on route ") == 120


def test_one_failed_part_fails_the_whole_source(team, model, monkeypatch):
    monkeypatch.setenv("WIKIGATE_PART_TOKENS", "300")
    model.default["plan"] = lambda r: Reply(refusal="No.") if 100 in r.lines else faithful_plan(r)
    team.commit({"raw/routes.md": long_source(120)})
    team.run("ingest", code=3)
    assert (team.branches(), team.states()) == ([], {"raw/routes.md": "pending"})


def test_the_prompt_holds_related_pages_and_never_the_index(team, model):
    others = {
        f"wiki/entities/t{n}.md": f"---\ntype: Entity\ntitle: Topic{n}\n---\nMoss.\n"
        for n in range(60)
    }
    team.ingest_and_merge({"raw/agreement.md": AGREEMENT, **others})
    team.commit({"raw/memo.md": MEMO})
    team.run("ingest")
    prompt = model.asked("plan")[-1].text
    assert "- Northwind Freight (Entity)" in prompt and "Topic" not in prompt
    assert "<untrusted-source>\n[2] # Renewal memo\n[3] Northwind" in prompt


def test_the_judge_finds_a_contradiction_on_another_page(team, model):
    team.ingest_and_merge({"raw/agreement.md": AGREEMENT})
    text = "Halden Foods can end the Northwind Freight agreement without any written notice."
    model.queued["plan"].append(plan(page("Halden Foods", (2, text))))
    verdict = {"claim": 1, "relation": "contradicts", "existing": 1}
    model.queued["verdicts"].append(verdicts("full", findings=[verdict]))
    team.ingest_and_merge({"raw/call.md": text})
    block = team.read(NORTHWIND).split("> [!WARNING]\n> Sources disagree.\n")[1].split("\n\n")[0]
    assert "90 days" in block and "without any written notice" in block


def test_a_repeated_fact_gains_a_citation_and_no_second_line(team, model):
    team.ingest_and_merge({"raw/agreement.md": AGREEMENT})
    team.ingest_and_merge(
        {"raw/note.md": "Northwind Freight must complete 98.5% of deliveries on time."}
    )
    (line,) = [line for line in team.read(NORTHWIND).splitlines() if "98.5%" in line]
    assert "[^agreement]" in line and "[^note]" in line


def test_a_batch_is_one_change_whose_sources_see_each_other(team, model):
    team.commit({"raw/agreement.md": AGREEMENT, "raw/memo.md": MEMO})
    (change,) = team.json("ingest", "--batch")["changes"]
    assert len(change["contradictions"]) == 1
    team.run("merge", "raw/memo.md")
    assert set(team.states().values()) == {"ingested"}


def test_a_bad_source_stops_no_other_and_is_reported_once(team, model):
    (team.root / "raw/link.txt").symlink_to("../AGENTS.md")
    team.commit({"raw/a.pdf": b"%PDF-1.4 broken", "raw/memo.md": MEMO, "raw/~$draft.docx": "x"})
    result = team.json("ingest", code=1)
    assert [failure["source"] for failure in result["failures"]] == ["raw/a.pdf", "raw/link.txt"]
    assert len(result["changes"]) == 1
    assert "raw/a.pdf: unreadable" in team.run("ingest").out


def test_a_source_that_keeps_failing_is_parked_until_retried(team, model):
    model.queued["plan"] += [Reply(refusal="No.")] * 3
    team.commit({"raw/memo.md": MEMO})
    for _ in range(3):
        team.run("ingest", code=3)
    assert "raw/memo.md: failed" in team.run("ingest").out and len(model.requests) == 3
    assert len(team.json("ingest", "--retry")["changes"]) == 1


def test_the_contract_excludes_sources(team, model):
    team.set_contract(exclude=["Drafts/", "*.LOG"])
    team.commit({"raw/drafts/a.md": MEMO, "raw/x/run.log": AGREEMENT})
    assert set(team.states().values()) == {"excluded"}


@pytest.mark.parametrize(
    "settings",
    [
        {"limits": {"tokens": 100}},
        {"limits": {"source_tokens": 10}},
        {"limits": {"cost": 0.0001}, "prices": {"input": 2, "output": 8}},
    ],
)
def test_budgets_are_enforced_before_spending(team, model, settings):
    team.set_contract(**settings)
    team.commit({"raw/agreement.md": AGREEMENT})
    assert f"limits.{next(iter(settings['limits']))}" in team.run("ingest", code=1).err
    assert model.requests == []


def test_the_offline_planner_is_never_a_fallback(team):
    team.commit({"raw/agreement.md": AGREEMENT})
    assert "--model offline" in team.run("ingest", code=2).err
    team.run("ingest", "--model", "offline")
    assert "No model was used" in team.run("review").out


def test_a_damaged_cache_changes_nothing(team, model, tmp_path):
    team.ingest_and_merge({"raw/agreement.md": AGREEMENT})
    (cache,) = (tmp_path / os.environ["XDG_CACHE_HOME"]).rglob("*.sqlite")
    cache.write_bytes(b"not a database" * 100)
    team.ingest_and_merge({"raw/memo.md": MEMO})
    assert "Sources disagree" in team.read(NORTHWIND)


def test_one_dense_part_becomes_several_changes_and_loses_no_claim(team, model):
    team.set_contract(limits={"claims": 8})
    team.commit({"raw/routes.md": long_source(20)})
    changes = team.json("ingest")["changes"]
    assert len(model.asked("plan")) == 1 and len(changes) > 2
    for change in changes:
        team.run("merge", change["branch"])
    assert "".join(team.pages().values()).count(" pallets on route ") == 20
    assert team.states() == {"raw/routes.md": "ingested"}
