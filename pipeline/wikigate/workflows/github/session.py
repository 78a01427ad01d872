"""A clone brought in step with GitHub: its branches, and what people did to its pull requests."""

import logging
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from wikigate.changes.record import BRANCH_PREFIX
from wikigate.changes.review import defused
from wikigate.errors import RefusedError
from wikigate.forges.git import REMOTE, Repository
from wikigate.forges.github import transport
from wikigate.forges.github.address import find_address
from wikigate.forges.github.api import GitHub
from wikigate.forges.github.models import Pull
from wikigate.forges.state import STATE_BRANCH, Event
from wikigate.planning.model import setting
from wikigate.wiki.markup import escape
from wikigate.workflows.branches import read_change
from wikigate.workflows.github.marker import Marker
from wikigate.workflows.ledger import Ledger, spans_of
from wikigate.workflows.refresh import Refreshed
from wikigate.workflows.workspace import Workspace

progress = logging.getLogger(__name__)
_CLOSED_PULLS_PER_PAGE = 100


def is_change(pull: Pull) -> bool:
    return pull.branch.startswith(BRANCH_PREFIX) and not pull.from_fork


class Session:
    """`pulls` holds the open pull requests of changes, by branch."""

    def __init__(self, folder: Path) -> None:
        self.repository = Repository(folder)
        self.address = find_address(self.repository.origin_url)
        self.github = GitHub(self.address)
        self._base = setting("WIKIGATE_BASE") or self.github.default_branch()
        self._fetch()
        self.workspace = Workspace(self.repository, self._base, REMOTE)
        self._read_pulls()

    def synchronise(self) -> None:
        self._fetch()
        self.workspace.reload()
        self._read_pulls()

    def branch_of(self, number: int) -> str:
        pull = self.github.pull(number)
        if not is_change(pull):
            raise RefusedError(f"Pull request {pull.number} is not a wikigate change.")
        return pull.branch

    def explain(self, stuck: Iterable[Refreshed]) -> None:
        """Says on each pull request, once, why a refresh left it alone."""
        for result in (result for result in stuck if result.branch in self.pulls):
            self.say_once(self.pulls[result.branch], f"Not refreshed. {result.reason}")

    def say_once(self, pull: Pull, text: str) -> None:
        body = escape(defused(text))
        if all(
            comment.body.strip() != body.strip() for comment in self.github.comments(pull.number)
        ):
            self.github.comment(pull.number, body)

    def _fetch(self) -> None:
        progress.info("Fetching %s/%s", self.address.owner, self.address.name)
        branches = [self._base, f"{BRANCH_PREFIX}*", STATE_BRANCH]
        transport.fetch(self.repository.git, self.address, branches)

    def _read_pulls(self) -> None:
        self.pulls = {pull.branch: pull for pull in self.github.open_pulls() if is_change(pull)}
        ledger, state = Ledger(self.workspace), self.workspace.state
        for event in ledger.events:
            pull = self.pulls.get(BRANCH_PREFIX + event.change)
            if event.kind == "rejected" and pull and event.pull == pull.number:
                state.add(Event(kind="reopened", change=event.change))
        # Closed pull requests are read back as far as the last mark, so that runs stay cheap.
        mark = max((e.reason for e in ledger.events if e.kind == "pulls-read"), default="")
        read: list[str] = []
        for pull in self.github.closed_pulls():
            if pull.updated_at.isoformat() < mark:
                break
            read.append(pull.updated_at.isoformat())
            name = pull.branch.removeprefix(BRANCH_PREFIX)
            is_new = name not in ledger.closed_names and pull.branch not in self.pulls
            if is_change(pull) and pull.state == "closed" and is_new:
                self._note_rejection(pull, name)
        if len(read) > _CLOSED_PULLS_PER_PAGE and read[0] > mark:
            state.add(Event(kind="pulls-read", reason=read[0]))

    def _note_rejection(self, pull: Pull, name: str) -> None:
        spans = Marker.read(pull.body).sources
        with suppress(RefusedError):
            spans = spans_of(read_change(self.workspace, name).record)
        reason = f"pull request {pull.number} was closed"
        self.workspace.state.add(
            Event(kind="rejected", change=name, sources=spans, pull=pull.number, reason=reason)
        )
