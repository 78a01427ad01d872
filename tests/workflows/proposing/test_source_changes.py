import re

import pytest

from tests.support.team import AGREEMENT, MEMO, NORTHWIND, page
from wikigate.changes.record import read_record
from wikigate.workflows.proposing import lineage

HALDEN = "wiki/entities/halden-foods.md"
ON_TIME = "Northwind Freight must complete 98.5% of deliveries on time."


@pytest.fixture
def wiki(team, model):
    team.ingest_and_merge({"raw/agreement.md": AGREEMENT})
    model.requests.clear()
    return team


def follow(team, files):
    team.commit(files)
    (change,) = team.json("ingest")["changes"]
    team.run("check", "main", change["branch"])
    team.run("merge")
    team.assert_sound()
    assert team.json("ingest")["changes"] == []
    return change


def test_a_correction_moves_withdraws_and_plans_only_new_lines(wiki, model):
    wiki.commit({NORTHWIND: wiki.read(NORTHWIND).replace("must complete", "has to complete")})
    corrected = AGREEMENT.replace("90 days", "45 days").replace(
        "\n\nN", "\n\nSelby Depot is new.\n\nN", 1
    )
    change = follow(wiki, {"raw/agreement.md": corrected})
    assert sorted(model.asked("plan")[0].lines) == [2, 3, 5]
    assert ["90 days" in gone["text"] for gone in change["record"]["withdrawn"]] == [True]
    assert "wikigate: deletion" in change["labels"]
    text = wiki.read(NORTHWIND)
    assert "90 days" not in text and "45 days" in text and "disagree" not in text
    assert wiki.line(NORTHWIND, None, "has to complete").endswith("#L6)\n")


def test_a_source_can_go_back_to_an_earlier_version(wiki):
    for text in (MEMO, AGREEMENT, MEMO):
        follow(wiki, {"raw/agreement.md": text})
    assert "60 days" in wiki.read(NORTHWIND) and "90 days" not in wiki.read(NORTHWIND)


def test_a_rename_and_a_copy_cost_no_model_call(wiki, model, monkeypatch):
    monkeypatch.delenv("WIKIGATE_MODEL")
    before = wiki.read(NORTHWIND)
    follow(wiki, {"raw/agreement.md": None, "raw/2026/the deal.md": AGREEMENT})
    assert wiki.read(NORTHWIND).count("2026/the%20deal.md") == before.count("/agreement.md") - 1
    assert wiki.json("lint")["findings"] == []
    wiki.commit({"raw/copy.md": AGREEMENT})
    assert wiki.states() == {"raw/2026/the deal.md": "ingested", "raw/copy.md": "copy"}
    follow(wiki, {"raw/2026/the deal.md": None})
    assert wiki.states() == {"raw/copy.md": "ingested"} and "90 days" in wiki.read(NORTHWIND)


def test_a_removal_withdraws_exactly_its_claims(wiki, model):
    wiki.ingest_and_merge({"raw/memo.md": f"{MEMO}\n{ON_TIME}\n"})
    model.requests.clear()
    follow(wiki, {"raw/agreement.md": None})
    text = wiki.read(NORTHWIND)
    assert "60 days" in text and f"{ON_TIME}[^memo]" in text
    assert "90 days" not in text and "disagree" not in text and "[^agreement]" not in text
    assert "status: deprecated" in wiki.read(HALDEN) and "status" not in text
    assert (model.requests, wiki.json("lint")["findings"]) == ([], [])


def test_a_page_with_a_persons_text_is_not_retired(wiki):
    wiki.commit(
        {HALDEN: wiki.read(HALDEN).replace("\n[^agreement]:", "\nAsk Priya.\n\n[^agreement]:")}
    )
    follow(wiki, {"raw/agreement.md": None})
    assert "Ask Priya." in wiki.read(HALDEN) and "deprecated" not in wiki.read(HALDEN)


def test_a_retired_page_returns_with_new_claims(wiki):
    follow(wiki, {"raw/agreement.md": None})
    follow(wiki, {"raw/memo.md": MEMO})
    assert "deprecated" not in wiki.read(NORTHWIND)
    assert "Retired" not in wiki.line("wiki/entities/index.md", None, "Northwind")


def test_undo_withdraws_one_change_whatever_landed_since(wiki):
    wiki.ingest_and_merge({"raw/memo.md": MEMO})
    follow(wiki, {"raw/agreement.md": None, "raw/deal.md": AGREEMENT})
    (change,) = wiki.json("undo", "raw/deal.md")["changes"]
    assert wiki.json("undo", "raw/deal.md")["changes"] == []
    wiki.run("check", "main", change["branch"])
    wiki.run("merge")
    assert "60 days" in wiki.read(NORTHWIND) and "90 days" not in wiki.read(NORTHWIND)
    assert wiki.states() == {"raw/deal.md": "rejected", "raw/memo.md": "ingested"}
    wiki.assert_sound()


