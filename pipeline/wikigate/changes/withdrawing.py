"""Follows a source that was corrected, moved, removed or undone, by the links in the pages."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace

from wikigate.changes.draft import Draft
from wikigate.changes.questions import remove_questions
from wikigate.changes.record import Withdrawal
from wikigate.checks.claims import check_claim
from wikigate.sources.evidence import Evidence
from wikigate.wiki.body import BodyEdit
from wikigate.wiki.claims import FOOTNOTE, PageClaim, other_marks, write_marks
from wikigate.wiki.excerpts import excerpt_rows
from wikigate.wiki.frontmatter import with_field, with_item_replaced
from wikigate.wiki.layout import relative_link
from wikigate.wiki.markup import link
from wikigate.wiki.page import Page

RETIRED = "Retired, because its sources were withdrawn."

# The lines that a claim cites from now on, given those it cited; none withdraws the citation.
Relocation = Callable[[PageClaim, tuple[int, ...]], tuple[int, ...]]


def neutral_description(title: str) -> str:
    """For a page that was given none, or whose own no longer holds."""
    return f"What the sources say about {title}."


def surviving_lines(old: Evidence, new: Evidence) -> dict[int, int]:
    """The new number of each old line whose text is still there."""
    places = defaultdict(list)
    for number in reversed(new.citable()):
        places[new.lines[number - 1]].append(number)
    moved = {}
    for number in old.citable():
        if found := places.get(old.lines[number - 1]):
            moved[number] = found.pop() if len(found) > 1 else found[0]
    return moved


def following(old: Evidence, new: Evidence) -> Relocation:
    moved = surviving_lines(old, new)

    def relocate(claim: PageClaim, lines: tuple[int, ...]) -> tuple[int, ...]:
        cited = [number for number in lines if old.is_citable(number)]
        left = tuple(sorted({moved[number] for number in cited if number in moved}))
        if all(number in moved for number in cited):
            return left
        return left if check_claim(claim.text, new.lines, left).status == "supported" else ()

    return relocate


def move_citations(
    draft: Draft, source: str, new: Evidence | None, relocate: Relocation
) -> list[Withdrawal]:
    """`new` is the evidence that replaces the source's own, perhaps under another path."""
    withdrawn = []
    summary, old = draft.summary(source), draft.evidence(source)
    if summary and new is None:
        remove_questions(draft, summary)
    for path in sorted({*draft.citing(source), *([summary.path] if summary else [])}):
        page, lost = _with_citations_moved(draft.page(path), source, old, new, relocate)
        is_summary = summary is not None and path == summary.path
        page = _with_references_updated(page, source, new, is_summary, draft.page(path))
        if (is_summary and new is None) or (lost and not is_summary and _is_empty(page)):
            page = with_field(draft.described(page, RETIRED), "status", "deprecated")
        elif lost and _description_is_outdated(page, lost):
            page = draft.described(page, neutral_description(page.title))
        draft.save(page)
        withdrawn += lost
    draft.write(draft.layout.evidence_of(source), None)
    if new:
        draft.write(draft.layout.evidence_of(new.path), new.serialize())
    return withdrawn


def quoted_lines(evidence: Evidence | None, numbers: Iterable[int]) -> set[str]:
    return {evidence.text(n) for n in numbers if evidence.is_citable(n)} if evidence else set()


def _with_citations_moved(
    page: Page, source: str, before: Evidence | None, new: Evidence | None, relocate: Relocation
) -> tuple[Page, list[Withdrawal]]:
    layout, edit, lost = page.layout, BodyEdit(page), []
    evidence = layout.evidence_of(source)
    for claim in page.claims:
        old = next((cited for cited in claim.citations if cited.evidence == evidence), None)
        if old is None:
            continue
        others = other_marks(claim.marks, page.path, layout, old)
        lines = relocate(claim, claim.cited(evidence)) if new else ()
        if not excerpt_rows(page, claim, quoted_lines(new, lines)):
            for row in excerpt_rows(page, claim, quoted_lines(before, claim.cited(evidence))):
                edit.replace_row(row)
        if new and lines:
            moved = replace(old, evidence=layout.evidence_of(new.path), lines=lines)
            marks = write_marks(page.path, moved, new)
            if marks not in claim.marks:
                edit.set_marks(claim, others + marks)
        else:
            still_cited = any(cited.evidence != evidence for cited in claim.citations)
            edit.set_marks(claim, others if still_cited else "")
            lost.append(
                Withdrawal(page=page.path, text=claim.text, source=source, still_cited=still_cited)
            )
    return edit.result(), lost


def _with_references_updated(
    page: Page, source: str, new: Evidence | None, is_summary: bool, before: Page
) -> Page:
    """The source's entry in the frontmatter and its footnote: renamed, or gone once unused."""
    entry = before.source_entry(source)
    label = str((entry or {}).get("id", "")).casefold()
    row = page.footnotes.get(label)
    body = (line for at, line in page.prose.items() if at != row)
    in_use = label in {found.casefold() for line in body for found in FOOTNOTE.findall(line)}
    target = relative_link(page.path, new.path) if new else ""
    edit = BodyEdit(page)
    if row is not None and not in_use:
        edit.replace_row(row)
    elif row is not None and new and new.path != source:
        old_link = link(source, relative_link(page.path, source))
        edit.replace_row(row, page.prose[row].replace(old_link, link(new.path, target)))
    page = edit.result()
    if entry and not in_use and not (new and is_summary):
        page = with_item_replaced(page, "sources", entry, None)
    elif entry and new and new.path != source:
        page = with_item_replaced(page, "sources", entry, {**entry, "resource": target})
    if is_summary and (new is None or new.path != source):
        page = with_field(page, "resource", target)
    return page


def _is_empty(page: Page) -> bool:
    has_code = len(page.prose) < len(page.lines) - page.body_start
    return not (page.claims or page.remarks or has_code)


def _description_is_outdated(page: Page, lost: list[Withdrawal]) -> bool:
    """It repeats a deleted claim, or a figure that only a deleted claim gave."""
    description, deleted = page.field("description"), [w.text for w in lost if not w.still_cited]

    def figures(texts: list[str]) -> set[str]:
        return set(re.findall(r"\d+(?:[.,]\d+)*", " ".join(texts)))

    gone = figures(deleted) - figures([claim.text for claim in page.claims])
    return description in deleted or bool(gone & figures([description]))
