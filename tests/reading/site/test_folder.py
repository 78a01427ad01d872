import json

import pytest

from tests.support.site import bundle, write_site
from tests.support.team import wikigate
from wikigate.checks.lint.folders import SITE_MANIFEST as MANIFEST
from wikigate.errors import RefusedError


def held(folder):
    files = (file for file in folder.rglob("*") if file.is_file() and file.name != MANIFEST)
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def test_only_its_own_unedited_files_are_deleted(tmp_path):
    bundle(tmp_path, {"CNAME": "mine", "wiki/mine.html": "mine", "same": "1"})
    names = ("wiki/a.html", "old/b.html", "edited.html", "same", "index.html")
    write_site(dict.fromkeys(names, b"1"), tmp_path)
    (tmp_path / "edited.html").write_text("mine")
    assert write_site({"index.html": b"2"}, tmp_path) == ["edited.html"]
    mine = dict.fromkeys(("CNAME", "wiki/mine.html", "edited.html"), b"mine")
    assert held(tmp_path) == {"index.html": b"2", "same": b"1", **mine}
    assert not (tmp_path / "old").exists()


def test_nothing_is_written_when_a_file_is_in_the_way(tmp_path):
    bundle(tmp_path, {"index.html": "mine"})
    with pytest.raises(RefusedError, match="did not write it"):
        write_site({"a.html": b"1", "index.html": b"1"}, tmp_path)
    assert held(tmp_path) == {"index.html": b"mine"}


def test_neither_a_manifest_nor_a_link_leads_outside(tmp_path):
    out, other = tmp_path / "out", bundle(tmp_path / "other", {"a": "1"})
    write_site({"a": b"1"}, out)
    hashes = json.loads((out / MANIFEST).read_text())["a"]
    (out / "link").symlink_to(other)
    paths = ("../other/a", str(other / "a"), "link/a")
    (out / MANIFEST).write_text(json.dumps({path: [*hashes, ""] for path in paths}))
    write_site({}, out)
    with pytest.raises(RefusedError):
        write_site({"link/b": b"1"}, out)
    assert held(other) == {"a": b"1"}


def test_the_command_leaves_the_repository_as_it_was(team, tmp_path):
    refs = team.git("show-ref")
    assert team.json("site")["pages"] == 0
    assert (team.root / "_site/index.html").is_file()
    for inside in "wiki/site", "raw", ".git/site":
        assert "is inside" in team.run("site", "--out", inside, code=2).err
    assert "use --out" in team.run("site", "public", code=1).err
    assert (team.git("status", "--porcelain"), team.git("show-ref")) == ("", refs)
    (tmp_path / "empty").mkdir()
    assert "no Markdown pages" in wikigate("-C", tmp_path / "empty", "site", code=1).err
