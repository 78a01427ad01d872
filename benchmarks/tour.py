"""The operations that are timed, in an order in which each has real work to do."""

import json
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from benchmarks.cost import SOURCE
from benchmarks.grown import Vocabulary, question_set
from benchmarks.stopwatch import Spent, timed
from tests.support.forge import FakeGitHub
from tests.support.team import Team, page
from wikigate.forges.state import STATE_BRANCH

MEMO = "# Memo\n\nHalden Foods opened a third kitchen in Moss in 2026.\n"
QUESTION = "Where is Northwind Freight based?"

_PYTHON = """
import sys
from wikigate import Wiki
assert Wiki.open(sys.argv[1]).search(sys.argv[2])
"""
# A client of a few lines, since importing the library's own would be timed too.
_MCP = """
import json, subprocess, sys
command = [sys.executable, "-m", "wikigate", "-C", sys.argv[1], "mcp"]
with subprocess.Popen(command, stdin=-1, stdout=-1, text=True) as server:
    def send(method, **fields):
        print(json.dumps({"jsonrpc": "2.0", "method": method, **fields}), file=server.stdin)
        server.stdin.flush()
        return "id" in fields and json.loads(server.stdout.readline())["result"]
    client = {"capabilities": {}, "clientInfo": {"name": "benchmark", "version": "1"}}
    send("initialize", id=1, params={"protocolVersion": "2025-06-18", **client})
    send("notifications/initialized")
    found = send("tools/call", id=2, params={"name": "search", "arguments": {"query": sys.argv[2]}})
    assert not found.get("isError"), found
"""


class Tour(NamedTuple):
    """`is_cold` empties the cache before every step."""

    team: Team
    scratch: Path
    is_cold: bool
    spent: dict[str, Spent]

    def step(self, name: str, *command: object, **settings: str) -> str:
        empty = self.scratch / "no-cache"
        settings |= {"XDG_CACHE_HOME": str(empty)} if self.is_cold else {}
        self.spent[name], printed = timed([sys.executable, *command], **settings)
        # What a cold step has worked out spares the warm tour the same wait.
        if empty.exists():
            warm = os.environ["XDG_CACHE_HOME"]
            shutil.copytree(empty, warm, copy_function=_move_if_new, dirs_exist_ok=True)
            shutil.rmtree(empty)
        return printed

    def run(self, name: str, *arguments: object, **settings: str) -> str:
        """The step's name is its command, up to any comma."""
        words = name.partition(",")[0].split()
        return self.step(
            name, "-m", "wikigate", "-C", self.team.root, *words, *arguments, **settings
        )

    def proposed(self, name: str, *arguments: object) -> dict:
        [change] = json.loads(self.run(name, *arguments, "--output", "json"))["changes"]
        return change


def _move_if_new(source: str, target: str) -> None:
    if not Path(target).exists():
        shutil.move(source, target)


@contextmanager
def undone(team: Team) -> Iterator[None]:
    """Leaves the repository as it was found."""

    def refs() -> dict[str, str]:
        listed = team.git("for-each-ref", "--format=%(refname) %(objectname)")
        return dict(map(str.split, listed.splitlines()))

    before = refs()
    try:
        yield
    finally:
        team.git("reset", "-q", "--hard", before["refs/heads/main"])
        for ref in refs():
            team.git("update-ref", *([ref, before[ref]] if ref in before else ["-d", ref]))


def changing(tour: Tour) -> None:
    team, plan = tour.team, tour.scratch / "plan.json"
    (tour.scratch / "review.md").write_text(SOURCE, encoding="utf-8")
    tour.run("add", tour.scratch / "review.md")
    tour.run("extract", "raw/review.md")
    team.commit({"raw/memo.md": MEMO})
    tour.run("status")
    filed = page("Halden Foods", (3, MEMO.splitlines()[-1]))
    plan.write_text(json.dumps({"source": "raw/memo.md", "pages": [filed]}))
    memo = tour.proposed("apply", plan)
    review = tour.proposed("ingest")
    tour.run("review", review["branch"])
    tour.run("check", "main", review["branch"])
    team.commit({"schema/questions.yaml": question_set(team.root)})
    tour.run("check, with questions", "main", review["branch"])
    team.git("reset", "-q", "--hard", "HEAD^")
    tour.run("drop", review["branch"], review["pages"][-1]["claims"][0]["id"])
    tour.run("merge", memo["branch"])
    assert review["branch"] in tour.run("refresh")
    tour.run("reject", review["branch"])
    tour.proposed("ingest, offline", "raw/review.md", "--model", "offline")
    tour.proposed("undo", "raw/memo.md")
    team.commit({"raw/memo.md": MEMO.replace("Moss", "Hamar")})
    tour.proposed("ingest, a correction", "--model", "offline")
    tour.proposed("page rename", Vocabulary().names(1)[0], "Another name")
    tour.proposed("promote", "Who has trucks?", "--model", "offline")


def reading(tour: Tour) -> None:
    tour.run("search", QUESTION)
    tour.run("read", "entities/northwind-freight.md", "--quotes")
    assert "Bergen" in tour.run("ask", QUESTION, "--model", "offline")
    tour.step("Python: search", "-c", _PYTHON, tour.team.root, QUESTION)
    tour.step("MCP: start, search", "-c", _MCP, tour.team.root, QUESTION)
    tour.team.commit({"schema/questions.yaml": question_set(tour.team.root)})
    tour.run("eval")


def upkeep(tour: Tour) -> None:
    site = tour.scratch / f"site-{tour.team.root.name}"
    if tour.is_cold:
        shutil.rmtree(site, ignore_errors=True)
    tour.run("lint")
    tour.run("site", "--out", site)
    tour.run("metrics")
    tour.run("audit", "--model", "offline")
    if not tour.is_cold:
        path = "wiki/entities/halden-foods.md"
        tour.team.write({path: tour.team.read(path) + "\nAsk Ada about it.\n"})
        tour.run("lint, after an edit")
        tour.run("site, after an edit", "--out", site)


def hosted(tour: Tour) -> None:
    """The Action's two jobs. Each fetches the repository afresh, and never has a cache."""
    if not tour.is_cold:
        return
    with FakeGitHub() as fake:
        tour.team.commit({"raw/review.md": SOURCE})
        tour.team.git("push", "-qf", fake.clone_url, "main", STATE_BRANCH)
        handover, workspace = tour.scratch / "handover", tour.scratch / "workspace"
        shutil.rmtree(handover, ignore_errors=True)
        workspace.mkdir(exist_ok=True)
        settings = {**fake.env, "GITHUB_ACTIONS": "true", "INPUT_HANDOVER": str(handover)}
        for job in ("plan", "publish"):
            tour.step(
                f"Action: {job}", "-m", "wikigate", "-C", workspace, "action", job, **settings
            )
        assert len(fake.pulls) == 1


PARTS = {part.__name__: part for part in (changing, reading, upkeep, hosted)}
