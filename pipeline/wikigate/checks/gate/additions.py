"""Whatever a change adds to a page is cited, and holds against its evidence."""

import re
from collections.abc import Iterator
from typing import Literal

from wikigate.changes.descriptions import RETIRED, neutral_description, source_description
from wikigate.changes.filing import questions
from wikigate.changes.filing.titles import source_titles
from wikigate.checks.claims import check_label
from wikigate.checks.gate.diff import Diff, all_excerpt_rows, error
from wikigate.checks.gate.preservation import lines_due
from wikigate.checks.lint.citations import support_problems
from wikigate.finding import Finding
from wikigate.phrases import clipped
from wikigate.sources.sentences import split_sentences
from wikigate.wiki.claims import PageClaim, claim_id
from wikigate.wiki.markup import plain
from wikigate.wiki.page import Page

_LINK_ONLY_FOOTNOTE = re.compile(r"\[\^[^\]]+\]: \[(?:\\.|[^\]\\])*\]\([^()\s:]+\)")
Label = tuple[Literal["title", "heading", "description", "question"], int, str]


def new_claims(old: Page, new: Page) -> list[PageClaim]:
    known = {claim.markdown for claim in old.claims}
    return [claim for claim in new.claims if claim.markdown not in known]


def addition_findings(diff: Diff) -> Iterator[Finding]:
    for old, new in diff.pages():
        yield from _uncited(diff, old, new)
        yield from _unsupported(diff, old, new)
        yield from _invented_labels(diff, old, new)


def _questions(diff: Diff, page: Page) -> dict[int, str]:
    rows = page.prose.items() if page.path == diff.questions_path else ()
    return {
        row: plain(found[1])
        for row, line in rows
        if (found := questions.QUESTION_LINE.fullmatch(line))
    }


def _uncited(diff: Diff, old: Page, new: Page) -> Iterator[Finding]:
    known_lines = {line.strip() for line in old.lines}
    known = {statement.id for statement in old.statements}
    known |= {claim_id(part) for claim in old.claims for part in split_sentences(claim.text)}
    rows = {remark.row for remark in new.remarks if remark.id not in known}
    rows |= set(range(new.body_start, len(new.lines))) - new.prose.keys()
    rows |= {r for r in new.footnotes.values() if not _LINK_ONLY_FOOTNOTE.fullmatch(new.prose[r])}
    for row in sorted(rows - all_excerpt_rows(new, diff.after) - _questions(diff, new).keys()):
        if (line := new.lines[row].strip()) and line not in known_lines:
            fix = "End it with a footnote and a link to its evidence lines, or remove it."
            why = "a wiki page is not evidence" if "[^" in line else "this is not cited"
            yield error("uncited", new.path, f"“{clipped(line, 80)}”: {why}. {fix}", row)


def _unsupported(diff: Diff, old: Page, new: Page) -> Iterator[Finding]:
    """Unlike lint's, these findings cannot be switched off, and each citation must hold alone."""
    known = set()
    for claim in old.claims:
        for cited in claim.citations:
            path = diff.moved_evidence.get(cited.evidence, cited.evidence)
            known.add((claim.markdown, path, frozenset(lines_due(diff, claim, cited))))
    for claim in new.claims:
        for cited in claim.citations:
            if (claim.markdown, cited.evidence, frozenset(cited.lines)) not in known:
                for rule, row, message in support_problems(claim, [cited], diff.after):
                    yield error(rule, new.path, message, row)


def _labels(diff: Diff, page: Page) -> set[Label]:
    labels: set[Label] = {("heading", h.row, h.text) for h in page.headings if h.level > 1}
    labels |= {("title", h.row, h.text) for h in page.headings if h.level == 1}
    labels |= {("title", 0, name) for name in (page.field("title"), *page.texts("aliases"))}
    labels |= {("question", row, text) for row, text in _questions(diff, page).items()}
    return labels | {("description", 0, page.field("description"))}


def _invented_labels(diff: Diff, old: Page, new: Page) -> Iterator[Finding]:
    found = (diff.after.evidence(diff.layout.evidence_of(path)) for path in diff.entries)
    sources = [evidence for evidence in found if evidence]
    accepted = {
        "",
        RETIRED,
        neutral_description(new.title),
        *(text for *_, text in _labels(diff, old)),
    }
    accepted |= {questions.TITLE, questions.DESCRIPTION}
    for evidence in sources:
        accepted |= {*source_titles(evidence), source_description(evidence.path)}
    texts = [evidence.lines for evidence in sources]
    if any(record.workflow == "promote" for record in diff.records):
        # A synthesis may be named after all of its sources together.
        texts = [sum(texts, ())]
    for kind, row, text in sorted(_labels(diff, new)):
        checks = (check_label(text, lines, kind) for lines in texts)
        if text not in accepted and all(check.status == "unsupported" for check in checks):
            message = f"the {kind} “{clipped(text, 80)}” says what no source does. Reword it."
            yield error("label", new.path, message, row)
