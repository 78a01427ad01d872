"""Which file a link, a wikilink or a path in frontmatter means, and which place in it."""

import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, lru_cache
from urllib.parse import unquote

from wikigate.wiki.layout import Layout, name_key
from wikigate.wiki.page import Page
from wikigate.wiki.references import anchors
from wikigate.wiki.snapshot import Snapshot

# Each page's path with the keys of its title and aliases. Called only if a file name will not do.
Names = Callable[[], Iterable[tuple[str, Iterable[str]]]]


def folded(path: str) -> str:
    """Equal for two paths that are one file on macOS."""
    return unicodedata.normalize("NFC", path).casefold()


@lru_cache(maxsize=4096)
def loose(name: str) -> str:
    """Equal across case, accents and punctuation, which wikilinks are free with."""
    return name_key(name).replace(" ", "")


def file_key(path: str) -> str:
    return loose(posixpath.basename(path).removesuffix(".md"))


def names_of(page: Page) -> tuple[str, ...]:
    return tuple(map(name_key, [page.title, *page.texts("aliases")]))


def anchor_keys(page: Page) -> frozenset[str]:
    """Each in lower case, and again behind a space in its loose form."""
    names = anchors(page)
    return frozenset([*map(folded, names), *(f" {loose(name)}" for name in names)])


def anchor_name(anchor: str) -> str:
    return folded(unquote(anchor)).removeprefix("user-content-")


def is_anchor_among(keys: frozenset[str], anchor: str, in_wikilink: bool) -> bool:
    """A wikilink may name a heading loosely, and behind the headings above it."""
    name = anchor_name(anchor)
    return name in keys or (in_wikilink and f" {loose(name.rpartition('#')[2])}" in keys)


def is_vault(snapshot: Snapshot, layout: Layout) -> bool:
    return any(map(snapshot.exists, (".obsidian", layout.in_wiki(".obsidian"))))


class Targets:
    """Each answer lists the files that can be meant: none, one, or several if it is ambiguous."""

    def __init__(
        self, snapshot: Snapshot, layout: Layout, files: Mapping[str, str], names: Names
    ) -> None:
        self._snapshot, self._layout, self._files, self._names = snapshot, layout, files, names

    @cached_property
    def spellings(self) -> dict[str, str]:
        """Each file's path, by its folded form."""
        return {folded(path): path for path in sorted(self._files, reverse=True)}

    @cached_property
    def is_vault(self) -> bool:
        return is_vault(self._snapshot, self._layout)

    @cached_property
    def by_file_key(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in sorted({*self._files, *self._snapshot.files(self._layout.sources)}):
            if "/." not in f"/{path.removeprefix('../')}":
                found[file_key(path)].append(path)
        return found

    @cached_property
    def _by_title(self) -> dict[str, str]:
        found: dict[str, str] = {}
        for path, names in self._names():
            for name in names:
                found.setdefault(name.replace(" ", ""), path)
        return found

    def exists(self, path: str) -> bool:
        """A wrong letter case is a miss on every system, as it is on GitHub."""
        if path in self._files or path == ".":
            return True
        return self._snapshot.exists(path) and folded(path) not in self.spellings

    def of_link(self, origin: str, path: str) -> list[str]:
        """`path` is where the link leads when it is taken literally."""
        stem, index = path.removesuffix(".html"), posixpath.normpath(f"{path}/index.md")
        listed = [found for found in (path, f"{stem}.md", index) if found in self._files]
        if listed or self.exists(path):
            return listed[:1] or [path]
        # Obsidian writes Markdown links, too, by a file's name alone.
        folder, name = posixpath.split(path)
        is_bare = folder == posixpath.dirname(origin)
        return self.of_wikilink(origin, name) if is_bare and self.is_vault else []

    def of_field(self, origin: str, written: str) -> list[str]:
        """It may start at the page, the wiki, the sources or the repository."""
        layout = self._layout
        starts = (origin, layout.in_wiki("index.md"), f"{layout.sources}/.", "", "../.")
        places = (layout.resolve(start, written) for start in starts)
        return next(([path] for path in places if path and self.exists(path)), [])

    def of_wikilink(self, origin: str, name: str) -> list[str]:
        """By file name, the nearest and most exact first; failing that, by title or alias."""
        if not name:
            return [origin]
        layout, written = self._layout, name.removesuffix(".md")
        folder, _, stem = written.rpartition("/")
        found = self.by_file_key.get(loose(stem), [])
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(origin), written))
        if folder:
            ending = folded(re.sub(r"^(?:\.{0,2}/)+", "", f"{folder}/"))
            tails = ((p, folded(f"/{layout.wiki}/{posixpath.dirname(p)}/")) for p in found)
            found = [path for path, tail in tails if tail.endswith(f"/{ending}")]
        if len(found) > 1:
            for is_better in (
                layout.is_markdown,
                lambda path: path.removesuffix(".md") == beside,
                lambda path: path.removesuffix(".md") == layout.in_wiki(written),
                lambda path: posixpath.basename(path).removesuffix(".md") == stem,
            ):
                found = list(filter(is_better, found)) or found
        if not found and folder:
            starts = (layout.in_wiki(written), written, f"../{written}", beside)
            found = [path for s in starts for path in (s, f"{s}.md") if self.exists(path)][:1]
        if not found and (titled := self._by_title.get(loose(name))):
            return [titled]
        return found
