"""Each job that writes, on a wiki where it has several kinds of work to do."""

import tempfile

import pytest

from tests.support.faults.scene import Scene
from tests.support.forge.runner import Runner
from tests.support.forge.scenes import DEPOT, FLEET, claim_in, land, pull_for
from tests.support.team import AGREEMENT, Team

ROUTE = "Northwind Freight serves Tromso.\n\nTromso Harbour handles salmon.\n"
LOCAL_JOBS = ("ingest", "merge", "refresh", "reject")
HOSTED_JOBS = ("ingest --pr", "merge --pr", "reject --pr", "plan", "publish", "all")


@pytest.fixture
def scene(request, tmp_path, model, monkeypatch):
    """Takes the job's name as an indirect parameter."""
    name, folder = request.param, tmp_path / "scene"
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder / "cache"))
    team = Team.start(folder / "team")
    team.ingest_and_merge({"raw/agreement.md": AGREEMENT})
    if name in LOCAL_JOBS:
        return Scene(name, folder, team, model, None, *_local(team, name))
    fake = request.getfixturevalue("fake")
    for setting in fake.env.items():
        monkeypatch.setenv(*setting)
    # A killed job cannot remove its own clone.
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    team.git("remote", "add", "origin", fake.clone_url)
    team.git("push", "-qf", "origin", "main")
    land(team, {"raw/fleet.md": FLEET, "raw/route.md": ROUTE})
    if name.endswith("--pr"):
        return Scene(name, folder, team, model, fake, *_from_a_clone(team, name))
    runner = Runner(fake, tmp_path / "runner")
    return Scene(name, folder, team, model, fake, *_in_the_action(team, runner, name))


def _command(team, *words, then=()):
    def again():
        run = team.run(*words, code=None)
        assert run.code == 0 or "There is no open change" in run.err, run.err
        if then:
            team.run(*then)

    return lambda: team.run(*words, code=None), again


def _local(team, name):
    team.commit({"raw/fleet.md": FLEET, "raw/depot.md": DEPOT})
    if name == "ingest":
        return _command(team, "ingest")
    if name == "merge":
        # Not committed, so that the merge adds a file which is already there.
        team.write({"raw/route.md": ROUTE})
        team.run("ingest", team.root / "raw/route.md")
        return _command(team, "merge", "route.md", then=["refresh"])
    team.commit({"raw/route.md": ROUTE})
    team.run("ingest")
    if name == "reject":
        return _command(team, "reject", "fleet.md", then=["refresh"])
    team.run("merge", "fleet.md")
    team.commit({"raw/depot.md": DEPOT.replace("fish", "peas")})
    return _command(team, "refresh")


def _from_a_clone(team, name):
    if name == "ingest --pr":
        return _command(team, "ingest", "--pr")
    team.run("ingest", "--pr")
    return _command(team, *name.split(), "fleet.md", then=["refresh", "--pr"])


def _in_the_action(team, runner, name):
    """One run amends, merges, refreshes, supersedes, ingests and makes the status issue."""
    fake = runner.fake
    team.run("init", "--action", "acme/wikigate@v1")
    land(team, {"raw/depot.md": DEPOT})
    runner.job("all")
    team.set_contract(limits={"open_changes": 2})
    land(
        team, {"raw/depot.md": DEPOT.replace("fish", "peas"), "raw/yard.md": "Oslo Yard is new.\n"}
    )
    route = pull_for(fake, "route")
    fake.comment(route.number, f"/wiki drop {claim_in(route, 'salmon')}")
    fake.comment(pull_for(fake, "fleet").number, "/wiki merge")
    if name == "all":
        return lambda: runner.job("all", code=None), lambda: runner.job("all")
    handover = team.root.with_name("handover")
    runner.handover = handover
    if name == "publish":
        runner.job("plan")

    def job():
        runner.handover = handover
        return runner.job(name, code=None)

    def again():
        if name == "plan":
            # The workflow publishes whatever a failed planning job left.
            runner.handover = handover
            runner.job("publish", code=None)
        runner.run()

    return job, again
