"""The site of a wiki or of an open change, written to a folder or kept current for a preview."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from wikigate.errors import RefusedError, UsageError
from wikigate.forges.git import Repository
from wikigate.reading.health.figures import wiki_figures
from wikigate.reading.health.inventory import Inventory
from wikigate.reading.opening.library import Address, OpenWiki, open_wiki
from wikigate.reading.site.build import Build, OpenChange
from wikigate.reading.site.folder import SiteFolder
from wikigate.reading.site.memory import File, Holds, digest_of
from wikigate.workflows.standing.viewing import open_change
from wikigate.workflows.upkeep.health import background_of

DEFAULT_FOLDER = "_site"


@dataclass(frozen=True)
class Written:
    """`kept` lists files of an earlier build that stay, since someone has edited them."""

    folder: str
    pages: int
    files: int
    kept: list[str]


class Site:
    def __init__(self, address: Address, change: str | None = None, title: str = "") -> None:
        """`change` is an open change's branch or source."""
        self._address, self._change, self._title = address, change, title or address.name
        self._version: object = None
        self._files: dict[str, bytes] = {}
        self._pages = 0
        self._wiki = open_wiki(address)

    def files(self) -> dict[str, bytes]:
        """Held in memory. What has changed since the last call is made again."""
        wiki, change = self._opened()
        version = [wiki.snapshot.version(folder) for folder in self._folders(wiki)]
        if version != self._version:
            old = self._files
            files = self._built(wiki, change, lambda p, d: p in old and digest_of(old[p]) == d)
            self._files = {p: old[p] if isinstance(data, str) else data for p, data in files}
            self._version = version
        return self._files

    def _built(self, wiki: OpenWiki, change: OpenChange | None, holds: Holds) -> Iterator[File]:
        inventory = Inventory(wiki)
        if not inventory.survey.markdown:
            raise RefusedError(f"{wiki.home} has no Markdown pages. Name a wiki with --wiki.")
        figures = wiki_figures(inventory, background_of(inventory))
        inventory.survey.save()
        self._pages = len(inventory.pages)
        return Build(inventory, self._title, change, holds).files(figures)

    def write(self, folder: Path) -> Written:
        for inner in (".git", *filter(None, self._folders(self._wiki))):
            if folder.resolve().is_relative_to(Path(self._wiki.home, inner)):
                raise UsageError(f"{folder} is inside {inner}. Name another folder with --out.")
        destination = SiteFolder(folder)
        files = self._built(*self._opened(), destination.holds)
        ignoring = [(".gitignore", b"*\n")] if folder.name == DEFAULT_FOLDER else []
        count, kept = destination.write(chain(files, ignoring))
        return Written(str(folder), self._pages, count, kept)

    @staticmethod
    def _folders(wiki: OpenWiki) -> list[str]:
        has_sources = not wiki.layout.sources.startswith("..")
        return [wiki.layout.wiki, *[wiki.layout.sources] * has_sources]

    def _opened(self) -> tuple[OpenWiki, OpenChange | None]:
        if self._change is None:
            is_first = self._version is None
            return self._wiki if is_first else open_wiki(self._address, fetch=False), None
        try:
            wiki, change = open_change(self._wiki, self._change)
        except (RefusedError, UsageError) as error:
            raise type(error)(f"{error}\nTo name the site's folder, use --out.") from None
        before, after = map(Repository(Path(wiki.home)).snapshot, (change.fork, change.tip))
        return wiki, OpenChange(change.branch, before, set(after.changed_since(before)))
