"""Times lint beside `okf-parser check` and `okflint validate`, as whole processes.

    WIKIGATE_OUTSIDE_DATA=DIR python benchmarks/lint.py [--okf-parser PATH] [--okflint PATH]

The wiki is three public ones side by side, with the largest repeated to reach the size. The tools
take turns, so that other load on the machine falls on all alike. Linux and macOS only.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path
from statistics import median

BUNDLES = {"cricket": "okf", "chinese-wikilinks": "wiki", "duckdb-book": "duckdb-book"}
MANIFEST = """\
okf_version: "0.1"
base:
  name: bench
  roots: [{path: wiki}]
  reserved_files: {index: index.md, log: log.md}
"""


def build(outside: Path, work: Path, copies: int) -> Path:
    for name, inner in BUNDLES.items():
        with tarfile.open(outside / f"{name}.tar.xz") as archive:
            archive.extractall(work, filter="data")
        for copy in range(copies if name == "cricket" else 1):
            shutil.copytree(work / name / inner, work / "wiki" / f"{name}-{copy}")
    (work / "okf-base.yaml").write_text(MANIFEST)
    return work / "wiki"


def measure(command: list[str], work: Path) -> tuple[float, float, float]:
    """Wall seconds, CPU seconds with all workers, and the largest process's megabytes."""
    environment = os.environ | {"XDG_CACHE_HOME": str(work / "cache")}
    started = time.perf_counter()
    process = subprocess.Popen(command, cwd=work, env=environment, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        sys.exit(f"{command[0]} failed")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return time.perf_counter() - started, usage.ru_utime + usage.ru_stime, megabytes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--okf-parser", default=shutil.which("okf-parser"))
    parser.add_argument("--okflint", default=shutil.which("okflint"))
    parser.add_argument("--copies", type=int, default=2, help="of the largest wiki")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    if not (outside := os.environ.get("WIKIGATE_OUTSIDE_DATA")):
        print("Skipped: WIKIGATE_OUTSIDE_DATA is not set.")
        return
    lint = [sys.executable, "-m", "wikigate", "lint", "wiki", "--output", "json"]
    commands = {
        "okf-parser": options.okf_parser and [options.okf_parser, "check", "wiki"],
        "cold": lint,
        "warm": lint,
        "one edit": lint,
        "okflint": options.okflint and [options.okflint, "validate", "--json"],
    }
    runs: dict[str, list[tuple[float, float, float]]] = {n: [] for n, c in commands.items() if c}
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        pages = sorted(build(Path(outside), work, options.copies).rglob("*.md"))
        for _ in range(options.rounds):
            shutil.rmtree(work / "cache", ignore_errors=True)
            for name, found in runs.items():
                if name == "one edit":
                    pages[0].write_bytes(pages[0].read_bytes() + b"\n")
                found.append(measure(commands[name], work))
    print(f"{len(pages):,} pages; medians of {options.rounds}; load {os.getloadavg()[0]:.1f}")
    medians = {name: list(map(median, zip(*found, strict=True))) for name, found in runs.items()}
    for name, (wall, cpu, megabytes) in medians.items():
        ratios = (
            f"{wall / medians[peer][0]:.2f}x wall, {cpu / medians[peer][1]:.2f}x CPU of {peer}"
            for peer in ("okf-parser", "okflint")
            if peer in medians
        )
        print(f"{name:10} {wall:.2f} s, {cpu:.2f} s CPU, {megabytes:.0f} MB", *ratios, sep="; ")


if __name__ == "__main__":
    main()
