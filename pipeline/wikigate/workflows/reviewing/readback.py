"""Reads a reviewer's edits to the pages back into the plan, so that they outlive a refresh."""

from collections.abc import Mapping
from dataclasses import dataclass

from wikigate.changes.apply import Outcome
from wikigate.changes.filing.run import Placement
from wikigate.changes.plan import CheckedClaim, CheckedPage, CheckedPlan
from wikigate.changes.record import Record
from wikigate.checks.claims import check_claim
from wikigate.sources.evidence import Evidence
from wikigate.wiki.claims import SUPERSEDED, PageClaim, quote_hash
from wikigate.wiki.page import DISPUTE_ITEM, Page, frames_dispute


@dataclass(frozen=True)
class EditedPage:
    """One page as wikigate wrote it, and as the branch has it now."""

    written: Page
    edited: Page

    def claims_citing_others(self, evidence_paths: set[str]) -> list[PageClaim]:
        known = {claim.id for claim in self.written.claims}
        added = (claim for claim in self.edited.claims if claim.id not in known)
        return [c for c in added if evidence_paths.isdisjoint(x.evidence for x in c.citations)]

    def has_other_edits(self, evidence_paths: set[str]) -> bool:
        """Whether anything differs besides the claims that cite this evidence."""
        return _skeleton(self.written, evidence_paths) != _skeleton(self.edited, evidence_paths)


def _skeleton(page: Page, evidence_paths: set[str]) -> list[str]:
    own = {
        row
        for claim in page.claims
        for row in claim.rows
        if evidence_paths >= {cited.evidence for cited in claim.citations}
        # A bullet or an indent is the reviewer's too, and is not part of the claim.
        and page.prose[claim.row][: claim.start].removesuffix(SUPERSEDED) in ("", DISPUTE_ITEM)
    }
    own -= {remark.row for remark in page.remarks}
    lines = (line.rstrip() for row, line in enumerate(page.lines) if row not in own)
    kept = (line for line in lines if line and not frames_dispute(line))
    return [line.removeprefix(DISPUTE_ITEM) for line in kept]


def read_back(
    written: Outcome, pages: list[EditedPage], evidence: Mapping[str, Evidence], person: str
) -> Record:
    entries = []
    for entry in written.record.sources:
        plan = entry.plan
        for page in pages if plan else ():
            here = (entry.path, page.written.path)
            placements = [p for p in written.placements if (p.source, p.path) == here]
            plan = plan and _with_edits(plan, placements, page, evidence[entry.path], person)
        entries.append(entry.model_copy(update={"plan": plan}))
    return written.record.model_copy(update={"sources": tuple(entries)})


def _with_edits(
    plan: CheckedPlan,
    placements: list[Placement],
    page: EditedPage,
    evidence: Evidence,
    person: str,
) -> CheckedPlan:
    path = page.edited.layout.evidence_of(evidence.path)
    before = {(c.markdown, c.cited(path)) for c in page.written.claims}
    now = [claim for claim in page.edited.claims if claim.cited(path)]
    unexplained = [claim for claim in now if (claim.markdown, claim.cited(path)) not in before]
    # By the page's title and type and the claim's id: what the claim becomes, and its row.
    changed: dict[tuple[str, str, str], tuple[CheckedClaim, int]] = {}
    for placement in (p for p in placements if p.effect != "already there"):
        claim = placement.claim
        is_citation = placement.effect == "corroborates"
        written_id = placement.other.id if is_citation and placement.other else claim.id
        found = next((c for c in now if c.id == written_id), None)
        found = found or next((c for c in unexplained if c.cited(path) == claim.lines), None)
        if found is None:
            claim = claim.model_copy(update={"dropped_by": person})
        elif found in unexplained:
            unexplained.remove(found)
            claim = _as_worded(claim, found, evidence, path, person)
        if found and not is_citation:
            claim = _as_placed(claim, placement, found, page)
        key = placement.page.title, placement.page.type, placement.claim.id
        changed[key] = claim, found.row if found else 0

    pages = []
    for old in plan.pages:
        placed = [changed.get((old.title, old.type, claim.id), (claim, 0)) for claim in old.claims]
        ordered = tuple(claim for claim, _ in sorted(placed, key=lambda pair: pair[1]))
        pages.append(old.model_copy(update={"claims": ordered}))
    blank = CheckedClaim(text="", lines=(), verdict="doubtful")
    added = tuple(
        _as_worded(blank, found, evidence, path, person).model_copy(
            update={"section": page.edited.section_of(found.row)}
        )
        for found in unexplained
    )
    if added:
        # The plan knows the page by the title it was written with, whatever it is called now.
        home = page.written if page.written.text else page.edited
        pages.append(CheckedPage(title=home.title, type=home.field("type"), claims=added))
    return plan.model_copy(update={"pages": tuple(pages)})


def _as_worded(
    claim: CheckedClaim, found: PageClaim, evidence: Evidence, path: str, person: str
) -> CheckedClaim:
    """Wording that fails the rules is kept all the same: the gate is what objects to it."""
    lines = found.cited(path)
    if (found.text, lines) == (claim.text, claim.lines):
        # Only links or emphasis differ, so the verdict stands.
        return claim.model_copy(update={"markdown": found.markdown})
    check = check_claim(found.text, evidence.lines, lines)
    return claim.model_copy(
        update={
            "text": found.text,
            "markdown": found.markdown,
            "lines": lines,
            "verdict": "supported" if check.status == "supported" else "doubtful",
            "reasons": (f"worded by {person}", *check.reasons),
            "quote_hash": quote_hash(evidence, lines),
        }
    )


def _as_placed(
    claim: CheckedClaim, placement: Placement, found: PageClaim, page: EditedPage
) -> CheckedClaim:
    if any(found.row in block for block in page.edited.disputes):
        return claim
    section = page.edited.section_of(found.row)
    if placement.effect == "disputes":
        return claim.model_copy(update={"disputes": "", "preferred": "", "section": section})
    was = page.written.statement(placement.claim.id)
    if was and page.written.section_of(was.row) == section and not claim.markdown:
        return claim
    # With its wording set, a claim is filed where the reviewer has it and nowhere else.
    return claim.model_copy(update={"section": section, "markdown": found.markdown})
