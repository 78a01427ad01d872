import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.support.wikis import ALDER, BIRCH, SOUND, entity, sound_wiki
from wikigate.checks.lint.caching import incremental
from wikigate.checks.lint.caching.findings import lint_place
from wikigate.checks.lint.context import Context
from wikigate.checks.lint.folders import version_of
from wikigate.checks.lint.place import locate
from wikigate.checks.lint.run import lint
from wikigate.wiki.snapshot import FolderSnapshot

EVIDENCE = "wiki/.evidence/terms.md.txt"


def cached(wiki):
    # Files written within the last tick of the clock are not cached at all.
    time.sleep(0.03)
    return lint_place(locate(wiki.root)).findings


def uncached(wiki):
    _, _, layout, policy = locate(wiki.root)
    return lint(Context(FolderSnapshot(wiki.root), layout, policy))


@pytest.mark.parametrize(
    "edit",
    [
        {ALDER: SOUND[ALDER].replace("Old growth", "New growth")},
        {ALDER: None},
        {EVIDENCE: SOUND[EVIDENCE].replace("90", "19")},
        {EVIDENCE: None},
        {"raw/terms.md": SOUND["raw/terms.md"].replace("90", "19")},
        {"raw/terms.md": None},
        {"outside.txt": None},
        {"schema/contract.yaml": "version: 1\ntags: [bush]\n"},
    ],
)
def test_the_cache_follows_every_file_that_a_finding_rests_on(tmp_path, edit):
    wiki = sound_wiki(tmp_path)
    wiki.write({BIRCH: SOUND[BIRCH] + "[a](../../outside.txt)", "outside.txt": ""})
    assert cached(wiki) == cached(wiki) == []
    times = {path: (wiki.root / path).stat() for path, text in edit.items() if text}
    wiki.write(edit)
    for path, status in times.items():
        os.utime(wiki.root / path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert cached(wiki) == cached(wiki) == uncached(wiki) != []


def test_a_page_goes_stale_while_cached(tmp_path, monkeypatch):
    wiki = sound_wiki(tmp_path)
    wiki.write({BIRCH: SOUND[BIRCH].replace("title:", "stale_after: 2200-01-01\ntitle:")})
    assert cached(wiki) == []
    monkeypatch.setattr(time, "time_ns", lambda: 8 * 10**18)
    assert [finding.rule for finding in cached(wiki)] == ["stale"]


def test_a_damaged_or_unusable_cache_changes_nothing(tmp_path, monkeypatch):
    wiki = sound_wiki(tmp_path)
    wiki.write({ALDER: None})
    expected, files = cached(wiki), list(Path(os.environ["XDG_CACHE_HOME"]).rglob("lint-*"))
    for file in files:
        file.write_bytes(file.read_bytes().replace(b"alder", b"other"))
    assert len(files) == 3 and cached(wiki) == expected
    monkeypatch.setenv("XDG_CACHE_HOME", str(files[0]))
    assert cached(wiki) == expected


def test_a_file_written_this_instant_is_not_trusted():
    now = 10**18 + 123_456_789
    fresh, settled = (f"5:{now - age}:{now - age}" for age in (1000, 10**9))
    assert version_of(fresh, now) != version_of(fresh, now + 1)
    assert version_of(settled, now) == version_of(settled, now + 1)


def test_workers_find_the_same(tmp_path, monkeypatch):
    wiki = sound_wiki(tmp_path)
    wiki.write({f"wiki/more/{n}.md": entity(f"N{n % 7}", f"[a]({n * 2}.md)") for n in range(20)})
    monkeypatch.setattr(incremental, "_FILES_PER_WORKER", 2)
    monkeypatch.setattr(incremental, "_cores", lambda: 2)
    assert cached(wiki) == uncached(wiki) != []


def test_a_warm_run_loads_no_parser(tmp_path):
    cached(sound_wiki(tmp_path))
    command = [sys.executable, "-X", "importtime", "-m", "wikigate", "lint", tmp_path]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in report.splitlines()}
    assert "wikigate.checks.lint.caching.findings" in loaded
    assert not loaded & {"yaml", "pyromark", "pydantic", "pygit2", "sqlite3"}
