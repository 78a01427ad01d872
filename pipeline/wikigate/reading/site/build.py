"""Builds the whole site in memory. The same wiki gives the same bytes."""

import os
import posixpath
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files as package_files
from itertools import groupby
from typing import Any

import jinja2

from wikigate.phrases import clipped, counted
from wikigate.reading.health.figures import UNSUPPORTED_RULES, Figure
from wikigate.reading.health.inventory import Inventory
from wikigate.reading.site.addresses import HOME, Addresses, root_from
from wikigate.reading.site.body import Body, Renderer
from wikigate.reading.site.charts import charts
from wikigate.reading.site.finder import Finder, data_script
from wikigate.reading.site.marks import DISPUTED, TROUBLES, Mark, marks_of
from wikigate.reading.site.quotes import Quotes
from wikigate.wiki.page import Page
from wikigate.wiki.snapshot import GitSnapshot

_LISTED_AT_ONCE = 500
File = tuple[str, bytes]


@dataclass(frozen=True)
class OpenChange:
    branch: str
    before: GitSnapshot
    paths: list[str]


@dataclass(frozen=True)
class Entry:
    """A page, index or log as lists show it."""

    address: str
    title: str
    type: str
    description: str
    tags: list[str]
    marks: list[Mark]
    is_page: bool


@cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        auto_reload=False,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    environment.globals["counted"] = counted
    return environment


def build_site(
    inventory: Inventory, figures: list[Figure], name: str, change: OpenChange | None = None
) -> dict[str, bytes]:
    return dict(_Site(inventory, name, change).files(figures))


def _publishable(inventory: Inventory) -> set[str]:
    """A symbolic link could put a whole source, or a token from .git, in a page's place."""
    snapshot, layout = inventory.snapshot, inventory.layout

    def is_regular(path: str) -> bool:
        if isinstance(snapshot, GitSnapshot):
            return snapshot.is_regular_file(path)
        return not os.path.islink(f"{inventory.wiki.home}/{path}")  # noqa: PTH114

    def is_of_the_wiki(path: str) -> bool:
        if path.endswith(".md"):
            return layout.is_markdown(path)
        is_hidden = "/." in f"/{path.removeprefix(layout.in_wiki(''))}"
        return layout.is_evidence(path) or not (is_hidden or layout.is_source(path))

    return {path for path in inventory.files if is_of_the_wiki(path) and is_regular(path)}


