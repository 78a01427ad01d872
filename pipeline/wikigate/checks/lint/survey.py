"""The wiki as a graph: which files exist, and which one each pointer means."""

import weakref
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from math import ceil
from typing import Any, TypeVar

from wikigate.checks.lint.context import Context
from wikigate.checks.lint.facts import Facts, inspect_all
from wikigate.checks.lint.pointers import Pointer
from wikigate.wiki.page import Page
from wikigate.wiki.targets import Targets, anchor_keys

Value = TypeVar("Value")
# The claims of this many files are held in memory at once.
_LARGEST_SHARE = 2500


def shares(paths: list[str], workers: int = 1) -> Iterator[list[str]]:
    """Equal runs of the paths, as many for each worker."""
    turns = ceil(len(paths) / (workers * _LARGEST_SHARE)) or 1
    size = ceil(len(paths) / (workers * turns)) or 1
    return (paths[start : start + size] for start in range(0, len(paths), size))


class Survey:
    """Reads files as they are asked for, and keeps nothing between runs."""

    def __init__(self, wiki: Context) -> None:
        self.wiki, self.layout = wiki, wiki.layout
        self.known: dict[str, Facts] = {}
        self._targets: dict[str, list[list[str]]] = {}
        self._resolved: dict[tuple[str, str, str], list[str]] = {}
        self._listed: dict[str, set[str]] = {}
        self._indexes: dict[str, list[str]] = {}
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
    def evidence(self) -> list[str]:
        return self._below(self.layout.evidence_folder)

    @cached_property
    def records(self) -> list[str]:
        return self._below(self.layout.records_folder)

    def _below(self, folder: str) -> list[str]:
        prefix = f"{folder}/"
        return sorted(path for path in self.files if path.startswith(prefix))

    @cached_property
    def linted(self) -> list[str]:
        return self.markdown + self.evidence

    @cached_property
    def pages(self) -> list[str]:
        return [path for path in self.markdown if not f"/{path}".endswith(("/index.md", "/log.md"))]

    def load(self, paths: Iterable[str]) -> None:
        self.known |= self._inspected([path for path in paths if path not in self.known])

    def _inspected(self, paths: list[str]) -> dict[str, Facts]:
        return dict(
            found for part in shares(paths) for found in inspect_all(part, self.wiki).items()
        )

    @cached_property
    def overrides(self) -> set[tuple[str, str]]:
        return self.wiki.overrides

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
        def work() -> frozenset[str]:
            page = Page.read(self.wiki.snapshot, path, self.layout)
            return anchor_keys(page) if page else frozenset()

        return self.derived("anchors", path, work)

    @cached_property
    def finder(self) -> Targets:
        # In a cycle, each change's survey of the whole wiki would wait for the garbage collector.
        survey = weakref.proxy(self)

        def names() -> Iterator[tuple[str, tuple[str, ...]]]:
            survey.load(survey.pages)
            return ((path, survey.known[path].names) for path in survey.pages)

        return Targets(self.wiki.snapshot, self.layout, self.files, names)

    def targets(self, path: str) -> list[list[str]]:
        """For each pointer of a file, the files that it can mean."""
        if path not in self._targets:
            self._targets[path] = [self.resolve(path, p) for p in self.facts(path).pointers]
        return self._targets[path]

    def resolve(self, origin: str, pointer: Pointer) -> list[str]:
        _, kind, target, _ = pointer
        if kind == "link" and target in self.files:
            return [target]
        # The pages of a folder mean the same by a name, unless it is empty and means themselves.
        key = origin.rpartition("/")[0] if target else origin, kind, target
        if key not in self._resolved:
            finder = self.finder
            find = {"wikilink": finder.of_wikilink, "link": finder.of_link}.get(
                kind, finder.of_field
            )
            self._resolved[key] = find(origin, target)
        return self._resolved[key]

    def listed_by(self, index: str) -> set[str]:
        if index not in self._listed:
            targets = self.targets(index) if index in self.files else []
            self._listed[index] = {path for found in targets for path in found}
        return self._listed[index]

    def indexes_above(self, path: str) -> list[str]:
        """The index of the file's folder and of each one around it, the nearest first."""
        folder = path.rpartition("/")[0]
        if folder not in self._indexes:
            parts = folder.split("/") if folder else []
            above = ("/".join([*parts[:depth], "index.md"]) for depth in range(len(parts), -1, -1))
            self._indexes[folder] = [index for index in above if index in self.files]
        return self._indexes[folder]

    def is_listed(self, path: str) -> bool:
        return any(path in self.listed_by(i) for i in self.indexes_above(path) if i != path)
