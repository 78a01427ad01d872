"""A run of the Action. `plan` reads sources and asks the model; `publish` holds the write token."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache

from wikigate.errors import RefusedError, WikigateError
from wikigate.phrases import counted
from wikigate.planning.choice import Models
from wikigate.planning.model import OFFLINE
from wikigate.settings import setting
from wikigate.workflows.github.action.handover import (
    Handover,
    branch_of,
    handover_files,
    readings_of,
)
from wikigate.workflows.github.action.inputs import Inputs, handover_folder, named_sources
from wikigate.workflows.github.action.receiving import SealedReader, is_overtaken, receive
from wikigate.workflows.github.commands import Answer
from wikigate.workflows.github.desk import Desk
from wikigate.workflows.github.publishing import Published, publish
from wikigate.workflows.github.refreshing import needs_refresh, refresh_pulls, refreshed
from wikigate.workflows.github.session import PostponedError, Session, rules_alone
from wikigate.workflows.github.status_issue import update_status_issue
from wikigate.workflows.proposing.ingest import IngestOptions, ingest
from wikigate.workflows.proposing.result import Failure, Proposed
from wikigate.workflows.reviewing.refresh import Refreshed
from wikigate.workflows.standing.ledger import NEEDS_WORK, Ledger


@dataclass
class Outcome(Proposed):
    """`opened` and `merged` give pull requests' addresses by branch."""

    opened: dict[str, str] = field(default_factory=dict)
    merged: dict[str, str] = field(default_factory=dict)
    refreshed: list[Refreshed] = field(default_factory=list)
    commands_answered: int = 0


