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

_SIGNPOSTS = name_key(SIGNPOST_HEADING)


@dataclass(frozen=True)
class _Placed:
    """A block in canonical form, and the page as it is really written."""

    page: Page
    block: Block
    # The keys of its section's heading and of the nearest subheading, where it has them.
    under: tuple[str, str]

    @property
    def shown(self) -> str:
        return clipped(self.page.lines[self.block.rows[0]].strip(), 80)

    def finding(self, rule: str, what: str) -> Finding:
        row = self.block.rows[0] * (rule != "text-lost")
        return error(rule, self.page.path, f"“{self.shown}” {what}", row)

    def lost(self) -> Finding:
        return self.finding("text-lost", "was removed or altered, or lost a citation. Restore it.")

    def added(self) -> Finding:
        return self.finding("uncited", "is new or altered. A reorganisation only moves things.")


class Holdings:
    """What some pages hold. A section named like one of `leads` counts as the lead."""

    def __init__(self, pages: list[tuple[Page, Page]], leads: set[str]) -> None:
        self.by_kind: dict[str, list[_Placed]] = defaultdict(list)
        self.citing: dict[str, dict[str, PageClaim]] = defaultdict(dict)
        self.titles, self._leads = {name_key(page.title) for page, _ in pages}, leads
        self.headings: dict[str, _Placed] = {}
        # What stands directly under each heading.
        self.kinds_under: dict[str, set[str]] = defaultdict(set)
        for page, canonical in pages:
            self._add(page, canonical)

    def _add(self, page: Page, canonical: Page) -> None:
        headings, nearest, under = {h.row: h for h in canonical.headings}, "", ("", "")
        for block in blocks_of(canonical):
            if block.kind == "heading":
                heading = headings[block.rows[0]]
                nearest = name_key(heading.text)
                section = "" if nearest in self._leads else nearest
                under = (under[0], nearest) if heading.level > 2 else (section, "")
                self.headings[nearest] = _Placed(page, block, under)
            elif block.kind != "definition":
                self.kinds_under[nearest].add(block.kind)
            self.by_kind[block.kind].append(_Placed(page, block, under))
            if claim := block.claim:
                for mark in mark_groups(claim.marks):
                    self.citing[mark][claim.markdown] = claim


def _wording(block: Block) -> str:
    return block.claim.markdown if block.claim else block.text


def content_findings(diff: Diff, canon: Canon, old: Holdings, new: Holdings) -> Iterator[Finding]:
    yield from (placed.lost() for placed in _surplus(old, new))
    yield from (placed.added() for placed in _surplus(new, old))
    yield from _claim_findings(diff, old, new)
    yield from _heading_findings(old, new)
    yield from _signpost_findings(canon, old, new)


def _heading_findings(old: Holdings, new: Holdings) -> Iterator[Finding]:
    """A heading is part of what the text under it means, so each piece stays under its own."""
    places = defaultdict(set)
    for placed in old.by_kind["claim"] + old.by_kind["text"]:
        places[_wording(placed.block)].add(placed.under)
    for placed in new.by_kind["claim"] + new.by_kind["text"]:
        if placed.under not in places.get(_wording(placed.block), {placed.under}):
            row = placed.block.rows[0]
            message = f"“{placed.shown}” has lost the heading that it stood under. Restore that."
            yield error("text-lost", placed.page.path, message, row)
    for key, placed in old.headings.items():
        is_emptied = old.kinds_under[key] and "text" not in old.kinds_under[key]
        if not is_emptied and key not in {*new.headings, *new.titles, *old.titles, _SIGNPOSTS}:
            yield placed.lost()
    allowed = {f"## {SIGNPOST_HEADING}", *(p.block.text for p in old.by_kind["heading"])}
    for placed in new.by_kind["heading"]:
        if (
            placed.block.text not in allowed
            and placed.block.text != f"# {escape(placed.page.title)}"
        ):
            yield placed.added()


def _signpost_findings(canon: Canon, old: Holdings, new: Holdings) -> Iterator[Finding]:
    before, after = ({p.block.text for p in side.by_kind["signpost"]} for side in (old, new))
    for placed in old.by_kind["signpost"]:
        is_spent = placed.block.text.endswith(f"[{TITLE}]({canon.target(placed.page.path)})")
        if placed.block.text not in after and not is_spent:
            yield placed.lost()
    for placed in new.by_kind["signpost"]:
        if placed.block.text not in before and not _is_written_by_operation(canon, placed):
            yield placed.added()


def _is_written_by_operation(canon: Canon, signpost: _Placed) -> bool:
    """It names the page's successor, or stands under "See also"."""
    found, successor = NAMING_LINE.match(signpost.block.text), signpost.page.successor
    if not found or found[2] != TITLE:
        return False
    if found[1] in ("* ", "- "):
        return signpost.under[0] == _SIGNPOSTS
    return bool(successor and found[3] == canon.target(successor))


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
