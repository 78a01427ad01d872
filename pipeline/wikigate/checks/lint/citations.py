"""Rules on claims and their evidence."""

from collections.abc import Iterator, Sequence

from wikigate.checks.claims import check_claim
from wikigate.checks.lint.context import Context, Problem
from wikigate.phrases import clipped
from wikigate.wiki.claims import FOOTNOTE, Citation, PageClaim, quote_hash, without_code
from wikigate.wiki.page import Page


def citation_problems(page: Page, wiki: Context) -> Iterator[Problem]:
    for row, line in page.prose.items():
        for label in FOOTNOTE.findall(without_code(line)) if "[^" in line else ():
            if label.casefold() not in page.footnotes:
                yield "undefined-footnote", row, f"[^{label}] has no definition. Add one."
    for claim in page.claims:
        yield from support_problems(claim, claim.citations, wiki)


def support_problems(
    claim: PageClaim, citations: Sequence[Citation], wiki: Context
) -> Iterator[Problem]:
    """The citations may support the claim singly or together."""
    shown = f"“{clipped(claim.text, 80)}”"
    reasons: tuple[str, ...] = ()
    quotes = []
    holds = False
    for cited in citations:
        evidence = wiki.evidence(cited.evidence)
        if evidence is None or not all(map(evidence.is_citable, cited.lines)):
            lack = "does not exist" if evidence is None else "lacks the cited lines"
            message = f"{shown} cites {cited.evidence}, which {lack}. Correct the link."
            yield "missing-evidence", claim.row, message
            return
        lines = cited.lines
        check = check_claim(claim.text, evidence.lines, lines)
        reasons = reasons or check.reasons
        quotes += [evidence.lines[number - 1] for number in lines]
        holds = holds or check.status != "unsupported"
        holds = holds or (claim.id, quote_hash(evidence, lines)) in wiki.overrides
    if not holds and len(citations) > 1:
        holds = check_claim(claim.text, quotes, range(1, len(quotes) + 1)).status != "unsupported"
    if not holds:
        why = " ".join(reason.rstrip(".") + "." for reason in reasons)
        yield "claim-mismatch", claim.row, f"{shown}: {why} Correct the claim or remove it."
