"""Which changes are open, which are done with, and what a new one is called."""

from collections.abc import Iterator
from functools import cached_property
from itertools import count, takewhile

from wikigate.changes.record import BRANCH_PREFIX, name_of
from wikigate.errors import RefusedError
from wikigate.forges.state import Event
from wikigate.wiki.layout import short_hash, slugify
from wikigate.workflows.standing.branches import Change, branch_names, read_change
from wikigate.workflows.standing.history import History
from wikigate.workflows.standing.superseding import why_superseded
from wikigate.workflows.standing.workspace import Workspace


class Changes:
    def __init__(self, workspace: Workspace, history: History, events: list[Event]) -> None:
        self._workspace, self._history, self._events = workspace, history, events
        self.unreadable: dict[str, str] = {}

    @cached_property
    def closed_names(self) -> set[str]:
        decided = (
            event.change for event in self._events if event.kind in ("rejected", "superseded")
        )
        return {
            *decided,
            *self._history.merged_names,
            *(record.name for record in self._history.reverted),
        }

    @cached_property
    def _unmerged(self) -> list[Change]:
        changes = []
        for name in branch_names(self._workspace):
            try:
                changes += [] if name in self.closed_names else [read_change(self._workspace, name)]
            except RefusedError as refusal:
                self.unreadable[BRANCH_PREFIX + name] = str(refusal)
        return sorted(
            changes,
            key=lambda change: (change.record.created, change.record.source_paths, change.branch),
        )

    @cached_property
    def superseded(self) -> list[tuple[Change, str]]:
        return [
            (change, reason)
            for change in self._unmerged
            if (reason := why_superseded(self._workspace, change, self._history))
        ]

    @cached_property
    def open(self) -> list[Change]:
        overtaken = {change.branch for change, _ in self.superseded}
        return [change for change in self._unmerged if change.branch not in overtaken]

    def unused_name(self, source: str, *identity: object) -> str:
        """The same for the same work, so that two workers cannot open it twice."""
        taken = self.closed_names | {change.record.name for change, _ in self.superseded}
        return next(name for name in self._names(source, identity) if name not in taken)

    def is_in_force(self, source: str, *identity: object) -> bool:
        """Whether this same work has merged, and has not been undone since."""
        undone = {name_of(record_id) for record_id, *_ in self._history.undoings}
        names = takewhile(self.closed_names.__contains__, self._names(source, identity))
        return not (self._history.merged_names - undone).isdisjoint(names)

    def _names(self, source: str, identity: tuple[object, ...]) -> Iterator[str]:
        stem = slugify(source.rpartition("/")[2].rpartition(".")[0] or source)[:40].strip("-")
        return (f"{stem}-{short_hash(source, *identity, attempt)}" for attempt in count())
