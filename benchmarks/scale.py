"""Times the main operations, cold and warm, in wikis of several sizes.

    python -m benchmarks.scale [--sizes PAGES[:RECORDS] ...] [--parts ...] [--okfsmith PROGRAM]

The model is scripted and answers at once, and GitHub is a stand-in, so this is wikigate's own time.
"""

import argparse
import os
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.cost import file_held_claims, paraphrasing
from benchmarks.grown import grow
from benchmarks.okfsmith import okfsmith_ingest
from benchmarks.scratch import scripted_model
from benchmarks.stopwatch import Spent, best
from benchmarks.tour import PARTS, Tour, undone
from tests.support.team import Team

SIZES = ["100", "1000", "10000", "10000:5000", "50000"]
PAGES_A_RECORD = 10
PEER_SIZE = "1000"
PEER = "okfsmith ingest"
# Where a run is this short, noise matters and repeating it is cheap.
COLD_REPEATED_UP_TO = 1000
WARM_REPEATED_UP_TO = 10_000

Table = dict[str, dict[bool, Spent]]


def wiki_of(size: str, folder: Path) -> Team:
    """A wiki that an earlier run left in the folder is used again."""
    if (root := folder / size.replace(":", "-")).exists():
        return Team(root)
    pages, _, records = size.partition(":")
    team = grow(root, int(pages), int(records or int(pages) // PAGES_A_RECORD))
    file_held_claims(team, claims_a_page=10)
    return team


def turns(sizes: list[str], repeats: int) -> Iterator[tuple[str, bool]]:
    """Each size, and whether it is cold. They take turns, so that a slow spell falls on all."""
    # The first warm tour still fills some caches, so there are always two.
    for is_cold, least, largest in (
        (True, 1, COLD_REPEATED_UP_TO),
        (False, 2, WARM_REPEATED_UP_TO),
    ):
        for turn in range(max(least, repeats)):
            for size in sizes:
                if turn < least or int(size.partition(":")[0]) <= largest:
                    yield size, is_cold


def measured(
    teams: dict[str, Team], scratch: Path, options: argparse.Namespace
) -> dict[str, Table]:
    tables: dict[str, Table] = {size: defaultdict(dict) for size in teams}
    for size, is_cold in turns(list(teams), options.repeats):
        print(f"{size} pages, {'cold' if is_cold else 'warm'}…", file=sys.stderr)
        tour = Tour(teams[size], scratch, is_cold, {})
        for part in options.parts:
            with undone(tour.team):
                PARTS[part](tour)
            if is_cold and options.okfsmith and (size, part) == (PEER_SIZE, "changing"):
                tour.spent[PEER] = okfsmith_ingest(options.okfsmith, tour.team.root / "wiki")
        for name, spent in tour.spent.items():
            both = tables[size][name]
            both[is_cold] = best([spent, both.get(is_cold, spent)])
    return tables


def show(tables: dict[str, Table]) -> None:
    def cell(both: dict[bool, Spent]) -> str:
        seconds = (both[is_cold].seconds if is_cold in both else 0 for is_cold in (True, False))
        return " / ".join(
            f"{s:.{2 if s < 1 else 1 if s < 10 else 0}f}" if s else "–" for s in seconds
        )

    largest = list(tables)[-1]
    print(f"| Cold / warm | {' | '.join(tables)} | Peak MB |\n|---|{'---|' * (len(tables) + 1)}")
    for name in (name for name in tables[largest] if name != PEER):
        megabytes = max(spent.megabytes for spent in tables[largest][name].values())
        cells = " | ".join(cell(table[name]) for table in tables.values())
        print(f"| {name} | {cells} | {megabytes:.0f} |")
    if {PEER, "ingest"} <= (table := tables.get(PEER_SIZE, {})).keys():
        ours, theirs = table["ingest"][True].seconds, table[PEER][True].seconds
        print(f"\nCold ingest against {PEER}: {ours:.2f} s / {theirs:.2f} s = {ours / theirs:.2f}")
    if {"100", "10000"} <= tables.keys() and "ingest" in tables["100"]:
        for name in ("ingest", "check", "refresh", "status"):
            small, large = (tables[size][name][False].seconds for size in ("100", "10000"))
            print(f"Warm {name} at 10,000 pages against 100: {large / small:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", nargs="+", default=SIZES, metavar="PAGES[:RECORDS]")
    parser.add_argument("--parts", nargs="+", default=list(PARTS), choices=PARTS)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--okfsmith", type=Path, metavar="PROGRAM", help="time it alongside")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the wikis for another run")
    options = parser.parse_args()
    with TemporaryDirectory() as name, scripted_model() as model:
        scratch, model.default["plan"] = Path(name), paraphrasing
        (scratch / "gitconfig").write_text("[user]\nname = Ada\nemail = ada@example.com\n")
        os.environ |= {"XDG_CACHE_HOME": name, "GIT_CONFIG_GLOBAL": str(scratch / "gitconfig")}
        teams = {size: wiki_of(size, options.keep or scratch) for size in options.sizes}
        tables = measured(teams, scratch, options)
    show(dict(sorted(tables.items(), key=lambda item: [*map(int, item[0].split(":"))])))


if __name__ == "__main__":
    main()
