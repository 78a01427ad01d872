import shutil

import pytest
import yaml

from tests.support.depots import (
    CARRIER,
    HALDEN,
    LORRIES,
    NOTES,
    NOTICE,
    ON_TIME,
    SHORTER_NOTICE,
    file_depots,
    open_dispute,
)
from tests.support.forge.runner import Runner
from tests.support.team import AGREEMENT, NORTHWIND, Team, page

_BUILT = []


@pytest.fixture
def wiki(team, tmp_path_factory):
    """Filed once, and copied for each test."""
    if _BUILT:
        shutil.rmtree(team.root)
        shutil.copytree(_BUILT[0], team.root)
    else:
        file_depots(team)
        _BUILT.append(shutil.copytree(team.root, tmp_path_factory.mktemp("built") / "wiki"))
    return team


def propose(team, *arguments):
    return team.json("page", *arguments)["changes"][0]


def land(team, *arguments):
    team.run("merge", propose(team, *arguments)["branch"])
    team.assert_sound()


def rename_entities(team):
    types = yaml.safe_load(team.read("schema/contract.yaml"))["page_types"]
    types["Party"] = types.pop("Entity") | {"folder": "who/parties"}
    types["Source"] = types.pop("Document")
    team.set_contract(version=2, page_types=types)


def test_merge_keeps_everything_and_leaves_a_signpost(wiki):
    report = propose(wiki, "merge", "The carrier", "Northwind Freight", "--reason", "One firm.")
    assert report["needs_owners"] and "wikigate: reorganisation" in report["labels"]
    review = wiki.run("review").out
    assert "Reason: One firm." in review and "stood twice" in review
    wiki.run("check", "main", report["branch"])
    wiki.run("merge", CARRIER)
    wiki.assert_sound()
    merged = wiki.read(NORTHWIND)
    assert "Ada thinks that they are\nreliable in winter." in merged and LORRIES in merged
    (folded,) = [line for line in merged.splitlines() if "98.5%" in line]
    assert "agreement.md.txt#L5" in folded and "fleet.md.txt#L4" in folded
    assert "status: deprecated" in wiki.read(CARRIER) and LORRIES not in wiki.read(CARRIER)
    assert '[the carrier](../entities/northwind-freight.md "Title")' in wiki.read(NOTES)
    assert "* [Northwind Freight](../entities/north" in wiki.read("wiki/documents/fleet.md")

    wiki.commit({"raw/more.md": "The carrier opened a depot in York.\n"})
    later = wiki.apply(
        "raw/more.md", page("The carrier", (2, "The carrier opened a depot in York."))
    )
    assert [p["path"] for p in later["pages"] if p["claims"]] == [NORTHWIND]

    wiki.commit({"raw/fleet.md": None, "raw/more.md": None})
    wiki.run("merge", wiki.json("ingest", "--model", "offline")["changes"][0]["branch"])
    assert "fleet" not in wiki.read(NORTHWIND) and "98.5%" in wiki.read(NORTHWIND)


def test_rename_repairs_every_kind_of_link(wiki):
    land(wiki, "rename", "entities/northwind-freight", "Northwind Logistics")
    notes = wiki.read(NOTES)
    for repaired in (
        "revises: [../entities/northwind-logistics.md]",
        "(../entities/northwind-logistics.md#notice)",
        "[the top](../entities/northwind-logistics.md)",
        "[[northwind-logistics|northwind-freight]]",
        'href="../entities/northwind-logistics.md"',
        "[nw]: ../entities/northwind-logistics.md",
        "`[code](../entities/northwind-freight.md)`",
    ):
        assert repaired in notes
    assert "[Northwind Logistics](northwind-logistics.md)" in wiki.read("wiki/entities/index.md")
    assert NORTHWIND not in wiki.pages()


def test_a_renamed_page_still_gets_its_first_description(wiki):
    land(wiki, "rename", "Northwind Freight", "Northwind Logistics")
    said = "Northwind Logistics is a haulier in York."
    wiki.commit({"raw/more.md": said})
    later = wiki.apply("raw/more.md", page("Northwind Logistics", (2, said), description=said))
    wiki.run("merge", later["branch"])
    assert f"description: {said}" in wiki.read("wiki/entities/northwind-logistics.md")
    assert f"(northwind-logistics.md) - {said}" in wiki.read("wiki/entities/index.md")


def test_split_takes_footnotes_and_anchored_links_along(wiki):
    land(wiki, "split", NORTHWIND, "Notice terms", "--section", "notice", "--claim", "98.5%")
    new = wiki.read("wiki/entities/notice-terms.md")
    assert "90 days" in new and "98.5%" in new and "[^agreement]: " in new
    assert "90 days" not in wiki.read(NORTHWIND) and "(notice-terms.md)" in wiki.read(NORTHWIND)
    assert "[them](../entities/notice-terms.md#notice)" in wiki.read(NOTES)


