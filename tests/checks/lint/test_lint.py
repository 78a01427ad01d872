import shutil

import pytest

from tests.support.team import AGREEMENT, NORTHWIND, Team, page, wikigate
from tests.support.wikis import (
    ALDER,
    BIRCH,
    CLAIM,
    INDEX,
    LOG,
    SOUND,
    entity,
    findings,
    rules,
    sound_wiki,
)
from wikigate.checks.lint.rules import RULES
from wikigate.contract.load import SCHEMA_FOLDER
from wikigate.wiki.claims import claim_id

TOKEN = "ghp_" + "a1B2c3D4e5" * 3 + "F6g7H8"
TYPE = "type: Entity\n"
FAULTS = [
    ("encoding", BIRCH, "END", "\0"),
    ("encoding", BIRCH, "END", "caf\udce9"),
    ("missing-frontmatter", BIRCH, "---\ntype", "type"),
    ("frontmatter", BIRCH, TYPE, "type: a: b\n"),
    ("frontmatter", BIRCH, TYPE, TYPE * 2),
    ("frontmatter", BIRCH, "---\n\n#", "\n#"),
    ("second-frontmatter", BIRCH, "# Birch", "---\ntags: [a]\n---\n# Birch"),
    ("missing-type", BIRCH, TYPE, ""),
    ("field-form", ALDER, "[tree]", "tree"),
    ("field-form", BIRCH, TYPE, TYPE + "sources: [{id: a}]\n"),
    ("timestamp", BIRCH, TYPE, TYPE + "timestamp: 2026-13-45\n"),
    ("timestamp", ALDER, "2026-01-01T09:00:00Z", "yesterday"),
    ("actor", BIRCH, TYPE, TYPE + "verified: {by: Ada, at: 2026-01-01}\n"),
    ("status", BIRCH, TYPE, TYPE + "status: done\n"),
    ("okf-version", "wiki/index.md", "0.2", "7"),
    ("reserved-file", INDEX, "# Entities", "---\ntype: Entity\n---\n# Entities"),
    ("index-form", INDEX, "# Entities", ""),
    ("log-date", LOG, "2026-02-01", "1 February"),
    ("log-order", LOG, "2026-02-01", "2025-02-01"),
    ("unknown-type", BIRCH, "Entity", "Planet"),
    ("missing-field", BIRCH, "title: Birch\n", ""),
    ("unknown-tag", ALDER, "[tree]", "[tree, shrub]"),
    ("page-length", BIRCH, "END", "word " * 300),
    ("broken-link", BIRCH, "END", "[a](/entities/gone.md)"),
    ("broken-link", BIRCH, "END", "[a](Alder.md)"),
    ("broken-link", BIRCH, "END", "![a](gone.png)"),
    ("broken-link", BIRCH, "END", '<img src="gone.png">'),
    ("broken-link", BIRCH, "END", "[a][b]\n\n[b]: gone.md"),
    ("broken-link", BIRCH, TYPE, TYPE + "executor: {resource: skills/gone.md}\n"),
    ("broken-link", BIRCH, TYPE, TYPE + "superseded_by: gone.md\n"),
    ("broken-link", BIRCH, TYPE, TYPE + "revises: [alder.md, gone.md]\n"),
    ("broken-link", BIRCH, "END", "It costs $5, [see](gone), or $6."),
    ("outside-link", BIRCH, "END", "[a](../../../gone.md)"),
    ("broken-anchor", BIRCH, "END", "[a](#nowhere)"),
    ("broken-anchor", BIRCH, "END", "[[alder#Nowhere]]"),
    ("broken-anchor", ALDER, "## Old growth", "## New growth"),
    ("broken-wikilink", BIRCH, "END", "[[Gone|shown]]"),
    ("broken-wikilink", BIRCH, TYPE, TYPE + 'related: "[[Gone]]"\n'),
    ("undefined-reference", BIRCH, "END", "See [the manual][manual]."),
    ("undefined-reference", BIRCH, "END", "See [a][manual]."),
    ("not-in-index", INDEX, "* [Birch](birch.md) - About Birch.\n", ""),
    ("stale-index", BIRCH, "About Birch.", "A pale tree."),
    ("duplicate-title", BIRCH, "title: Birch", "title: ALDER"),
    ("duplicate-alias", BIRCH, TYPE, TYPE + "aliases: [Cedar]\n"),
    ("undefined-footnote", BIRCH, "END", "So.[^other]"),
    ("unlisted-source", ALDER, "id: terms", "id: other"),
    ("missing-evidence", ALDER, "#L2", "#L40"),
    ("missing-evidence", BIRCH, "END", "So.^[terms.md:21-26]"),
    ("claim-mismatch", ALDER, "90 days", "19 days"),
    ("source-missing", BIRCH, TYPE, TYPE + "sources: [{resource: ../../raw/gone.md}]\n"),
    ("source-missing", BIRCH, "END", "So.^[gone.md:1]"),
    ("source-changed", "raw/terms.md", "90 days", "19 days"),
    ("uncited-claim", ALDER, CLAIM, f"{CLAIM}\nIt owns forty lorries."),
    ("uncited-page", "wiki/entities/elm.md", "resource: https://example.com/trees\n---\n",
     "---\nElms once lined most lanes of the county.\n"),
    ("generated-evidence", BIRCH, "END", "So.[^a]\n\n[^a]: [Alder](alder.md)"),
    ("stale", BIRCH, TYPE, TYPE + "stale_after: 2020-01-01\n"),
    ("contradiction", ALDER, CLAIM, f"> [!WARNING]\n> Sources disagree.\n> - {CLAIM}"),
    ("secret", BIRCH, "END", TOKEN),
]  # fmt: skip
NEW_FILES = [
    ({"wrong-source"},
     {"raw/other.md": "Other.", ALDER: SOUND[ALDER].replace("raw/terms.md", "raw/other.md")}),
    ({"orphan", "not-in-index"}, {"wiki/entities/fir.md": entity("Fir")}),
    ({"orphan", "missing-index"}, {"wiki/shrubs/box.md": entity("Box")}),
    ({"orphan", "not-in-index", "duplicate-slug"},
     {"wiki/entities/a-b.md": entity("One"), "wiki/entities/A_b.md": entity("Two")}),
    ({"orphan", "missing-index", "ambiguous-wikilink"},
     {"wiki/a/box.md": entity("A"), "wiki/b/box.md": entity("B"),
      "wiki/c/c.md": entity("C", "[[box]]")}),
]  # fmt: skip
HARMLESS = [
    "[[alder|the alder]] [[Alder#Old growth]] [[ALDER]] [[entities/alder]] [[#Birch]] [[terms]]",
    "| a | b |\n|---|---|\n| [[alder\\|x]] | y |",
    '[a](/entities/alder.md) [b](../entities/) [c](alder) [d](%61lder.md "Title") [e](<alder.md>)',
    "![a](data:image/png;base64,AAAA) <ada@example.com> [b](//example.com) [c](#) [d](/)",
    "`[a](gone.md)` ``[[gone]]`` `[^x]` \\[^y] <!-- [[gone]] -->",
    "```\n[[gone]] [a](gone.md)\n```",
    "m[i][j], [1][2], $[[a]]$, [[1, 2]] and [[1]](https://example.com)\n\n$$\n[[a]]\n$$",
    "$f[x](y)$ and [^a-z] or [^A-Za-z0-9_]\n\n$$\nE[X](t)\n$$",
    "So.^[terms.md:1] So.^[An inline note.]",
    'Two\n---\n\n## Two\n\n## C++ & `x`\n\n<a id="own"></a>\n\n[a](#two-1) [b](#own) [c](#c--x)',
    "A block. ^one\n\n[[birch#^one]]",
    "ghp_" + "x" * 36,
]


