"""Whatever a plan says, and whatever the page that it lands on looks like."""

import os
import re
import shutil

import pyromark
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from tests.support.model import plan
from tests.support.team import AGREEMENT, NORTHWIND, Team
from wikigate import check_claim
from wikigate.planning.tidying import tidy
from wikigate.wiki.layout import Layout
from wikigate.wiki.page import Page

SENTENCES = [
    "Northwind Freight requires 60 days' written notice to end the agreement.",
    "Northwind Freight must complete 98.5% of deliveries on time.",
    "Selby Depot (see https://selby.example/a_b) charges $4 or $5 for <b>cold</b> [bulk] storage!",
    "1. Selby Depot * ships | pallets ~daily~ & writes to ops@selby.example `today`:",
    "北风货运在利兹拥有40辆卡车。",
]
HOSTILE = [
    "../../.github/x", "index", "CON", "# x", "\n---\n", "<script>x</script>", "[a](b)", "![a](b)",
    "[^agreement]", "[^x]: y", "[¶](../.evidence/agreement.md.txt#L3)", "> [!WARNING]", "```",
    "<!--", "@ada", "fixes #1", "\\", "\x00", "\u202e", "\u2028", "\ud800", ": ", "'", '"', "{",
    "*", "_", "null", " ",
]  # fmt: skip
HAND_WRITTEN = [
    "",
    "\nAsk Priya. She requires 30 days' written notice to end the agreement.\n",
    "\n## Notes\n\n- one\n  - two\n\n| a | b |\n|---|---|\n| 1 | 2 |\n",
    "\n```\n## Notes\n[^second]: code\n```\n",
    "\n```\nnever closed\n",
    "\n<!-- never closed\n",
    "\n[^second]: A person's footnote\n    that goes on.\n\nNo newline at the end",
]

noise = st.lists(st.sampled_from(HOSTILE), max_size=3).map("".join)


def around(*texts):
    core = st.sampled_from(texts)
    return (
        core
        | core.map(str)
        | st.tuples(noise, core, noise).map("".join)
        | noise
        | st.text(max_size=12)
    )


@st.composite
def claims(draw):
    number = draw(st.integers(0, len(SENTENCES) - 1))
    return {
        "text": draw(around(SENTENCES[number])),
        "lines": draw(st.just([number + 2]) | st.lists(st.integers(-1, 9), max_size=3)),
        "section": draw(around("", "Notes", "Notice")),
    }


names = around("Northwind Freight", "northwind freight", "Selby Depot", "Halden Foods", "北风货运")
pages = st.fixed_dictionaries(
    {
        "title": names,
        "type": st.sampled_from(["Entity", "Concept", "Document"]),
        "description": around("A haulier."),
        "aliases": st.lists(names, max_size=2),
        "claims": st.lists(claims(), min_size=1, max_size=4),
    }
)


def markup_in(text):
    options = pyromark.Options.ENABLE_FOOTNOTES | pyromark.Options.ENABLE_TABLES
    text = re.sub(r"(?m)^>   \*\(filed [\d-]+\)\*", "", text)
    html = pyromark.html(
        text.split("\n---", 1)[-1] if text.startswith("---") else text, options=options
    )
    return set(
        re.findall(r"<(img|script|b|em|strong|table|pre|h[3-6]|!--)\b|href=\"([a-z]+:[^\"]*)", html)
    )


@pytest.fixture
def start(team, model):
    team.ingest_and_merge({"raw/agreement.md": AGREEMENT})
    # Placeholders are the one kind of description that a later plan replaces.
    team.commit(
        {p: text.replace("What the sources say about", "On") for p, text in team.pages().items()}
    )
    return team


def test_no_plan_breaks_a_guarantee(start, model):
    @settings(
        phases=[Phase.generate], max_examples=int(os.environ.get("WIKIGATE_TEST_EXAMPLES", 60))
    )
    @given(st.lists(pages, min_size=1, max_size=4), st.sampled_from(HAND_WRITTEN), st.booleans())
    def check(planned, by_hand, crlf):
        team = Team(start.root.with_name("copy"))
        shutil.rmtree(team.root, ignore_errors=True)
        shutil.copytree(start.root, team.root)
        text = (team.read(NORTHWIND) + by_hand).replace("\n", "\r\n" if crlf else "\n")
        team.commit({NORTHWIND: text, "raw/second.txt": "\n\n".join(SENTENCES)})
        main, before = team.git("rev-parse", "main"), team.pages()
        model.default["plan"] = plan(*planned)

        run = team.run("ingest", "--output", "json", code=None)

        assert (team.git("rev-parse", "main"), team.git("status", "--porcelain")) == (main, "")
        if run.code:
            assert (run.code, team.branches()) == (3, []), run.err
            return
        (change,) = run.json["changes"]
        branch = change["branch"]
        for path in team.git("diff", "--name-only", "-z", "main", branch).strip("\0").split("\0"):
            assert re.fullmatch(r"wiki/(\w+/|\.evidence/|\.changes/)?[^/\\]+", path)
        after = team.pages(branch)
        for path, old in before.items():
            kept = (
                line for line in old.splitlines() if not line.startswith(("generated:", "aliases:"))
            )
            assert all(line in after[path] for line in kept)
        filed = set()
        for path, new in after.items():
            assert markup_in(new) <= markup_in(before.get(path, ""))
            for claim in Page(path, new, Layout("wiki", "raw")).claims:
                filed.add(claim.text)
                for cited in claim.citations:
                    lines = team.read(cited.evidence, branch).split("\n")
                    assert check_claim(claim.text, lines, cited.lines).status != "unsupported"
        reported = [c for page in change["pages"] for c in page["claims"]] + change["left_out"]
        assert {c["text"] for c in reported if c["effect"] in ("added", "disputes")} <= filed
        shown = {tidy(claim["text"]) for claim in reported}
        assert {
            tidy(c["text"]) for page in planned for c in page["claims"] if c["text"] in SENTENCES
        } <= shown

    check()
