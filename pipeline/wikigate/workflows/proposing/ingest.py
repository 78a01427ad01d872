"""The main job: a checked change for each source that needs one."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from wikigate.changes.apply import apply
from wikigate.changes.draft import Draft
from wikigate.changes.record import Record, SourceEntry, Usage
from wikigate.errors import RefusedError, WikigateError
from wikigate.forges.state import Event, Span
from wikigate.planning.choice import Models
from wikigate.planning.grouping import exceeded_limit
from wikigate.planning.model import BadReplyError
from wikigate.sources.evidence import Evidence
from wikigate.workflows.audit.hubs import with_audit
from wikigate.workflows.proposing.branching import new_record, open_branches, prepare
from wikigate.workflows.proposing.naming import NamedSource, Namer
from wikigate.workflows.proposing.preparing import (
    Piece,
    evidence_of,
    moved_piece,
    planned_pieces,
    replies_for,
)
from wikigate.workflows.proposing.result import Failure, Proposed
from wikigate.workflows.standing.ledger import NEEDS_WORK, Ledger, SourceState
from wikigate.workflows.standing.uncommitted import uncommitted_warnings
from wikigate.workflows.standing.workspace import Workspace

progress = logging.getLogger(__name__)
_OUTAGES_BEFORE_STOPPING = 3


@dataclass(frozen=True)
class IngestOptions:
    """`capacity` caps the open changes; `shard` is (index, count) among parallel workers."""

    model: str | None = None
    dry_run: bool = False
    batch: bool = False
    retry: bool = False
    capacity: int | None = None
    shard: tuple[int, int] = (0, 1)


def ingest(workspace: Workspace, names: Sequence[Path], options: IngestOptions) -> Proposed:
    return _Run(workspace, options).run(names)


def due_sources(ledger: Ledger, retry: bool) -> list[SourceState]:
    """An unreadable source costs nothing to try again, and a reader may have been installed."""
    due = (*NEEDS_WORK, "unreadable", *(("failed",) if retry else ()))
    return [state for state in ledger.sources if state.state in due]


class _Run:
    def __init__(self, workspace: Workspace, options: IngestOptions) -> None:
        self._workspace, self._options, self._ledger = workspace, options, Ledger(workspace)
        # Chosen on first use: with nothing to plan, no model need be configured.
        self._models = cache(lambda: Models.chosen(options.model))
        self._result = Proposed()
        self._batch: list[Piece] = []
        # The wiki with the batch applied, but for the pieces that are still unseen.
        self._seen = workspace.snapshot
        self._unseen: list[Piece] = []

    def run(self, names: Sequence[Path]) -> Proposed:
        jobs, outages = self._named(names) if names else self._due(), 0
        for position, (source, state) in enumerate(jobs):
            if self._is_full() or outages == _OUTAGES_BEFORE_STOPPING:
                why = "the model keeps failing" if outages else "limits.open_changes is reached"
                self._result.warnings.append(f"{len(jobs) - position} more must wait: {why}.")
                break
            progress.info("[%d/%d] %s", position + 1, len(jobs), source.path)
            outages = 0 if self._process(source, state, again=bool(names)) else outages + 1
        self._flush()
        return self._result

    def _due(self) -> list[tuple[NamedSource, SourceState]]:
        self._result.warnings += uncommitted_warnings(self._workspace) + self._ledger.misnamed
        due = due_sources(self._ledger, self._options.retry)
        stalled = (s for s in self._ledger.sources if s.state in ("open", "rejected", "failed"))
        taken = set(due)
        self._result.skipped += [state for state in stalled if state not in taken]
        index, workers = self._options.shard
        share = due[len(due) * index // workers : len(due) * (index + 1) // workers]
        return [(NamedSource(state.path, state.blob), state) for state in share]

    def _named(self, names: Sequence[Path]) -> list[tuple[NamedSource, SourceState]]:
        namer, jobs = Namer(self._ledger), {}
        states = {state.path: state for state in self._ledger.sources}
        for file, inner in namer.expand(names):
            try:
                source = namer.identify(file, inner)
            except RefusedError as refusal:
                self._result.failures.append(Failure(str(file), str(refusal), refusal.exit_code))
                continue
            state = states.get(source.path) if source.data is None else None
            state = state or self._ledger.state_of(source.path, source.blob)
            if state.state in ("ingested", "open", "copy"):
                self._result.skipped.append(state)
            else:
                jobs[source.path] = source, state
        return list(jobs.values())

    def _is_full(self) -> bool:
        opened = len(self._ledger.changes.open) + len(self._result.changes)
        return self._options.capacity is not None and opened >= self._options.capacity

    def _process(self, source: NamedSource, state: SourceState, again: bool) -> bool:
        """False if the trouble lies with the model's service rather than with this source."""
        if not source.blob:
            self._collect([Piece(SourceEntry(path=source.path))])
            return True
        if state.state == "moved":
            self._collect([moved_piece(self._workspace, source, state.detail)])
            return True
        try:
            evidence = evidence_of(self._workspace, source)
        except RefusedError as refusal:
            if state.state == "unreadable" and not again:
                self._result.skipped.append(state)
            else:
                self._fail(source, refusal, "" if state.state == "unreadable" else "unreadable")
            return True
        if source.path not in self._ledger.history.evidenced:
            self._models()
        try:
            pieces = planned_pieces(
                self._ledger, self._draft(), source, evidence, self._models, again
            )
        except WikigateError as error:
            is_sources_fault = isinstance(error, BadReplyError | RefusedError)
            self._fail(source, error, "failed" if is_sources_fault else "")
            return is_sources_fault
        self._collect(pieces)
        return True

    def _draft(self) -> Draft:
        """In a batch, each source sees the pages that the earlier ones wrote."""
        workspace = self._workspace
        if self._unseen:
            record, evidence = self._record(self._unseen), _evidence(self._unseen)
            edits = apply(workspace.catalog(self._seen), workspace.contract, record, evidence).edits
            self._seen, self._unseen = workspace.repository.edited(self._seen, edits), []
        return workspace.draft(self._seen)

    def _collect(self, pieces: list[Piece]) -> None:
        if not self._options.batch or len(pieces) > 1:
            self._propose([[piece] for piece in pieces])
            return
        plans = [piece.entry.plan for piece in self._batch + pieces if piece.entry.plan]
        if exceeded_limit(plans, _usage(self._batch + pieces), self._workspace.contract):
            self._flush()
        self._batch += pieces
        self._unseen += pieces

    def _flush(self) -> None:
        batch, self._batch = self._batch, []
        self._seen, self._unseen = self._workspace.snapshot, []
        self._propose([batch] if batch else [])

    def _propose(self, changes: list[list[Piece]]) -> None:
        """All of the changes, or none."""
        try:
            proposals = [
                prepare(
                    self._workspace, self._audited(pieces), _evidence(pieces), _travelling(pieces)
                )
                for pieces in changes
            ]
        except RefusedError as refusal:
            pieces = {piece.entry.path: piece for pieces in changes for piece in pieces}
            if len(pieces) > 1:
                self._propose_singly(list(pieces.values()))
            else:
                path, piece = pieces.popitem()
                self._forget_replies([piece])
                self._fail(NamedSource(path, piece.entry.blob, piece.data), refusal, "failed")
            return
        if not self._options.dry_run:
            open_branches(self._workspace, proposals)
        self._forget_replies([piece for pieces in changes for piece in pieces])
        self._result.changes += [proposal.report for proposal in proposals]

    def _forget_replies(self, pieces: list[Piece]) -> None:
        """Only once they have served, so that a run which dies first is not paid for twice."""
        for piece in pieces if not self._options.dry_run else ():
            replies_for(self._workspace, piece.entry.path, piece.entry.blob).forget()

    def _propose_singly(self, pieces: list[Piece]) -> None:
        for piece in pieces:
            self._propose([[piece]])

    def _audited(self, pieces: list[Piece]) -> Record:
        return with_audit(self._workspace, self._record(pieces), _evidence(pieces), self._models)

    def _record(self, pieces: list[Piece]) -> Record:
        entries = tuple(piece.entry for piece in pieces)
        identity = [
            (e.path, e.blob, e.lines, self._ledger.history.evidenced.get(e.path)) for e in entries
        ]
        name = self._ledger.changes.unused_name(
            "batch" if len(entries) > 1 else entries[0].path, identity
        )
        is_planned = any(entry.plan and entry.plan.pages for entry in entries)
        models = self._models().names if is_planned else {}
        return new_record(
            self._workspace, "ingest", name, sources=entries, usage=_usage(pieces), **models
        )

    def _fail(self, source: NamedSource, error: WikigateError, kind: str) -> None:
        message = str(error) if source.path in str(error)[:300] else f"{source.path}: {error}"
        self._result.failures.append(Failure(source.path, message, error.exit_code))
        if kind and source.data is None and not self._options.dry_run:
            span = Span(path=source.path, blob=source.blob)
            fields = {"kind": kind, "sources": [span], "reason": message}
            self._workspace.state.add(Event.model_validate(fields))


def _evidence(pieces: list[Piece]) -> dict[str, Evidence]:
    return {piece.entry.path: piece.evidence for piece in pieces if piece.evidence}


def _travelling(pieces: list[Piece]) -> dict[str, bytes]:
    return {piece.entry.path: piece.data for piece in pieces if piece.data is not None}


def _usage(pieces: list[Piece]) -> Usage:
    return sum((piece.usage for piece in pieces), Usage())
