import shutil

import pytest

from tests.support.team import AGREEMENT, NORTHWIND, wikigate


@pytest.fixture
def wiki(team, model):
    team.ingest_and_merge({"raw/agreement.md": AGREEMENT})
    return team


def test_a_written_wiki_is_clean_as_a_repository_a_folder_or_a_bare_bundle(wiki, tmp_path):
    bundle = shutil.copytree(wiki.root / "wiki", tmp_path / "bundle")
    for folder in (wiki.root, wiki.root / "wiki", bundle):
        assert wikigate("lint", folder, "--output", "json").json == {"findings": []}


@pytest.mark.parametrize(
    ("rule", "path", "old", "new"),
    [
        ("frontmatter", NORTHWIND, "type: Entity", "type: a: b"),
        ("missing-type", NORTHWIND, "type: Entity\n", ""),
        ("unknown-type", NORTHWIND, "type: Entity", "type: Planet"),
        ("missing-field", NORTHWIND, "title: Northwind Freight\n", ""),
        ("broken-link", NORTHWIND, "(halden-foods.md)", "(/entities/halden.md)"),
        ("not-in-index", "wiki/entities/index.md", "(northwind-freight.md)", ""),
        ("undefined-footnote", NORTHWIND, "on time.[^agreement]", "on time.[^other]"),
        ("missing-evidence", NORTHWIND, "#L4", "#L40"),
        ("claim-mismatch", NORTHWIND, "90 days", "19 days"),
        ("source-changed", "raw/agreement.md", "90 days", "19 days"),
        ("secret", NORTHWIND, "# Northwind Freight\n", "# ghp_" + "a1B2c3D4e5" * 3 + "F6g7H8\n"),
    ],
)
def test_each_fault_is_found(wiki, rule, path, old, new):
    wiki.write({path: wiki.read(path).replace(old, new)})
    assert [finding["rule"] for finding in wiki.json("lint", code=None)["findings"]] == [rule]


def test_a_finding_has_its_line_and_the_contracts_severity(wiki):
    wiki.commit({NORTHWIND: wiki.read(NORTHWIND).replace("90 days", "19 days")})
    (finding,) = wiki.json("lint", code=1)["findings"]
    assert "19 days" in wiki.read(NORTHWIND).splitlines()[finding["line"] - 1]
    wiki.set_contract(lint={"claim-mismatch": "warning"})
    assert wiki.json("lint")["findings"] == [finding | {"severity": "warning"}]
