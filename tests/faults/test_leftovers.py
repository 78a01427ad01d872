"""What a killed or failed write leaves in a clone: locks, and half an update of the files."""

import os
import time

import pytest

from tests.support.faults.jobs import ROUTE
from tests.support.faults.scene import assert_clear
from tests.support.team import NORTHWIND

merging = pytest.mark.parametrize("scene", ["merge"], indirect=True)


@merging
def test_a_killed_merge_is_cleared_away(scene):
    # The source is not committed, so a kill while it was rewritten would lose it.
    assert [effect for effect in scene.effects if "team/raw/" in effect] == []
    for effect, leftover in {
        r"create .*main\.lock": ".git/refs/heads/main.lock",
        r"create .*index\.lock": ".git/index.lock",
        r"rename to .*index": ".git/wikigate-updating",
    }.items():
        with scene.stopped_at(scene.first(effect)) as worker:
            worker.kill()
            assert (scene.team.root / leftover).exists()
            scene.assert_recovers()


@merging
def test_a_page_that_was_cut_short_is_mended_unless_someone_has_edited_it(scene):
    team, moment = scene.team, scene.first(f"create team/{NORTHWIND}|write team/{NORTHWIND}")
    with scene.stopped_at(moment) as worker:
        worker.kill()
        assert team.read(NORTHWIND) == ""
        scene.assert_recovers()
    with scene.stopped_at(moment) as worker:
        worker.kill()
        team.write({NORTHWIND: "My own words.\n"})
        assert "would overwrite your edits" in team.run("merge", code=1).err
        assert team.read(NORTHWIND) == "My own words.\n"
        assert team.git("status", "--porcelain") == f" M {NORTHWIND}\n?? raw/route.md\n"


@merging
def test_a_merge_that_runs_out_of_room_takes_its_files_back(scene):
    team = scene.team
    with scene.stopped_at(scene.first("create .*wikigate-updating")) as worker:
        # Room for each page, but not for the index.
        worker.limit_files((team.root / ".git/index").stat().st_size)
        assert_clear(worker.finish(), 1)
    assert team.git("status", "--porcelain") == "?? raw/route.md\n"
    assert team.read("raw/route.md") == ROUTE
    scene.assert_recovers()


@merging
def test_a_lock_of_gits_own_is_named_and_kept(scene):
    team = scene.team
    with scene.stopped_at(scene.first(r"create .*main\.lock")) as worker:
        worker.kill()
    # Long after the kill, `git commit -a` waits for its message.
    lock = team.root / ".git/index.lock"
    lock.touch()
    os.utime(lock, (time.time() + 3600,) * 2)
    assert f"{lock} exists" in team.run("merge", code=1).err
    assert team.git("status", "--porcelain") == "?? raw/route.md\n"
    lock.unlink()
    scene.assert_recovers()


@pytest.mark.parametrize("scene", ["merge --pr"], indirect=True)
def test_a_full_disk_that_libgit2_passes_over(scene):
    """It keeps its lock when a fetch fails, and reports a commit that it could not write."""
    for effect in (r"write .*FETCH_HEAD\.lock", "delete .*wikigate-writing"):
        with scene.stopped_at(scene.first(effect)) as worker:
            worker.limit_files(0)
            assert_clear(worker.finish(), 1)
            scene.assert_recovers()


@merging
def test_an_edit_that_looks_like_half_a_write_is_kept(scene):
    team, log = scene.team, "wiki/log.md"
    with scene.stopped_at(scene.first(r"rename to .*index")) as worker:
        worker.kill()
        whole = team.read(log)
        shortened = "".join(whole.splitlines(True)[:2])
        team.write({log: shortened})
        assert "would overwrite your edits" in team.run("merge", code=1).err
        assert team.read(log) == shortened
        team.write({log: f"{whole}My note.\n"})
        team.git("add", log)
        team.write({log: whole})
        assert "would overwrite your edits" in team.run("merge", code=1).err
        assert "My note" in team.git("show", f":{log}")
