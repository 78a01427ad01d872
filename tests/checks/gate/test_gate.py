import re

import pytest

from tests.support.team import AGREEMENT, MEMO, NORTHWIND

SUMMARY, EVIDENCE = "wiki/documents/fleet.md", "wiki/.evidence/fleet.md.txt"
CITED = "[^fleet] [¶](../.evidence/fleet.md.txt#L2)"
CONTRACT = "schema/contract.yaml"


@pytest.fixture
def change(team, model):
    team.ingest_and_merge({"raw/agreement.md": AGREEMENT})
    team.commit(
        {
            NORTHWIND: team.read(NORTHWIND).replace(
                "\n[^agreement]:", "\nAsk Priya.\n\n[^agreement]:"
            )
        }
    )
    team.commit(
        {"raw/fleet.md": "Northwind Freight owns 40 lorries.\n\nSelby Depot has 14 bays.\n"}
    )
    return team.json("ingest")["changes"][0]


def errors_after(team, branch, edits):
    """Each edit is a path, a pattern and its replacement; with no pattern, the new content."""
    team.git("switch", "-q", *([] if branch in team.branches() else ["-c"]), branch)
    for path, pattern, new in edits:
        changed = re.sub(pattern, new, team.read(path)) if pattern else new
        assert not pattern or changed != team.read(path)
        team.commit({path: changed})
    run = team.run("check", "main", branch, "--output", "json", code=None)
    rules = {f["rule"] for f in run.json["findings"] if f["severity"] == "error"}
    assert run.code == bool(rules)
    return rules


@pytest.mark.parametrize(
    ("rule", "edit"),
    [
        ("claim-mismatch", (NORTHWIND, "40 lorries", "400 lorries")),
        ("claim-mismatch", (NORTHWIND, r"(98\.5%.*)", rf"\1{CITED}")),
        ("missing-evidence", (NORTHWIND, "fleet.md.txt#L2", "fleet.md.txt#L20")),
        ("missing-evidence", (NORTHWIND, "fleet.md.txt#L2", "fleet.md.txt#L1")),
        ("evidence", (EVIDENCE, "14 bays.", "14 bays.\nIt is closing.")),
        ("evidence", ("wiki/.evidence/agreement.md.txt", "chilled", "frozen")),
        ("uncited", (NORTHWIND, "Ask Priya.", "Ask Priya.\n\nIt is insolvent.")),
        ("uncited", (NORTHWIND, r"(fleet.md.txt#L2\))", r"\1 It is insolvent.")),
        ("uncited", (NORTHWIND, "Ask Priya.", "Ask Priya.\n\n<div>It is insolvent.</div>")),
        (
            "uncited",
            (NORTHWIND, r"\[¶\]\(../.evidence/fleet.md.txt#L2\)", "[¶](../documents/fleet.md)"),
        ),
        ("label", (NORTHWIND, "Ask Priya.", "Ask Priya.\n\n## Fined 400 times")),
        ("text-lost", (NORTHWIND, "Ask Priya.\n", "")),
        ("text-lost", (NORTHWIND, ".*98.5%.*\n", "")),
        ("text-lost", (NORTHWIND, "must complete", "has to complete")),
        ("text-lost", (NORTHWIND, "title: Northwind Freight\n", "title: Northwind\n")),
        ("text-lost", (NORTHWIND, "(resource: .*)agreement", r"\1fleet")),
        ("text-lost", ("wiki/entities/halden-foods.md", None, None)),
        ("text-lost", ("wiki/entities/index.md", ".*Halden.*\n", "")),
        ("text-lost", ("wiki/log.md", ".*Freight agreement.*\n", "* Nothing.\n")),
        ("uncited", (NORTHWIND, "Ask Priya.", "Ask Priya.\n\n* [It is shut](selby-depot.md)")),
        ("uncited", (NORTHWIND, r"\[¶\](?=\(../.evidence/fleet)", "[but is shut]")),
        ("uncited", (NORTHWIND, r"\[Fleet\]", "[It is shut]")),
        ("uncited", ("wiki/entities/index.md", r"\Z", "\nNorthwind Freight is shut.\n")),
        ("uncited", ("wiki/entities/index.md", r"\Z", "\n<!-- It is shut. -->\n")),
        ("markup", (NORTHWIND, "owns 40", "~~owns~~ 40")),
        ("markup", (NORTHWIND, "owns 40", "<span hidden>owns</span> 40")),
        ("markup", (NORTHWIND, "owns 40", "[owns](https://example.com) 40")),
        ("markup", (NORTHWIND, "owns 40", "[[is shut and never|owns]] 40")),
        ("markup", (NORTHWIND, "owns 40", "[[selby-depot#is shut|owns]] 40")),
        ("claim-mismatch", (NORTHWIND, "owns 40", "<[[never]]> owns 40")),
        ("claim-mismatch", (NORTHWIND, "owns 40", "<[[selby-depot|never]] at all> owns 40")),
        ("stamp", (NORTHWIND, "verified:\n", "verified:\n  - {by: 'human:ceo', at: 2026}\n")),
        ("stamp", (NORTHWIND, "type: Entity", "type: Entity\nstatus: deprecated")),
        ("dispute", (NORTHWIND, "(?=Northwind Freight must)", "*Superseded:* ")),
        ("text-lost", (NORTHWIND, "Ask Priya.", "    Ask Priya.")),
        (
            "text-lost",
            (NORTHWIND, r"(?s)(title: [^\n]*)(.*)Ask Priya.\n", r"\1\nx: |\n  Ask Priya.\2"),
        ),
        ("summary", (SUMMARY, None, None)),
        ("index", ("wiki/entities/index.md", ".*Selby.*\n", "")),
        ("log", ("wiki/log.md", ".*Fleet.*\n", "")),
        ("source-altered", ("raw/agreement.md", "90", "60")),
        ("contract", (CONTRACT, "pages: 40", "pages: 400")),
        ("path", (".github/workflows/x.yml", None, "on: push")),
        ("path", ("raw/extra.md", None, MEMO)),
        ("path", ("wiki/run.sh", None, "true")),
    ],
)
def test_a_change_is_refused(team, change, rule, edit):
    assert rule in errors_after(team, change["branch"], [edit])