class Run:
    def __init__(self, session: Session, inputs: Inputs) -> None:
        self._session, self._workspace, self._inputs = session, session.workspace, inputs
        # A model whose secret is missing is an error, never a quiet turn to the rules.
        self._model_name = setting("WIKIGATE_MODEL") or OFFLINE
        self._models: Callable[[], Models] = cache(lambda: Models.chosen(self._model_name))
        self._urls = {branch: pull.url for branch, pull in session.pulls.items()}
        self._is_leading = inputs.shard[0] == 0 and not inputs.dry_run
        self._desk = Desk(session, None if self._is_leading else [])
        self.outcome = Outcome()

    def all(self) -> None:
        """Both stages in one process, which then holds the model's key and the write token."""
        if self._inputs.dry_run:
            self._ingest()
            return
        with self._going_on():
            self._desk.amend(self._models)
            self._retry()
            self._decide()
            self._refresh()
        try:
            self._ingest()
        finally:
            self._finish()

    def plan(self) -> None:
        folder, earlier = handover_folder(), self._workspace.state.events()
        try:
            if self._is_leading:
                with self._going_on():
                    self._desk.amend(self._models)
                    self._retry()
                    self._refresh_unpublished()
            self._ingest()
        finally:
            # Also when the job is cancelled or runs out of time: what was paid for is kept.
            self.outcome.failures += self._desk.failures
            events = set(self._workspace.state.events()).difference(earlier)
            handover = self._handover().model_copy(update={"events": tuple(events)})
            handover.save(folder, self._inputs.shard[0])

    def publish(self) -> None:
        if self._inputs.dry_run:
            return
        reader = self._workspace.reader = SealedReader(self._session.repository)
        handovers, was_overtaken = [], False
        for file in handover_files(handover_folder()):
            with self._going_on():
                handovers.append(handover := Handover.load(file))
                was_overtaken |= any(is_overtaken(self._workspace, b) for b in handover.branches)
                reader.learn(handover.readings)
                self.outcome.failures += receive(self._session, self._desk, handover)
        planning = [failure for handover in handovers for failure in handover.failures]
        if not handovers:
            planning.append(Failure("", "The planning job handed nothing over.", 1))
            self.outcome.failures += planning
        uses_rules = bool(handovers) and not any(handover.has_judge for handover in handovers)
        self._models = rules_alone if uses_rules else _no_model
        merges = len(self._desk.waiting("merge"))
        with self._going_on():
            self._decide()
            # The merges that still wait would only put the other branches out of date again.
            if merges == len(self._desk.waiting("merge")) or not self._desk.waiting("merge"):
                self._refresh()
        self._finish(planning)
        # A run starts another only after a merge or someone else's push, so the chain ends.
        if self._session.postponed and (was_overtaken or len(self._desk.waiting("merge")) < merges):
            with self._going_on():
                workflow = setting("GITHUB_WORKFLOW_REF").partition("@")[0].rpartition("/")[2]
                self._session.github.dispatch(workflow, self._workspace.branch)

    @contextmanager
    def _going_on(self) -> Iterator[None]:
        """A failure makes the run red, and the work that does not depend on it is still done."""
        try:
            yield
        except WikigateError as error:
            self.outcome.failures.append(Failure("", str(error), error.exit_code))

    def _retry(self) -> None:
        for command in self._desk.waiting("retry"):
            ledger = Ledger(self._workspace)
            failed = [
                source.path
                for source in ledger.sources
                if source.state in ("failed", *NEEDS_WORK) and source.detail
            ]
            try:
                paths = named_sources(ledger, command.subject) if command.subject else failed
                result = self._ingest_named(paths, IngestOptions()) if paths else Proposed()
            except WikigateError as error:
                answer = Answer(is_done=False, text=str(error))
            else:
                said = [f"Tried {counted(len(paths), 'source')} again"]
                said.append(f"and proposed {counted(len(result.changes), 'change')}.")
                said += [failure.message for failure in result.failures]
                answer = Answer(
                    is_done=True, text=" ".join(said) if paths else "No source has failed."
                )
            self._desk.answers[command.comment.id] = answer

    def _ingest(self) -> None:
        inputs, (index, count) = self._inputs, self._inputs.shard
        options = IngestOptions(
            dry_run=inputs.dry_run,
            batch=inputs.batch or inputs.backfill,
            retry=inputs.retry,
            shard=inputs.shard,
        )
        with self._going_on():
            if inputs.sources:
                paths = named_sources(Ledger(self._workspace), inputs.sources)
                if share := paths[len(paths) * index // count : len(paths) * (index + 1) // count]:
                    self._ingest_named(share, options)
                return
            if not inputs.backfill:
                # The merges that this run is about to make free their places already.
                freed = {command.branch for command in self._desk.waiting("merge")}
                cap = self._workspace.contract.limits.open_changes
                options = replace(options, capacity=cap + len(freed))
            self._note(ingest(self._workspace, [], options))

    def _ingest_named(self, paths: list[str], options: IngestOptions) -> Proposed:
        root = self._session.repository.root
        return self._note(ingest(self._workspace, [root / path for path in paths], options))

    def _note(self, result: Proposed) -> Proposed:
        self.outcome.changes += result.changes
        self.outcome.failures += result.failures
        self.outcome.warnings += result.warnings
        return result

    def _note_published(self, published: Published) -> None:
        self.outcome.failures += published.failures
        self.outcome.warnings += published.warnings

    def _refresh_unpublished(self) -> None:
        """While merges wait, only the first needs it: each merge outdates the rest again."""
        changes = self._session.placed(Ledger(self._workspace).changes.open)
        queue = [command.branch for command in self._desk.waiting("merge")]
        first = [change for change in changes if change.branch in queue[:1]]
        self.outcome.refreshed += refreshed(self._session, first or changes, self._models)

    def _handover(self) -> Handover:
        session, changes = self._session, Ledger(self._workspace).changes.open
        moved = [change for change in changes if change.tip != change.pushed]
        is_merging = bool(self._desk.waiting("merge"))
        tried = {result.branch for result in self.outcome.refreshed}
        judged = {
            change.branch: str(self._workspace.base)
            for change in changes
            if change.branch in tried and needs_refresh(session, change)
        }
        gated = [
            change
            for change in (session.placed(changes) if self._is_leading else ())
            if is_merging or change.branch in judged or not session.is_presented(change)
        ]
        return Handover(
            has_judge=self._model_name.casefold() != OFFLINE,
            judged=judged,
            branches=tuple(branch_of(self._workspace, change) for change in moved),
            readings=tuple(readings_of(self._workspace, moved + gated)),
            answers=self._desk.answers,
            failures=tuple(self.outcome.failures),
        )

    def _decide(self) -> None:
        session, desk = self._session, self._desk
        amended = {command.branch for command in desk.commands if command.verb != "merge"}
        if branches := amended & session.pulls.keys():
            self._note_published(publish(session, branches, others="none"))
            desk.take_back_unpushed()
        desk.send()
        desk.merge(self._models)

    def _refresh(self) -> None:
        results, published = refresh_pulls(self._session, self._models, everything=True)
        self.outcome.refreshed += results
        self._note_published(published)

    def _finish(self, planning: list[Failure] | None = None) -> None:
        session, outcome = self._session, self.outcome
        with self._going_on():
            self._note_published(publish(session, self._chosen_branches(), others="all"))
        outcome.failures = list(dict.fromkeys(outcome.failures + self._desk.failures))
        outcome.warnings += update_status_issue(session, [*(planning or ()), *outcome.failures])
        outcome.opened = {b: pull.url for b, pull in session.pulls.items() if b not in self._urls}
        outcome.merged = {branch: self._urls[branch] for branch in self._desk.merged}
        outcome.commands_answered = len(self._desk.answers)

    def _chosen_branches(self) -> list[str]:
        """Sources that a person chose pass the cap, unless they alone would fill it."""
        if not self._inputs.sources:
            return []
        ledger = Ledger(self._workspace)
        try:
            paths = set(named_sources(ledger, self._inputs.sources))
        except RefusedError:
            return []
        branches = [c.branch for c in ledger.changes.open if paths & {*c.record.source_paths}]
        return branches if len(branches) <= self._workspace.contract.limits.open_changes else []


def _no_model() -> Models:
    raise PostponedError
