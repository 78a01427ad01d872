"""A survey that reads only the files that changed since the last one, on every core."""

import os
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from wikigate.checks.lint.context import Context, kept_claims
from wikigate.checks.lint.facts import Facts, inspect_all
from wikigate.checks.lint.folders import ConfinedFolder, WatchedFolder
from wikigate.checks.lint.place import Place
from wikigate.checks.lint.policy import Policy
from wikigate.checks.lint.survey import Survey, Value, shares
from wikigate.wiki.layout import Layout

# By kind and path: the versions of the files that a value came from, and the value.
Memory = dict[tuple[str, str], tuple[list[str | None], Any]]
# Fewer than this are read before a second process could start.
_FILES_PER_WORKER = 400
_MOST_WORKERS = 4


def _inspect(root: Path, layout: Layout, policy: Policy | None, paths: list[str]) -> dict[str, Any]:
    found = inspect_all(paths, Context(ConfinedFolder(root, layout), layout, policy))
    return {path: tuple(facts) for path, facts in found.items()}


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


class IncrementalSurvey(Survey):
    def __init__(self, place: Place) -> None:
        super().__init__(Context(place.snapshot, place.layout, place.policy))
        self._store, self._key = place.store, (place.layout, place.policy)
        self._memory: Memory = self._store.load("files", self._key) or {}
        self._has_learnt = False

    def version(self, path: str) -> str | None:
        if version := self.files.get(path):
            return version
        snapshot = self.wiki.snapshot
        return (snapshot.probe if isinstance(snapshot, WatchedFolder) else snapshot.version)(path)

    def _versions(self, path: str, evidence: Iterable[str]) -> list[str | None]:
        return [self.version(path), *map(self.version, evidence)]

    def load(self, paths: Iterable[str]) -> None:
        missing = []
        for path in (path for path in paths if path not in self.known):
            versions, values = self._memory.get(("facts", path), ([], None))
            if values and versions == self._versions(path, (facts := Facts._make(values)).evidence):
                self.known[path] = facts
            else:
                missing.append(path)
        for path, facts in self._inspected(missing).items():
            self.known[path], self._has_learnt = facts, True
            self._memory["facts", path] = self._versions(path, facts.evidence), tuple(facts)

    def _inspected(self, paths: list[str]) -> dict[str, Facts]:
        workers = min(len(paths) // _FILES_PER_WORKER, _cores(), _MOST_WORKERS) if paths else 0
        if workers > 1 and isinstance(folder := self.wiki.snapshot, WatchedFolder):
            from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

            work = partial(_inspect, folder.root, self.layout, self.wiki.policy)
            own = len(paths) // workers
            # Some sandboxes allow no further process, or no lock between two.
            with (
                suppress(OSError, NotImplementedError, BrokenExecutor),
                ProcessPoolExecutor(workers - 1) as pool,
            ):
                mixed = [path for start in range(workers) for path in paths[start::workers]]
                others = pool.map(work, shares(mixed[own:], workers - 1))
                found = super()._inspected(mixed[:own])
                return found | {p: Facts._make(v) for part in others for p, v in part.items()}
        return super()._inspected(paths)

    def derived(self, kind: str, path: str, work: Callable[[], Value]) -> Value:
        versions, kept = [self.version(path)], self._memory.get((kind, path))
        if kept is None or kept[0] != versions:
            kept = self._memory[kind, path] = versions, work()
            self._has_learnt = True
        value: Value = kept[1]
        return value

    @cached_property
    def overrides(self) -> set[tuple[str, str]]:
        return {
            claim
            for path in self.records
            for claim in self.derived("kept", path, partial(kept_claims, self.wiki.snapshot, path))
        }

    def save(self) -> None:
        """Keeps what it has worked out for the next survey, less what is out of date."""
        if self._has_learnt:
            known = self._memory.items()
            current = {key: kept for key, kept in known if kept[0][0] == self.version(key[1])}
            self._store.save("files", self._key, current)
            self._has_learnt = False
