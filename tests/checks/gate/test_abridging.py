"""Reading only part of a long index or log never changes what the gate finds."""

import random

import pytest

from tests.support.team import AGREEMENT, Team, page
from wikigate.checks.gate import abridging
from wikigate.workflows.standing.workspace import Workspace

NAMES = [f"{first}{second}" for first in "abcd" for second in "xyz"]
LISTINGS = ["wiki/entities/index.md", "wiki/log.md", "wiki/index.md", "wiki/documents/index.md"]
INTRUSIONS = [
    "",
    "---",
    "```",
    "<!--",
    "    indented",
    "## 2020-13-45",
    "## Words of its own",
    "* [Ax](ax.md) - About ax.",
    "* [Gone](gone.md) - Nowhere.",
    "* [Bx](bx.md#nothing)",
    "* [[cy]]",
    "* Northwind is bankrupt.",
]


def entity(name):
    return f"---\ntype: Entity\ntitle: {name}\ndescription: About {name}.\n---\n\n# {name}\n"


def tampered(text, chance):
    lines = text.split("\n")
    row = chance.randrange(len(lines))
    removed, added = chance.choice([(1, []), (0, [lines[row]]), *[(0, [x]) for x in INTRUSIONS]])
    if chance.random() < 0.4:
        removed, added = 1, chance.choice([[], [lines[row] + " More."]])
    lines[row : row + removed] = added
    return "\n".join(lines).encode()


@pytest.mark.parametrize("is_rename", [False, True])
def test_the_gate_finds_the_same_in_abridged_listings(tmp_path, monkeypatch, is_rename):
    team = Team.start(tmp_path / "team")
    # Old faults: a page with no entry, and an entry with no page.
    listed = NAMES[1:] + ["lost"] * (not is_rename)
    entries = "".join(f"* [{name}]({name}.md) - About {name}.\n" for name in listed)
    days = (
        f"\n## 2026-01-{28 - n}\n\n* Added [{x}](entities/{x}.md).\n" for n, x in enumerate(NAMES)
    )
    files = {f"wiki/entities/{name}.md": entity(name) for name in NAMES}
    listings = {LISTINGS[0]: f"# Entities\n\n{entries}", LISTINGS[1]: "# Log\n" + "".join(days)}
    team.commit({**files, **listings, "raw/terms.md": AGREEMENT})
    claim = (6, "Halden Foods makes chilled ready meals.")
    signed = (3, AGREEMENT.splitlines()[2])
    branch = team.apply("raw/terms.md", page("Halden Foods", claim), page("by", signed))["branch"]
    if is_rename:
        branch = team.json("page", "rename", "by", "Halden Foods")["changes"][0]["branch"]
    workspace = Workspace.open(team.root)
    repository, chance = workspace.repository, random.Random(0)
    change, rules = repository.snapshot(repository.resolve(branch)), set()
    for _ in range(80):
        paths = chance.choices(LISTINGS, [4, 3, 1, 1], k=chance.randrange(3))
        edits = {path: tampered((change.read(path) or b"").decode(), chance) for path in paths}
        if chance.random() < 0.2:
            edits[f"wiki/entities/{chance.choice(NAMES)}.md"] = chance.choice([None, b"# New\n"])
        head = repository.edited(change, edits)
        monkeypatch.setattr(abridging, "SHORTEST_ABRIDGED", 10**9)
        whole = workspace.gate(workspace.snapshot, head)
        monkeypatch.setattr(abridging, "SHORTEST_ABRIDGED", 0)
        assert workspace.gate(workspace.snapshot, head) == whole, edits
        rules |= {finding.rule for finding in whole}
    assert {"text-lost", "uncited", "broken-link", "not-in-index", "log-date"} <= rules

    paths = change.changed_since(workspace.snapshot)
    _, after = abridging.Abridgement(workspace.snapshot, change, paths, workspace.layout).sides()
    index = after.read(LISTINGS[0]).decode()
    assert "(halden-foods.md)" in index
    assert "(cz.md)" not in index
