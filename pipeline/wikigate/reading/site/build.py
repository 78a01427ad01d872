"""Makes a site's files, one at a time. The same wiki gives the same bytes."""

from collections.abc import Iterator
from dataclasses import dataclass
from importlib.resources import files as package_files
from itertools import groupby
from typing import Any, NamedTuple

from wikigate.checks.lint.citations import stands
from wikigate.checks.lint.pointers import Kind
from wikigate.phrases import counted
from wikigate.reading.health.figures import Figure
from wikigate.reading.health.inventory import Inventory
from wikigate.reading.site.addresses import HOME, Links, root_from
from wikigate.reading.site.body import Renderer
from wikigate.reading.site.charts import charts
from wikigate.reading.site.comments import without_comments
from wikigate.reading.site.finder import Words, data_script, index_files, words_of
from wikigate.reading.site.marks import DISPUTED, TROUBLES
from wikigate.reading.site.markup import framed_svg
from wikigate.reading.site.memory import File, Holds, Memory, key_of
from wikigate.reading.site.outline import Entry, Outline
from wikigate.reading.site.quotes import Quotes
from wikigate.templating import templates
from wikigate.wiki.page import Page
from wikigate.wiki.snapshot import GitSnapshot

_LISTED_AT_ONCE = 500
Made = tuple[str, bytes]


@dataclass(frozen=True)
class OpenChange:
    branch: str
    before: GitSnapshot
    paths: set[str]


class _Rendering(NamedTuple):
    """What only rendering a page shows: the links that it follows, its pictures and its words."""

    asked: list[tuple[Kind, str]]
    pictures: list[str]
    words: Words


