import subprocess
import sys
import time

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.support.reading import bundle, note
from tests.support.team import NORTHWIND, wikigate
from wikigate import Wiki
from wikigate.wiki.page import Page

PAGES = {
    "cpp.md": note("C++ has templates.", title="Templates"),
    "c.md": note("C has macros.", title="Macros"),
    "sharp.md": note("C# has properties.", title="Properties"),
    "zh.md": note("北京大学成立于1898年，校园里有猫。", title="大学"),
    "ja.md": note("東京タワーの高さは333メートルです。", title="タワー"),
    "hi.md": note("दिल्ली भारत की राजधानी है।", title="नगर"),
    "cafe.md": note("The café in the US was running late.", title="Lateness"),
    "kettle.md": note("It boils water.", title="Kettle"),
    "review.md": note("Kettle after kettle: kettle tests.", title="Kettle reviews", tags=["Home"]),
    "old.md": note("A kettle.", title="Old", status="deprecated"),
    "seen.md": note("A kettle.", type="Guide", verified={"by": "human:ada"}, tags=["home", "x"]),
    "run.md": note("A kettle.", verified=[{"by": "process:ci"}], stale_after="2020-01-01"),
}


@pytest.fixture
def wiki(tmp_path):
    return Wiki.open(bundle(tmp_path, PAGES))


def found(wiki, query, **options):
    return [hit.path for hit in wiki.search(query, **options)]


def test_each_kind_of_query_finds_its_page_first(wiki):
    expected = {
        "c++": "cpp.md",
        "C#": "sharp.md",
        "北京大学是哪一年成立的？": "zh.md",
        "猫": "zh.md",
        "１８９８": "zh.md",
        "東京タワーの高さ": "ja.md",
        "राजधानी": "hi.md",
        "cafes that run": "cafe.md",
        "what is in the US": "cafe.md",
        'NOT "boiling* (': "kettle.md",
        "kettles": "kettle.md",
    }
    assert {query: found(wiki, query)[0] for query in expected} == expected


def test_a_long_query_prefers_the_page_that_says_it_in_one_sentence(team):
    texts = {"a": "Boats wait. Gulls fly. Nets dry.", "b": "Nets fly, boats dry, gulls wait."}
    for name, text in texts.items():
        team.write(
            {f"wiki/{name}.md": f"{text} Tides.", f"wiki/.evidence/{name}.txt": f"@\n{text}"}
        )
    wiki, query = Wiki.open(team.root), "dry nets fly wait boats"
    assert found(wiki, "wait dry boats nets") == ["wiki/b.md", "wiki/a.md"]
    assert wiki.search_evidence(query)[0].title == "raw/b"


@settings(max_examples=40)
@given(st.text(st.characters() | st.sampled_from("\"'*^-:(){}+ \0"), max_size=30))
@example("\udcff")
@example("\u0301 NEAR(")
def test_any_query_is_accepted(wiki, query):
    assert "kettle.md" in found(wiki, f"{query} boils", limit=20)
    assert all(0 <= hit.score <= 1 for hit in wiki.search(query))


def test_filters_apply_before_the_limit_and_deprecated_pages_stay_out(wiki):
    assert found(wiki, "kettle", types=["guide"], limit=1) == ["seen.md"]
    assert found(wiki, "kettle", tags="HOME") == ["review.md", "seen.md"]
    assert found(wiki, "kettle", tags=["home", "x"]) == ["seen.md"]
    assert found(wiki, "kettle", trust="human-reviewed") == ["seen.md"]
    hits = wiki.search("kettle", trust="machine-confirmed")
    assert {hit.path: hit.stale for hit in hits} == {"seen.md": False, "run.md": True}
    assert "old.md" not in found(wiki, "kettle") and wiki.get("Old").status == "deprecated"


def test_only_changed_pages_are_read_again(wiki, tmp_path, monkeypatch):
    time.sleep(0.05)  # Files that are newer than one tick of the clock are always read.
    wiki.search("x")
    read, original = [], Page.read
    monkeypatch.setattr(Page, "read", lambda *given: read.append(given[1]) or original(*given))
    bundle(tmp_path, {"c.md": note("C has pointers.")})
    (tmp_path / "cpp.md").unlink()
    assert found(wiki, "pointers templates macros") == ["c.md"] == read


def test_evidence_is_searched_on_request_and_snippets_hold_no_markup(team):
    claim = "It has **40** [lorries](x.md).[^a] [¶](../.evidence/a.md.txt#L2)"
    evidence = "@source raw/a.md 0\nIt has 40 lorries.\nIts founder keeps bees.\n"
    team.write({NORTHWIND: note(claim), "wiki/.evidence/a.md.txt": evidence})
    assert team.json("search", "lorry")["hits"][0]["snippet"] == "It has 40 lorries."
    assert team.json("search", "bees")["hits"] == []
    [hit] = team.json("search", "bees", "--evidence")["hits"]
    assert team.json("read", f"{hit['path']}:{hit['line']}")["text"] == hit["snippet"]
    assert "from 1 to" in team.run("search", "bees", "--limit", "0", code=2).err


def test_a_warm_search_loads_no_parser_or_validator(team):
    team.write({NORTHWIND: note("It has lorries.")})
    time.sleep(0.05)
    wikigate("search", "lorries", "--wiki", team.root)
    command = [sys.executable, "-X", "importtime", "-m", "wikigate", "search", "lorries"]
    done = subprocess.run(command, capture_output=True, text=True, check=True, cwd=team.root)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert NORTHWIND in done.stdout and not loaded & {"pydantic", "yaml", "pygit2", "pyromark"}
