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
    assert "[[halden-group|Halden]], [h](../halden-group.md)" in notes
    assert "see: ../halden-group.md" in notes
    assert "# Legal name\ntitle: Halden Group\n" in vault.read("halden-group.md")


def test_a_split_may_give_a_broken_wikilink_its_page(vault):
    land(vault, "split", "Freight", "Prices")
    assert "High, see [[Prices]]." in vault.read("prices.md")
    assert "[[prices#Prices#Rejected|" in vault.read("sub/Notes.md")


def test_a_statement_takes_its_subheading_along(vault):
    land(vault, "split", "Freight", "Pallets", "--claim", "Ten pounds")
    assert "## Prices\n\n### Rejected\n\nTen pounds a pallet." in vault.read("pallets.md")
    assert "### Rejected\n\nNine pounds a crate." in vault.read("Freight.md")


def test_a_merge_from_another_folder_bends_no_wikilink_and_no_formula(vault):
    land(vault, "merge", "sub/Notes", "Freight")
    assert "[[sub/Other|Other]] and $f[x](y)$." in vault.read("Freight.md")


def test_a_first_level_heading_that_is_no_title_moves_with_its_section(vault):
    land(vault, "merge", "Orders", "Freight")
    assert "# Schema\n\nTwo columns." in vault.read("Freight.md")