class Build:
    def __init__(
        self, inventory: Inventory, name: str, change: OpenChange | None, holds: Holds
    ) -> None:
        self._inventory, self._layout, self._change = inventory, inventory.layout, change
        self._frame = {"name": name, "branch": change.branch if change else ""}
        self._memory = Memory(inventory.wiki.place.store, (self._frame, self._layout), holds)
        self._outline = Outline(inventory, name, self._memory.earlier.get("cards", {}))
        self._addresses = self._outline.addresses
        self._quotes = Quotes(inventory, self._addresses.publishable, self._outline.summaries)
        self._renderings: dict[str, _Rendering] = {}

    def files(self, figures: list[Figure]) -> Iterator[File]:
        outline, memory = self._outline, self._memory
        for path in outline.entries:
            yield from self._page(path)
        for path in sorted({one for known in self._renderings.values() for one in known.pictures}):
            yield from memory.part(path, self._inventory.survey.files[path], self._picture(path))
        yield from self._overviews()
        pages = [outline.entries[path] for path in outline.pages]
        troubled = [entry for entry in pages if any(mark in TROUBLES for mark in entry.marks)]
        health = {
            "figures": figures,
            "charts": charts(self._inventory, pages),
            "troubled": troubled,
        }
        yield self._html("health", "health.html", "Health", **health)
        yield self._html("search", "search.html", "Search")
        yield self._html("graph", "graph.html", "Graph")
        for asset in package_files(__package__).joinpath("assets").iterdir():
            yield f"assets/{asset.name}", asset.read_bytes()
        # Without it, GitHub Pages drops files whose names start with an underscore.
        yield ".nojekyll", b""
        renderings = {path: tuple(known) for path, known in self._renderings.items()}
        memory.notes = {"cards": outline.cards, "renderings": renderings}
        memory.save()

    def _html(self, template: str, file: str, title: str, **values: Any) -> Made:
        place = {"root": root_from(file), "address": file, "title": title}
        page = templates(__package__).get_template(f"{template}.html")
        return file, page.render(self._frame | place | values).encode("utf-8", "replace")

    def _page(self, path: str) -> Iterator[File]:
        outline, file = self._outline, self._addresses.file(path)
        around: dict[str, Any] = {
            "trail": [(entry.address, entry.title) for entry in outline.trail(path)],
            "backlinks": outline.linked_from(path),
            "popular": outline.popular() if file == HOME else [],
            "size": len(outline.pages) if file == HOME else 0,
        }
        if earlier := self._memory.earlier.get("renderings", {}).get(path):
            self._renderings[path] = _Rendering(*earlier)
            if kept := self._memory.kept(path, self._page_key(path, around)):
                yield from kept
                return
        snapshot = self._inventory.snapshot
        written = Page.read(snapshot, path, self._layout) or Page(path, "", self._layout)
        page = without_comments(written, snapshot)
        entry, links = outline.entries[path], Links(self._addresses, path)
        body = Renderer(page, links, self._quotes, self._new_claims(page)).render()
        names = " ".join([entry.title, *page.texts("aliases")])
        text = " ".join([entry.description, *entry.tags, body.text])
        words = words_of(names, text) if entry.is_page else words_of("", "")
        self._renderings[path] = _Rendering(sorted(links.asked), sorted(links.pictures), words)
        # A description is often the page's own first sentence.
        is_repeated = entry.description.rstrip(".…") in " ".join(body.text[:2000].split())
        lead = "" if is_repeated else entry.description
        made = self._html("page", file, entry.title, entry=entry, body=body, lead=lead, **around)
        yield from self._memory.made(path, self._page_key(path, around), [made])

    def _page_key(self, path: str, around: dict[str, Any]) -> str:
        """All that its file is made from."""
        survey, change, published = self._inventory.survey, self._change, self._addresses.published
        facts = survey.known[path]
        return key_of(
            survey.files[path],
            tuple(self._outline.entries[path]),
            around,
            [published(path, kind, target) for kind, target in self._renderings[path].asked],
            [self._quotes.standing(evidence) for evidence in sorted(facts.evidence)],
            [stands(doubt, survey) for doubt in facts.doubts],
            change and (path in change.paths, change.before.version(path)),
        )

    def _new_claims(self, page: Page) -> set[str]:
        if not (self._change and page.path in self._change.paths):
            return set()
        old = Page.read(self._change.before, page.path, self._layout)
        return {claim.id for claim in page.claims} - {c.id for c in (old.claims if old else ())}

    def _picture(self, path: str) -> Iterator[Made]:
        data = self._inventory.snapshot.read(path) or b""
        yield (
            self._addresses.file(path),
            framed_svg(data) if path.lower().endswith(".svg") else data,
        )

    def _overviews(self) -> Iterator[File]:
        outline, memory = self._outline, self._memory
        pages = [outline.entries[path] for path in outline.pages]
        key, parts = key_of(pages), _parts("pages", pages)
        yield from memory.part("lists", key, self._listing(parts, counted(len(pages), "page")))
        if self._layout.in_wiki("index.md") not in outline.entries:
            yield self._html("pages", HOME, self._frame["name"], **_part(parts, 0))
        if self._change:
            changed = [
                outline.entries[p] for p in sorted(self._change.paths & outline.links.keys())
            ]
            title = "Changed pages, with new claims in green"
            yield from self._listing(_parts("change", changed), title)
        yield from memory.part("graph", key_of(key, outline.links), self._graph(pages))
        words = [self._renderings[path].words for path in outline.pages]
        yield from memory.part(
            "search", key_of(key, [w[0] for w in words]), index_files(pages, words)
        )

    def _listing(self, parts: list[tuple[str, list[Entry]]], title: str) -> Iterator[Made]:
        for number, (file, _) in enumerate(parts):
            yield self._html("pages", file, title, **_part(parts, number))

    def _graph(self, pages: list[Entry]) -> Iterator[Made]:
        numbers = {path: number for number, path in enumerate(self._outline.pages)}
        shown = [[e.address, e.title, e.type, int(DISPUTED in e.marks)] for e in pages]
        links = [sorted(map(numbers.__getitem__, found)) for found in self._outline.links.values()]
        yield data_script("graph", {"pages": shown, "links": links})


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