def test_undo_spares_other_changes_from_the_same_source(wiki):
    extra = wiki.apply(
        "raw/agreement.md",
        page("Northwind Freight", (4, "Ending the agreement requires written notice.")),
    )
    wiki.run("merge")
    wiki.run("undo", extra["branch"])
    wiki.run("merge")
    assert "Ending the agreement" not in wiki.read(NORTHWIND) and "90 days" in wiki.read(NORTHWIND)


@pytest.mark.parametrize(
    ("old", "new", "left"),
    [
        ("requires 90 days' ", "requires 90\ndays'\n", ""),
        ("agreement.[^agreement] ", "agreement.[^agreement]\n", ""),
        (
            "Northwind Freight requires",
            "Ask Priya first. Northwind Freight requires",
            "Ask Priya first.\n",
        ),
        (
            "Northwind Freight requires",
            "Ask Priya first. Northwind\nFreight requires",
            "Ask Priya first.\n",
        ),
        ("#L4)", "#L4) 2026", "2026\n"),
    ],
)
def test_a_claim_that_a_person_rearranged_goes_whole_and_their_words_stay(wiki, old, new, left):
    wiki.commit({NORTHWIND: wiki.read(NORTHWIND).replace(old, new)})
    wiki.ingest_and_merge({"raw/agreement.md": None, "raw/deal.md": AGREEMENT})
    follow(wiki, {"raw/deal.md": re.sub(".*90 days.*\n", "", AGREEMENT)})
    assert f"#L3)\n{left}Northwind Freight must complete" in wiki.read(NORTHWIND)


def test_a_claim_in_a_persons_table_leaves_the_other_cells(wiki):
    claim = wiki.line(NORTHWIND, None, "90 days")
    table = f"\n| Who | What | When |\n|---|---|---|\n| Priya | {claim.strip()} | 2026 |\n\n"
    wiki.commit({NORTHWIND: wiki.read(NORTHWIND).replace(claim, table)})
    follow(wiki, {"raw/agreement.md": None})
    assert "| Priya | | 2026 |" in wiki.read(NORTHWIND)


def test_a_citation_never_moves_to_an_equal_line_about_something_else(team):
    source = "## Goole Yard\n\nIt has 3 cranes.\n\n## Hull Yard\n\nIt has 3 cranes.\n"
    team.commit({"raw/yards.md": source})
    goole = page("Goole Yard", (3, "Goole Yard has 3 cranes."), description="A yard with cranes.")
    team.apply("raw/yards.md", goole, page("Hull Yard", (5, "Hull Yard has 3 cranes.")))
    team.run("merge")
    team.ingest_and_merge({"raw/yards.md": source.replace("3", "9", 1)}, "--model", "offline")
    assert "3 cranes" not in team.read("wiki/entities/goole-yard.md")
    assert "3 cranes" in team.read("wiki/entities/hull-yard.md")


def test_a_description_does_not_outlive_its_claim(wiki):
    text = wiki.read(NORTHWIND).replace(
        "What the sources say about Northwind Freight.", "Needs written notice."
    )
    wiki.commit({NORTHWIND: text})
    follow(wiki, {"raw/agreement.md": re.sub(".*90 days.*\n", "", AGREEMENT)})
    assert "notice" not in wiki.read(NORTHWIND)


def test_a_source_that_returns_takes_up_its_summary_again(wiki):
    follow(wiki, {"raw/agreement.md": None})
    follow(wiki, {"raw/agreement.md": AGREEMENT})
    assert len([path for path in wiki.pages() if "documents/agreement" in path]) == 1
    assert "deprecated" not in "".join(wiki.pages().values())


def test_undo_spares_claims_that_no_record_filed_and_can_be_redone(wiki):
    wiki.git("rm", "-rq", "wiki/.changes")
    wiki.commit({})
    pages = page("Northwind Freight", (4, "Ending the agreement requires written notice."))
    branch = wiki.apply("raw/agreement.md", pages)["branch"]
    wiki.run("merge")
    (change,) = wiki.json("undo", branch)["changes"]
    assert [gone["text"] for gone in change["record"]["withdrawn"]] == [pages["claims"][0]["text"]]
    wiki.run("merge")
    assert wiki.apply("raw/agreement.md", pages)["branch"] != branch


def test_an_undo_is_superseded_when_its_source_moves(wiki):
    (change,) = wiki.json("undo", "raw/agreement.md")["changes"]
    wiki.ingest_and_merge({"raw/agreement.md": None, "raw/deal.md": AGREEMENT})
    assert "superseded" in wiki.run("merge", change["branch"], code=1).err


def test_undo_takes_back_what_was_filed_a_second_time(wiki):
    follow(wiki, {"raw/agreement.md": AGREEMENT.replace(ON_TIME, "")})
    again = follow(wiki, {"raw/agreement.md": AGREEMENT})
    wiki.run("merge", wiki.json("undo", again["branch"])["changes"][0]["branch"])
    assert "98.5%" not in wiki.read(NORTHWIND) and "90 days" in wiki.read(NORTHWIND)


