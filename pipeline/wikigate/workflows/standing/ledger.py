"""Where every source stands. All of it is derived from what git holds."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import yaml

from wikigate.contract.yaml_text import read_yaml
from wikigate.errors import UsageError
from wikigate.forges.state import Event, Span
from wikigate.sources.files import is_litter, is_utf8
from wikigate.sources.registry import suffix_of
from wikigate.wiki.snapshot import read_text
from wikigate.workflows.standing.changes import Changes
from wikigate.workflows.standing.history import History
from wikigate.workflows.standing.spans import Version, by_version, cover_all, spans_of
from wikigate.workflows.standing.workspace import Workspace

BASELINE_PATH = "schema/baseline.yaml"
ATTEMPTS_BEFORE_PARKING = 3

Standing = Literal[
    "pending", "changed", "moved", "removed", "open", "ingested", "rejected", "failed",
    "unreadable", "copy", "baseline", "excluded",
]  # fmt: skip
NEEDS_WORK: tuple[Standing, ...] = ("pending", "changed", "moved", "removed")


@dataclass(frozen=True)
class SourceState:
    """`detail` is the old path of a moved source, the branch of an open one, or else the reason."""

    path: str
    blob: str
    state: Standing
    detail: str = ""


class Ledger:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._snapshot, self._layout = workspace.snapshot, workspace.layout
        self.events, self.history = workspace.state.events(), History(workspace)
        self.changes = Changes(workspace, self.history, self.events)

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

    def proposed(self, path: str, blob: str) -> list[Span]:
        return self._open_spans.get((path, blob), [])

    @cached_property
    def _open_spans(self) -> dict[Version, list[Span]]:
        return by_version(span for change in self.changes.open for span in spans_of(change.record))

    @cached_property
    def _open_branches(self) -> dict[Version, str]:
        changes = reversed(self.changes.open)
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
        reverted = (span for record in self.history.reverted for span in record.spans)
        found += [(span, "its change was reverted") for span in reverted]
        for _, path, blob in self.history.undoings:
            if path not in self.history.evidenced:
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
        if self.history.is_ingested(path, blob):
            return SourceState(path, blob, "ingested")
        version, spans = (path, blob), self.history.covered(path, blob)
        failures = self._failures.get(version, [])
        if cover_all(spans := spans + self.proposed(*version)):
            return SourceState(path, blob, "open", self._open_branches[version])
        if cover_all(spans + self.rejected(*version)):
            return SourceState(path, blob, "rejected", self._rejections[version][-1][1])
        if failures and failures[-1].kind == "unreadable":
            return SourceState(path, blob, "unreadable", failures[-1].reason)
        if len(failures) >= ATTEMPTS_BEFORE_PARKING:
            return SourceState(path, blob, "failed", failures[-1].reason)
        is_changed = self.history.evidenced.get(path, blob) != blob
        state: Standing = "removed" if not blob else "changed" if is_changed else "pending"
        return SourceState(path, blob, state, failures[-1].reason if failures else "")

    @cached_property
    def sources(self) -> list[SourceState]:
        baseline = self._baseline()
        gone = {
            path: blob for path, blob in self.history.evidenced.items() if path not in self.blobs
        }
        states = [self.state_of(path, blob) for path, blob in sorted(self.blobs.items())]
        originals = {
            (state.blob, suffix_of(state.path)): state.path
            for state in states
            if state.state in ("ingested", "open", "rejected")
        }
        moves = {
            (blob, suffix_of(path)): path
            for path, blob in gone.items()
            if self.history.is_ingested(path, blob)
        }
        found = []
        for state in states:
            content = state.blob, suffix_of(state.path)
            if state.path not in self.history.evidenced and (old := moves.pop(content, None)):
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
