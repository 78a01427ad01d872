"""Nothing that the wiki held is lost, unless its evidence is gone and the record says so."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from wikigate.changes.descriptions import RETIRED, has_neutral_description
from wikigate.changes.filing.questions import QUESTION_LINE
from wikigate.checks.gate.diff import Diff, all_excerpt_rows, error
from wikigate.finding import Finding
from wikigate.phrases import clipped
from wikigate.wiki.claims import Citation, PageClaim, quote_hash
from wikigate.wiki.listings.indexes import INDEX_ENTRY
from wikigate.wiki.page import Page
from wikigate.wiki.page_info import PageInfo

_FIELDS_THAT_FOLLOW_SOURCES = {"sources", "resource", "description", "status"}


def loss_findings(diff: Diff) -> Iterator[Finding]:
    for path in filter(diff.layout.is_markdown, diff.paths):
        old, new = diff.before.page(path), diff.after.page(path)
        if old is None:
            continue
        if new is None:
            yield error("text-lost", path, "a change never deletes a page. Restore it.")
            continue
        is_page = diff.layout.is_page(path)
        for lost in (
            _lost_from_page(diff, old, new) if is_page else _lost_from_listing(diff, old, new)
        ):
            yield error("text-lost", path, f"{lost} was removed or altered. Restore it.")


def _missing_rows(old: Page, new: Page, start: int) -> Iterator[int]:
    """Of equal lines, such as code fences, the one that lost its neighbours is missing."""
    left = Counter(_placed(new, row) for row, line in enumerate(new.lines) if line)
    filled = [row for row, line in enumerate(old.lines) if line.strip() and row >= start]
    if Counter(_placed(old, row) for row in filled) <= left:
        return
    neighbours = {*pairwise(new.lines)}
    rows = sorted(
        filled,
        key=lambda row: (
            -len(neighbours.intersection(pairwise(old.lines[max(row - 1, 0) : row + 2])))
        ),
    )
    for row in rows:
        left[_placed(old, row)] -= 1
        if left[_placed(old, row)] < 0:
            yield row


def _placed(page: Page, row: int) -> tuple[str, bool, bool]:
    """A line that has moved into the frontmatter or a code block is no longer the same."""
    return page.lines[row].strip(), row < page.body_start, row in page.prose


def _quoted(text: str) -> str:
    return f"“{clipped(text.strip(), 80)}”"


def _lost_from_listing(diff: Diff, old: Page, new: Page) -> Iterator[str]:
    """An index line may follow its page's description."""
    redescribed = {
        n.path for o, n in diff.pages() if o.field("description") != n.field("description")
    }
    for row in _missing_rows(old, new, 0):
        entry = INDEX_ENTRY.match(old.lines[row]) if old.path.endswith("index.md") else None
        follows = entry and diff.layout.resolve(old.path, entry[3]) in redescribed
        if not (entry and follows and any(line.startswith(f"{entry[0]} - ") for line in new.lines)):
            yield _quoted(old.lines[row])


def _lost_from_page(diff: Diff, old: Page, new: Page) -> Iterator[str]:
    layout = diff.layout
    resource = layout.resolve(old.path, old.field("resource") or ".") or ""
    rests_on = {layout.evidence_of(resource), *old.linked_paths}
    follows_source = any(
        layout.is_evidence(path) and path in rests_on and diff.base.exists(path)
        for path in diff.paths
    ) or any(w.page == old.path for record in diff.records for w in record.withdrawn)

    yield from _lost_fields(
        old, new, _FIELDS_THAT_FOLLOW_SOURCES if follows_source else _stand_ins(old)
    )
    missing = set(_missing_rows(old, new, old.body_start))
    if follows_source:
        missing -= all_excerpt_rows(old, diff.before)
    if old.path == diff.questions_path:
        missing -= _questions_of_withdrawn_sources(diff, old)
    for claim in (claim for claim in old.claims if claim.rows & missing):
        yield from _lost_citations(diff, claim, new)
    # Claims are accounted for above, and dispute blocks come and go with them.
    rewritable = {row for claim in old.claims for row in claim.rows}.union(*old.disputes)
    if follows_source:
        rewritable |= {*old.footnotes.values(), *(h.row for h in old.headings if h.level > 1)}
    for row in sorted(missing - rewritable):
        yield _quoted(old.lines[row])
    remaining = {remark.id for remark in new.remarks}
    for remark in old.remarks:
        if remark.row in missing & rewritable and remark.id not in remaining:
            yield _quoted(remark.text)


def _questions_of_withdrawn_sources(diff: Diff, page: Page) -> set[int]:
    retired = {new.path for _, new in diff.pages() if new.field("description") == RETIRED}
    found = ((row, QUESTION_LINE.fullmatch(line)) for row, line in page.prose.items())
    return {row for row, q in found if q and diff.layout.resolve(page.path, q[2]) in retired}


def _stand_ins(page: Page) -> set[str]:
    """The fields that only say that a page has no description yet, or no sources left."""
    if page.field("description") == RETIRED:
        return {"description", "status"}
    return {"description"} if has_neutral_description(PageInfo.of(page)) else set()


def _lost_fields(old: Page, new: Page, replaceable: set[str]) -> Iterator[str]:
    if old.frontmatter_mistake and old.frontmatter != new.frontmatter:
        yield "the frontmatter"
    for key in old.fields.keys() - {"generated"}:
        is_kept = all(value in new.values(key) for value in old.values(key))
        if not is_kept and key not in replaceable:
            yield f"the frontmatter's `{key}`"


def _lost_citations(diff: Diff, claim: PageClaim, new: Page) -> Iterator[str]:
    successors = [other for other in new.claims if other.markdown == claim.markdown]
    for cited in claim.citations:
        path = diff.moved_evidence.get(cited.evidence, cited.evidence)
        due = set(lines_due(diff, claim, cited))
        is_recorded = any(
            (withdrawal.page, withdrawal.text) == (new.path, claim.text)
            for record in diff.records
            for withdrawal in record.withdrawn
        )
        is_kept = any(due <= set(other.cited(path)) for other in successors)
        if not (is_kept or (not due and is_recorded)):
            yield ("a citation of " if successors else "") + _quoted(claim.text)
            return


def lines_due(diff: Diff, claim: PageClaim, cited: Citation) -> tuple[int, ...]:
    """What the claim must still cite: nothing if its lines vanished or its change is undone."""
    old = diff.before.evidence(cited.evidence)
    new = diff.after.evidence(diff.moved_evidence.get(cited.evidence, cited.evidence))
    if old is None:
        return cited.lines
    if new is None:
        return ()
    undone = (undoing.quotes or () for record in diff.records for undoing in record.undoes)
    if any(quote_hash(old, cited.lines) in quotes for quotes in undone):
        return ()
    return cited.lines if old.lines == new.lines else diff.relocation(old, new)(claim, cited.lines)
