"""The Action against the stand-in forge and the scripted model: time, pushes and API calls.

Run it from the project's root: python -m benchmarks.github [merge] [backfill] [refresh]

It shows wikigate's own work. A real model, the network and a runner's start-up come on top.
The waits that keep to GitHub's rates are added up, not sat through.
"""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from tests.support.forge import FakeGitHub, skip_waiting
from tests.support.forge.routes import ROUTES
from tests.support.forge.runner import Runner
from tests.support.forge.scenes import land, open_pulls, text_on
from tests.support.model import ScriptedModel
from tests.support.team import NORTHWIND, Team
from wikigate.planning.choice import Models
from wikigate.workflows.reviewing.refresh import refresh_one
from wikigate.workflows.standing.ledger import Ledger
from wikigate.workflows.standing.workspace import Workspace

CHANGES = 20
SOURCES = 1000
PAGES = 1000
_PAGE = (
    "---\ntype: Entity\ntitle: {0}\ndescription: A warehouse.\n---\n\n# {0}\n\nIt stores goods.\n"
)


@dataclass
class Scene:
    team: Team
    fake: FakeGitHub
    model: ScriptedModel
    runner: Runner
    waits: list[float]

    def counts(self) -> dict[str, float]:
        return {
            "seconds": time.perf_counter(),
            "CPU seconds": time.process_time(),
            "seconds of pacing": sum(self.waits),
            "runs started": len(self.fake.dispatches),
            "pushes": self.fake.pushes,
            "API calls": sum(request.route in ROUTES for request in self.fake.requests),
            "API writes": len(self.fake.writes),
            "model calls": len(self.model.requests),
        }

    @contextmanager
    def measured(self, title: str) -> Iterator[None]:
        before = self.counts()
        yield
        spent = (f"{value - before[name]:.0f} {name}" for name, value in self.counts().items())
        print(f"{title}: {', '.join(spent)}", flush=True)


@contextmanager
def new_scene() -> Iterator[Scene]:
    with (
        TemporaryDirectory() as name,
        FakeGitHub() as fake,
        ScriptedModel() as model,
        skip_waiting() as waits,
    ):
        folder = Path(name)
        (folder / "gitconfig").write_text("[user]\nname = Ada\nemail = ada@example.com\n")
        settings = {"GIT_CONFIG_GLOBAL": str(folder / "gitconfig"), "XDG_CACHE_HOME": name}
        with patch.dict(os.environ, {**fake.env, **model.env, **settings, "no_proxy": "127.0.0.1"}):
            team = Team.start(folder / "team")
            team.run("init", "--action", "acme/wikigate@v1")
            team.commit({})
            team.git("remote", "add", "origin", fake.clone_url)
            team.git("push", "-q", "origin", "main")
            yield Scene(team, fake, model, Runner(fake, folder / "runner"), waits)


def name_of(number: int) -> str:
    syllables = ["ba", "de", "fi", "go", "hu", "ka", "le", "mi", "no", "ru"]
    return "".join(syllables[int(digit)] for digit in f"{number:04}").capitalize()


def overlapping_sources() -> dict[str, str]:
    """Each adds to a page that all share, and has a page of its own."""
    return {
        f"raw/{town}.md": f"Northwind Freight serves {town}.\n\n{town} Depot stores frozen fish.\n"
        for town in map(name_of, range(CHANGES))
    }


def merge() -> None:
    for way in ("the button", "/wiki merge", "/wiki merge, in one step"):
        with new_scene() as scene:
            fake, runner = scene.fake, scene.runner
            land(scene.team, overlapping_sources())
            runner.run()
            with scene.measured(f"{CHANGES} overlapping changes merged by {way}"):
                for number in sorted(fake.pulls, key=lambda number: number * 7 % CHANGES):
                    if way == "the button":
                        fake.press_merge(number)
                        runner.run()
                    else:
                        fake.comment(number, "/wiki merge")
                if way != "the button":
                    runner.job("all") if "one step" in way else runner.run()
            kept = text_on(fake, "main", NORTHWIND).count("Northwind Freight serves")
            print(f"  {kept} of {CHANGES} claims on the shared page, {len(open_pulls(fake))} open")


def backfill() -> None:
    with new_scene() as scene:
        sources = {
            f"raw/{name_of(number)}.md": f"{name_of(number)} Depot stores frozen fish.\n\n"
            f"{name_of(number % 50)} Freight serves {name_of(number)} Depot.\n"
            for number in range(SOURCES)
        }
        land(scene.team, sources)
        with scene.measured(f"{SOURCES:,} sources planned by four jobs, one after another"):
            scene.runner.plan(shards=4, backfill=True)
        with scene.measured("Published"):
            scene.runner.job("publish", backfill=True)
        status = scene.team.json("status", "--pr")
        proposed = sum(source["state"] == "open" for source in status["sources"])
        changes, opened = len(status["changes"]), len(open_pulls(scene.fake))
        print(f"  {proposed:,} sources in {changes} changes, {opened} of them open")
        with scene.measured("A run with nothing to do"):
            scene.runner.run()


def refresh() -> None:
    with new_scene() as scene:
        team, titles = scene.team, [f"{name_of(number)} Store" for number in range(PAGES)]
        paths = {title: f"{title.lower().replace(' ', '-')}.md" for title in titles}
        index = "".join(f"- [{title}]({paths[title]}) - A warehouse.\n" for title in titles)
        pages = {f"wiki/entities/{paths[title]}": _PAGE.format(title) for title in titles}
        team.commit({**pages, "wiki/entities/index.md": f"# Entities\n\n{index}"})
        team.commit(overlapping_sources())
        team.run("merge", team.json("ingest")["changes"][0]["branch"])
        workspace, models = Workspace.open(team.root), Models.chosen(None)
        changes, start, cpu = (
            Ledger(workspace).changes.open,
            time.perf_counter(),
            time.process_time(),
        )
        results = [refresh_one(workspace, change, lambda: models) for change in changes]
        seconds, cpu = time.perf_counter() - start, time.process_time() - cpu
        done = sum(result.outcome == "refreshed" for result in results)
        print(
            f"Refresh on a {PAGES:,}-page wiki: {seconds / done:.3f} seconds a branch "
            f"({cpu / done:.3f} CPU), over {done} of {len(changes)} branches"
        )


if __name__ == "__main__":
    benchmarks = {"merge": merge, "backfill": backfill, "refresh": refresh}
    for chosen in sys.argv[1:] or benchmarks:
        benchmarks[chosen]()
