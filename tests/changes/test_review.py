import re

import pyromark
import pytest

from tests.support.model import plan
from tests.support.team import AGREEMENT, MEMO, page
from wikigate.changes.review import BODY_BYTES, in_markdown, shortened
from wikigate.workflows.proposing.ingest import IngestOptions, ingest
from wikigate.workflows.standing.workspace import Workspace

FILES = "https://forge.test/acme/wiki/blob/abc"


def report_of(team, files):
    team.commit(files)
    (report,) = ingest(Workspace.open(team.root), [], IngestOptions()).changes
    return report


def test_what_needs_attention_comes_first_and_each_claim_has_its_quote(team, model):
    team.ingest_and_merge({"raw/agreement.md": AGREEMENT})
    claims = (
        (3, "The notice period with Northwind Freight is 60 days."),
        (3, "It owns 40 vans."),
    )
    model.queued["plan"].append(
        plan(page("Northwind Freight", *claims), questions=["Which period holds?"])
    )
    body = in_markdown(report_of(team, {"raw/memo.md": MEMO}), FILES)
    assert body.startswith("**Needs your attention:** 1 contradiction and 1 claim left out.")
    assert re.findall(r"^### (.*)", body, re.MULTILINE) == [
        "Contradictions", "Source", "Pages and claims", "Open questions", "Left out", "Record",
    ]  # fmt: skip
    assert (
        f"to end the agreement. ([raw/memo.md, line 3]({FILES}/wiki/.evidence/memo.md.txt#L3))"
        in body
    )
    assert f"({FILES}/wiki/.evidence/agreement.md.txt#L4)" in body
    assert "Contract version 1. Model: scripted, 2 calls" in body


@pytest.mark.parametrize(
    "words",
    [
        "@octocat and @acme/team",
        "that it fixes #12, closes GH-13 and resolves acme/wiki#14",
        "that it closes https://github.com/acme/wiki/issues/15",
        "<img src=x> <!-- and ![a](b) and [c](d)",
    ],
)
def test_outside_text_can_neither_mention_nor_close_nor_link(team, model, words):
    text = f"Northwind Freight wrote {words}."
    about = {"description": text, "aliases": [text]}
    model.queued["plan"].append(
        plan(page("Northwind Freight", (2, text), (9, text + "!"), **about), questions=[text])
    )
    body = in_markdown(report_of(team, {"raw/@octocat fixes #1.txt": text}), FILES)
    html = pyromark.html(body)
    assert all(url.startswith(FILES) for url in re.findall(r'(?:href|src)="([^"]*)', html))
    shown = re.sub(r"<[^>]*>", "", html)
    assert "Northwind Freight wrote" in shown and not re.search(
        r"@\w|#\d|GH-\d|://|<img|<!--", shown
    )


def test_a_long_review_is_shortened_to_fit_and_links_to_the_whole(team, model):
    filler = "with much care and " * 30
    source = "".join(
        f"Depot-{n % 9} shipped {n + 100} pallets {filler}speed.\n\n" for n in range(150)
    )
    report = report_of(team, {"raw/routes.md": source})
    assert len(in_markdown(report, FILES)) > 65_536
    body = shortened(report, FILES, "https://forge.test/full.md")
    assert 20_000 < len(body.encode()) <= BODY_BYTES
    assert "(https://forge.test/full.md)" in body and "### Record" in body


def test_a_change_that_files_little_or_nothing_is_not_called_ready(team, model):
    lines = [f"Depot {number} stores frozen fish in crates." for number in range(1, 21)]
    model.queued["plan"] += [plan(page("Depot 1", (2, lines[0]))), plan()]
    report = report_of(team, {"raw/depots.md": "\n\n".join(lines)})
    assert report.verdict == "attention"
    assert in_markdown(report, FILES).startswith("**Needs your attention:** much of the source")

    model.queued["plan"].append(
        plan(page("Northwind Freight", (3, "It owns 40 vans.")), questions=["Which period holds?"])
    )
    report = report_of(team, {"raw/memo.md": MEMO})
    assert report.questions == []
    assert in_markdown(report, FILES).startswith("**Nothing to merge:**")


def test_a_claim_that_contradicts_only_a_summary_is_doubtful(team):
    old, new = (f"Refunds are paid within {days} days of a written request." for days in (30, 14))
    team.ingest_and_merge({"raw/terms.md": f"# Terms\n\n{old}\n"}, "--model", "offline")
    team.commit({"raw/update.md": f"# Update\n\n{new}\n"})
    (change,) = team.json("ingest", "--model", "offline")["changes"]
    (claim,) = change["doubtful"]
    assert claim["reasons"] == [f"it contradicts “{old}” in the summary “Terms”"]
    team.run("merge", change["branch"])
    team.assert_sound()
