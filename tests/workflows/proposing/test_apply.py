import pytest

from tests.support.team import AGREEMENT, MEMO, NORTHWIND, page

PLAN = """\
source: raw/memo.md
pages:
  - title: Northwind Freight
    type: Entity
    description: A carrier, paid in £ since the café meeting.
    aliases: [Northwind]
    claims:
      - lines: [3]
        section: Ending the agreement
        text: Northwind Freight requires 60 days' notice.
"""


def apply_text(team, data, code=0):
    team.commit({"raw/memo.md": f"{MEMO}\nIt is paid in £ since the café meeting."})
    (team.root.parent / "plan.yaml").write_bytes(data)
    return team.run("apply", team.root.parent / "plan.yaml", code=code)


@pytest.mark.parametrize(
    "data",
    [
        PLAN.encode(),
        PLAN.encode("utf-8-sig"),
        PLAN.encode("utf-16"),
        PLAN.replace("\n", "\r\n").encode("cp1252"),
        PLAN.replace("Entity", "entity").replace("title", "Title").replace("[3]", '"3"').encode(),
        PLAN.replace("raw/memo", ".\\raw\\memo").replace("[Northwind]", "Northwind").encode(),
    ],
    ids=range(6),
)
def test_a_plan_as_people_save_it_gives_the_same_page(team, data):
    apply_text(team, data)
    text = team.read(NORTHWIND, team.branches()[0])
    assert "£ since the café meeting" in text and "aliases: [Northwind]" in text
    assert "## Ending the agreement\n\nNorthwind Freight requires 60 days' notice.[^memo]" in text
    assert "wiki/documents/memo.md" in team.pages(team.branches()[0])


@pytest.mark.parametrize(
    ("old", "new", "code", "message"),
    [
        ("lines: [3]", "lines: [three]", 2, "plan.yaml:8: pages.0.claims.0.lines.0"),
        ("aliases", "alias", 2, "plan.yaml:6: pages.0.alias: unknown key; did you mean aliases?"),
        ("Entity", "Planet", 2, "plan.yaml:4: pages.0.type: a plan cannot write Planet pages"),
        ("raw/memo.md", "raw/absent.md", 1, "not found"),
        ("raw/memo.md", "raw/../AGENTS.md", 1, "is not under raw/"),
        ("raw/memo.md", "wiki/index.md", 1, "is not under raw/"),
    ],
)
def test_a_faulty_plan_is_explained_and_writes_nothing(team, old, new, code, message):
    assert message in apply_text(team, PLAN.replace(old, new).encode(), code).err
    assert team.branches() == []


def test_the_same_plan_twice_is_one_change(team):
    apply_text(team, PLAN.encode())
    for _ in ("while open", "once merged"):
        assert team.json("apply", team.root.parent / "plan.yaml")["changes"] == []
        team.run("merge", code=None)


def test_a_plan_reaches_a_page_by_alias_and_can_dispute_by_text(team):
    team.commit({"raw/agreement.md": AGREEMENT, "raw/note.md": "Northwind is always late."})
    on_time = "Northwind Freight must complete 98.5% of deliveries on time."
    team.apply("raw/agreement.md", page("Northwind Freight", (5, on_time), aliases=["Northwind"]))
    team.run("merge")
    change = team.apply(
        "raw/note.md",
        page("the northwind", (2, "Northwind is always late.", {"disputes": on_time})),
    )
    assert change["contradictions"][0]["other"]["text"] == on_time
    assert [p["path"] for p in change["pages"]] == [NORTHWIND, "wiki/documents/note.md"]


def test_a_claim_that_the_page_has_already_is_named_in_the_review(team):
    apply_text(team, PLAN.encode())
    team.run("merge")
    claim = (3, "Northwind Freight requires 60 days' notice.")
    change = team.apply("raw/memo.md", page("Northwind Freight", claim))
    assert "has it already" in change["omissions"][0]["reason"]
