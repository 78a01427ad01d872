"""Time the main job through the command line, in wikis of several sizes.

    python -m benchmarks.ingest [--pages 100 1000 10000]

The model is scripted and answers at once, so this is wikigate's own time. Each figure is the least
CPU time of a few whole processes; memory is the most that any of them used.
"""

import argparse
import os
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support.model import ScriptedModel
from tests.support.team import Team

SUBJECTS = ["Alder Mill", "Birch Farm", "Cedar Yard", "Dunmore Quay", "Elm Works", "Fenwick Stores"]
REPEATS = 3


def words(chance, count):
    return " ".join("".join(chance.choices("bdfgklmnprstvaeiou", k=6)) for _ in range(count))


def source(seed, size=14_000):
    chance, text = random.Random(seed), ""
    while len(text) < size:
        text += f"{chance.choice(SUBJECTS)} sold {chance.randint(2, 999)} {words(chance, 24)}.\n\n"
    return text


def build(folder, pages):
    team, chance = Team.start(folder), random.Random(0)
    vocabulary = words(chance, 5000).split()
    files, index = {}, ["# Entities\n"]
    for number in range(pages):
        title = f"{chance.choice(vocabulary).title()} {number}"
        body = "\n".join(" ".join(chance.choices(vocabulary, k=14)) + "." for _ in range(25))
        head = f"---\ntype: Entity\ntitle: {title}\ndescription: About {title}.\n---\n"
        files[f"wiki/entities/p{number}.md"] = f"{head}\n# {title}\n\n{body}\n"
        index.append(f"* [{title}](p{number}.md) - About {title}.")
    team.git("config", "gc.auto", "0")
    team.commit({**files, "wiki/entities/index.md": "\n".join(index) + "\n"})
    team.git("gc", "-q")
    return team


def measure(*arguments):
    """CPU seconds and peak megabytes of one whole process."""
    command = [sys.executable, "-m", "wikigate", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, arguments
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def best(runs):
    seconds, megabytes = zip(*runs, strict=True)
    return min(seconds), max(megabytes)


def measure_wiki(team, cache):
    results = {}

    def run(name, *arguments):
        results.setdefault(name, []).append(measure("-C", team.root, *arguments))

    for repeat in range(REPEATS):
        team.commit({f"raw/cold{repeat}.md": source(repeat)})
        shutil.rmtree(cache, ignore_errors=True)
        run("ingest, no cache", "ingest")
        team.commit({f"raw/warm{repeat}.md": source(100 + repeat)})
        run("ingest", "ingest")
        run("status", "status")
        first, second = team.branches()
        run("review", "review", first)
        run("check", "check", "main", first)
        run("merge", "merge", first)
        run("refresh", "refresh")
        team.run("reject", second)
    return {name: best(runs) for name, runs in results.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, nargs="+", default=[100, 1000, 10_000])
    sizes = parser.parse_args().pages
    with tempfile.TemporaryDirectory() as folder, ScriptedModel() as model:
        cache = Path(folder, "cache")
        os.environ.update(model.env, XDG_CACHE_HOME=str(cache))
        print(f"--help: {best(measure('--help') for _ in range(10))[0]:.2f} s")
        table = {size: measure_wiki(build(Path(folder, str(size)), size), cache) for size in sizes}
    print(f"{'pages':18}" + "".join(f"{size:>26,}" for size in sizes))
    for name, (first, _) in table[sizes[0]].items():
        cells = (table[size][name] for size in sizes)
        print(
            f"{name:18}" + "".join(f"{s:8.2f} s {s / first:5.1f}x {mb:5.0f} MB" for s, mb in cells)
        )


if __name__ == "__main__":
    main()
