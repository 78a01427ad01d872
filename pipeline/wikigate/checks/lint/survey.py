"""The wiki as a graph: which files exist, and which one each pointer means."""

import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache
from typing import Any, TypeVar

from wikigate.checks.lint.context import Context
from wikigate.checks.lint.facts import Facts, inspect_all
from wikigate.checks.lint.pointers import Pointer
from wikigate.wiki.layout import name_key
from wikigate.wiki.page import Page
from wikigate.wiki.references import anchors

Value = TypeVar("Value")
_NOTHING = Facts([], [])
_BATCH = 200


def batches(paths: list[str]) -> Iterator[list[str]]:
    return (paths[start : start + _BATCH] for start in range(0, len(paths), _BATCH))


def folded(path: str) -> str:
    """Equal for two paths that are one file on macOS."""
    return unicodedata.normalize("NFC", path).casefold()


@lru_cache(maxsize=4096)
def loose(name: str) -> str:
    """Equal across case, accents and punctuation, which wikilinks are free with."""
    return name_key(name).replace(" ", "")


class Survey:
    """Reads files as they are asked for, and keeps nothing between runs."""

    def __init__(self, wiki: Context) -> None:
        self.wiki, self.layout = wiki, wiki.layout
        self.known: dict[str, Facts] = {}
        self._targets: dict[str, list[list[str]]] = {}
        self._listed: dict[str, set[str]] = {}
        self._derived: dict[tuple[str, str], Any] = {}

    @cached_property
    def files(self) -> dict[str, str]:
        return self.wiki.files

    def is_linted(self, path: str) -> bool:
        return self.layout.is_markdown(path) or self.layout.is_evidence(path)

    @cached_property
    def markdown(self) -> list[str]:
        return sorted(filter(self.layout.is_markdown, self.files))

    @cached_property
    def linted(self) -> list[str]:
        evidence = f"{self.layout.evidence_folder}/"
        return self.markdown + sorted(path for path in self.files if path.startswith(evidence))

    @cached_property
    def pages(self) -> list[str]:
        return [path for path in self.markdown if not f"/{path}".endswith(("/index.md", "/log.md"))]

    def load(self, paths: Iterable[str]) -> None:
        missing = [path for path in paths if path not in self.known]
        self.known |= dict.fromkeys(missing, _NOTHING)
        for batch in batches(missing):
            self.known |= inspect_all(
                batch, Context(self.wiki.snapshot, self.layout, self.wiki.policy)
            )

    def facts(self, path: str) -> Facts:
        if path not in self.known:
            self.load([path])
        return self.known[path]

    def derived(self, kind: str, path: str, work: Callable[[], Value]) -> Value:
        """A plain value that depends on one file alone."""
        if (kind, path) not in self._derived:
            self._derived[kind, path] = work()
        value: Value = self._derived[kind, path]
        return value

    def anchors(self, path: str) -> frozenset[str]:
        """Each in lower case, and again behind a space in its loose form."""

        def work() -> frozenset[str]:
            page = Page.read(self.wiki.snapshot, path, self.layout)
            names = anchors(page) if page else []
            return frozenset([*map(folded, names), *(f" {loose(name)}" for name in names)])

        return self.derived("anchors", path, work)

    @cached_property
    def spellings(self) -> dict[str, str]:
        """Each file's path, by its folded form."""
        return {folded(path): path for path in sorted(self.files, reverse=True)}

    def exists(self, path: str) -> bool:
        """A wrong letter case is a miss on every system, as it is on GitHub."""
        if path in self.files or path == ".":
            return True
        return self.wiki.snapshot.exists(path) and folded(path) not in self.spellings

    def targets(self, path: str) -> list[list[str]]:
        """For each pointer of a file, the files that it can mean."""
        if path not in self._targets:
            files = self.files
            self._targets[path] = [
                [p[2]] if p[1] == "link" and p[2] in files else self.resolve(path, p)
                for p in self.facts(path).pointers
            ]
        return self._targets[path]

    def resolve(self, origin: str, pointer: Pointer) -> list[str]:
        _, kind, target, _ = pointer
        if kind == "wikilink":
            return self._named(origin, target) if target else [origin]
        if kind == "link":
            stem = target.removesuffix(".html")
            index = posixpath.normpath(f"{target}/index.md")
            listed = [path for path in (target, f"{stem}.md", index) if path in self.files]
            if listed or self.exists(target):
                return listed[:1] or [target]
            # Obsidian writes Markdown links, too, by a file's name alone.
            is_bare = posixpath.dirname(target) == posixpath.dirname(origin)
            return (
                self._named(origin, posixpath.basename(target)) if is_bare and self.is_vault else []
            )
        starts = (origin, self.layout.in_wiki("index.md"), f"{self.layout.sources}/.", "", "../.")
        places = (self.layout.resolve(start, target) for start in starts)
        return next(([path] for path in places if path and self.exists(path)), [])

    @cached_property
    def is_vault(self) -> bool:
        return any(map(self.wiki.snapshot.exists, (".obsidian", self.layout.in_wiki(".obsidian"))))

    @cached_property
    def _by_file_name(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in sorted({*self.files, *self.wiki.snapshot.files(self.layout.sources)}):
            if "/." not in f"/{path.removeprefix('../')}":
                found[loose(posixpath.basename(path).removesuffix(".md"))].append(path)
        return found

    @cached_property
    def _by_title(self) -> dict[str, list[str]]:
        self.load(self.pages)
        found = defaultdict(list)
        for path in self.pages:
            for name in set(self.facts(path).names):
                found[name.replace(" ", "")].append(path)
        return found

    def _named(self, origin: str, name: str) -> list[str]:
        """By file name, the nearest and most exact first; failing that, by title or alias."""
        written = name.removesuffix(".md")
        folder, _, stem = written.rpartition("/")
        found = self._by_file_name.get(loose(stem), [])
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(origin), written))
        if folder:
            ending = folded(re.sub(r"^(?:\.{0,2}/)+", "", f"{folder}/"))
            tails = (
                (path, folded(f"/{self.layout.wiki}/{posixpath.dirname(path)}/")) for path in found
            )
            found = [path for path, tail in tails if tail.endswith(f"/{ending}")]
        if len(found) > 1:
            for is_better in (
                self.layout.is_markdown,
                lambda path: path.removesuffix(".md") == beside,
                lambda path: path.removesuffix(".md") == self.layout.in_wiki(written),
                lambda path: posixpath.basename(path).removesuffix(".md") == stem,
            ):
                found = list(filter(is_better, found)) or found
        if not found and folder:
            starts = (self.layout.in_wiki(written), written, f"../{written}", beside)
            found = [path for s in starts for path in (s, f"{s}.md") if self.exists(path)][:1]
        return found or self._by_title.get(loose(name), [])[:1]

    def listed_by(self, index: str) -> set[str]:
        if index not in self._listed:
            targets = self.targets(index) if index in self.files else []
            self._listed[index] = {path for found in targets for path in found}
        return self._listed[index]

    def indexes_above(self, path: str) -> list[str]:
        """The index of the file's folder and of each one around it, the nearest first."""
        folder = path.rpartition("/")[0]
        if ("indexes", folder) not in self._derived:
            parts = folder.split("/") if folder else []
            above = ("/".join([*parts[:depth], "index.md"]) for depth in range(len(parts), -1, -1))
            self._derived["indexes", folder] = [index for index in above if index in self.files]
        indexes: list[str] = self._derived["indexes", folder]
        return indexes

    def is_listed(self, path: str) -> bool:
        return any(path in self.listed_by(i) for i in self.indexes_above(path) if i != path)
