"""Precision and recall in finding contradictions, on the pairs in data/contradictions.yaml.

    python -m benchmarks.contradictions [--show]

This measures the rules. judge.py measures a model on the same pairs.
"""

import argparse
from collections.abc import Sequence

import yaml

from benchmarks.scratch import DATA
from wikigate.checks.claims import compare_claims

# The old claim, the new one, and whether they conflict.
Pair = tuple[str, str, bool]


def read_sets() -> dict[str, list[Pair]]:
    sets = yaml.safe_load((DATA / "contradictions.yaml").read_text(encoding="utf-8"))
    return {
        name: [(old, new, kind == "conflicts") for kind in kinds for old, new in kinds[kind]]
        for name, kinds in sets.items()
    }


def report(name: str, pairs: Sequence[Pair], flagged: Sequence[bool], show: bool) -> None:
    conflicts = sum(pair[2] for pair in pairs)
    right = sum(pair[2] and flag for pair, flag in zip(pairs, flagged, strict=True))
    precision = f"{right / sum(flagged):.2f}" if any(flagged) else "undefined"
    print(
        f"{name}: {len(pairs)} pairs, precision {precision} ({right} of {sum(flagged)}), "
        f"recall {right / conflicts:.2f} ({right} of {conflicts})"
    )
    for (old, new, conflict), flag in zip(pairs, flagged, strict=True):
        if show and flag != conflict:
            print(f"  {'missed' if conflict else 'false alarm'}: {old} / {new}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--show", action="store_true", help="print every miss")
    show = parser.parse_args().show
    for name, pairs in read_sets().items():
        flagged = [compare_claims(new, old) == "contradicts" for old, new, _ in pairs]
        report(f"Rules, {name} set", pairs, flagged, show)


if __name__ == "__main__":
    main()