def test_a_retired_page_leaves_search_and_takes_no_claims(wiki):
    land(wiki, "retire", "The carrier")
    assert LORRIES in wiki.read(CARRIER)
    assert CARRIER not in str(wiki.json("search", "lorries Leeds"))
    wiki.commit({"raw/more.md": "The carrier opened a depot in York.\n"})
    later = wiki.apply(
        "raw/more.md", page("The carrier", (2, "The carrier opened a depot in York."))
    )
    assert [p["state"] for p in later["pages"] if p["claims"]] == ["new"]


def test_the_planner_is_not_shown_retired_pages(wiki, model):
    land(wiki, "retire", "Halden Foods", "--successor", "Northwind Freight")
    assert "Replaced by [Northwind Freight](northwind-freight.md)." in wiki.read(HALDEN)
    wiki.commit(
        {"raw/more.md": "Halden Foods opened a kitchen in York.\nHalden Foods has 90 cooks.\n"}
    )
    (report,) = wiki.json("ingest")["changes"]
    assert "- Halden Foods" not in model.asked("plan")[0].text
    assert HALDEN not in [p["path"] for p in report["pages"]]


def test_tidy_folds_and_orders_once(wiki):
    text = wiki.read(NORTHWIND)
    again = wiki.line(NORTHWIND, None, "98.5%")
    wiki.commit({NORTHWIND: text.replace("## Notice", f"## Service\n\n{again}\n## Notice")})
    land(wiki, "tidy", NORTHWIND, "--first", "Notice")
    assert wiki.read(NORTHWIND) == text
    assert "tidy already" in wiki.run("page", "tidy", NORTHWIND, code=1).err


def test_relations_and_operations_come_from_the_contract(wiki):
    assert "It has: revises" in wiki.run("page", "link", HALDEN, "hires", CARRIER, code=1).err
    wiki.set_contract(
        relations={"hires": "This one pays the other."}, operations={"page": ["link"]}
    )
    land(wiki, "link", HALDEN, "hires", CARRIER)
    assert "hires: [../concepts/the-carrier.md]" in wiki.read(HALDEN)
    assert "operations.page" in wiki.run("page", "retire", HALDEN, code=1).err


def test_migration_follows_the_contract(wiki):
    assert "already has" in wiki.run("page", "migrate", code=1).err
    rename_entities(wiki)
    land(wiki, "migrate")
    moved = wiki.read("wiki/who/parties/northwind-freight.md")
    assert "type: Party" in moved and "(../../.evidence/agreement.md.txt#L4)" in moved
    assert "type: Source" in wiki.read("wiki/documents/fleet.md")
    assert not [path for path in wiki.pages() if "entities" in path]
    assert "(who/parties/index.md)" in wiki.read("wiki/index.md")


def test_pages_that_join_a_folder_bring_their_index_lines(wiki):
    index, types = (
        "wiki/concepts/index.md",
        yaml.safe_load(wiki.read("schema/contract.yaml"))["page_types"],
    )
    wiki.commit({index: wiki.read(index).replace("What the sources say", "Ada's notes")})
    types["Concept"]["folder"] = "entities"
    wiki.set_contract(version=2, page_types=types)
    land(wiki, "migrate")
    assert "(the-carrier.md) - Ada's notes" in wiki.read("wiki/entities/index.md")
    assert "carrier" not in wiki.read(index)


@pytest.mark.parametrize(
    ("arguments", "home"),
    [
        (("merge", NORTHWIND, CARRIER), CARRIER),
        (("rename", NORTHWIND, "Northwind Logistics"), "wiki/entities/northwind-logistics.md"),
        (("split", NORTHWIND, "Notice"), "wiki/entities/notice.md"),
        (("migrate",), "wiki/who/parties/northwind-freight.md"),
    ],
)
def test_an_open_ingest_follows_with_its_dispute(wiki, arguments, home):
    branch = open_dispute(wiki)
    if arguments == ("migrate",):
        rename_entities(wiki)
    wiki.run("merge", propose(wiki, *arguments)["branch"])
    assert wiki.json("refresh")["changes"][0]["outcome"] == "refreshed"
    wiki.run("merge", branch)
    block = wiki.read(home).partition("Sources disagree")[2]
    assert NOTICE in block and SHORTER_NOTICE.removeprefix("Northwind Freight") in block
    wiki.assert_sound()


def test_an_open_reorganisation_carries_what_merged_meanwhile(wiki):
    branch = propose(wiki, "merge", NORTHWIND, CARRIER)["branch"]
    overtaken = propose(wiki, "rename", NORTHWIND, "Northwind")["branch"]
    wiki.run("merge", open_dispute(wiki))
    wiki.run("merge", branch)
    assert "Sources disagree" in wiki.read(CARRIER)
    outcomes = {c["branch"]: c["outcome"] for c in wiki.json("refresh")["changes"]}
    assert outcomes == {overtaken: "superseded"}


