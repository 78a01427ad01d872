"""Edits made by hand on a reorganisation's branch, which its record must not excuse."""

import pytest

from tests.support.depots import CARRIER, HALDEN, NOTES, file_depots
from tests.support.team import NORTHWIND

LOG, INDEX, PART = "wiki/log.md", "wiki/entities/index.md", "wiki/entities/terms.md"
HALDEN_LINK = "[Halden Foods](halden-foods.md)"
FORGERIES = {
    ("merge", CARRIER, NORTHWIND): [
        (NORTHWIND, "## Notice\n", "", "text-lost"),
        (NORTHWIND, "## Notice\n", "## Service\n", "text-lost"),
        (NORTHWIND, "## Nothing heard yet\n", "", "text-lost"),
        (NORTHWIND, " # Ada's choice", "", "text-lost"),
        (NORTHWIND, "\ntitle: Northwind Freight", "\ntitle: Northwind Freight # Bust", "uncited"),
        (NORTHWIND, "\ntitle:", "\nthey never pay: []\ntitle:", "uncited"),
        (NORTHWIND, "## Notice\n", f"Replaced by {HALDEN_LINK}.\n\n## Notice\n", "uncited"),
        (NORTHWIND, "## Notice\n", f"## Notice\n\n* {HALDEN_LINK}\n", "uncited"),
        (NORTHWIND, "[Fleet report]", "[Fleet report<!-- They never pay -->]", "uncited"),
        (NORTHWIND, "[^fleet]", "[^they-never-pay]", "uncited"),
        (NOTES, "#notice", "#they-never-pay", "uncited"),
        (LOG, "into Northwind Freight.", "into Northwind Freight. They never pay.", "uncited"),
        (LOG, "# Log\n", "# Log\n\n<!--\n", "text-lost"),
        (INDEX, "# Entities\n", f"# Entities\n\n* {HALDEN_LINK} <!-- Bust -->\n", "uncited"),
        (INDEX, "# Entities\n", f"# Entities\n\n* {HALDEN_LINK} - not entities\n", "uncited"),
    ],
    ("split", NORTHWIND, "Terms", "--section", "Notice"): [
        (PART, "\ntitle:", "\nstatus: deprecated\ntitle:", "operation"),
        (PART, "Terms", "Void terms", "operation"),
    ],
    ("retire", CARRIER, "--successor", NORTHWIND): [
        (CARRIER, "northwind-freight.md\n", "halden-foods.md\n", "operation"),
    ],
    ("link", HALDEN, "follows", CARRIER): [
        (HALDEN, "follows: [../concepts/the-carrier.md]", "follows: [northwind-freight.md]",
         "operation"),
        (HALDEN, "follows:", "revises:", "operation"),
    ],
}  # fmt: skip


@pytest.mark.parametrize("arguments", FORGERIES, ids=lambda arguments: arguments[0])
def test_a_forged_edit_is_stopped(team, arguments):
    file_depots(team)
    text = team.read(NORTHWIND).replace("type: Entity", "type: Entity # Ada's choice")
    team.commit({NORTHWIND: text.replace("## Notice", "## Nothing heard yet\n\n## Notice")})
    branch = team.json("page", *arguments)["changes"][0]["branch"]
    tip, missed = team.git("rev-parse", branch).strip(), []
    team.git("switch", "-q", branch)
    for path, old, new, rule in FORGERIES[arguments]:
        assert old in team.read(path)
        team.commit({path: team.read(path).replace(old, new)})
        found = team.json("check", "main", branch, code=None)["findings"]
        if rule not in [finding["rule"] for finding in found if finding["severity"] == "error"]:
            missed.append((old, new, [finding["rule"] for finding in found]))
        team.git("reset", "-q", "--hard", tip)
    assert missed == []
