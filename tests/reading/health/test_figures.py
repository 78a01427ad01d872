from datetime import UTC, datetime, timedelta

import yaml

from tests.support.site import bundle, disputed_wiki
from tests.support.team import AGREEMENT, MEMO, NORTHWIND, wikigate
from wikigate.reading.health.figures import Figure
from wikigate.reading.health.question_log import record_question
from wikigate.reading.opening.library import open_wiki


def figures(team, *options):
    return team.json("metrics", *options)["metrics"]


def values(team, *options):
    return {name: figure["value"] for name, figure in figures(team, *options).items()}


def days_ago(days):
    return (datetime.now(UTC) - timedelta(days=days, hours=1)).isoformat(timespec="seconds")


def test_an_empty_wiki_has_reasons_instead_of_figures(team):
    found = figures(team)
    assert len(found) == 10
    assert all(figure["value"] is None and figure["detail"] for figure in found.values())
    assert team.run("metrics").out.count("unknown") == 10


def test_rates_count_what_lint_finds_even_when_its_rules_are_off(team, monkeypatch):
    monkeypatch.setenv("WIKIGATE_QUESTION_LOG", str(team.root.parent / "questions"))
    disputed_wiki(team)
    wiki = open_wiki(team.root)
    claims = sum(text.count(".evidence/") for text in team.pages().values())
    assert values(team)["citation_resolution"] == 1
    assert values(team)["unsupported_claim_rate"] == values(team)["orphan_rate"] == 0
    team.set_contract(lint={"claim-mismatch": "off"})
    team.write(
        {
            NORTHWIND: team.read(NORTHWIND).replace("98.5%", "50%").replace("#L3)", "#L99)"),
            "wiki/entities/copy.md": "---\ntype: Entity\ntitle: Halden Foods\n---\n",
            "wiki/syntheses/used.md": "---\ntype: Synthesis\n---\n[a](unused.md)",
            "wiki/syntheses/unused.md": "---\ntype: Synthesis\n---\n[a](used.md)",
        }
    )
    assert values(team)["promotion_reuse"] is None
    for pages in (["wiki/syntheses/used.md"], [NORTHWIND], [NORTHWIND], []):
        record_question(wiki, "A question?", bool(pages), pages)
    found = values(team)
    assert found["citation_resolution"] == (claims - 1) / claims
    assert found["unsupported_claim_rate"] == 2 / claims
    assert (found["duplicate_page_rate"], found["orphan_rate"]) == (1 / 6, 1 / 6)
    assert (found["query_miss_rate"], found["promotion_reuse"]) == (1 / 4, 1 / 2)


def test_a_claim_is_stale_from_the_first_commit_that_changed_its_source(team, monkeypatch):
    disputed_wiki(team)
    assert values(team)["stale_claim_age"] == 0
    for days, text in (12, "Changed."), (3, None):
        monkeypatch.setenv("GIT_COMMITTER_DATE", days_ago(days))
        team.commit({"raw/agreement.md": text})
    assert values(team)["stale_claim_age"] == 12
    shallow = team.root.parent / "shallow"
    team.git("clone", "-q", "--depth=1", team.root.as_uri(), shallow)
    found = wikigate("-C", shallow, "metrics", "--output=json").json["metrics"]["stale_claim_age"]
    assert found["value"] is None
    assert "raw/agreement.md" in found["detail"]


def test_a_bare_bundle_goes_by_its_footnotes_and_dates(tmp_path):
    page = f"---\nstale_after: {days_ago(40)}\n---\nOne.[^a]\nTwo.[^b]\n\n[^a]: A book.\n"
    run = wikigate("metrics", "--wiki", bundle(tmp_path, {"a.md": page}), "--output=json")
    found = {name: figure["value"] for name, figure in run.json["metrics"].items()}
    assert (found["citation_resolution"], found["stale_claim_age"]) == (0.5, 40)
    assert found["unsupported_claim_rate"] is found["accepted_diff_rate"] is None


def test_rejected_and_undone_changes_are_not_accepted(team):
    branch = disputed_wiki(team)
    assert values(team)["accepted_diff_rate"] == 1
    team.run("reject", branch)
    assert values(team)["accepted_diff_rate"] == 1 / 2
    team.run("merge", team.json("undo", "agreement.md")["changes"][0]["branch"])
    assert figures(team)["accepted_diff_rate"]["detail"] == "0 of 2 decided changes."
    record = min((team.root / "wiki/.changes").iterdir())
    team.commit({record: "format: [\n"})
    assert record.name in figures(team)["accepted_diff_rate"]["detail"]


def test_cost_is_known_only_with_prices(team, model):
    team.set_contract(prices={"input": 100, "output": 100})
    team.ingest_and_merge({"raw/agreement.md": AGREEMENT})
    found = values(team)
    assert found["cost_per_accepted_update"] == found["tokens_per_accepted_update"] / 10_000 > 0
    team.set_contract(prices=None)
    team.ingest_and_merge({"raw/memo.md": MEMO})
    assert "no `prices` for 1 change" in figures(team)["cost_per_accepted_update"]["detail"]


def test_an_ingests_audit_counts_towards_its_spending(team):
    disputed_wiki(team)
    [record] = (team.root / "wiki/.changes").iterdir()
    spending = {"usage": {"input_tokens": 30}, "audit": {"usage": {"output_tokens": 12}}}
    team.write({record: yaml.safe_dump(yaml.safe_load(record.read_bytes()) | spending)})
    assert values(team)["tokens_per_accepted_update"] == 42


def test_the_forge_adds_closed_pull_requests_and_nothing_is_written(hosted, fake):
    from wikigate.forges.github.address import find_address
    from wikigate.forges.github.api import GitHub

    hosted.commit({"raw/agreement.md": AGREEMENT})
    hosted.git("push", "-q", "origin", "main")
    hosted.run("ingest", "--pr", "--model", "offline")
    github = GitHub(find_address(fake.clone_url))
    github.close_pull(github.open_pulls()[0].number)
    refs = hosted.git("show-ref")
    assert values(hosted)["accepted_diff_rate"] is None
    assert values(hosted, "--pr")["accepted_diff_rate"] == 0
    assert hosted.git("show-ref") == refs


def test_rounding_never_hides_a_failure():
    shown = [Figure("", "", "share", value).shown for value in (0, 1e-6, 0.5, 0.99999, 1)]
    assert shown == ["0%", "0.1%", "50%", "99.9%", "100%"]
