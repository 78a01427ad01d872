import os
import shutil

import pytest
from platformdirs import user_cache_path

from tests.support.reading import bundle, note
from tests.support.team import NORTHWIND, Team, wikigate
from wikigate import Wiki
from wikigate.errors import RefusedError, ServiceError, UsageError
from wikigate.reading.browsing import NotFoundError


def paths(wiki):
    return [topic.path for topic in wiki.list()]


def test_a_folder_a_ref_and_a_url_each_show_their_own_state(team):
    team.commit({NORTHWIND: note("One."), "notes/x.md": "# X\n"})
    team.git("tag", "v1")
    first = team.git("rev-parse", "HEAD").strip()
    team.commit({NORTHWIND: note("Two.")})
    team.write({NORTHWIND: note("Three.")})
    url = team.root.as_uri()
    expected = {
        team.root: "Three.",
        team.root / "wiki": "Three.",
        f"{team.root}#main": "Two.",
        f"{team.root}/wiki#v1": "One.",
        url: "Two.",
        f"{url}#v1:wiki": "One.",
        f"{url}#{first}": "One.",
    }
    for location, text in expected.items():
        assert [hit.snippet for hit in Wiki.open(location).search("one two three")] == [text]
    assert paths(Wiki.open(f"{url}#:notes")) == ["x.md"]
    assert team.git("status", "--porcelain") == f" M {NORTHWIND}\n"
    for location, error in {
        f"{url}#nothing": UsageError,
        f"{team.root}#main:nothing": RefusedError,
        f"{team.root}/nothing": RefusedError,
        f"{url}-nothing": ServiceError,
    }.items():
        with pytest.raises(error, match="nothing"):
            Wiki.open(location)


def test_a_hosted_wiki_is_fetched_again_when_it_is_opened_again(hosted, fake):
    opened = Wiki.open(fake.git_url)
    hosted.commit({NORTHWIND: note("Carries freight.")})
    hosted.git("push", "-q", "origin", "main")
    assert paths(opened) == [] and paths(Wiki.open(fake.clone_url)) == [NORTHWIND]


def test_githubs_token_goes_to_no_other_server(hosted, fake, monkeypatch):
    for name in "GITHUB_SERVER_URL", "GITHUB_API_URL":
        monkeypatch.setenv(name, "http://127.0.0.1:1")
    with pytest.raises(ServiceError, match="asks for a login"):
        Wiki.open(fake.git_url)


def test_several_wikis_are_ranked_together_and_read_by_name(tmp_path):
    one = bundle(tmp_path / "a/wiki", {"p.md": note("Boats and cars.", title="Fleet")})
    two = bundle(tmp_path / "b/wiki", {"p.md": note("Boats with red sails.", title="Fleet")})
    wikis = Wiki.open(f"land={one}", f"sea={two}")
    assert [hit.wiki for hit in wikis.search("boat sails")] == ["sea", "land"]
    assert "sails" in wikis.get("sea:p.md").text and "cars" in wikis.only("land").get("fleet").text
    with pytest.raises(NotFoundError) as miss:
        wikis.get("Fleet")
    assert miss.value.suggestions == ["land:p.md", "sea:p.md"]
    assert "NAME=LOCATION" in wikigate("read", "--wiki", one, "--wiki", two, code=2).err
    with pytest.raises(UsageError, match="one wiki"):
        wikis.propose({"source": "raw/a.md"})


def test_no_malformed_page_fails_a_load(tmp_path):
    pages = {
        "yaml.md": "---\ntitle: [a\n---\nkettle",
        "open.md": "---\ntitle: kettle\n\nkettle",
        "shapes.md": "---\ntitle: {a: 1}\ntags: 7\nverified: [1, {by: []}]\n---\nkettle",
        "date.md": "---\nstale_after: 2026-13-45\ntitle: a\ntitle: b\n---\nkettle",
        "escape.md": '---\ntitle: "\\ud800 a"\ntags: ["\\0"]\n---\nkettle',
        "bytes.md": b"\xef\xbb\xbf# \xff\xfe\x00\r\nkettle [a](%ff) [b](\xff.md)\r\n|\r\n|-|",
    }
    wiki = Wiki.open(bundle(tmp_path, {**pages, "empty.md": "", os.fsdecode(b"\xff.md"): "x"}))
    assert {hit.path for hit in wiki.search("kettle")} == set(pages)
    assert all("kettle" in wiki.get(path).text and wiki.evidence(path) == [] for path in pages)


