"""What an ingest sends to a model, through the command line and a scripted endpoint.

    python -m benchmarks.cost [--long] [--show]

Tokens are characters ÷ 4, reply schemas included. In data/cost-source.txt, a line that starts with
">" is not part of the source: it is the claim that the model makes of the line above.
"""

import argparse
import json
import random
import resource
import time
from itertools import pairwise

import yaml

from benchmarks.scratch import DATA, new_wiki, scripted_model
from tests.support.model import Request, faithful_plan, plan
from tests.support.team import Team, page

WRITTEN = (DATA / "cost-source.txt").read_text(encoding="utf-8").splitlines()
SOURCE = "".join(f"{line}\n" for line in WRITTEN if not line.startswith(">"))
CLAIMS = {line: after[2:].split(" | ") for line, after in pairwise(WRITTEN) if after[:1] == ">"}
HELD = yaml.safe_load((DATA / "cost-wiki.yaml").read_text(encoding="utf-8"))
FACTS = [
    "{} delivered {} pallets of chilled goods to shops in {}.",
    "{} operated {} trucks and trailers on regional routes in {}.",
    "{} paid {} invoices from its carriers late in {}.",
    "{} employed {} drivers and planners at its depots in {}.",
    "{} recorded {} temperature faults during inspections in {}.",
]


def invented_name(rng: random.Random) -> str:
    syllables = [rng.choice("bdfgklmnprstv") + rng.choice("aeiou") for _ in range(4)]
    return f"{''.join(syllables).title()} {rng.choice(['Haulage', 'Stores', 'Logistics'])}"


def facts_about(name: str, count: int, rng: random.Random) -> list[str]:
    """In the source's vocabulary, so that a search finds them."""
    return [FACTS[n % 5].format(name, rng.randint(20, 900), 2024 - n // 5) for n in range(count)]


def file_held_claims(team: Team, claims_a_page: int) -> None:
    """Writes the six pages that the source touches."""
    rng = random.Random(0)
    for title, held in HELD.items():
        texts = held + facts_about(title, claims_a_page - len(held), rng)
        source = f"raw/{title}.md"
        team.commit({source: "\n\n".join(texts)})
        claims = [
            (number, text, {"section": ["", "History", "Operations"][min(number // 4, 2)]})
            for number, text in enumerate(texts, 2)
        ]
        change = team.apply(source, page(title, *claims, description=held[0]))
        team.run("merge", change["branch"])


def fill(team: Team, pages: int, claims_a_page: int) -> None:
    file_held_claims(team, claims_a_page)
    rng, others = random.Random(0), {}
    while len(others) < pages - 2 * len(HELD):
        name = invented_name(rng)
        others[f"wiki/entities/{name.lower().replace(' ', '-')}.md"] = (
            f"---\ntype: Entity\ntitle: {name}\ndescription: A regional firm that stores and "
            f"carries food.\n---\n\n# {name}\n\n" + "\n".join(facts_about(name, 10, rng)) + "\n"
        )
    team.commit(others)


def paraphrasing(request: Request, every: int = 1) -> dict:
    pages, section = {}, ""
    for number, text in request.lines.items():
        section = text.lstrip("# ") if text.startswith("#") else section
        if text in CLAIMS and number % every == 0:
            title, claim = CLAIMS[text]
            pages.setdefault(title, []).append((number, claim, {"section": section}))
    points = [claims[0][:2] for claims in pages.values()][:3]
    return plan(*(page(title, *claims) for title, claims in pages.items()), summary=points)


def tokens(request: Request) -> int:
    schema = request.body["response_format"]["json_schema"]["schema"]
    return (len(request.text) + len(json.dumps(schema, separators=(",", ":")))) // 4


def measure(pages: int, claims_a_page: int, show: bool) -> None:
    with new_wiki() as team, scripted_model() as model:
        fill(team, pages, claims_a_page)
        team.commit({"raw/review.md": SOURCE})
        model.default["plan"] = paraphrasing
        [change] = team.json("ingest")["changes"]
        calls = " + ".join(f"{request.kind} {tokens(request):,}" for request in model.requests)
        print(
            f"{pages:,} pages, {claims_a_page} claims on each of the six: {calls} = "
            f"{sum(map(tokens, model.requests)):,} in, "
            f"{change['record']['usage']['output_tokens']:,} out; "
            f"{sum(len(page['claims']) for page in change['pages'])} claims written, "
            f"{len(change['left_out'])} left out"
        )
        if show:
            print(*(request.text for request in model.requests), change["left_out"], sep="\n")


def measure_coverage_pass() -> None:
    with new_wiki() as team, scripted_model() as model:
        fill(team, 100, 10)
        team.commit({"raw/review.md": SOURCE})
        model.queued["plan"] += [lambda request: paraphrasing(request, every=2), paraphrasing]
        team.run("ingest")
        calls = " + ".join(f"{request.kind} {tokens(request):,}" for request in model.requests)
        print(f"A first plan with half of the claims, then a coverage pass: {calls}")


def measure_long_source(pages: int, sentences: int, ending: str) -> None:
    """A page has about 3,000 characters, and the model files every sentence."""
    rng = random.Random(0)
    chapters = {
        name: [fact[:-1] + ending for fact in facts_about(name, sentences, rng)]
        for name in map(invented_name, [rng] * pages)
    }
    text = "\n\n".join(f"## {name}\n\n{' '.join(facts)}" for name, facts in chapters.items())
    with new_wiki() as team, scripted_model() as model:
        team.commit({"raw/book.md": text})
        model.default["plan"], started = faithful_plan, time.process_time()
        changes = team.json("ingest")["changes"]
        seconds = time.process_time() - started
    filed = [
        [claim["text"] for p in change["pages"] for claim in p["claims"]] for change in changes
    ]
    missing = {fact for facts in chapters.values() for fact in facts}.difference(*filed)
    print(
        f"{pages} pages, {len(text) // 1000:,} KB: {len(missing)} of {sentences * pages:,} lines "
        f"not filed; {len(changes)} changes of at most {max(map(len, filed))} claims; "
        f"{len(model.requests)} calls, {sum(map(tokens, model.requests)):,} tokens in; "
        f"{seconds:.0f} s of CPU, {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--long", action="store_true", help="a 300-page source instead")
    parser.add_argument("--show", action="store_true", help="print the requests")
    options = parser.parse_args()
    if options.long:
        measure_long_source(300, 25, ", according to the latest report to its owners.")
        measure_long_source(300, 40, ".")
        return
    print(f"A source of {len(SOURCE.encode()):,} bytes, and a plan of {len(CLAIMS)} claims")
    for pages, claims_a_page in ((100, 10), (10_000, 10), (100, 150)):
        measure(pages, claims_a_page, options.show)
    measure_coverage_pass()


if __name__ == "__main__":
    main()