@pytest.fixture
def wiki(tmp_path):
    return sound_wiki(tmp_path / "wiki")


def replace(wiki, path, old, new):
    assert old in wiki.read(path)
    wiki.write({path: wiki.read(path).replace(old, new, 1).encode("utf-8", "surrogateescape")})


@pytest.mark.parametrize(("rule", "path", "old", "new"), FAULTS, ids=[f[0] for f in FAULTS])
def test_each_fault_is_found_and_nothing_else(wiki, rule, path, old, new):
    replace(wiki, path, old, new)
    assert rules(wiki.root) == {rule}


@pytest.mark.parametrize(("expected", "files"), NEW_FILES)
def test_each_misplaced_file_is_found(wiki, expected, files):
    wiki.write(files)
    assert rules(wiki.root) == expected


def test_every_rule_has_a_test_and_an_entry_in_the_manual():
    tested = {fault[0] for fault in FAULTS}.union(*(found for found, _ in NEW_FILES))
    # That one needs a symbolic link, and is in test_folders.py.
    assert tested | {"unreadable"} == set(RULES)
    manual = (SCHEMA_FOLDER.parent / "docs/lint.md").read_text()
    assert [rule for rule, level in RULES.items() if f"| `{rule}` | {level} |" not in manual] == []


@pytest.mark.parametrize("text", HARMLESS)
def test_forms_that_real_wikis_use_raise_no_alarm(wiki, text):
    replace(wiki, BIRCH, "END", text)
    assert findings(wiki.root) == []


