"""`apply`: a pure function from a wiki and a record to the files of a change."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from wikigate.changes.descriptions import RETIRED
from wikigate.changes.draft import Draft
from wikigate.changes.filing.disputes import is_settled
from wikigate.changes.filing.run import Filing, Placement
from wikigate.changes.filing.synthesis import is_synthesis
from wikigate.changes.record import Record, SourceEntry, Undoing, Withdrawal
from wikigate.changes.reorganising.operation import Account
from wikigate.changes.reorganising.run import reorganise
from wikigate.changes.withdrawing.citations import move_citations
from wikigate.changes.withdrawing.relocating import following
from wikigate.contract.model import Contract
from wikigate.phrases import counted, listed
from wikigate.sources.evidence import Evidence
from wikigate.wiki.catalog import Catalog, PageInfo
from wikigate.wiki.claims import PageClaim, quote_hash
from wikigate.wiki.frontmatter import with_items
from wikigate.wiki.layout import relative_link
from wikigate.wiki.listings.log import EMPTY_LOG, in_style_of, with_log_entry
from wikigate.wiki.markup import escape, link
from wikigate.wiki.page import Page
from wikigate.wiki.snapshot import Edits


@dataclass(frozen=True)
class Outcome:
    """`record` is the one given, with the claims that had to be withdrawn filled in."""

    record: Record
    edits: Edits
    placements: list[Placement]
    created: list[PageInfo]
    updated: list[PageInfo]
    new_aliases: dict[str, list[str]]
    log_entry: str
    account: Account | None = None


def apply(
    catalog: Catalog, contract: Contract, record: Record, evidence: Mapping[str, Evidence]
) -> Outcome:
    """`evidence` holds that of each source in the record, by path."""
    draft, layout = Draft(catalog, contract), catalog.layout
    stamp = {"by": record.generator, "at": record.created}
    withdrawn: list[Withdrawal] = []
    placements: list[Placement] = []
    headlines = []
    for undoing in record.undoes:
        withdrawn += _undo(draft, undoing)
        headlines.append(("Undo", escape(undoing.source)))
    for entry in record.sources:
        kind, lost = take_evidence(draft, entry, evidence.get(entry.path) if entry.blob else None)
        withdrawn += lost
        if entry.plan:
            arranges = record.workflow == "ingest"
            placements += Filing(draft, entry.plan, evidence[entry.path], stamp, arranges).file()
        kind = "Promotion" if record.workflow == "promote" else kind
        headlines.append((kind, _source_in_log(draft, entry)))

    placements = [_as_shown(draft, placement) for placement in placements]
    account = reorganise(draft, record.operation, stamp) if record.operation else None
    pages = [page for page in draft.edited_pages if layout.is_page(page.path)]
    created = [page for page in pages if not catalog.snapshot.exists(page.path)]
    updated = [page for page in pages if page not in created]
    for decision in record.decisions:
        # A new page is the only kind that a review shows whole.
        for page in created if decision.action == "merge" and not account else ():
            check = {"by": f"human:{decision.by}", "at": decision.at}
            draft.save(with_items(draft.page(page.path), "verified", [check]))
    if account:
        entry_text = f"**Reorganisation**: {escape(account.title)}."
    else:
        entry_text = _log_entry(draft, headlines, created, updated, placements, withdrawn)
    log = draft.text(layout.log) or EMPTY_LOG
    entry_text = in_style_of(log, entry_text)
    draft.write(layout.log, with_log_entry(log, record.created[:10], entry_text))
    record = record.model_copy(update={"withdrawn": tuple(withdrawn)})
    edits = {**draft.edits(), record.path(layout): record.serialize()}
    aliases = {page.path: _new_aliases(draft, page) for page in pages}
    return Outcome(record, edits, placements, created, updated, aliases, entry_text, account)


def _as_shown(draft: Draft, placement: Placement) -> Placement:
    """A choice has no effect once the chosen claim is dropped, and must not be reported."""
    claim = placement.claim
    if not claim.preferred or is_settled(draft.page(placement.path), claim.id):
        return placement
    return replace(placement, claim=claim.model_copy(update={"preferred": ""}))


def _new_aliases(draft: Draft, page: PageInfo) -> list[str]:
    before = Page.read(draft.catalog.snapshot, page.path, draft.layout)
    return [alias for alias in page.aliases if not before or alias not in before.texts("aliases")]


def take_evidence(
    draft: Draft, entry: SourceEntry, new: Evidence | None
) -> tuple[str, list[Withdrawal]]:
    old_path = entry.moved_from or entry.path
    old = draft.evidence(old_path)
    if new is None:
        return "Removal", move_citations(draft, old_path, None, lambda *_: ())
    if old is None or old.lines == new.lines:
        draft.write_evidence(entry.path, new)
        return "Ingest", []
    kind = "Move" if entry.moved_from else "Correction"
    return kind, move_citations(draft, old_path, new, following(old, new))


def _undo(draft: Draft, undoing: Undoing) -> list[Withdrawal]:
    evidence, quotes = draft.evidence(undoing.source), undoing.quotes
    if evidence is None or quotes is None:
        return move_citations(draft, undoing.source, None, lambda *_: ())

    def relocate(claim: PageClaim, lines: tuple[int, ...]) -> tuple[int, ...]:
        is_undone = quote_hash(evidence, lines) in quotes and claim.id not in undoing.spared
        return () if is_undone else lines

    return move_citations(draft, undoing.source, evidence, relocate, undoing.page)


def _source_in_log(draft: Draft, entry: SourceEntry) -> str:
    summary = draft.summary(entry.path)
    if summary is None:
        return escape(entry.path)
    part = f", lines {entry.lines[0]}–{entry.lines[1]}" if entry.is_partial else ""
    return link(summary.title, relative_link(draft.layout.log, summary.path)) + part


def _log_entry(
    draft: Draft,
    headlines: list[tuple[str, str]],
    created: list[PageInfo],
    updated: list[PageInfo],
    placements: list[Placement],
    withdrawn: list[Withdrawal],
) -> str:
    kinds = {kind for kind, _ in headlines}
    kind = kinds.pop() if len(kinds) == 1 else "Ingest"
    sentences = [f"**{kind}**: {listed([source for _, source in headlines])}."]
    disputed = {p.path for p in placements if p.effect == "disputes" and not p.claim.preferred}
    groups = {
        "Created": created,
        "Updated": [page for page in updated if page.description != RETIRED],
        "Retired": [page for page in updated if page.description == RETIRED],
        "Open: sources disagree on": [p for p in created + updated if p.path in disputed],
    }
    for verb, pages in groups.items():
        links = [
            link(page.title, relative_link(draft.layout.log, page.path))
            for page in pages
            if draft.is_subject(page) or is_synthesis(draft, page)
        ]
        if links:
            sentences.append(f"{verb} {listed(links)}.")
    if deleted := sum(not withdrawal.still_cited for withdrawal in withdrawn):
        sentences.append(f"Withdrew {counted(deleted, 'claim')}.")
    return " ".join(sentences)
