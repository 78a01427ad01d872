"""A wiki with edits laid over it, in memory."""

import posixpath
from collections.abc import Iterable
from itertools import chain, count
from pathlib import PurePosixPath

from wikigate.changes.descriptions import RETIRED
from wikigate.contract.model import Contract
from wikigate.sources.evidence import Evidence
from wikigate.wiki.catalog import Catalog, PageInfo
from wikigate.wiki.evidence import stored_evidence
from wikigate.wiki.frontmatter import with_field
from wikigate.wiki.layout import name_key, relative_link, slugify
from wikigate.wiki.listings.indexes import (
    ROOT_INDEX,
    Entry,
    folder_heading,
    lists_pages,
    with_index_description,
    with_index_entries,
    with_index_entry,
)
from wikigate.wiki.markup import escape
from wikigate.wiki.page import Page
from wikigate.wiki.snapshot import read_text, to_bytes
from wikigate.wiki.subjects import is_same_subject


class Draft:
    def __init__(self, catalog: Catalog, contract: Contract) -> None:
        self.catalog, self.contract, self.layout = catalog, contract, catalog.layout
        self._texts: dict[str, str | None] = {}
        self._evidence: dict[str, Evidence | None] = {}
        self._pages: dict[str, Page] = {}
        self._edited: dict[str, PageInfo] = {}

    def text(self, path: str) -> str | None:
        return self._texts[path] if path in self._texts else read_text(self.catalog.snapshot, path)

    def write(self, path: str, text: str | None) -> None:
        self._texts[path] = text

    def evidence(self, source: str) -> Evidence | None:
        if source not in self._evidence:
            self._evidence[source] = stored_evidence(self.catalog.snapshot, self.layout, source)
        return self._evidence[source]

    def write_evidence(self, source: str, evidence: Evidence | None) -> None:
        self._evidence[source] = evidence
        self.write(self.layout.evidence_of(source), evidence.serialize() if evidence else None)

    def page(self, path: str) -> Page:
        if path not in self._pages:
            self._pages[path] = Page(path, self.text(path) or "", self.layout)
        return self._pages[path]

    def save(self, page: Page) -> None:
        if page.text != self.text(page.path):
            self._pages[page.path], self._edited[page.path] = page, PageInfo.of(page)
            self.write(page.path, page.text)

    @property
    def edited_pages(self) -> list[PageInfo]:
        return list(self._edited.values())

    def edits(self) -> dict[str, bytes | None]:
        wanted = {path: None if t is None else to_bytes(t) for path, t in self._texts.items()}
        return {p: data for p, data in wanted.items() if data != self.catalog.snapshot.read(p)}

    def is_subject_type(self, name: str) -> bool:
        page_type = self.contract.type_named(name)
        return page_type is None or page_type in self.contract.subject_types

    def is_subject(self, page: PageInfo) -> bool:
        return self.is_subject_type(page.type)

    def subject(self, title: str, aliases: tuple[str, ...] = ()) -> PageInfo | None:
        """The page with this title or alias; failing that, one whose title is among `aliases`."""
        for name in (title, *aliases):
            pages = filter(self.is_subject, [*self.catalog.named(name), *self.edited_pages])
            found = [
                (name_key(known) != name_key(name), known != page.title, position, current)
                for position, page in enumerate(pages)
                for known in (page.title, *(page.aliases if name == title else ()))
                if is_same_subject(known, name) and (current := self._current(page))
            ]
            if found:
                return min(found, key=lambda match: match[:3])[3]
        return None

    def _current(self, info: PageInfo) -> PageInfo | None:
        """A page that people retired takes no more claims, though its successor does."""
        seen = set()
        while info.status == "deprecated" and info.description != RETIRED:
            seen.add(info.path)
            path = self.page(info.path).successor or ""
            if path in seen or not self.layout.is_page(path) or self.text(path) is None:
                return None
            info = PageInfo.of(self.page(path))
        return info if self.is_subject(info) else None

    def free_aliases(self, names: Iterable[str], path: str) -> list[str]:
        """Those that name no other subject, so that a name leads to one page."""
        return [
            name
            for name in names
            if not any(
                name_key(name) in map(name_key, (page.title, *page.aliases))
                for page in filter(self.is_subject, [*self.catalog.named(name), *self.edited_pages])
                if page.path != path
            )
        ]

    def summary(self, source: str) -> PageInfo | None:
        for info in [*self.catalog.about(source), *self.edited_pages]:
            if self.contract.type_named(info.type) == self.contract.summary_type:
                resource = self.page(info.path).field("resource")
                if resource and self.layout.resolve(info.path, resource) == source:
                    return info
        return None

    def citing(self, source: str) -> list[str]:
        evidence = self.layout.evidence_of(source)
        paths = {page.path for page in [*self.catalog.linking_to(evidence), *self.edited_pages]}
        return sorted(path for path in paths if evidence in self.page(path).linked_paths)

    def path_for(self, page_type: str, name: str) -> str:
        return self.layout.in_wiki(
            self.contract.page_types[page_type].folder, f"{slugify(name)}.md"
        )

    def free_path(self, page_type: str, *names: str) -> str:
        """From the first name that no file has yet, numbering the last if need be."""
        folder, slugs = self.contract.page_types[page_type].folder, list(map(slugify, names))
        numbered = (f"{slugs[-1]}-{number}" for number in count(2))
        paths = (self.layout.in_wiki(folder, f"{slug}.md") for slug in chain(slugs, numbered))
        return next(p for p in paths if p not in self._texts and not self.catalog.has_file_like(p))

    def list_in_index(self, page: Page, page_type: str) -> None:
        kind = self.contract.page_types[page_type]
        index, root = self.layout.in_wiki(kind.folder, "index.md"), self.layout.in_wiki("index.md")
        contents = self.text(root) or ROOT_INDEX
        if index == root or (self.text(index) is None and lists_pages(contents)):
            self.write(root, with_index_entries(contents, [Entry.of(page, root)]))
            return
        heading = folder_heading(kind.folder)
        text = self.text(index) or f"# {escape(heading)}\n"
        self.write(index, with_index_entries(text, [Entry.of(page, index)]))
        if not self._leads_to(index):
            target = relative_link(root, index)
            self.write(root, with_index_entry(contents, heading, target, kind.description))

    def _leads_to(self, index: str) -> bool:
        """Whether the index of any folder around it links to this one."""
        folder = posixpath.dirname(index)
        above = (posixpath.normpath(f"{outer}/index.md") for outer in PurePosixPath(folder).parents)
        pages = (Page(path, self.text(path) or "", self.layout) for path in above)
        return any({index, folder} & page.linked_paths for page in pages)

    def described(self, page: Page, description: str) -> Page:
        """The page with another description, which its index line follows."""
        index = posixpath.join(posixpath.dirname(page.path), "index.md")
        if (text := self.text(index)) and (old := page.field("description")):
            target = relative_link(index, page.path)
            self.write(index, with_index_description(text, target, old, description))
        return with_field(page, "description", description)