@pytest.mark.parametrize(
    "edit",
    [
        (NORTHWIND, "owns 40 lorries", "has 40 lorries"),
        (NORTHWIND, "owns 40 ", "owns 40\n"),
        (NORTHWIND, ".*40 lorries.*\n", ""),
    ],
)
def test_a_reviewer_may_reword_or_delete_the_changes_own_claim(team, change, edit):
    assert errors_after(team, change["branch"], [edit]) == set()


def test_a_record_cannot_excuse_deleting_a_claim_whose_lines_remain(team, change):
    text = "Northwind Freight must complete 98.5% of deliveries on time."
    excuse = f"withdrawn:\n- {{page: {NORTHWIND}, text: {text}, source: raw/agreement.md}}\n"
    edits = [(NORTHWIND, ".*98.5%.*\n", ""), (change["record_path"], r"\Z", excuse)]
    assert errors_after(team, change["branch"], edits) == {"text-lost"}


def test_a_change_cannot_hide_a_disagreement_or_invent_an_undo(team, model):
    team.ingest_and_merge({"raw/agreement.md": AGREEMENT, "raw/memo.md": MEMO})
    team.commit({"raw/fleet.md": "Northwind Freight owns 40 lorries."})
    (change,) = team.json("ingest")["changes"]
    undo = "undoes:\n- {record: 2026-01-01-none, source: raw/memo.md, blob: x, quotes: [y]}\n"
    edits = [(NORTHWIND, r"> \[!WARNING\]\n.*\n", ""), (change["record_path"], r"\Z", undo)]
    assert errors_after(team, change["branch"], edits) == {"dispute", "record"}


def test_evidence_from_another_reader_version_says_so(team, change):
    edits = [
        (EVIDENCE, "14 bays.", "14 bays.\nMore."),
        (change["record_path"], "reader: .*", "reader: old/0"),
    ]
    assert errors_after(team, change["branch"], edits) == {"evidence-reader"}


def test_a_record_makes_any_branch_strict_and_so_does_the_name(team, change):
    team.git("switch", "-q", change["branch"])
    assert "uncited" in errors_after(team, "topic", [(NORTHWIND, "Priya.", "Priya. It is shut.")])
    team.git("switch", "-q", "main")
    assert "record" in errors_after(team, "wikigate/by-hand", [(NORTHWIND, "Priya.", "Bo.")])


@pytest.mark.parametrize(
    ("rule", "settings"),
    [("limit", {"limits": {"claims": 1}}), ("operation", {"operations": {"ingest": ["extend"]}})],
)
def test_the_contract_comes_from_the_base(team, change, rule, settings):
    team.set_contract(**settings)
    assert errors_after(team, change["branch"], []) == {rule}


@pytest.mark.parametrize(
    ("rules", "edits"),
    [
        (set(), [(NORTHWIND, "Ask Priya.", "Ask Bo."), ("raw/agreement.md", "90", "60")]),
        (set(), [("raw/agreement.md", None, None)]),
        ({"claim-mismatch"}, [(NORTHWIND, "90 days", "19 days")]),
        ({"broken-link"}, [("wiki/entities/halden-foods.md", None, None)]),
        ({"evidence"}, [("wiki/.evidence/agreement.md.txt", "meals.", "meals.\nMore.")]),
        ({"contract"}, [(CONTRACT, "pages: 40", "pages: 50")]),
        ({"contract"}, [(CONTRACT, "version: 1", "version: 2")]),
        (
            set(),
            [
                (CONTRACT, "version: 1", "version: 2"),
                ("schema/CHANGELOG.md", r"\Z", "## Version 2\n"),
            ],
        ),
    ],
)
def test_peoples_own_edits_are_linted(team, change, rules, edits):
    assert errors_after(team, "topic", edits) == rules


def test_old_faults_block_nothing(team, model):
    team.ingest_and_merge({"raw/agreement.md": AGREEMENT})
    team.commit({NORTHWIND: team.read(NORTHWIND).replace("98.5%", "12%") + "\n[gone](gone.md)\n"})
    team.run("lint", code=1)
    team.ingest_and_merge({"raw/memo.md": MEMO})
    assert "60 days" in team.read(NORTHWIND)


def test_a_wikilink_to_a_page_is_judged_by_the_text_that_it_shows(team, change):
    linked = (NORTHWIND, "40 lorries", "40 [[Entities/Selby-Depot|lorries]]")
    assert errors_after(team, change["branch"], [linked]) == set()


def test_an_empty_note_that_no_index_lists_takes_claims(team, model):
    team.commit({NORTHWIND: "", "raw/agreement.md": AGREEMENT})
    team.run("merge", team.json("ingest")["changes"][0]["branch"])
    assert "90 days" in team.read(NORTHWIND)
