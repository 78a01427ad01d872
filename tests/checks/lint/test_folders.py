import os

import pytest

from tests.support.team import wikigate
from tests.support.wikis import BIRCH, CLAIM, INDEX, SOUND, entity, findings, rules, sound_wiki
from wikigate.checks.lint.caching import incremental

PRIVATE = "---\ntype: zanzibar\n---\n[zanzibar](zanzibar.md) [[zanzibar]]\n"


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("target", ["../private.md", ".env", "notes.md", "raw/private.md"])
def test_lint_quotes_no_file_that_a_link_leads_out_to(tmp_path, monkeypatch, target, workers):
    monkeypatch.setattr(incremental, "_FILES_PER_WORKER", 2)
    monkeypatch.setattr(incremental, "_cores", lambda: workers)
    wiki = sound_wiki(tmp_path / "repository")
    wiki.write({target: PRIVATE, BIRCH: entity("Birch", CLAIM.replace("terms.md.txt", "link.txt"))})
    links = ["wiki/.evidence/link.txt", "wiki/entities/a.md", "wiki/entities/b.md"]
    for link in links:
        (wiki.root / link).symlink_to(wiki.root / target)
    found = findings(wiki.root, "--fix")
    assert "zanzibar" not in (str(found) + wiki.read(INDEX)).lower()
    assert [one["path"] for one in found if one["rule"] == "unreadable"] == links
    assert wiki.read(target) == PRIVATE


def test_a_link_to_another_page_is_linted_as_that_page(tmp_path):
    wiki = sound_wiki(tmp_path)
    (tmp_path / "wiki/entities/copy.md").symlink_to("birch.md")
    assert rules(wiki.root) == {"duplicate-title", "not-in-index", "orphan"}


@pytest.mark.parametrize("link", ["wiki", "schema/contract.yaml"])
def test_a_wiki_or_contract_that_lies_elsewhere_is_refused(tmp_path, link):
    wiki = sound_wiki(tmp_path / "repository")
    (wiki.root / link).rename(tmp_path / "zanzibar")
    (wiki.root / link).symlink_to(tmp_path / "zanzibar")
    for command in "lint", "read":
        assert f"{link} is a link" in wikigate("-C", wiki.root, command, code=1).err


def test_a_bare_bundle_is_checked_against_the_sources_beside_it(tmp_path):
    wiki = sound_wiki(tmp_path)
    wiki.write({"schema/contract.yaml": None, BIRCH: SOUND[BIRCH] + "So.^[terms.md:1]\n"})
    run = wikigate("metrics", "--wiki", tmp_path / "wiki", "--output=json")
    assert run.json["metrics"]["citation_resolution"]["value"] == 1
    wiki.write({BIRCH: SOUND[BIRCH] + "So.^[terms.md:2]\n"})
    assert rules(tmp_path / "wiki") == {"missing-evidence"}


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs a named pipe")
def test_an_index_that_cannot_be_read_is_not_written_over(tmp_path):
    sound_wiki(tmp_path).write({INDEX: None})
    os.mkfifo(tmp_path / INDEX)
    assert "unreadable" in rules(tmp_path, "--fix") and (tmp_path / INDEX).is_fifo()


def test_a_repair_that_cannot_be_written_leaves_the_page_whole(tmp_path, monkeypatch):
    # The limit would cut Python's own files short too.
    monkeypatch.setattr("sys.dont_write_bytecode", True)
    resource = pytest.importorskip("resource")
    wiki = sound_wiki(tmp_path)
    wiki.write({"wiki/entities/fir.md": entity("Fir")})
    (tmp_path / INDEX).chmod(0o640)
    before = {file.name for file in (tmp_path / "wiki/entities").iterdir()}
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (50, limits[1]))
    try:
        run = wikigate("lint", tmp_path, "--fix", code=None)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "too large" in run.err and wiki.read(INDEX) == SOUND[INDEX]
    assert {file.name for file in (tmp_path / "wiki/entities").iterdir()} == before
    wikigate("lint", tmp_path, "--fix")
    assert "fir.md" in wiki.read(INDEX) and (tmp_path / INDEX).stat().st_mode & 0o777 == 0o640