class _Site:
    def __init__(self, inventory: Inventory, name: str, change: OpenChange | None) -> None:
        self._inventory, self._layout, self._name, self._change = (
            inventory,
            inventory.layout,
            name,
            change,
        )
        self._publishable = _publishable(inventory)
        markdown = filter(self._layout.is_markdown, sorted(self._publishable))
        self._texts = {
            page.path: page for page in filter(None, map(inventory.context.page, markdown))
        }
        self._addresses = Addresses(inventory.survey, self._publishable)
        unsupported = inventory.paths(*UNSUPPORTED_RULES)
        self._entries = {path: self._entry(page, unsupported) for path, page in self._texts.items()}
        pages = filter(self._layout.is_page, self._texts)
        self._pages = sorted(pages, key=lambda path: self._entries[path].title.casefold())
        self._bodies = self._rendered()
        self._backlinks: dict[str, list[Entry]] = defaultdict(list)
        for path in self._pages:
            for target in self._bodies[path].linked:
                self._backlinks[target].append(self._entries[path])

    def _entry(self, page: Page, unsupported: set[str]) -> Entry:
        is_page = self._layout.is_page(page.path)
        title = page.title
        if title == "index":
            inner = page.path.removeprefix(self._layout.in_wiki(""))
            title = posixpath.basename(posixpath.dirname(inner)) or self._name
        return Entry(
            self._addresses.url(page.path),
            clipped(title, 200),
            page.field("type"),
            clipped(page.field("description"), 240),
            page.texts("tags"),
            [*marks_of(page, unsupported, self._inventory.outdated)] if is_page else [],
            is_page,
        )

    def _rendered(self) -> dict[str, Body]:
        summaries = {
            self._layout.resolve(path, resource) or "": self._entries[path].address
            for path, page in self._texts.items()
            if (resource := page.field("resource"))
        }
        quotes = Quotes(self._inventory, self._publishable, summaries)
        changed = set(self._change.paths if self._change else ())
        return {
            path: Renderer(
                page, self._addresses, quotes, self._new_claims(page) if path in changed else ()
            ).render()
            for path, page in self._texts.items()
        }

    def _new_claims(self, page: Page) -> set[str]:
        old = Page.read(self._change.before, page.path, self._layout) if self._change else None
        return {claim.id for claim in page.claims} - {c.id for c in (old.claims if old else ())}

    def files(self, figures: list[Figure]) -> Iterator[File]:
        pages = [self._entries[path] for path in self._pages]
        yield from self._listing("pages", counted(len(pages), "page"), pages)
        if self._layout.in_wiki("index.md") not in self._texts:
            yield self._html("pages", HOME, self._name, **_part(_parts("pages", pages), 0))
        if self._change:
            changed = [self._entries[path] for path in self._change.paths if path in self._entries]
            title = "Changed pages, with new claims in green"
            yield from self._listing("change", title, [entry for entry in changed if entry.is_page])
        yield from map(self._page, self._texts)
        troubled = [entry for entry in pages if any(mark in TROUBLES for mark in entry.marks)]
        health = {"figures": figures, "charts": charts(self._inventory), "troubled": troubled}
        yield self._html("health", "health.html", "Health", **health)
        yield self._html("search", "search.html", "Search")
        yield self._html("graph", "graph.html", "Graph")
        yield self._graph()
        yield from self._search_index()
        yield from self._addresses.pictures.items()
        for asset in package_files(__package__).joinpath("assets").iterdir():
            yield f"assets/{asset.name}", asset.read_bytes()
        # Without it, GitHub Pages drops files whose names start with an underscore.
        yield ".nojekyll", b""

    def _html(self, template: str, file: str, title: str, **values: Any) -> File:
        branch = self._change.branch if self._change else ""
        frame = {"root": root_from(file), "address": file, "name": self._name, "branch": branch}
        html = _templates().get_template(f"{template}.html").render(frame, title=title, **values)
        return file, html.encode("utf-8", "replace")

    def _page(self, path: str) -> File:
        entry, body, file = self._entries[path], self._bodies[path], self._addresses.file(path)
        folders = path.removeprefix(self._layout.in_wiki("")).split("/")[:-1]
        indexes = (self._layout.in_wiki(*folders[:n], "index.md") for n in range(len(folders) + 1))
        linked = filter(self._backlinks.get, self._pages if file == HOME else ())
        popular = sorted(linked, key=lambda other: -len(self._backlinks[other]))[:12]
        # A description is often the page's own first sentence.
        is_repeated = entry.description.rstrip(".…") in " ".join(body.text[:2000].split())
        return self._html(
            "page",
            file,
            entry.title,
            entry=entry,
            body=body,
            lead="" if is_repeated else entry.description,
            trail=[self._entries[i] for i in indexes if i != path and i in self._entries],
            backlinks=self._backlinks.get(path, []),
            popular=[self._entries[other] for other in popular],
        )

    def _listing(self, stem: str, title: str, entries: list[Entry]) -> Iterator[File]:
        parts = _parts(stem, entries)
        for number, (file, _) in enumerate(parts):
            yield self._html("pages", file, title, **_part(parts, number))

    def _graph(self) -> File:
        numbers = {path: number for number, path in enumerate(self._pages)}
        entries = map(self._entries.__getitem__, self._pages)
        pages = [[e.address, e.title, e.type, int(DISPUTED in e.marks)] for e in entries]
        links = [
            sorted(numbers[target] for target in self._bodies[path].linked if target in numbers)
            for path in self._pages
        ]
        return data_script("graph", {"pages": pages, "links": links})

    def _search_index(self) -> Iterator[File]:
        finder = Finder()
        for path in self._pages:
            entry, aliases = self._entries[path], self._texts[path].texts("aliases")
            marks = [mark.text for mark in entry.marks if mark.tone]
            finder.add(
                [entry.address, entry.title, entry.type, entry.description, *marks],
                " ".join([entry.title, *aliases]),
                " ".join([entry.description, *entry.tags, self._bodies[path].text]),
            )
        return finder.files()


def _parts(stem: str, entries: list[Entry]) -> list[tuple[str, list[Entry]]]:
    """A long list is cut into files, by type and then by title."""
    entries = sorted(entries, key=lambda entry: entry.type)
    starts = enumerate(range(0, len(entries) or 1, _LISTED_AT_ONCE), 1)
    return [
        (f"{stem}-{n}.html" if start else f"{stem}.html", entries[start : start + _LISTED_AT_ONCE])
        for n, start in starts
    ]


def _part(parts: list[tuple[str, list[Entry]]], number: int) -> dict[str, Any]:
    groups = groupby(parts[number][1], lambda entry: entry.type)
    return {
        "groups": [(kind, list(entries)) for kind, entries in groups],
        "parts": [(file, entries[0]) for file, entries in parts if entries],
    }
