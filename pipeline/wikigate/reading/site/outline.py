"""The pages of a site as its lists show them, and the links between them."""

import posixpath
from collections import Counter, defaultdict
from typing import NamedTuple

from wikigate.changes.descriptions import has_neutral_description
from wikigate.checks.lint.pointers import pointers_of
from wikigate.phrases import clipped
from wikigate.reading.health.figures import UNSUPPORTED_RULES
from wikigate.reading.health.inventory import Inventory
from wikigate.reading.site.addresses import Addresses
from wikigate.reading.site.comments import without_comments
from wikigate.reading.site.marks import DISPUTED, OUTDATED, UNSUPPORTED, Mark, marks_of
from wikigate.wiki.page import Page
from wikigate.wiki.page_info import PageInfo

# By path: the file's version, its `PageInfo` as stored, the path of its `resource`, and the targets
# that only its comments link to.
Cards = dict[str, tuple[str, str, str, tuple[str, ...]]]
_MOST_POPULAR = 12


class Entry(NamedTuple):
    """A page, index or log."""

    address: str
    title: str
    type: str
    description: str
    tags: tuple[str, ...]
    marks: tuple[Mark, ...]
    is_page: bool


def _lost_targets(written: Page, shown: Page) -> tuple[str, ...]:
    before, after = ({pointer[2] for pointer in pointers_of(page, ())} for page in (written, shown))
    return tuple(sorted(before - after))


class Outline:
    """`pages` are in the order of their titles. `summaries` gives each source's page's address."""

    def __init__(self, inventory: Inventory, name: str, earlier: Cards) -> None:
        self._inventory, self._layout, self._name = inventory, inventory.layout, name
        self.addresses = Addresses(inventory.survey, inventory.wiki.home)
        self.cards = self._cards(earlier)
        self._troubled = {
            DISPUTED: inventory.paths("contradiction"),
            UNSUPPORTED: inventory.paths(*UNSUPPORTED_RULES),
            OUTDATED: {
                path
                for path, facts in inventory.pages.items()
                if not inventory.outdated.isdisjoint(facts.evidence)
            },
        }
        self.entries = {
            path: self._entry(PageInfo.loads(info)) for path, (_, info, *_) in self.cards.items()
        }
        pages = (path for path, entry in self.entries.items() if entry.is_page)
        self.pages = sorted(pages, key=lambda path: self.entries[path].title.casefold())
        self.summaries = {
            resource: self.entries[path].address
            for path, (_, _, resource, _) in self.cards.items()
            if resource
        }
        self.links = {path: self._linked_by(path) for path in self.pages}
        self.backlinks: dict[str, list[str]] = defaultdict(list)
        for path, targets in self.links.items():
            for target in targets:
                self.backlinks[target].append(path)

    def _cards(self, earlier: Cards) -> Cards:
        survey, layout, cards = self._inventory.survey, self._layout, {}
        for path in filter(self.addresses.publishable.__contains__, survey.markdown):
            if path in earlier and earlier[path][0] == survey.files[path]:
                cards[path] = earlier[path]
            elif written := Page.read(self._inventory.snapshot, path, layout):
                page = without_comments(written, self._inventory.snapshot)
                hidden = () if page is written else _lost_targets(written, page)
                resource = page.field("resource") and layout.resolve(path, page.field("resource"))
                cards[path] = survey.files[path], PageInfo.of(page).dumps(), resource or "", hidden
        return cards

    def _entry(self, info: PageInfo) -> Entry:
        path, title = info.path, info.title
        if title == "index":
            inner = path.removeprefix(self._layout.in_wiki(""))
            title = posixpath.basename(posixpath.dirname(inner)) or self._name
        is_page = path in self._inventory.pages
        troubles = [mark for mark, paths in self._troubled.items() if path in paths]
        return Entry(
            self.addresses.url(path),
            clipped(title, 200),
            info.type,
            "" if has_neutral_description(info) else clipped(info.description, 240),
            info.tags,
            tuple(marks_of(info, troubles)) if is_page else (),
            is_page,
        )

    def _linked_by(self, path: str) -> list[str]:
        """The other pages that it links to."""
        survey = self._inventory.survey
        pointers = zip(survey.known[path].pointers, survey.targets(path), strict=True)
        shown = ((p[1], found) for p, found in pointers if p[2] not in self.cards[path][3])
        meant = {found[0] for kind, found in shown if found and kind in ("link", "wikilink")}
        pages = (one for one in meant if one in self.entries and self.entries[one].is_page)
        return sorted(other for other in pages if other != path)

    def trail(self, path: str) -> list[Entry]:
        """The indexes above a file, from the top down."""
        above = reversed(self._inventory.survey.indexes_above(path))
        top = self._layout.in_wiki("")
        return [
            self.entries[i] for i in above if i != path and i in self.entries and i.startswith(top)
        ]

    def linked_from(self, path: str) -> list[tuple[str, str]]:
        """Addresses and titles. A source's summary often has the title of its subject's page."""
        entries = [self.entries[other] for other in self.backlinks.get(path, ())]
        times = Counter(entry.title for entry in entries)
        return [
            (e.address, f"{e.title} ({e.type})" if times[e.title] > 1 and e.type else e.title)
            for e in entries
        ]

    def popular(self) -> list[Entry]:
        """Less the summaries of sources, to which every footnote links."""
        subjects = (path for path in self.pages if not self._layout.is_source(self.cards[path][2]))
        linked = filter(self.backlinks.get, subjects)
        best = sorted(linked, key=lambda path: -len(self.backlinks[path]))[:_MOST_POPULAR]
        return [self.entries[path] for path in best]
