"""Reorganising pages that people wrote in their own ways."""

import pytest

from tests.support.team import Team

VAULT = {
    ".obsidian/app.json": "{}",
    "Halden Foods.md": "---\ntitle: Halden Foods # Legal name\naliases: [Halden]\n---\nMeals.\n",
    "Freight.md": "# Freight\n\nA carrier.\n\n## Prices\n\nHigh, see [[Prices]].\n\n"
    "### Rejected\n\nTen pounds a pallet.\n\nNine pounds a crate.\n",
    "Orders.md": "---\ntitle: Orders\n---\nA table.\n\n# Schema\n\nTwo columns.\n",
    "Other.md": "# Top\n\nAbove.\n",
    "sub/Other.md": "# Below\n\nBeside.\n",
    "sub/Notes.md": "---\nsee: Halden Foods.md\n---\n# Notes\n\n"
    "[[Halden]], [h](Halden%20Foods.md),\n"
    "[[freight#Prices#Rejected]], [[Other]] and $f[x](y)$.\n",
}


@pytest.fixture
def vault(tmp_path):
    team = Team(tmp_path / "vault")
    team.write(VAULT)
    team.run("init")
    team.commit({".obsidian/app.json": "{ }"})
    return team


def land(team, *arguments):
    team.run("merge", team.json("page", *arguments)["changes"][0]["branch"])
    team.assert_sound()


def test_a_rename_repairs_whatever_lint_takes_for_a_link_and_keeps_comments(vault):
    land(vault, "rename", "Halden Foods", "Halden Group")
    notes = vault.read("sub/Notes.md")
    assert "[[Halden Group|Halden]], [h](../Halden%20Group.md)" in notes
    assert "see: ../Halden%20Group.md" in notes
    assert "# Legal name\ntitle: Halden Group\n" in vault.read("Halden Group.md")


def test_a_split_may_give_a_broken_wikilink_its_page(vault):
    land(vault, "split", "Freight", "Prices")
    assert "High, see [[Prices]]." in vault.read("Prices.md")
    assert "[[Prices#Prices#Rejected]]" in vault.read("sub/Notes.md")


def test_a_statement_takes_its_subheading_along(vault):
    land(vault, "split", "Freight", "Pallets", "--claim", "Ten pounds")
    assert "## Prices\n\n### Rejected\n\nTen pounds a pallet." in vault.read("Pallets.md")
    assert "### Rejected\n\nNine pounds a crate." in vault.read("Freight.md")


def test_a_merge_from_another_folder_bends_no_wikilink_and_no_formula(vault):
    land(vault, "merge", "sub/Notes", "Freight")
    assert "[[sub/Other|Other]] and $f[x](y)$." in vault.read("Freight.md")


def test_a_first_level_heading_that_is_no_title_moves_with_its_section(vault):
    land(vault, "merge", "Orders", "Freight")
    assert "# Schema\n\nTwo columns." in vault.read("Freight.md")


@pytest.mark.parametrize(
    ("title", "stem"),
    [
        ("Sea Freight", "Sea Freight"),
        ("Freight: air/sea?", "Freight air sea"),
        ("FREIGHT", "Freight"),
        ("Index", "index-page"),
        ("Con", "con-page"),
    ],
)
def test_a_file_named_by_its_title_stays_so_and_section_links_stay_bare(vault, title, stem):
    links = "[[{0}#Prices]], ![[{0}#^abc]] and [[{0}#Prices|the prices]].\n".format
    freight = VAULT["Freight.md"].replace("A carrier.", "A carrier. ^abc")
    vault.commit({"Freight.md": freight, "Other.md": links("Freight")})
    land(vault, "rename", "Freight", title)
    assert "A carrier." in vault.read(f"{stem}.md") and vault.read("Other.md") == links(stem)


@pytest.mark.parametrize(
    ("label", "code"), [("Freight#Prices", 0), ("Freight#is dear", 1), ("Dear#Prices", 1)]
)
def test_the_gate_lets_a_section_link_show_nothing_but_its_address(vault, label, code):
    vault.commit({"Other.md": "See [[Freight#Prices]].\n"})
    branch = vault.json("page", "rename", "Freight", "Sea Freight")["changes"][0]["branch"]
    vault.edit(branch, "Other.md", "#Prices]]", f"#Prices|{label}]]")
    vault.run("check", "main", branch, code=code)