def test_only_the_wikis_own_files_can_be_read(tmp_path):
    bundle(tmp_path, {"private.md": "kettle", "w/a.md": "# A", "w/.env": "kettle"})
    (tmp_path / "w/link.md").symlink_to(tmp_path / "private.md")
    (tmp_path / "w/up").symlink_to(tmp_path)
    wiki = Wiki.open(tmp_path / "w")
    assert wiki.search("kettle") == []
    for name in (
        "../private.md",
        f"{tmp_path}/private.md",
        "link.md",
        "up/private.md",
        ".env",
        "\0",
    ):
        with pytest.raises(NotFoundError):
            wiki.get(name)


def test_read_takes_any_name_of_a_page_and_suggests_on_a_miss(team: Team):
    text = note("Carries freight.", title="Northwind Freight", aliases=["NWF"])
    team.write({NORTHWIND: text, "wiki/.evidence/a.md.txt": "@source raw/a.md 0\nOne.\nTwo.\n"})
    for name in (NORTHWIND, "/entities/northwind-freight", "northwind freight", "nwf"):
        assert team.run("read", name).out == text
    assert team.json("read", "raw/a.md#L3")["text"] == "Two."
    assert team.run("read", "../.evidence/a.md.txt#L2-L3").out == "   2  One.\n   3  Two.\n"
    assert "has 3 lines" in team.run("read", "raw/a.md#L9", code=1).err
    assert team.json("read", "Nortwind", code=1)["suggestions"] == [NORTHWIND]
    assert "Northwind Freight (Note)" in team.run("read").out


def test_a_damaged_or_deleted_cache_changes_nothing(tmp_path):
    wiki, cache = Wiki.open(bundle(tmp_path, {"a.md": "kettle"})), os.environ["XDG_CACHE_HOME"]
    hits = wiki.search("kettle")
    for name in os.listdir(f"{cache}/wikigate"):  # noqa: PTH208
        bundle(tmp_path / cache, {f"wikigate/{name}": "not a database" * 100})
    assert wiki.search("kettle") == hits != []
    shutil.rmtree(cache)
    assert wiki.search("kettle") == hits


@pytest.mark.parametrize("target", [".env", "private.md", "raw/a.md", "wiki/.hidden.md"])
def test_a_link_shows_no_other_file_of_the_repository(team, target):
    team.write({target: note("[Kettle](kettle.md)"), NORTHWIND: note("Carries freight.")})
    (team.root / "wiki/.evidence").mkdir(exist_ok=True)
    links = {
        "link.md": target,
        ".evidence/link.txt": target,
        ".evidence/top": "",
        "b.md": NORTHWIND,
    }
    for link, to in links.items():
        (team.root / "wiki" / link).symlink_to(team.root / to)
    wiki = Wiki.open(team.root)
    for name in ("link.md", "raw/link", f".evidence/top/{target}"):
        with pytest.raises(NotFoundError):
            wiki.get(name)
    assert wiki.search("kettle", evidence=True) == []
    assert "kettle" not in str(wiki.lint()).lower()
    assert "freight" in wiki.get("b.md").text


def test_the_wikis_folder_may_be_a_link_within_the_repository(tmp_path):
    bundle(tmp_path, {"notes/sub/a.md": "kettle"})
    (tmp_path / "wiki").symlink_to("notes")
    assert paths(Wiki.open(tmp_path)) == ["wiki/sub/a.md"]


def test_a_sharp_sign_is_part_of_a_name(tmp_path):
    wiki = Wiki.open(bundle(tmp_path, {"c.md": "# C\n\n## Early years\n"}))
    assert wiki.get("C#early-years").path == wiki.get("C#Early years").path == "c.md"
    with pytest.raises(NotFoundError):
        wiki.get("C#")


@pytest.mark.parametrize("damaged", ["config", "objects/pack/*", "refs/read"])
def test_a_damaged_mirror_is_fetched_afresh(team, damaged):
    team.commit({NORTHWIND: note("Carries freight.")})
    wiki = Wiki.open(team.root.as_uri())
    files = list(user_cache_path("wikigate").glob(f"mirrors/*/{damaged}"))
    assert files
    for file in files:
        file.unlink()
        file.write_text("[[[")
    assert paths(wiki) == paths(Wiki.open(team.root.as_uri())) == [NORTHWIND]


@pytest.mark.parametrize("top", [".", "/", "./"])
def test_the_top_folder_holds_every_page_and_the_root_index(team, tmp_path, top):
    team.write({NORTHWIND: note("Carries freight.")})
    bare = bundle(tmp_path / "bare", {"index.md": "# All", "a/b.md": "# B"})
    for root, index in {team.root: "wiki/index.md", bare: "index.md"}.items():
        wiki = Wiki.open(root)
        assert len(wiki.list(folder=top)) == 1 and wiki.get(top).path == index
