"""The judge alone, with no rule before it, on WiCE and on the contradiction pairs.

    OPENAI_BASE_URL=URL WIKIGATE_MODEL=NAME WIKIGATE_OUTSIDE_DATA=DIR \\
        python -m benchmarks.judge [--claims 30] [--sets second] [--per-call 5]

It sends WiCE's text to that endpoint, and costs what its calls cost.
"""

import argparse
import random
from collections import Counter

from benchmarks.contradictions import read_sets, report
from benchmarks.scratch import wice
from wikigate.changes.plan import CheckedClaim, CheckedPage
from wikigate.contract.load import default_contract
from wikigate.planning.choice import Models
from wikigate.planning.judge import judge
from wikigate.planning.meter import Meter
from wikigate.planning.model import BadReplyError, Model
from wikigate.planning.relating import Case, Ruling, Statement
from wikigate.sources.evidence import Evidence
from wikigate.wiki.catalog import PageInfo
from wikigate.wiki.claims import PageClaim

# A claim, its quote, and a statement that the wiki holds, if any.
Item = tuple[str, str, str]


def rulings_on(model: Model, items: list[Item], per_call: int) -> list[Ruling | None]:
    """None where the model gave no usable reply. Each item has a page to itself."""
    evidence = Evidence(("@source raw/sample.md 0", *(quote for _, quote, _ in items)))
    cases = []
    for line, (text, _, old) in enumerate(items, 2):
        page = PageInfo(f"wiki/{line}.md", f"Subject {line}", "Entity", "", ())
        held = (Statement(page, PageClaim(0, 0, len(old), old, "", old, ())),) if old else ()
        claim = CheckedClaim(text=text, lines=(line,), verdict="supported")
        cases.append(Case(CheckedPage(title=page.title), claim, page.path, held))
    rulings: dict[Case, Ruling] = {}
    for start in range(0, len(cases), per_call):
        meter = Meter(default_contract())
        try:
            rulings |= judge(model, cases[start : start + per_call], evidence, meter)
        except BadReplyError as error:
            print(error, flush=True)
    return [rulings.get(case) for case in cases]


def measure_support(model: Model, claims: int, per_call: int) -> None:
    """As many supported claims as others, from the half that the rules were not tuned on."""
    records = [r for r in wice()[1::2] if (r["supporting_sentences"] or [[]])[0]]
    rng, sample = random.Random(0), []
    for is_true in (True, False):
        alike = [record for record in records if (record["label"] == "supported") == is_true]
        sample += rng.sample(alike, min(claims // 2, len(alike)))
    rng.shuffle(sample)
    items = [
        (r["claim"], " ".join(r["evidence"][n] for n in r["supporting_sentences"][0]), "")
        for r in sample
    ]
    counts = {True: Counter[str](), False: Counter[str]()}
    for record, ruling in zip(sample, rulings_on(model, items, per_call), strict=True):
        counts[record["label"] == "supported"][str(ruling.support) if ruling else "no reply"] += 1
    true, rest = counts[True], counts[False]
    accuracy = (true["full"] / true.total() + (rest["partial"] + rest["none"]) / rest.total()) / 2
    print(f"Judge, {len(sample)} WiCE claims: balanced accuracy {accuracy:.2f}")
    print(f"  supported: {dict(true)}\n  partly supported: {dict(rest)}", flush=True)


def measure_contradictions(model: Model, name: str, per_call: int) -> None:
    pairs = read_sets()[name]
    random.Random(0).shuffle(pairs)
    rulings = rulings_on(model, [(new, new, old) for old, new, _ in pairs], per_call)
    flagged = [bool(r and r.other and r.relation == "contradicts") for r in rulings]
    report(f"Judge, {name} set", pairs, flagged, show=False)
    print(f"  no reply for {rulings.count(None)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--claims", type=int, default=30, help="of WiCE; 0 for none")
    parser.add_argument("--sets", nargs="*", choices=list(read_sets()), default=["second"])
    parser.add_argument("--per-call", type=int, default=5)
    options = parser.parse_args()
    model = Models.chosen(None).judge
    if model is None:
        parser.error("the offline planner has no judge; set WIKIGATE_MODEL to a model")
    for name in options.sets:
        measure_contradictions(model, name, options.per_call)
    if options.claims > 1:
        measure_support(model, options.claims, options.per_call)


if __name__ == "__main__":
    main()
