"""Each fault, just after each effect of each job.

A seeded sample runs, unless WIKIGATE_TEST_FAULTS is `all` or one fault's name, such as `killed`.
"""

import sqlite3
from contextlib import closing

import pytest

from tests.support.faults.jobs import HOSTED_JOBS, LOCAL_JOBS
from tests.support.faults.scene import BY_HAND, assert_clear
from tests.support.faults.worker import Worker
from tests.support.forge.scenes import text_on
from tests.support.model import Reply

HALDEN = "wiki/entities/halden-foods.md"


def killed(scene, worker):
    worker.kill()
    scene.assert_recovers()


def disk_full(scene, worker):
    worker.limit_files(0)
    assert_clear(worker.finish(), 0, 1)
    scene.assert_recovers()


def connections_drop(scene, worker):
    for queue in scene.model.queued.values():
        queue += [Reply(status=0)] * 100
    if scene.fake:
        scene.fake.go_down()
    assert_clear(worker.finish(), 0, 3)
    scene.assert_recovers()


def base_moves(scene, worker):
    """A person edits a page that the job also reads. git makes them wait if main is locked."""
    team, fake = scene.team, scene.fake
    if fake:
        fake.commit("main", {HALDEN: text_on(fake, "main", HALDEN) + BY_HAND})
    else:
        if holds_a_lock(scene):
            worker.wait()
        team.write({HALDEN: team.read(HALDEN) + BY_HAND})
        team.git("commit", "-qm", "Edit by hand", HALDEN)
    assert_clear(worker.finish(), 0, 1)
    scene.assert_recovers()
    assert BY_HAND in (text_on(fake, "main", HALDEN) if fake else team.read(HALDEN, "main"))


def second_worker(scene, worker):
    """It runs from start to end while the first stands still, unless it must wait for it.

    The Action's jobs each have a clone of their own; the other jobs share one.
    """
    with Worker(scene.job, scene.folder) as rival:
        rival.release()
        if holds_a_lock(scene):
            worker.release()
        runs = rival.finish(), worker.finish()
    for run in runs:
        assert_clear(run, 0, 1)
    scene.assert_recovers()


def holds_a_lock(scene):
    for file in (*scene.folder.glob("team/.git/wikigate-turn"), *scene.folder.rglob("*.sqlite")):
        try:
            with closing(sqlite3.connect(file, timeout=0)) as connection:
                connection.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            return True
    return False


@pytest.mark.parametrize("scene", LOCAL_JOBS + HOSTED_JOBS, indirect=True)
def test_the_next_run_finishes_the_job_and_doubles_nothing(scene, subtests):
    faults = killed, disk_full, connections_drop, base_moves, second_worker
    for fault, moment in scene.sample(faults):
        with subtests.test(fault.__name__), scene.stopped_at(moment) as worker:
            fault(scene, worker)
