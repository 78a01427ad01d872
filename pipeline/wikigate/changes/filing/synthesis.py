"""Syntheses: pages that answer a question from several sources."""

from wikigate.changes.draft import Draft
from wikigate.contract.model import Contract
from wikigate.wiki.catalog import PageInfo
from wikigate.wiki.layout import name_key


def synthesis_types(contract: Contract) -> list[str]:
    return [name for name, kind in contract.page_types.items() if kind.role == "synthesis"]


def is_synthesis(draft: Draft, page: PageInfo) -> bool:
    return draft.contract.type_named(page.type) in synthesis_types(draft.contract)


def synthesis_named(draft: Draft, title: str) -> PageInfo | None:
    pages = [*draft.catalog.named(title), *draft.edited_pages]
    alike = (page for page in pages if name_key(page.title) == name_key(title))
    return next((page for page in alike if is_synthesis(draft, page)), None)