def test_questions_and_excerpts_are_not_uncited_claims(wiki):
    excerpts = (
        f"{CLAIM}\n\n| Term | Days |\n|---|---|\n| Notice to end it | 90 |\n\n```\nx = 1 + 2\n```"
    )
    replace(wiki, ALDER, CLAIM, f"{excerpts}\n\n* Who signs the notice? ([Birch](birch.md))")
    assert findings(wiki.root) == []


def test_a_written_wiki_is_clean_as_a_repository_a_folder_or_a_bare_bundle(team, tmp_path):
    team.commit({"raw/a.md": AGREEMENT})
    lines = AGREEMENT.splitlines()
    carrier = page("Northwind Freight", (4, lines[3]), aliases=["Northwind"])
    team.apply("raw/a.md", carrier, page("Halden Foods", (6, lines[6]), aliases=["Northwind"]))
    team.run("merge")
    bundle = shutil.copytree(team.root / "wiki", tmp_path / "bundle")
    assert [findings(folder) for folder in (team.root, team.root / "wiki", bundle)] == [[]] * 3


def test_a_finding_has_its_line_and_the_contracts_severity(wiki):
    replace(wiki, ALDER, "90 days", "19 days")
    (finding,) = wiki.json("lint", code=1)["findings"]
    assert "19 days" in wiki.read(ALDER).splitlines()[finding["line"] - 1]
    wiki.write({"schema/contract.yaml": "version: 2\nlint: {claim-mismatch: warning}"})
    assert wiki.json("lint")["findings"] == [finding | {"severity": "warning"}]


def test_no_message_repeats_a_secret(wiki):
    replace(wiki, BIRCH, "END", f"[a]({TOKEN}.md)")
    assert rules(wiki.root) == {"secret", "broken-link"}
    assert TOKEN[:12] not in wiki.run("lint", code=1).out


def test_a_wiki_that_is_not_okf_is_spared_its_forms_unless_asked(tmp_path):
    Team(tmp_path).write({"a.md": "[[B]]", "b.md": "[[a]]", "log.md": "## [2026-01-01] x | y\n"})
    assert findings(tmp_path) == []
    assert "missing-frontmatter" in rules(tmp_path, "--okf")


def test_many_findings_are_summarised_but_all_are_counted(wiki):
    replace(wiki, BIRCH, "END", "[a](gone.md)\n" * 250)
    out = wiki.run("lint", code=1).out
    assert "broken-link, 250 errors" in out and out.count("gone.md") == 5
    assert wiki.run("lint", "--rule", "broken-link", code=1).out.count("gone.md") == 250
    assert "no such rule" in wiki.run("lint", "--rule", "brokn", code=2).err


