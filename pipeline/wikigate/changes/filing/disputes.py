"""The claims of one disagreement on a page, and a reviewer's choice among them."""

from dataclasses import dataclass

from wikigate.wiki.body import BodyEdit
from wikigate.wiki.claims import SUPERSEDED, PageClaim
from wikigate.wiki.page import DISPUTE_DATE, DISPUTE_ITEM, SETTLED_OPENING, Page


@dataclass(frozen=True)
class Party:
    statement: PageClaim
    date: str


def disputed_statement(page: Page, statement_id: str) -> PageClaim | None:
    """A block may quote a person's sentence, and then a further rival joins that block."""
    quoted = _statements(page, _block_of(page, statement_id))
    return next((s for s in quoted if s.id == statement_id), None) or page.statement(statement_id)


def other_parties(page: Page, statement: PageClaim) -> tuple[Party, ...]:
    """What the statement is in dispute with already."""
    return tuple(
        Party(other, below.strip("> *()") if DISPUTE_DATE.fullmatch(below) else "")
        for other in _statements(page, _block_of(page, statement.id))
        for below in [page.prose.get(other.row + 1, "")]
        if other.row != statement.row
    )


def settled(page: Page, party: str, winner: str) -> Page:
    """The block of `party` with all but `winner` superseded. Without that claim it stays open."""
    block, edit = _block_of(page, party), BodyEdit(page)
    holding = {found.row for found in _statements(page, block) if found.id == winner}
    if not holding:
        return page
    for row, line in zip(block, SETTLED_OPENING, strict=False):
        edit.replace_row(row, line)
    for row in (row for row in block if page.prose[row].startswith(DISPUTE_ITEM)):
        said = page.prose[row].removeprefix(DISPUTE_ITEM).removeprefix(SUPERSEDED)
        edit.replace_row(row, DISPUTE_ITEM + SUPERSEDED * (row not in holding) + said)
    return edit.result()


def is_settled(page: Page, party: str) -> bool:
    return any(page.prose[row] == SETTLED_OPENING[0] for row in _block_of(page, party))


def _block_of(page: Page, statement_id: str) -> range:
    rows = {s.row for s in page.statements if s.id == statement_id} if page.disputes else set()
    return next((block for block in page.disputes if any(row in block for row in rows)), range(0))


def _statements(page: Page, block: range) -> list[PageClaim]:
    return [found for found in page.statements if found.row in block] if block else []