def test_dry_run_repeat_and_reject(wiki):
    assert "Retire Halden Foods" in wiki.run("page", "retire", HALDEN, "--dry-run").out
    assert wiki.branches() == []
    branch = propose(wiki, "retire", HALDEN)["branch"]
    assert wiki.json("page", "retire", HALDEN)["skipped"][0]["detail"] == branch
    assert "page retire" in wiki.run("status").out
    wiki.run("reject", branch)
    assert wiki.branches() == []
    for arguments, message in [
        (("merge", "Nobody", HALDEN), "has no page"),
        (("merge", HALDEN, HALDEN), "Both names"),
        (("merge", "documents/fleet", HALDEN), "summary"),
        (("rename", HALDEN, "Northwind Freight"), "already goes by"),
        (("split", NORTHWIND, "Prices"), "It has: Notice; Service"),
    ]:
        assert message in wiki.run("page", *arguments, code=1).err


def test_a_pull_request_goes_to_the_owners(wiki, hosted, fake, tmp_path):
    wiki.set_contract(review={"owners": ["@grace"]})
    wiki.git("push", "-q", "origin", "main")
    result = wiki.json("page", "merge", CARRIER, NORTHWIND, "--pr")
    assert list(result["pull_requests"]) == [result["changes"][0]["branch"]]
    assert [r for r in fake.requests if "requested_reviewers" in r.path]
    wiki.commit({CARRIER: wiki.read(CARRIER).replace("winter", "summer")})
    wiki.git("push", "-q", "origin", "main")
    Runner(fake, tmp_path / "runner").run()
    wiki.git("fetch", "-q")
    assert "summer" in wiki.read(NORTHWIND, f"origin/{result['changes'][0]['branch']}")
    wiki.run("merge", "--pr")
    assert LORRIES in wiki.read(NORTHWIND, "origin/main")


def test_the_gate_does_not_take_the_record_on_trust(wiki):
    branch = propose(wiki, "merge", CARRIER, NORTHWIND)["branch"]
    tip = wiki.git("rev-parse", branch).strip()
    citation = "[^fleet] [¶](../.evidence/fleet.md.txt#L4)"
    wiki.git("switch", "-q", branch)
    for path, old, new, rule in [
        (NORTHWIND, citation, "", "text-lost"),
        (NORTHWIND, wiki.line(NORTHWIND, None, LORRIES), "", "text-lost"),
        (NORTHWIND, "reliable in winter.\n", "", "text-lost"),
        (NORTHWIND, "## Notice\n", "## Notice\n\nThey never pay.\n", "uncited"),
        (NORTHWIND, "## Notice\n", "## Notice\n\n## They never pay\n", "uncited"),
        (NORTHWIND, "## Notice\n", "## [Notice](https://example.com)\n", "uncited"),
        (NORTHWIND, "title: Fleet report", "title: They never pay", "uncited"),
        (NORTHWIND, ON_TIME, ON_TIME.replace("must", "should"), "uncited"),
        (NORTHWIND, "human:ada-reviewer", "human:eve", "uncited"),
        (NORTHWIND, "(../documents/fleet.md)", "(https://example.com)", "uncited"),
        (
            NOTES,
            '../entities/northwind-freight.md "Title"',
            "../concepts/the-carrier.md",
            "broken-link",
        ),
        (HALDEN, "\ntitle:", "\nstatus: deprecated\ntitle:", "operation"),
        ("wiki/entities/index.md", "\n* ", "\nThey never pay.\n\n* ", "uncited"),
    ]:
        assert old in wiki.read(path)
        wiki.commit({path: wiki.read(path).replace(old, new, 1)})
        found = wiki.json("check", "main", branch, code=1)["findings"]
        assert rule in [f["rule"] for f in found if f["severity"] == "error"], (old, found)
        wiki.git("reset", "-q", "--hard", tip)


def test_a_reorganisation_record_gives_an_ingest_no_leeway(wiki):
    ingest = open_dispute(wiki)
    report = propose(wiki, "merge", CARRIER, HALDEN)
    wiki.git("switch", "-q", ingest)
    taken = [report["record_path"], CARRIER, HALDEN]
    wiki.commit({path: wiki.read(path, report["branch"]) for path in taken})
    found = wiki.json("check", "main", ingest, code=1)["findings"]
    assert {"record", "text-lost"} <= {finding["rule"] for finding in found}


@pytest.mark.parametrize("operation", [("merge",), ("retire", "--successor")])
def test_the_line_that_names_a_successor_is_no_uncited_claim(tmp_path, model, operation):
    team = Team.start(tmp_path / "signposted")
    team.ingest_and_merge({"raw/agreement.md": AGREEMENT})
    team.run("page", operation[0], "Halden Foods", *operation[1:], "Northwind Freight")
    team.run("merge")
    assert "[Northwind Freight](northwind-freight.md).\n" in team.read(
        "wiki/entities/halden-foods.md"
    )
    assert "uncited-claim" not in [f["rule"] for f in team.json("lint", code=None)["findings"]]
