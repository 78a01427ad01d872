"""Where every source and change stands. All of it is derived from what git holds."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import count, takewhile
from typing import Any, Literal

import pygit2
import yaml

from wikigate.changes.record import BRANCH_PREFIX, Record, name_of, read_record
from wikigate.contract.yaml_text import read_yaml
from wikigate.errors import RefusedError, UsageError
from wikigate.forges.state import Event, Span
from wikigate.sources.files import is_litter, is_utf8
from wikigate.sources.registry import suffix_of
from wikigate.wiki.layout import short_hash, slugify
from wikigate.wiki.page import Page
from wikigate.wiki.snapshot import GitSnapshot, read_text
from wikigate.workflows.standing.branches import Change, branch_names, read_change
from wikigate.workflows.standing.workspace import Workspace

BASELINE_PATH = "schema/baseline.yaml"
ATTEMPTS_BEFORE_PARKING = 3

Standing = Literal[
    "pending", "changed", "moved", "removed", "open", "ingested", "rejected", "failed",
    "unreadable", "copy", "baseline", "excluded",
]  # fmt: skip
NEEDS_WORK: tuple[Standing, ...] = ("pending", "changed", "moved", "removed")
Version = tuple[str, str]


@dataclass(frozen=True)
class SourceState:
    """`detail` is the old path of a moved source, the branch of an open one, or else the reason."""

    path: str
    blob: str
    state: Standing
    detail: str = ""


def spans_of(record: Record) -> tuple[Span, ...]:
    if record.workflow == "promote":
        # It cites sources, but neither ingests them nor, when rejected, sets them aside.
        return ()
    fields = set(Span.model_fields)
    return tuple(Span(**entry.model_dump(include=fields)) for entry in record.sources)


def gaps(spans: Iterable[Span], total_lines: int) -> list[tuple[int, int]]:
    """The first and last line of each stretch that no span covers."""
    found, position = [], 2
    for first, last in sorted(span.lines for span in spans):
        if first > position:
            found.append((position, first - 1))
        position = max(position, last + 1)
    return [*found, (position, total_lines)] if position <= total_lines else found


def _cover(spans: list[Span]) -> bool:
    return bool(spans) and not gaps(spans, spans[-1].total_lines)


def _by_version(spans: Iterable[Span]) -> dict[Version, list[Span]]:
    found = defaultdict(list)
    for span in spans:
        found[span.path, span.blob].append(span)
    return found


class Ledger:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._snapshot, self._layout = workspace.snapshot, workspace.layout
        self.events = workspace.state.events()
        self.unreadable_branches: dict[str, str] = {}

    @cached_property
    def _files(self) -> dict[str, str]:
        return self._snapshot.files(self._layout.sources)

    @cached_property
    def blobs(self) -> dict[str, str]:
        files = self._files
        return {path: blob for path, blob in files.items() if not is_litter(path) and is_utf8(path)}

    @property
    def misnamed(self) -> list[str]:
        """A warning for each source whose name no page or record could hold."""
        return [
            f"{path.encode(errors='replace').decode()} has a name that is not UTF-8. Rename it."
            for path in self._files
            if not is_utf8(path)
        ]

    @cached_property
    def evidenced(self) -> dict[str, str]:
        """For each source that has evidence in the wiki, the blob that it was made from."""

        def header_blob(path: str) -> str:
            return (read_text(self._snapshot, path) or "").partition("\n")[0].strip()[-40:]

        files = self._snapshot.files(self._layout.evidence_folder)
        found = self.workspace.cache.facts("evidence", files, header_blob)
        return {self._layout.source_of(path): blob for path, blob in found.items()}

    @cached_property
    def merged(self) -> dict[str, dict[str, Any]]:
        """By record path: its name, the spans that it covers and the versions that it undoes."""
        files = self._snapshot.files(self._layout.records_folder)
        records = {path: blob for path, blob in files.items() if path.endswith(".yaml")}
        return self.workspace.cache.facts(
            "record-summary", records, lambda p: _summary(self._snapshot, p)
        )

    @cached_property
    def _merged_spans(self) -> dict[Version, list[Span]]:
        return _by_version(
            Span(**span) for found in self.merged.values() for span in found["spans"]
        )

    def covered(self, path: str, blob: str) -> list[Span]:
        """What the base branch holds of this version. Evidence without any record counts whole."""
        if self.evidenced.get(path) != blob:
            return []
        return self._merged_spans.get((path, blob)) or [Span(path=path, blob=blob)]

    def is_ingested(self, path: str, blob: str) -> bool:
        return _cover(self.covered(path, blob))

    @cached_property
    def _reverted(self) -> list[dict[str, Any]]:
        """Records that left the base branch while a source that now lacks one was there."""
        repository, folder = self.workspace.repository, self._layout.records_folder
        waiting = {
            path: blob for path, blob in self.blobs.items() if not self.is_ingested(path, blob)
        }
        commit, found = repository.git[self.workspace.base].peel(pygit2.Commit), []
        while waiting and commit.parent_ids and commit.parent_ids[0] in repository.git:
            newer, older = repository.snapshot(commit.id), repository.snapshot(commit.parent_ids[0])
            if newer.version(folder) != older.version(folder) and newer.size(folder) <= older.size(
                folder
            ):
                gone = (
                    path for path in newer.changed_since(older, folder) if not newer.exists(path)
                )
                found += [_summary(older, path) for path in gone]
            for path in newer.changed_since(older, self._layout.sources):
                waiting.pop(path, None)
            commit = commit.parents[0]
        return found

    @cached_property
    def closed_names(self) -> set[str]:
        decided = (
            event.change for event in self.events if event.kind in ("rejected", "superseded")
        )
        return {*decided, *(found["name"] for found in [*self.merged.values(), *self._reverted])}

    @cached_property
    def _unmerged(self) -> list[Change]:
        changes = []
        for name in branch_names(self.workspace):
            try:
                changes += [] if name in self.closed_names else [read_change(self.workspace, name)]
            except RefusedError as refusal:
                self.unreadable_branches[BRANCH_PREFIX + name] = str(refusal)
        return sorted(
            changes,
            key=lambda change: (change.record.created, change.record.source_paths, change.branch),
        )

    @cached_property
    def superseded(self) -> list[tuple[Change, str]]:
        reasons = ((change, self._why_superseded(change)) for change in self._unmerged)
        return [(change, reason) for change, reason in reasons if reason]

    @cached_property
    def open_changes(self) -> list[Change]:
        overtaken = {change.branch for change, _ in self.superseded}
        return [change for change in self._unmerged if change.branch not in overtaken]

    def _why_superseded(self, change: Change) -> str:
        fork = self.workspace.repository.snapshot(change.fork)
        is_behind = self.workspace.repository.contains(self.workspace.base, change.fork)
        for entry in change.record.sources if is_behind else ():
            now = self._snapshot.version(entry.path) or ""
            travels = not now and not fork.exists(entry.path)
            if now != entry.blob and not travels:
                return f"{entry.path} has {'changed' if now else 'gone'} since"
            if entry.moved_from and self.evidenced.get(entry.moved_from) != entry.blob:
                return f"{entry.moved_from} has been dealt with since"
        for undoing in change.record.undoes if is_behind else ():
            if self.evidenced.get(undoing.source) != undoing.blob:
                return f"{undoing.source} has been moved, corrected or withdrawn since"
        operation = change.record.operation
        for path in operation.paths if operation and is_behind else ():
            was, page = (Page.read(side, path, self._layout) for side in (fork, self._snapshot))
            if was and (page is None or page.is_retired > was.is_retired):
                return f"{path} has been moved or retired since"
        is_done = (
            self.is_ingested(entry.path, entry.blob)
            if entry.blob
            else entry.path not in self.evidenced
            for entry in change.record.sources
        )
        if change.record.workflow == "ingest" and all(is_done):
            return "another change has covered the same ground"
        return ""

    def proposed(self, path: str, blob: str) -> list[Span]:
        return self._open_spans.get((path, blob), [])

    @cached_property
    def _open_spans(self) -> dict[Version, list[Span]]:
        return _by_version(span for change in self.open_changes for span in spans_of(change.record))

    @cached_property
    def _open_branches(self) -> dict[Version, str]:
        changes = reversed(self.open_changes)
        return {
            (e.path, e.blob): change.branch for change in changes for e in change.record.sources
        }

    @cached_property
    def _rejections(self) -> dict[Version, list[tuple[Span, str]]]:
        found = [
            (
                span,
                f"rejected by {event.by or 'a reviewer'}"
                + f": {event.reason}" * bool(event.reason),
            )
            for event in self.events
            if event.kind == "rejected"
            for span in event.sources
        ]
        found += [
            (Span(**s), "its change was reverted") for r in self._reverted for s in r["spans"]
        ]
        for path, blob in (pair for record in self.merged.values() for pair in record["undoes"]):
            if path not in self.evidenced:
                found.append((Span(path=path, blob=blob), "its change was undone"))
        rejections = defaultdict(list)
        for span, reason in found:
            rejections[span.path, span.blob].append((span, reason))
        return rejections

    def rejected(self, path: str, blob: str) -> list[Span]:
        return [span for span, _ in self._rejections.get((path, blob), [])]

    @cached_property
    def _failures(self) -> dict[Version, list[Event]]:
        found = defaultdict(list)
        for event in (event for event in self.events if event.kind in ("failed", "unreadable")):
            found[event.sources[0].path, event.sources[0].blob].append(event)
        return found

    def state_of(self, path: str, blob: str) -> SourceState:
        """Of one version, in the base branch or not. Moves and copies are left to `sources`."""
        version, spans = (path, blob), self.covered(path, blob)
        failures = self._failures.get(version, [])
        if _cover(spans):
            return SourceState(path, blob, "ingested")
        if _cover(spans := spans + self.proposed(*version)):
            return SourceState(path, blob, "open", self._open_branches[version])
        if _cover(spans + self.rejected(*version)):
            return SourceState(path, blob, "rejected", self._rejections[version][-1][1])
        if failures and failures[-1].kind == "unreadable":
            return SourceState(path, blob, "unreadable", failures[-1].reason)
        if len(failures) >= ATTEMPTS_BEFORE_PARKING:
            return SourceState(path, blob, "failed", failures[-1].reason)
        is_changed = self.evidenced.get(path, blob) != blob
        state: Standing = "removed" if not blob else "changed" if is_changed else "pending"
        return SourceState(path, blob, state, failures[-1].reason if failures else "")

    @cached_property
    def sources(self) -> list[SourceState]:
        baseline = self._baseline()
        gone = {path: blob for path, blob in self.evidenced.items() if path not in self.blobs}
        states = [self.state_of(path, blob) for path, blob in sorted(self.blobs.items())]
        originals = {
            (state.blob, suffix_of(state.path)): state.path
            for state in states
            if state.state in ("ingested", "open", "rejected")
        }
        moves = {
            (blob, suffix_of(path)): path
            for path, blob in gone.items()
            if self.is_ingested(path, blob)
        }
        found = []
        for state in states:
            content = state.blob, suffix_of(state.path)
            if state.path not in self.evidenced and (old := moves.pop(content, None)):
                del gone[old]
                if state.state == "pending":
                    state = SourceState(state.path, state.blob, "moved", old)
            elif state.state in NEEDS_WORK and self.workspace.contract.excludes(state.path):
                state = SourceState(state.path, state.blob, "excluded")
            elif state.state == "pending" and baseline.get(state.path) == state.blob:
                state = SourceState(state.path, state.blob, "baseline", "there before wikigate")
            elif state.state == "pending" and originals.get(content, state.path) != state.path:
                state = SourceState(state.path, state.blob, "copy", f"of {originals[content]}")
            originals.setdefault(content, state.path)
            found.append(state)
        return found + [self.state_of(path, "") for path in sorted(gone)]

    def _baseline(self) -> dict[str, str]:
        with suppress(yaml.YAMLError):
            found = read_yaml(read_text(self._snapshot, BASELINE_PATH) or "") or {}
            if isinstance(found, dict):
                return found
        raise UsageError(
            f"{BASELINE_PATH} should hold `path: blob id` lines. Restore or delete it."
        )

    def unused_name(self, source: str, *identity: object) -> str:
        """The same for the same work, so that two workers cannot open it twice."""
        return next(name for name in self._names(source, identity) if name not in self.closed_names)

    def is_in_force(self, source: str, *identity: object) -> bool:
        """Whether this same work has merged, and has not been undone since."""
        undone = {name for found in self.merged.values() for name in found["undone"]}
        names = takewhile(self.closed_names.__contains__, self._names(source, identity))
        return not ({found["name"] for found in self.merged.values()} - undone).isdisjoint(names)

    def _names(self, source: str, identity: tuple[object, ...]) -> Iterator[str]:
        stem = slugify(source.rpartition("/")[2].rpartition(".")[0] or source)[:40].strip("-")
        return (f"{stem}-{short_hash(source, *identity, attempt)}" for attempt in count())


def _summary(snapshot: GitSnapshot, path: str) -> dict[str, Any]:
    record = read_record(snapshot, path)
    return {
        "name": record.name,
        "spans": [span.model_dump(mode="json") for span in spans_of(record)],
        "undone": [name_of(undoing.record) for undoing in record.undoes],
        "undoes": [(undoing.source, undoing.blob) for undoing in record.undoes],
    }