def test_undo_goes_by_the_source_as_it_is_now(wiki):
    follow(wiki, {"raw/agreement.md": None})
    follow(wiki, {"raw/agreement.md": AGREEMENT})
    follow(wiki, {"raw/agreement.md": None, "raw/z.md": AGREEMENT})
    follow(wiki, {"raw/z.md": None, "raw/a.md": AGREEMENT})
    wiki.run("undo", "raw/a.md")
    wiki.run("merge")
    assert "90 days" not in wiki.read(NORTHWIND) and wiki.states() == {"raw/a.md": "rejected"}


def test_an_open_undo_spares_what_is_filed_from_its_source_meanwhile(wiki):
    (undo,) = wiki.json("undo", "raw/agreement.md")["changes"]
    pages = page("Northwind Freight", (4, "Ending the agreement requires written notice."))
    wiki.run("merge", wiki.apply("raw/agreement.md", pages)["branch"])
    wiki.run("merge", undo["branch"])
    assert "Ending the agreement" in wiki.read(NORTHWIND) and "90 days" not in wiki.read(NORTHWIND)
    wiki.assert_sound()


def test_undo_reads_only_the_records_of_its_source(wiki, monkeypatch):
    wiki.ingest_and_merge({"raw/memo.md": MEMO})
    read = []
    monkeypatch.setattr(lineage, "read_record", lambda *at: read.append(at[1]) or read_record(*at))
    wiki.run("undo", "raw/memo.md")
    assert read and all("-memo-" in path for path in read)


KIT = """\
# Kit

The Rondo Oven runs at 230 °C. The Rondo Oven is blue.

The Rondo Oven stands in the back room. It must not be cleaned with water. It weighs 90 kg.

The Spiral Mixer holds 60 kg. The Spiral Mixer is red.
"""
OVEN, MIXER = "wiki/entities/rondo-oven.md", "wiki/entities/spiral-mixer.md"


@pytest.fixture
def kit(team, monkeypatch):
    monkeypatch.setenv("WIKIGATE_MODEL", "offline")
    team.ingest_and_merge({"raw/kit.md": KIT})
    return team


@pytest.mark.parametrize(
    ("old", "new", "home", "other"),
    [
        ("The Rondo Oven stands", "The Spiral Mixer stands", MIXER, OVEN),
        ("room. It", "room. The Spiral Mixer is loud. It", MIXER, OVEN),
        ("The Rondo Oven stands in the back room. ", "", OVEN, MIXER),
        ("back room", "front room", OVEN, MIXER),
    ],
)
def test_a_line_that_leans_on_a_changed_one_is_filed_anew(kit, old, new, home, other):
    assert "It must not" in kit.read(OVEN) and "It weighs" in kit.read(OVEN)
    follow(kit, {"raw/kit.md": KIT.replace(old, new)})
    for words in ("It must not be cleaned", "It weighs 90 kg"):
        assert (kit.read(home).count(words), kit.read(other).count(words)) == (1, 0)


def test_a_line_that_leans_on_an_unchanged_one_stays(kit):
    change = follow(kit, {"raw/kit.md": KIT.replace("is blue", "is green")})
    assert {gone["text"] for gone in change["record"]["withdrawn"]} == {"The Rondo Oven is blue."}


@pytest.mark.parametrize(("old", "new"), [("230", "240"), ("back", "front"), ("90 kg", "95 kg")])
def test_a_corrected_claim_takes_the_place_of_the_old_one(kit, old, new):
    def body():
        return [line for line in kit.read(OVEN).partition("\n# ")[2].splitlines() if line]

    expected = [line.replace(old, new) for line in body()]
    follow(kit, {"raw/kit.md": KIT.replace(old, new)})
    assert body() == expected


def test_the_summary_line_and_the_log_count_the_same_withdrawals(wiki):
    wiki.ingest_and_merge({"raw/memo.md": f"{MEMO}\n{ON_TIME}\n"})
    wiki.commit({"raw/memo.md": None})
    said = wiki.run("ingest").out
    wiki.run("merge")
    (logged,) = re.findall(r"Withdrew (\d+) claim", wiki.read("wiki/log.md"))
    assert f"{logged} withdrawal" in said and "1 lost citation" in said


def test_a_corrected_claim_that_stood_alone_stays_above_what_came_next(kit):
    blue = "The Rondo Oven is blue."
    kit.commit({"raw/paint.md": "# Paint\n\nThe Rondo Oven is red.\n"})
    kit.apply("raw/paint.md", page("Rondo Oven", (3, "The Rondo Oven is red.", {"disputes": blue})))
    kit.run("merge")
    expected = kit.read(OVEN).partition("\n# ")[2].replace("230", "240")
    follow(kit, {"raw/kit.md": KIT.replace("230", "240")})
    assert kit.read(OVEN).partition("\n# ")[2] == expected and "> [!WARNING]" in expected