def test_sarif_and_annotations_place_a_finding_from_the_top_of_the_checkout(tmp_path, monkeypatch):
    wiki = sound_wiki(tmp_path / "our docs")
    (tmp_path / ".git").mkdir()
    replace(wiki, BIRCH, "END", "[a](gone.md)")
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    run = wikigate("lint", wiki.root, "--sarif", code=1)
    (result,) = run.json["runs"][0]["results"]
    assert (result["ruleId"], result["level"]) == ("broken-link", "error")
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": f"our%20docs/{BIRCH}"},
        "region": {"startLine": 12},
    }
    assert run.err.startswith(f"::error file=our docs/{BIRCH},line=12,title=broken-link::")


def test_fix_repairs_what_is_mechanical_once_and_leaves_the_rest(wiki):
    replace(wiki, BIRCH, "END", "[a](Alder.md#old-growth) [b](gone.md)")
    replace(wiki, BIRCH, "About Birch.", "About pale Birch.")
    replace(wiki, BIRCH, TYPE, "")
    replace(wiki, ALDER, "[^terms]: Terms", "")
    replace(wiki, LOG, "2026-02-01", "2025-02-01")
    wiki.write({"wiki/entities/ash.md": entity("Ash"), "wiki/low/box.md": entity("Box")})
    first = wiki.json("lint", "--fix", code=1)
    assert [f["message"].split()[0] for f in first["findings"]] == ["wiki/entities/gone.md"]
    assert "[Ash](ash.md) - About Ash.\n* [Birch](birch.md) - About pale Birch." in wiki.read(INDEX)
    assert wiki.read(LOG) == "# Log\n\n## 2026-01-01\n\n* First.\n\n## 2025-02-01\n\n* Second.\n"
    assert wiki.json("lint", "--fix", code=1) == first | {"fixed": []}


@pytest.mark.parametrize("own", ["Ada's favourite.", "About Birch. Ask Ada."])
def test_fix_leaves_what_a_person_wrote_in_an_index(wiki, own):
    replace(wiki, INDEX, "About Birch.", own)
    assert wiki.json("lint", "--fix")["fixed"] == []
    assert rules(wiki.root) == {"stale-index"}


def test_an_index_of_one_entry_is_held_to_the_wikis_habit(wiki):
    replace(wiki, "wiki/index.md", "* [All]", "* [Low](low/index.md)\n* [All]")
    index = "# Low\n\n* [Box](box.md) - About a hedge.\n"
    wiki.write({"wiki/low/index.md": index, "wiki/low/box.md": entity("Box")})
    assert rules(wiki.root) == {"stale-index"}


def test_the_gate_sees_what_a_change_breaks_in_files_it_does_not_touch(tmp_path):
    wiki = sound_wiki(tmp_path)
    wiki.git("init", "-q")
    wiki.commit({})
    replace(wiki, ALDER, "## Old growth", "## New growth")
    replace(wiki, INDEX, "* [Cedar](cedar.md) - About Cedar.\n", "")
    wiki.commit({})
    found = {(f["rule"], f["path"]) for f in wiki.json("check", "HEAD~", "HEAD")["findings"]}
    assert found == {("broken-anchor", BIRCH), ("not-in-index", "wiki/entities/cedar.md")}


def test_an_override_holds_where_its_record_spells_out_a_wikilink(team):
    team.commit({"raw/a.md": AGREEMENT})
    claim = (5, "Northwind Freight must complete 98.5% of deliveries on time.")
    branch = team.apply("raw/a.md", page("Northwind Freight", claim))["branch"]
    team.edit(
        branch,
        NORTHWIND,
        "Northwind Freight must complete 98.5",
        "[[Northwind Freight]] must complete 99",
    )
    team.run("keep", branch, claim_id(claim[1].replace("98.5", "99")))
    team.run("merge", branch)
    [record] = (team.root / "wiki/.changes").iterdir()
    spelt = record.read_text().replace(
        "text: Northwind Freight must", "text: x [[Northwind Freight]] must"
    )
    assert spelt != record.read_text()
    record.write_text(spelt)
    assert "claim-mismatch" not in rules(team.root)
