"""What the benchmarks share: a throwaway wiki, a scripted model and the outside data."""

import json
import lzma
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tests.support.model import ScriptedModel
from tests.support.team import Team

DATA = Path(__file__).parent / "data"


@contextmanager
def new_wiki() -> Iterator[Team]:
    """With its own git identity and cache, so that no run reuses another's replies."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ |= {"XDG_CACHE_HOME": str(folder / "cache")}
        (root := folder / "wiki").mkdir()
        team = Team(root)
        team.git("init", "-qb", "main")
        team.git("config", "user.name", "Benchmark")
        team.git("config", "user.email", "benchmark@example.com")
        # After a large commit, git would still be packing while the folder is deleted.
        team.git("config", "gc.auto", "0")
        yield Team.start(root)


@contextmanager
def scripted_model() -> Iterator[ScriptedModel]:
    with ScriptedModel() as model:
        os.environ |= model.env
        yield model


def outside(name: str) -> str:
    if "WIKIGATE_OUTSIDE_DATA" not in os.environ:
        print(f"Skipped: set WIKIGATE_OUTSIDE_DATA to the folder with {name}.", file=sys.stderr)
        sys.exit()
    return lzma.decompress(Path(os.environ["WIKIGATE_OUTSIDE_DATA"], name).read_bytes()).decode()


def xquad(language: str) -> list[dict]:
    return json.loads(outside(f"xquad.{language}.json.xz"))["data"]


def wice() -> list[dict]:
    return [json.loads(line) for line in outside("wice-dev.jsonl.xz").split("\n") if line]
