import re

import pytest
import yaml

from tests.support.team import AGREEMENT, MEMO, Team, page
from tests.support.wikis import findings
from wikigate.contract.load import SCHEMA_FOLDER
from wikigate.wiki.listings.indexes import with_index_entry
from wikigate.wiki.listings.log import with_log_entry
from wikigate.workflows.starting.adoption.fitting import fitted_contract

CARRIER = (
    "# Northwind Freight\n\nA carrier that we have used for years. See [[Gone]], [a](gone.md).\n"
)
KARPATHY = {
    "sources/old.md": MEMO,
    "wiki/northwind-freight.md": "---\ntype: entity\nstatus: active\nsources: [old.md]\n---\n"
    + CARRIER,
    "wiki/notice.md": "---\ntype: concept\n---\nSee [[northwind-freight]].\n",
    "wiki/index.md": "# Index\n\n## Entities\n- [[northwind-freight]] — a carrier\n\n"
    "## Concepts\n- [[notice]] — a term\n",
    "wiki/log.md": "# Log\n\n## [2020-01-01] ingest | Old\n- Made [[notice]].\n\n"
    "## [2020-01-02] lint | All\n- Fine.\n",
}
VAULT = {
    ".obsidian/app.json": "{}",
    "README.md": "Our notes.\n",
    "raw/old.md": MEMO,
    "Northwind Freight.md": CARRIER,
    "Notice.md": "See [[northwind freight]].",
}
BUNDLE = {
    "docs/okf/index.md": '---\nokf_version: "0.1"\n---\n# All\n\n* [Firms](/firms/index.md)\n',
    "docs/okf/firms/index.md": "# Firms\n\n- [Northwind Freight](northwind.md)\n",
    "docs/okf/firms/northwind.md": "---\ntype: Firm\ntimestamp: 2026-13-45\n---\n" + CARRIER,
    "raw/old.md": MEMO,
}


@pytest.mark.parametrize(
    ("files", "carrier", "kind", "expected"),
    [
        (KARPATHY, "wiki/northwind-freight.md", "entity", {
            "wiki/index.md": r"a carrier\n- \[\[halden-foods\]\] — .*\n\n## Concepts"
                             r"|## Entities\n- \[\[halden-foods\]\] — ",
            "wiki/log.md": r"Fine.\n\n## \[[\d-]+\] ingest \| Freight agreement"
                           r"\n\n- .*\[\[halden-foods\|",
        }),
        (VAULT, "Northwind Freight.md", "Entity", {"halden-foods.md": "chilled"}),
        (BUNDLE, "docs/okf/firms/northwind.md", "Firm", {
            "docs/okf/firms/index.md": r"\n- \[Halden Foods\]\(halden-foods.md\)",
        }),
    ],
    ids=["karpathy", "vault", "bundle"],
)  # fmt: skip
def test_a_change_adds_to_an_adopted_wiki_in_its_style(tmp_path, files, carrier, kind, expected):
    team = Team(tmp_path / "team")
    team.write(files)
    team.run("init")
    assert list(team.states().values()) == ["baseline"]
    debt = {(f["rule"], f["path"]) for f in findings(team.root)}
    source = next(iter(team.states())).replace("old", "new")
    team.commit({source: AGREEMENT})
    lines = AGREEMENT.splitlines()
    pages = page("Northwind Freight", (4, lines[3])), page("Halden Foods", (6, lines[6]))
    team.apply(source, *(planned | {"type": kind} for planned in pages))
    team.run("merge")
    assert "90 days" in team.read(carrier)
    for path, text in files.items():
        remaining = iter(team.read(path).splitlines())
        assert all(line in remaining for line in text.splitlines()), path
    for path, pattern in expected.items():
        assert re.search(pattern, team.read(path)), team.read(path)
    assert ("broken-link", carrier) in debt
    assert {(f["rule"], f["path"]) for f in findings(team.root)} <= debt

    team.ingest_and_merge({source: None}, "--model", "offline")
    assert (
        team.read(carrier).partition("# North")[2].strip()
        == CARRIER.removeprefix("# North").strip()
    )


