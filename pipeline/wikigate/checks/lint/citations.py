"""Rules on footnotes, claims and their evidence."""

import re
from collections.abc import Iterator, Sequence
from typing import Protocol

from wikigate.checks.lint.context import Context
from wikigate.checks.lint.fields import shown
from wikigate.checks.lint.rules import Problem
from wikigate.wiki.blocks import NAMING_LINE
from wikigate.wiki.claims import FOOTNOTE, Citation, PageClaim, quote_hash
from wikigate.wiki.page import Page

# A problem, and the claim id and quote hash of each override that would lift it.
Doubt = tuple[Problem, list[tuple[str, str]]]

_QUESTION = re.compile(r"[?？؟](?: \(?\[(?:\\.|[^\]\\]){0,300}\]\([^()\s]{1,500}\)\)?)?$")
_ONLY_A_LINK = re.compile(r"[\s>*+-]*!?\[(?:\\.|[^\]\\])*+\](?:\([^()]*+\)|\]|:.*)")
_FEWEST_WORDS = 3


class _Reviewed(Protocol):
    @property
    def overrides(self) -> set[tuple[str, str]]: ...


def footnote_problems(page: Page, marks: list[tuple[int, str]]) -> Iterator[Problem]:
    ids = {str(entry["id"]).casefold() for entry in page.sources if "id" in entry}
    for row, label in dict.fromkeys(marks):
        if label.casefold() not in page.footnotes:
            yield "undefined-footnote", row, f"[^{label}] has no definition. Add one."
    used = {label.casefold() for _, label in marks}
    for label, row in page.footnotes.items() if ids else ():
        # A numbered footnote is an aside; OKF keys attributions by name.
        if label in used and label not in ids and not label.isdigit():
            yield "unlisted-source", row, f"no entry of `sources` has the id {label}. Add one."


def misattributions(page: Page) -> Iterator[Problem]:
    """A claim whose footnotes name other sources than the one that its evidence comes from."""
    layout = page.layout
    sources = {
        str(entry.get("id")).casefold(): layout.resolve(page.path, str(entry.get("resource")))
        for entry in page.sources
    }
    evidence = {cited.evidence for claim in page.claims for cited in claim.citations}
    origins = {path: layout.source_of(path) for path in evidence if layout.is_evidence(path)}
    for claim in page.claims:
        named = [sources.get(label.casefold()) or "" for label in FOOTNOTE.findall(claim.marks)]
        for cited in claim.citations if named and all(map(layout.is_source, named)) else ():
            if (source := origins.get(cited.evidence)) and source not in named:
                message = f"the footnote names {named[0]}, and the evidence is from {source}."
                yield "wrong-source", claim.row, f"{message} Correct one of them."


def uncited_problems(page: Page) -> Iterator[Problem]:
    """Questions, bare links, and a table directly under a claim assert nothing of their own."""
    exempt, follows_claim = set(), False
    claim_rows = {claim.row for claim in page.claims}
    for row, line in page.prose.items():
        if follows_claim and line.startswith("|"):
            exempt.add(row)
        elif line and not line.startswith(">"):
            follows_claim = False
        follows_claim = follows_claim or row in claim_rows
    for remark in page.remarks:
        line, text = page.prose[remark.row], remark.text
        is_sentence = len(text.split()) >= _FEWEST_WORDS or not text.isascii()
        if remark.row in exempt or not is_sentence or text.endswith((":", "：")):
            continue
        # "Merged into" or "Replaced by", and a link.
        if page.is_retired and NAMING_LINE.fullmatch(line.removesuffix(".")):
            continue
        if not (_QUESTION.search(line[-900:]) or _ONLY_A_LINK.fullmatch(line)):
            exempt.add(remark.row)
            fix = "End it with a footnote and a link to its evidence lines."
            yield "uncited-claim", remark.row, f"{shown(text)} cites no evidence. {fix}"


def support_problems(
    claim: PageClaim, citations: Sequence[Citation], wiki: Context
) -> Iterator[Problem]:
    doubt = doubt_about(claim, citations, wiki)
    if doubt and stands(doubt, wiki):
        yield doubt[0]


def stands(doubt: Doubt, wiki: _Reviewed) -> bool:
    return not doubt[1] or wiki.overrides.isdisjoint(doubt[1])


def doubt_about(claim: PageClaim, citations: Sequence[Citation], wiki: Context) -> Doubt | None:
    """The citations may support the claim singly or together."""
    from wikigate.checks.claims import check_claim

    reasons: tuple[str, ...] = ()
    tried, holds = [], False
    for cited in citations:
        evidence, lines = wiki.evidence(cited.evidence), cited.lines
        if evidence is None or not all(map(evidence.is_citable, lines)):
            lack = "does not exist" if evidence is None else "lacks the cited lines"
            message = f"{shown(claim.text)} cites {cited.evidence}, which {lack}. Correct the link."
            return ("missing-evidence", claim.row, message), []
        if not holds:
            check = check_claim(claim.text, evidence.lines, lines)
            reasons, holds = reasons or check.reasons, check.status != "unsupported"
            tried.append((evidence, lines))
    if not holds and len(citations) > 1:
        quotes = [evidence.lines[number - 1] for evidence, lines in tried for number in lines]
        holds = check_claim(claim.text, quotes, range(1, len(quotes) + 1)).status != "unsupported"
    if holds:
        return None
    why = " ".join(reason.rstrip(".") + "." for reason in reasons)
    message = f"{shown(claim.text)}: {why} Correct the claim or remove it."
    return ("claim-mismatch", claim.row, message), [(claim.id, quote_hash(*one)) for one in tried]
