"""Folds a claim into another that says the same, which takes over its citations."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from wikigate.changes.reorganising.outline import Outline
from wikigate.changes.reorganising.workbench import Workbench
from wikigate.checks.claims import check_claim, compare_claims, content_words
from wikigate.sources.evidence import Evidence
from wikigate.wiki.blocks import Block
from wikigate.wiki.claims import PageClaim

_MOST_CANDIDATES = 50


def can_fold(claim: PageClaim, kept: PageClaim, evidence: Callable[[str], Evidence | None]) -> bool:
    """The kept claim says all that this one does, and this one's lines bear all of it out."""
    if claim.text == kept.text:
        return True
    return compare_claims(claim.text, kept.text) == "repeats" and all(
        (found := evidence(cited.evidence))
        and check_claim(kept.text, found.lines, cited.lines).status == "supported"
        for cited in claim.citations
    )


def mark_groups(marks: str) -> list[str]:
    """Each footnote with the evidence links that follow it."""
    return [group.strip() for group in re.split(r"(?=\[\^)", marks) if group.strip()]


def fold(bench: Workbench, outline: Outline) -> None:
    """A section that this empties goes too."""
    claims = {at: block.claim for at, block in enumerate(outline.blocks) if block.claim}
    words = {at: content_words(claim.text) or {claim.text} for at, claim in claims.items()}
    kept_with: dict[str, list[int]] = defaultdict(list)
    marks: dict[int, list[str]] = {}

    def evidence(path: str) -> Evidence | None:
        return bench.draft.evidence(bench.layout.source_of(path))

    # The fullest wording comes first, so that it is the one to stay.
    for at in sorted(claims, key=lambda at: -len(words[at])):
        claim, rarest = claims[at], min((kept_with[word] for word in sorted(words[at])), key=len)
        alike = (other for other in rarest[-_MOST_CANDIDATES:] if words[at] <= words[other])
        kept = next((other for other in alike if can_fold(claim, claims[other], evidence)), None)
        if kept is None:
            marks[at] = []
            for word in words[at]:
                kept_with[word].append(at)
        else:
            known = [*mark_groups(claims[kept].marks), *marks[kept]]
            marks[kept] += [group for group in mark_groups(claim.marks) if group not in known]
            same = claim.text == claims[kept].text
            into = "stood twice." if same else f"is folded into “{claims[kept].text}”"
            bench.note("Folded", f"“{claim.text}” {into}", outline.page.path)

    position = 0
    for section in list(outline.sections):
        placed = list(enumerate(section.blocks, position))
        position += len(placed)
        section.blocks = [
            _with_marks(block, marks[at]) if at in marks else block
            for at, block in placed
            if at in marks or at not in claims
        ]
        if placed and not section.blocks and section.heading:
            outline.sections.remove(section)


def _with_marks(block: Block, groups: list[str]) -> Block:
    return replace(block, lines=(block.text.rstrip() + "".join(groups),)) if groups else block
