"""Puts one claim through the rules, and corrects its citation where the right lines are plain."""

import re

from wikigate.changes.plan import MAX_CITED_LINES, MAX_EXCERPT_LINES, CheckedClaim, Claim
from wikigate.checks.claims import ClaimCheck, better_citation, check_claim, content_words
from wikigate.contract.model import OPERATION_MEANINGS, Operation, Workflow
from wikigate.phrases import clipped, listed
from wikigate.planning.tidying import is_broken_off, tidy
from wikigate.sources.evidence import Evidence
from wikigate.sources.sentences import split_sentences
from wikigate.wiki.claims import quote_hash
from wikigate.wiki.excerpts import is_table_or_code

MAX_CLAIM_LENGTH = 1000


def in_sentences(claim: Claim, evidence: Evidence) -> list[Claim]:
    """Checked together, a true sentence could carry an invented one past the rules."""
    quote = evidence.quote(claim.lines[:MAX_CITED_LINES])
    sentences = split_sentences(tidy(claim.text, quote))
    if len(sentences) < 2 or claim.text in map(evidence.quote, zip(claim.lines, strict=True)):
        return [claim]
    earlier = [claim.model_copy(update={"text": text, "excerpt": ()}) for text in sentences[:-1]]
    return [*earlier, claim.model_copy(update={"text": sentences[-1]})]


def checked_claim(claim: Claim, evidence: Evidence, trim: bool) -> CheckedClaim:
    """`trim` drops cited lines that the claim does not need, and an excerpt of plain prose."""
    excerpt = tuple(filter(evidence.is_citable, sorted(set(claim.excerpt))))[:MAX_EXCERPT_LINES]
    if trim and not any(is_table_or_code(evidence.text(number)) for number in excerpt):
        excerpt = ()
    lines = tuple(
        sorted({*sorted(set(claim.lines) - set(excerpt))[: MAX_CITED_LINES + 1], *excerpt})
    )
    quote = evidence.quote(lines)
    text = tidy(claim.text, quote)
    fault = _fault_of_form(text, quote, len(lines) - len(excerpt))
    check = fault or check_claim(text, evidence.lines, lines)
    is_movable = lines and all(map(evidence.is_citable, lines)) and not _fault_of_form(text, "", 0)
    if is_movable and not excerpt and check.status != "supported":
        better = better_citation(text, evidence.lines, lines)
        if better and len(better) <= MAX_CITED_LINES:
            cited = listed([str(number) for number in lines[:5]])
            note = f"the plan cited line{'s' * (len(lines) > 1)} {cited}; corrected"
            lines = tuple(sorted(better))
            check = check_claim(text, evidence.lines, lines)
            check = ClaimCheck(check.status, (*check.reasons, note))
    if trim and len(lines) > 1 and not excerpt and check.status == "supported":
        lines = _needed_lines(text, lines, evidence)
    return CheckedClaim(
        text=clipped(text, MAX_CLAIM_LENGTH),
        lines=lines,
        section=claim.section,
        excerpt=excerpt,
        corroborates=tidy(claim.corroborates),
        disputes=tidy(claim.disputes),
        verdict=check.status,
        reasons=check.reasons,
        quote_hash=quote_hash(evidence, lines),
    )


def _fault_of_form(text: str, quote: str, cited: int) -> ClaimCheck | None:
    faults = {
        "it holds no words": not any(map(str.isalnum, text)),
        "it breaks off in mid-sentence": is_broken_off(text, quote),
        "it is a question": text.endswith("?") and "?" not in quote,
        f"it is over {MAX_CLAIM_LENGTH:,} characters long": len(text) > MAX_CLAIM_LENGTH,
        f"it cites more than {MAX_CITED_LINES} lines": cited > MAX_CITED_LINES,
    }
    reasons = tuple(reason for reason, applies in faults.items() if applies)
    return ClaimCheck("unsupported", reasons) if reasons else None


def _needed_lines(text: str, lines: tuple[int, ...], evidence: Evidence) -> tuple[int, ...]:
    def shared(numbers: tuple[int, ...]) -> frozenset[str]:
        return content_words(text) & content_words(evidence.quote(numbers))

    for number in sorted(lines, key=lambda number: len(shared((number,)))):
        rest = tuple(other for other in lines if other != number)
        is_spare = rest and shared(rest) == shared(lines)
        if is_spare and check_claim(text, evidence.lines, rest).status == "supported":
            lines = rest
    return lines


def misstatement(description: str, title: str, evidence: Evidence, cited: list[int]) -> str:
    """Why a phrase of a description fails as a claim on the cited lines that it is taken from."""
    lines = {n: content_words(evidence.text(n)) for n in cited if evidence.is_citable(n)}
    for phrase in re.split(r"[,;] | (?:and|with) ", description):
        words = {word for word in content_words(phrase) - content_words(title) if word.isalpha()}
        origins = [n for n, theirs in lines.items() if len(words) > 1 and words <= theirs]
        checks = [check_claim(phrase, evidence.lines, [number]) for number in origins]
        if checks and all(check.status == "unsupported" for check in checks):
            return "; ".join(checks[0].reasons)
    return ""


def refused(claim: CheckedClaim, reason: str) -> CheckedClaim:
    return claim.model_copy(update={"verdict": "unsupported", "reasons": (reason,)})


def forbidden(workflow: Workflow, operation: Operation) -> str:
    return f"the contract does not let {workflow} {OPERATION_MEANINGS[operation]}"
