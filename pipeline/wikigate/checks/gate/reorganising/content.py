"""Among pages that continue one another, nothing is lost and nothing is added."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from wikigate.changes.reorganising.folding import can_fold, mark_groups
from wikigate.changes.reorganising.workbench import SIGNPOST_HEADING
from wikigate.checks.gate.diff import Diff, error
from wikigate.checks.gate.reorganising.canon import TITLE, Canon
from wikigate.finding import Finding
from wikigate.phrases import clipped
from wikigate.wiki.blocks import NAMING_LINE, Block, blocks_of
from wikigate.wiki.claims import PageClaim
from wikigate.wiki.layout import name_key
from wikigate.wiki.markup import escape
from wikigate.wiki.page import Page


@dataclass(frozen=True)
class _Placed:
    """A block in canonical form, and the page as it is really written."""

    page: Page
    block: Block

    def finding(self, rule: str, what: str) -> Finding:
        row = self.block.rows[0]
        shown = clipped(self.page.lines[row].strip(), 80)
        return error(rule, self.page.path, f"“{shown}” {what}", row * (rule != "text-lost"))

    def lost(self) -> Finding:
        return self.finding("text-lost", "was removed or altered, or lost a citation. Restore it.")

    def added(self) -> Finding:
        return self.finding("uncited", "is new or altered. A reorganisation only moves things.")


class Holdings:
    """What some pages hold."""

    def __init__(self, pages: list[tuple[Page, Page]]) -> None:
        self.by_kind: dict[str, list[_Placed]] = defaultdict(list)
        self.titles = {name_key(page.title) for page, _ in pages}
        self.citing: dict[str, dict[str, PageClaim]] = defaultdict(dict)
        self.headings: dict[str, _Placed] = {}
        self.headings_over_text: set[str] = set()
        for page, canonical in pages:
            titles, heading = {h.row: name_key(h.text) for h in canonical.headings}, ""
            for block in blocks_of(canonical):
                self.by_kind[block.kind].append(_Placed(page, block))
                if block.kind == "heading":
                    heading = titles[block.rows[0]]
                    self.headings[heading] = _Placed(page, block)
                elif block.kind == "text":
                    self.headings_over_text.add(heading)
                elif claim := block.claim:
                    for mark in mark_groups(claim.marks):
                        self.citing[mark][claim.markdown] = claim


def content_findings(diff: Diff, canon: Canon, old: Holdings, new: Holdings) -> Iterator[Finding]:
    yield from (placed.lost() for placed in _surplus(old, new))
    yield from (placed.added() for placed in _surplus(new, old))
    yield from _claim_findings(diff, old, new)
    for key, placed in old.headings.items():
        if key in old.headings_over_text and key not in {*new.headings, *new.titles, *old.titles}:
            yield placed.lost()
    allowed = {f"## {SIGNPOST_HEADING}", *(p.block.text for p in old.by_kind["heading"])}
    for placed in new.by_kind["heading"]:
        if (
            placed.block.text not in allowed
            and placed.block.text != f"# {escape(placed.page.title)}"
        ):
            yield placed.added()

    before, after = ({p.block.text for p in side.by_kind["signpost"]} for side in (old, new))
    for placed in old.by_kind["signpost"]:
        is_spent = placed.block.text.endswith(f"[{TITLE}]({canon.target(placed.page.path)})")
        if placed.block.text not in after and not is_spent:
            yield placed.lost()
    for placed in new.by_kind["signpost"]:
        found = NAMING_LINE.match(placed.block.text)
        if placed.block.text not in before and not (found and found[2] == TITLE):
            yield placed.added()


def _surplus(one: Holdings, other: Holdings) -> Iterator[_Placed]:
    """Text moves whole and unchanged. A definition may be copied, or shared."""
    left = Counter(placed.block.text for placed in other.by_kind["text"])
    for placed in one.by_kind["text"]:
        left[placed.block.text] -= 1
        if left[placed.block.text] < 0:
            yield placed
    defined = {placed.block.text for placed in other.by_kind["definition"]}
    yield from (p for p in one.by_kind["definition"] if p.block.text not in defined)


def _claim_findings(diff: Diff, old: Holdings, new: Holdings) -> Iterator[Finding]:
    """Each citation stays with its claim, or passes to an existing claim that says the same."""
    wordings = {p.block.claim.markdown for p in old.by_kind["claim"] if p.block.claim}

    def passes(claim: PageClaim, kept: PageClaim) -> bool:
        return kept.markdown in wordings and can_fold(claim, kept, diff.after.evidence)

    for placed in old.by_kind["claim"]:
        if (claim := placed.block.claim) and not all(
            claim.markdown in new.citing[mark]
            or any(passes(claim, kept) for kept in new.citing[mark].values())
            for mark in mark_groups(claim.marks)
        ):
            yield placed.lost()
    for placed in new.by_kind["claim"]:
        if (kept := placed.block.claim) and not all(
            kept.markdown in old.citing[mark]
            or any(passes(claim, kept) for claim in old.citing[mark].values())
            for mark in mark_groups(kept.marks)
        ):
            yield placed.added()
