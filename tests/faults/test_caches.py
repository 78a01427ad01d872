"""Whatever becomes of a cache, every command gives what it gave before."""

import os
import random
import re
import shutil
from pathlib import Path

import pytest

from tests.support.faults.worker import Worker
from tests.support.forge.scenes import DEPOT, FLEET
from tests.support.team import AGREEMENT, MEMO

COMMANDS = (
    ("status",),
    ("lint",),
    ("search", "notice"),
    ("ask", "--model", "offline", "How much notice does Northwind Freight require?"),
    ("audit", "--model", "offline"),
    ("ingest", "--dry-run"),
)
PAGE = 4096
EFFORT = re.compile(r", \d+ of them unchanged since the last audit|[\d.]+\s+s(econds?)?\b")


def rewritten(change):
    return lambda file: file.write_bytes(change(file.read_bytes()))


def noise(size):
    return random.Random(size).randbytes(size)


def every_other_page(data):
    """The header stays whole, so the damage shows only once the data is read."""
    size = min(PAGE, max(len(data) // 4, 1))
    pages = [data[start : start + size] for start in range(0, len(data), size)]
    return b"".join(noise(len(page)) if n % 2 else page for n, page in enumerate(pages))


def become_folder(file):
    file.unlink()
    (file / "inside").mkdir(parents=True)


DAMAGE = {
    "garbage": rewritten(lambda data: noise(len(data))),
    "truncated": rewritten(lambda data: data[: len(data) // 2]),
    "empty": rewritten(lambda data: b""),
    "pages in the middle": rewritten(every_other_page),
    "values that are not JSON": rewritten(lambda data: re.sub(rb'[{[]"', b"??", data)),
    "a folder": become_folder,
}


@pytest.fixture
def cache():
    return Path(os.environ["XDG_CACHE_HOME"], "wikigate")


@pytest.fixture
def answers(team, model, cache):
    """What the commands say. Their first run has filled every cache."""
    team.ingest_and_merge({"raw/agreement.md": AGREEMENT, "raw/fleet.md": FLEET})
    team.commit({"raw/memo.md": MEMO, "raw/depot.md": DEPOT})

    def run():
        said = (team.run(*command).out for command in COMMANDS)
        return [EFFORT.sub("", text) for text in said]

    run()
    names = " ".join(str(file.relative_to(cache)) for file in files_in(cache))
    assert all(kind in names for kind in (".sqlite", "lint-", "replies/", "audits/"))
    return run


def files_in(folder):
    return [file for file in folder.rglob("*") if file.is_file()]


def test_damage_changes_no_answer(answers, cache, tmp_path, subtests):
    expected = answers()
    shutil.copytree(cache, tmp_path / "sound")
    for name, damage in DAMAGE.items():
        shutil.rmtree(cache)
        shutil.copytree(tmp_path / "sound", cache)
        for file in files_in(cache):
            damage(file)
        with subtests.test(name):
            assert answers() == expected


def test_a_cache_that_cannot_be_written_changes_no_answer(answers, cache, team, subtests):
    expected = answers()
    with subtests.test("read-only"):
        for path in (cache, *cache.rglob("*")):
            path.chmod(0o500 if path.is_dir() else 0o400)
        # The saved state is then out of date, so each command has something to write.
        team.commit({"wiki/log.md": team.read("wiki/log.md") + "\n"})
        with Worker(answers, team.root, is_privileged=False) as worker:
            assert worker.finish() == expected
    for path in (cache, *cache.rglob("*")):
        path.chmod(0o700)
    shutil.rmtree(cache)
    with subtests.test("full"), Worker(answers, team.root) as worker:
        # Room for git's small objects, but not for a database.
        worker.limit_files(PAGE)
        assert worker.finish() == expected
    shutil.rmtree(cache)
    cache.write_text("")
    with subtests.test("a file in the folder's place"):
        assert answers() == expected


def test_saved_replies_expire(team, model, cache):
    stale = cache / "replies" / "stale"
    stale.mkdir(parents=True)
    os.utime(stale, (0, 0))
    team.commit({"raw/fleet.md": FLEET})
    team.run("ingest", "--dry-run")
    assert len(list(stale.parent.iterdir())) == 1
    assert not stale.exists()
