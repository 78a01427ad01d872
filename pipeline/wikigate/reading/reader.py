"""The read-only half of the Python API, which the command line and the MCP server share."""

from __future__ import annotations

import builtins
import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

from wikigate.errors import RefusedError, UsageError
from wikigate.reading.opening.library import Address, OpenWiki, addresses_of, open_wiki
from wikigate.reading.searching.search import Filters, Hit, search, search_evidence

if TYPE_CHECKING:
    from wikigate.finding import Finding
    from wikigate.reading.answering.answer import Answer, Citation
    from wikigate.reading.browsing import Document, Topic

Location = str | os.PathLike[str]


class Reader:
    """One wiki or several. Each call sees folders and local refs as they are at that moment."""

    def __init__(self, addresses: Sequence[Address]) -> None:
        self.addresses = tuple(addresses)

    @classmethod
    def open(cls, *locations: Location, start: Location = ".") -> Self:
        """Each location is `[NAME=]FOLDER_OR_URL[#REF[:SUBFOLDER]]`; none means `start`.

        A git URL is fetched now, and not again. Raises a WikigateError if one cannot be opened.
        """
        addresses = addresses_of(locations, Path(start))
        for address in addresses:
            open_wiki(address)
        return cls(addresses)

    def only(self, name: str | None) -> Self:
        """The wiki of that name alone; with no name, all of them."""
        chosen = [address for address in self.addresses if not name or address.name == name]
        if not chosen:
            names = ", ".join(address.name for address in self.addresses)
            raise UsageError(f"No wiki is called {name}. Use one of {names}.")
        return type(self)(chosen)

    def opened(self) -> builtins.list[OpenWiki]:
        return [open_wiki(address, fetch=False) for address in self.addresses]

    def list(
        self,
        *,
        folder: str = "",
        types: Iterable[str] = (),
        tags: Iterable[str] = (),
        trust: str | None = None,
    ) -> builtins.list[Topic]:
        """The pages of any of the `types`, with all of the `tags`, and at least that `trust`."""
        from wikigate.reading.browsing import topics

        filters = _filters(types, tags, trust)
        return [topic for wiki in self.opened() for topic in topics(wiki, filters, folder)]

    def get(self, name: str) -> Document:
        """A page by its path, title or alias, or a source's lines by its path.

        `#L3-L9` after the name selects lines. Raises NotFoundError, which has `suggestions`.
        """
        from wikigate.reading.browsing import document, find

        return document(*find(self.opened(), name))

    def search(
        self,
        query: str,
        *,
        limit: int = 10,
        types: Iterable[str] = (),
        tags: Iterable[str] = (),
        trust: str | None = None,
        evidence: bool = False,
        embeddings: str | None = None,
    ) -> builtins.list[Hit]:
        """The best pages for any text. With `evidence`, passages of the sources join in."""
        filters = _filters(types, tags, trust)
        return search(self.opened(), query, limit, filters, evidence, embeddings)

    def search_evidence(self, query: str, *, limit: int = 10) -> builtins.list[Hit]:
        """The best passages of the sources alone."""
        return search_evidence(self.opened(), query, limit)

    def evidence(self, name: str) -> builtins.list[Citation]:
        """Each cited claim of a page, or of its lines `#L3-L9`, with the source lines behind it."""
        from wikigate.reading.answering.statements import cited_statements
        from wikigate.reading.browsing import find

        wiki, path, lines = find(self.opened(), name)
        if wiki.layout.is_evidence(path):
            raise RefusedError(f"{name} is a source, which cites nothing. Read it, or name a page.")
        found = cited_statements(wiki, path)
        return [cited for cited in found if lines is None or cited.line in lines]

    def ask(
        self,
        question: str,
        *,
        model: str | None = None,
        not_found: str | None = None,
        embeddings: str | None = None,
    ) -> Answer:
        """An answer from the wiki alone. `model` is a name or "offline"; default WIKIGATE_MODEL."""
        from wikigate.reading.answering.ask import ask

        return ask(self.opened(), question, model, not_found, embeddings)

    def lint(self) -> builtins.list[Finding]:
        """Faults of structure and citations. With several wikis, a path starts with `NAME:`."""
        from wikigate.checks.lint.caching.findings import lint_place

        is_one = len(self.addresses) == 1
        return [
            finding if is_one else replace(finding, path=f"{wiki.name}:{finding.path}")
            for wiki in self.opened()
            for finding in lint_place(wiki.place).findings
        ]


def _filters(types: Iterable[str], tags: Iterable[str], trust: str | None) -> Filters:
    def listed(names: Iterable[str]) -> list[str]:
        return list(filter(None, [names] if isinstance(names, str) else names))

    return Filters(listed(types), listed(tags), trust)
