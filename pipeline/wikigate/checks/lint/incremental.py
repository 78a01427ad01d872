"""A survey of a folder that reads only the files that changed, on every core."""

import os
import sys
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from wikigate.checks.lint.context import Context
from wikigate.checks.lint.facts import Facts, inspect_all
from wikigate.checks.lint.policy import Policy
from wikigate.checks.lint.store import WatchedFolder, is_settled
from wikigate.checks.lint.survey import Survey, Value, batches
from wikigate.wiki.layout import Layout
from wikigate.wiki.snapshot import FolderSnapshot

# By kind and path: the stamps of the files that a value came from, and the value.
Memory = dict[tuple[str, str], tuple[list[str | None], Any]]
# Fewer than this are read before a second process could start.
_FILES_PER_WORKER = 400
_MOST_WORKERS = 4


def _inspect(root: Path, layout: Layout, policy: Policy | None, paths: list[str]) -> dict[str, Any]:
    found = inspect_all(paths, Context(FolderSnapshot(root), layout, policy))
    return {path: tuple(facts) for path, facts in found.items()}


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


class IncrementalSurvey(Survey):
    def __init__(self, wiki: Context, folder: WatchedFolder, memory: Memory) -> None:
        super().__init__(wiki)
        self._folder, self._old = folder, memory
        self._new: Memory = {}

    def _stamps(self, path: str, evidence: Iterable[str]) -> list[str | None]:
        return [self.files.get(path), *map(self.files.get, evidence)]

    def load(self, paths: Iterable[str]) -> None:
        missing = []
        for path in (path for path in paths if path not in self.known):
            stamps, values = kept = self._old.get(("facts", path), ([], None))
            if values and stamps == self._stamps(path, (facts := Facts._make(values)).evidence):
                self.known[path], self._new["facts", path] = facts, kept
            else:
                missing.append(path)
        for found in self._inspected(missing):
            for path, values in found.items():
                self.known[path] = facts = Facts._make(values)
                self._new["facts", path] = self._stamps(path, facts.evidence), values
        # What is left could not be read, such as a link to nowhere.
        super().load(missing)

    def _inspected(self, paths: list[str]) -> Iterable[dict[str, Any]]:
        work = partial(_inspect, self._folder.root, self.layout, self.wiki.policy)
        workers = min(len(paths) // _FILES_PER_WORKER, _cores(), _MOST_WORKERS)
        if workers > 1:
            from concurrent.futures import ProcessPoolExecutor

            # Some sandboxes allow no further process, or no lock between two.
            with suppress(OSError, NotImplementedError), ProcessPoolExecutor(workers) as pool:
                return list(pool.map(work, batches(paths)))
        return map(work, batches(paths))

    def derived(self, kind: str, path: str, work: Callable[[], Value]) -> Value:
        if (kind, path) not in self._new:
            stamps, kept = [self._folder.probe(path)], self._old.get((kind, path))
            self._new[kind, path] = kept if kept and kept[0] == stamps else (stamps, work())
        value: Value = self._new[kind, path][1]
        return value

    def memory(self, unsettled: set[str | None]) -> Memory:
        if not unsettled:
            return self._new
        return {key: kept for key, kept in self._new.items() if unsettled.isdisjoint(kept[0])}


def unsettled_stamps(folder: WatchedFolder, started: int) -> set[str | None]:
    seen: list[Mapping[str, str | None]] = [folder.probes, *folder.listings.values()]
    return {stamp for files in seen for stamp in files.values() if not is_settled(stamp, started)}
