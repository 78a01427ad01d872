"""Moves or withdraws the citations of one source, going by the links in the pages."""

import re
from collections.abc import Iterable
from dataclasses import replace

from wikigate.changes.descriptions import RETIRED, neutral_description, source_description
from wikigate.changes.draft import Draft
from wikigate.changes.filing.questions import remove_questions
from wikigate.changes.record import Withdrawal
from wikigate.changes.withdrawing.relocating import Relocation
from wikigate.checks.claims import check_claim, content_words
from wikigate.sources.evidence import Evidence
from wikigate.sources.sentences import split_sentences
from wikigate.wiki.body import BodyEdit
from wikigate.wiki.claims import FOOTNOTE, PageClaim, other_marks, write_marks
from wikigate.wiki.excerpts import excerpt_rows
from wikigate.wiki.frontmatter import with_field, with_item_replaced
from wikigate.wiki.layout import relative_link
from wikigate.wiki.markup import link, plain
from wikigate.wiki.page import Page


def move_citations(
    draft: Draft, source: str, new: Evidence | None, relocate: Relocation, only_page: str = ""
) -> list[Withdrawal]:
    """`new` is the evidence that replaces the source's own, perhaps under another path."""
    withdrawn = []
    summary, old = draft.summary(source), draft.evidence(source)
    if summary and new is None:
        remove_questions(draft, summary)
    citing = sorted({*draft.citing(source), *([summary.path] if summary else [])})
    for path in [only_page] if only_page else citing:
        page, lost = _with_citations_moved(draft.page(path), source, old, new, relocate)
        is_summary = summary is not None and path == summary.path
        page = _with_references_updated(page, source, new, is_summary, draft.page(path))
        if (is_summary and new is None) or (lost and not is_summary and _is_empty(page)):
            page = with_field(draft.described(page, RETIRED), "status", "deprecated")
        elif lost and _description_is_outdated(page, lost):
            page = draft.described(page, neutral_description(page.title))
        elif new and page.field("description") == source_description(source):
            page = draft.described(page, source_description(new.path))
        draft.save(page)
        withdrawn += lost
    draft.write_evidence(source, None)
    if new:
        draft.write_evidence(new.path, new)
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
            if still_cited:
                edit.set_marks(claim, others)
            else:
                edit.delete(claim, _persons_sentences(claim, before, evidence))
            lost.append(
                Withdrawal(page=page.path, text=claim.text, source=source, still_cited=still_cited)
            )
    return edit.result(), lost


def _persons_sentences(claim: PageClaim, before: Evidence | None, path: str) -> str:
    """Sentences that someone typed ahead of the claim, and that its lines never held."""
    lines, cited = before.lines if before else (), claim.cited(path)
    earlier = split_sentences(claim.markdown)[:-1]
    return " ".join(
        s for s in earlier if check_claim(plain(s), lines, cited).status == "unsupported"
    )


def _with_references_updated(
    page: Page, source: str, new: Evidence | None, is_summary: bool, before: Page
) -> Page:
    """The source's entry in the frontmatter and its footnote: renamed, or gone once unused."""
    entry = before.source_entry(source)
    evidence = before.layout.evidence_of(source)
    # An adopted page may have no entry, and then its claims tell the label.
    cited = (c.label for claim in before.claims for c in claim.citations if c.evidence == evidence)
    label = str(entry.get("id", "") if entry else next(cited, "")).casefold()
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
    """It has a word or figure that only a deleted claim gave."""

    def words(*texts: str) -> set[str]:
        return {*content_words(" ".join(texts)), *re.findall(r"\d+(?:[.,]\d+)*", " ".join(texts))}

    description = page.field("description")
    deleted = words(*(withdrawal.text for withdrawal in lost if not withdrawal.still_cited))
    left = words(page.title, *(statement.text for statement in page.statements))
    return bool(words(description) & deleted - left)
