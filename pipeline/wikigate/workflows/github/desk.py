"""Carries out reviewers' commands, and answers each one once."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import cast

from wikigate.changes.record import BRANCH_PREFIX, Decision, read_record
from wikigate.changes.report import Report
from wikigate.errors import RefusedError, UsageError, WikigateError
from wikigate.forges.git import LOCAL, REMOTE, WORKER
from wikigate.phrases import counted
from wikigate.planning.choice import Models
from wikigate.sources.secrets import redact
from wikigate.wiki.layout import slugify
from wikigate.wiki.markup import one_line
from wikigate.workflows.github.commands import AMENDMENTS, Answer, Command, reply, unanswered
from wikigate.workflows.github.deciding import merge_pull
from wikigate.workflows.github.session import PostponedError, Session
from wikigate.workflows.proposing.result import Failure
from wikigate.workflows.reviewing.amending import Amendment, amend
from wikigate.workflows.reviewing.deciding import find_change
from wikigate.workflows.reviewing.rebuilding import Rebuild
from wikigate.workflows.standing.branches import Change, read_change
from wikigate.workflows.standing.ledger import Ledger

NOT_PUSHED = Answer(
    is_done=False, text="Not done: the result could not be pushed to the branch. Comment again."
)


class Desk:
    """`answers` goes by comment id. `failures` are wikigate's own, not a commenter's mistakes."""

    def __init__(self, session: Session, commands: list[Command] | None = None) -> None:
        self._session = session
        self.commands = unanswered(session) if commands is None else commands
        self.answers = {
            command.comment.id: Answer(is_done=False, text=command.objection)
            for command in self.commands
            if command.objection
        }
        self.merged: list[str] = []
        self.failures: list[Failure] = []
        self._sent: set[int] = set()
        for branch in {command.branch for command in self.waiting(*AMENDMENTS)}:
            with suppress(RefusedError):
                self._answer_what_arrived(branch)

    def waiting(self, *verbs: str) -> list[Command]:
        return [c for c in self.commands if c.verb in verbs and c.comment.id not in self.answers]

    def amend(self, models: Callable[[], Models]) -> None:
        workspace = self._session.workspace
        for command in self.waiting(*AMENDMENTS):
            action, person = cast(Amendment, command.verb), command.comment.author
            try:
                change = find_change(Ledger(workspace), command.branch)
                report = amend(workspace, change, action, command.subject, person, models)
            except WikigateError as error:
                self._refuse(command, error)
            else:
                size = counted(report.claim_count, "claim")
                text = f"Done. The change now has {size}, and the review above is up to date."
                self.answers[command.comment.id] = Answer(is_done=True, text=text)

    def take_back_unpushed(self) -> None:
        """An amendment counts only once its commit is on GitHub."""
        repository, lost = self._session.repository, set()
        for command in (command for command in self.commands if command.verb in AMENDMENTS):
            local, pushed = (repository.tip(prefix + command.branch) for prefix in (LOCAL, REMOTE))
            if local and not (pushed and repository.contains(pushed, local)):
                repository.move(LOCAL + command.branch, None, local)
                lost.add(command.branch)
            answer = self.answers.get(command.comment.id)
            if command.branch in lost and answer and answer.is_done:
                self.answers[command.comment.id] = NOT_PUSHED

    def merge(self, models: Callable[[], Models]) -> None:
        for command in self.waiting("merge"):
            earlier = [
                self.answers.get(other.comment.id)
                for other in self.commands
                if other.branch == command.branch and other.comment.id < command.comment.id
                if other.verb != "merge" and other.comment.author == command.comment.author
            ]
            try:
                if any(answer and not answer.is_done for answer in earlier):
                    raise RefusedError("Not merged, since your command before it was not done.")
                if None in earlier:
                    raise PostponedError
                self._merge(command, models)
            except PostponedError:
                self._session.postponed.add(command.branch)
                # The next run takes the rest; looking at each now would use up the rate limit.
                if self.merged:
                    break
            except WikigateError as error:
                self._refuse(command, error)
            self.send()

    def send(self) -> None:
        due = [c for c in self.commands if c.comment.id in self.answers.keys() - self._sent]
        for number, branch in {command.number: command.branch for command in due}.items():
            try:
                reply(self._session, [c for c in due if c.number == number], self.answers)
            except (RefusedError, UsageError) as error:
                # A conversation that takes no more comments must not hold up the others.
                self.failures.append(Failure(branch, str(error), error.exit_code))
        self._sent |= self.answers.keys()

    def _answer_what_arrived(self, branch: str) -> None:
        """A run that died between its push and its reply left its decisions last in the record."""
        change = read_change(self._session.workspace, branch.removeprefix(BRANCH_PREFIX))
        decisions = [decision for decision in change.record.decisions if decision.action != "merge"]
        for command in reversed([c for c in self.waiting(*AMENDMENTS) if c.branch == branch]):
            if decisions and self._led_to(command, decisions[-1], change):
                decisions.pop()
                self.answers[command.comment.id] = Answer(is_done=True, text="Done.")

    def _led_to(self, command: Command, decision: Decision, change: Change) -> bool:
        asked = slugify(command.comment.author), command.verb, redact(one_line(command.subject))
        if (decision.by, decision.action, decision.subject) != asked:
            return False
        if command.verb != "revise":
            return True
        # The same instruction may be given twice, and then means a second try.
        earlier = self._when_written(command, change)
        return earlier is not None and decision not in earlier.record.decisions

    def _when_written(self, command: Command, change: Change) -> Change | None:
        """The change as it was at the time of the comment, unless that commit is gone."""
        workspace, repository = self._session.workspace, self._session.repository
        head = self._session.github.head_before(change.branch, command.comment.created_at)
        if head == str(change.tip):
            return change
        if head is None or head not in repository.git:
            return None
        tip = repository.resolve(head)
        record = read_record(repository.snapshot(tip), change.record.path(workspace.layout))
        fork = repository.fork_point(workspace.base, tip)
        return replace(change, record=record, tip=tip, fork=fork)

    def _merge(self, command: Command, models: Callable[[], Models]) -> None:
        session = self._session
        if command.branch not in self.merged:
            change = find_change(Ledger(session.workspace), command.branch)
            merge_pull(session, change, command.comment.author, models, self._read(command, change))
            self.merged.append(command.branch)
        self.answers[command.comment.id] = Answer(is_done=True, text="Merged.")

    def _read(self, command: Command, change: Change) -> Report | None:
        """The review as it was when the comment was written, if the branch has moved since."""
        workspace, earlier = self._session.workspace, self._when_written(command, change)
        if earlier is change:
            return None
        if earlier is None:
            raise RefusedError(
                "Not merged: the branch was replaced after your comment. Read it, then merge again."
            )
        since = workspace.repository.git.walk(change.tip)
        for known in (earlier.tip, workspace.base):
            since.hide(known)
        if any(commit.committer.name != WORKER for commit in since):
            raise RefusedError(
                "Not merged: the branch was edited after your comment. Read it, then merge again."
            )
        return Rebuild(workspace, earlier).report()

    def _refuse(self, command: Command, error: WikigateError) -> None:
        self.answers[command.comment.id] = Answer(is_done=False, text=str(error))
        # A command without its subject is a usage error too, but only the commenter's.
        if not isinstance(error, RefusedError) and (command.subject or command.verb == "merge"):
            self.failures.append(Failure(command.branch, str(error), error.exit_code))