def test_claims_in_a_vault_link_by_wikilink_once(tmp_path):
    team = Team(tmp_path / "team")
    team.write(VAULT)
    team.run("init")
    team.commit({"raw/a.md": AGREEMENT, "raw/b.md": "Halden Foods pays Northwind Freight weekly."})
    signed, meals = AGREEMENT.splitlines()[2], AGREEMENT.splitlines()[6]
    team.apply("raw/a.md", page("Halden Foods", (3, signed), (6, meals)))
    team.run("merge")
    team.apply("raw/b.md", page("Halden Foods", (2, team.read("raw/b.md"))))
    team.run("merge")
    text = team.read("halden-foods.md")
    assert "[[Northwind Freight]] signed" in text and "pays Northwind Freight weekly" in text
    team.commit({"raw/c.md": AGREEMENT + "\nNorthwind Freight visits Halden Foods daily."})
    visits = 7, "Northwind Freight visits Halden Foods daily."
    team.apply("raw/c.md", page("Halden Foods", (3, signed)), page("Northwind Freight", visits))
    team.run("merge")
    assert "visits [[halden-foods|Halden Foods]] daily" in team.read("Northwind Freight.md")
    assert team.read("halden-foods.md").count("signed") == 1
    withdrawn = team.json("undo", "raw/c.md")["changes"][0]["record"]["withdrawn"]
    assert {claim["text"] for claim in withdrawn} == {signed, visits[1]}
    assert {f["path"] for f in findings(team.root) if f["rule"] == "broken-link"} == {
        "Northwind Freight.md"
    }


def test_a_symbolic_link_brings_nothing_into_the_contract(tmp_path):
    (tmp_path / "private.md").write_text("---\ntype: Diary\ntags: [illness]\n---\n")
    Team(tmp_path / "team").write({"wiki/a.md": "---\ntype: Note\n---\n"})
    (tmp_path / "team/wiki/b.md").symlink_to(tmp_path / "private.md")
    contract = fitted(tmp_path / "team", {})
    assert b"Note" in contract and b"Diary" not in contract and b"illness" not in contract


def fitted(tmp_path, files):
    Team(tmp_path).write(files)
    return fitted_contract(tmp_path).contract


def test_a_projects_documentation_is_not_taken_for_a_wiki(tmp_path):
    files = {"README.md": "# A", "CHANGELOG.md": "# B", "docs/index.md": "# C", "docs/d.md": "# D"}
    assert fitted(tmp_path, files) == (SCHEMA_FOLDER / "contract.yaml").read_bytes()


def test_folders_name_the_types_and_summaries_are_not_taken_for_sources(tmp_path):
    files = {
        "wiki/entities/a.md": "北风货运是一家承运商。[[b]]",
        "wiki/sources/b.md": "这是摘要。[[a]]",
    }
    contract = yaml.safe_load(fitted(tmp_path, files))
    assert (contract["language"], contract["folders"]["sources"]) == ("Chinese", "raw")
    roles = {name: (kind["folder"], kind["role"]) for name, kind in contract["page_types"].items()}
    assert (roles["Entity"], roles["Source"]) == (("entities", "subject"), ("sources", "summary"))


@pytest.mark.parametrize(
    ("log", "added"),
    [
        ("## 2020-01-01\n- a\n## 2020-01-02\n- b\n", "\n## 2020-01-03\n\n- new\n"),
        ("## 2020-01-01\n- a\n## 2020-01-03\n- b\n", "- new\n"),
        ("- 2020-01-01: a\r\n- 2020-01-02: b\r\n", "- 2020-01-03: new\r\n"),
    ],
)
def test_a_log_that_is_oldest_first_grows_at_its_end(log, added):
    assert with_log_entry(log, "2020-01-03", "new") == log + added


def test_an_index_that_is_a_table_gains_a_row():
    index = "| Page | About | Seen |\n|---|---|---|\n| [[a\\|Alder]] | A tree | 3 |\n"
    assert (
        with_index_entry(index, "Birch", "b.md", "Pale") == index + "| [[b\\|Birch]] | Pale |  |\n"
    )


@pytest.mark.parametrize(
    ("folder", "settings"), [("Templates", "[]"), ("Forms", '{"folder": "Forms/"}')]
)
def test_a_vaults_templates_are_no_page_type_and_its_notes_no_sources(tmp_path, folder, settings):
    team = Team(tmp_path / "vault")
    notes = {"People/Ada.md": "See [[Bo]].\n", f"{folder}/Note.md": "# {{title}}\n"}
    team.write({".obsidian/templates.json": settings, **notes})
    assert "2 files already in this folder." in team.run("init").out
    types = yaml.safe_load(team.read("schema/contract.yaml"))["page_types"]
    folders = {kind["folder"] for kind in types.values()}
    assert "People" in folders and folder not in folders
