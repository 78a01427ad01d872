"""A clone brought in step with GitHub: its branches, and what people did to its pull requests."""

import logging
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from wikigate.changes.record import BRANCH_PREFIX, read_record
from wikigate.changes.review import defused
from wikigate.errors import RefusedError
from wikigate.forges.git import REMOTE, WORKER, Repository
from wikigate.forges.github import transport
from wikigate.forges.github.address import find_address
from wikigate.forges.github.api import GitHub
from wikigate.forges.github.models import Pull
from wikigate.forges.state import STATE_BRANCH, Event, Span
from wikigate.planning.choice import Models
from wikigate.planning.model import OFFLINE
from wikigate.settings import setting
from wikigate.settings.credentials import concealed
from wikigate.wiki.layout import short_hash
from wikigate.wiki.markup import escape
from wikigate.workflows.github.marker import Marker
from wikigate.workflows.github.scaffold import likely_base
from wikigate.workflows.reviewing.rebuilding import Rebuild
from wikigate.workflows.standing.branches import Change, read_change
from wikigate.workflows.standing.ledger import Ledger
from wikigate.workflows.standing.spans import spans_of
from wikigate.workflows.standing.workspace import Workspace

progress = logging.getLogger(__name__)
_CLOSED_PULLS_PER_PAGE = 100


class PostponedError(Exception):
    """The work needs a parser or the model, and this stage of the Action has neither."""


def is_change(pull: Pull) -> bool:
    return pull.branch.startswith(BRANCH_PREFIX) and not pull.from_fork


def rules_alone() -> Models:
    return Models.chosen(OFFLINE)


def as_text(text: str) -> str:
    """Markdown that shows outside text, and makes GitHub do nothing."""
    return escape(defused(concealed(text)))


class Session:
    """`pulls` holds the open pull requests of changes, by branch.

    Anyone who can read a repository can open one from any of its branches. Those are `intruders`:
    they describe nothing, and closing one rejects nothing.
    """

    def __init__(self, folder: Path) -> None:
        self.repository = Repository(folder)
        self.address = find_address(self.repository.origin_url)
        self.github = GitHub(self.address)
        self.merged_heads: set[str] = set()
        self.postponed: set[str] = set()
        self.judged: dict[str, str] = {}
        self._approvals: dict[int, bool] = {}
        chosen = setting("WIKIGATE_BASE") or self.github.default_branch()
        self._base = chosen or likely_base(self.repository)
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

    def is_approved(self, change: Change) -> bool:
        pull = self.pulls.get(change.branch)
        if pull and pull.number not in self._approvals:
            reviews = self.github.reviews(pull.number)
            verdicts = {r.author: r.state for r in reviews if r.state != "commented"}
            self._approvals[pull.number] = "approved" in verdicts.values()
        return bool(pull and self._approvals[pull.number])

    def placed(self, changes: Iterable[Change]) -> list[Change]:
        """Those that have a pull request, and as many more as the cap leaves room for."""
        changes = list(changes)
        shown = [change for change in changes if change.branch in self.pulls]
        room = max(self.workspace.contract.limits.open_changes - len(shown), 0)
        return shown + [change for change in changes if change.branch not in self.pulls][:room]

    def models_for(self, change: Change, models: Callable[[], Models]) -> Callable[[], Models]:
        """`judged` gives the base with which planning compared a branch, and then left it as is."""
        if self.judged.get(change.branch) == str(self.workspace.base):
            return rules_alone

        @cache
        def after_a_rehearsal() -> Models:
            # A reviewer's edit that stops the refresh would otherwise cost a call on every run.
            if self.repository.last_person(change.tip, self.workspace.base):
                rebuild = Rebuild(self.workspace, change)
                rebuild.on_base(rebuild.record, rules_alone, "Rehearse", WORKER)
            return models()

        return after_a_rehearsal

    def is_compared(self, change: Change) -> bool:
        """Whether an earlier run found that it needs no refresh for the wiki as it is now."""
        pull = self.pulls.get(change.branch)
        marker = Marker.read(pull.body if pull else "")
        return (marker.head, marker.compared) == (str(change.tip), self._wiki_version)

    def note_compared(self, change: Change) -> None:
        """Such a branch gets no commit to show it, and would be judged again on every run."""
        pull = self.pulls.get(change.branch)
        if pull and self.is_presented(change) and not self.is_compared(change):
            marker = Marker.read(pull.body).model_copy(update={"compared": self._wiki_version})
            body = marker.in_place_of_own(pull.body)
            self.pulls[change.branch] = self.github.update_pull(pull.number, pull.title, body)

    @property
    def _wiki_version(self) -> str:
        workspace = self.workspace
        return f"{workspace.snapshot.version(workspace.layout.wiki)} {workspace.contract.digest}"

    def is_presented(self, change: Change) -> bool:
        pull = self.pulls.get(change.branch)
        marker = Marker.read(pull.body if pull else "")
        return marker.head == str(change.tip) and marker.has_status

    def say_once(self, pull: Pull, text: str, occasion: str) -> None:
        if not self._has_said(pull, occasion):
            self.github.comment(pull.number, f"{as_text(text)}\n\n{_stamp(occasion)}")

    def close(self, pull: Pull, occasion: str) -> None:
        """The same call stamps the body, so that one found open again was reopened by a person."""
        self.github.close_pull(pull.number, f"{pull.body}\n{_stamp(occasion)}")

    def _has_said(self, pull: Pull, occasion: str) -> bool:
        return any(_stamp(occasion) in said.body for said in self.github.comments(pull.number))

    def _was_closed(self, pull: Pull, occasion: str) -> bool:
        """wikigate 0.1 left the stamp in a comment."""
        return _stamp(occasion) in pull.body or self._has_said(pull, occasion)

    def _fetch(self) -> None:
        progress.info("Fetching %s/%s", self.address.owner, self.address.name)
        branches = [self._base, f"{BRANCH_PREFIX}*", STATE_BRANCH]
        transport.fetch(self.repository.git, self.address, branches)

    def _is_intruder(self, pull: Pull) -> bool:
        return not pull.is_vouched_for and self.github.may_write(pull.author) is False

    def _read_pulls(self) -> None:
        found = [pull for pull in self.github.open_pulls() if is_change(pull)]
        self.intruders = [pull for pull in found if self._is_intruder(pull)]
        # Of two for one branch, the one into the base branch counts.
        found.sort(key=lambda pull: pull.base == self._base)
        self.pulls = {pull.branch: pull for pull in found if pull not in self.intruders}
        ledger, state = Ledger(self.workspace), self.workspace.state
        for event in (event for event in ledger.events if event.kind == "rejected"):
            pull = self.pulls.get(BRANCH_PREFIX + event.change)
            if pull and (event.pull or self._was_closed(pull, event.at)):
                state.add(Event(kind="reopened", change=event.change))
        # Closed pull requests are read back as far as the last mark, so that runs stay cheap.
        mark = max((e.reason for e in ledger.events if e.kind == "pulls-read"), default="")
        read: list[str] = []
        for pull in self.github.closed_pulls():
            if pull.updated_at.isoformat() < mark:
                break
            read.append(pull.updated_at.isoformat())
            name = pull.branch.removeprefix(BRANCH_PREFIX)
            if pull.state == "merged":
                self.merged_heads.add(pull.head)
            elif is_change(pull) and name not in ledger.changes.closed_names:
                self._note_rejection(pull, name)
        if len(read) > _CLOSED_PULLS_PER_PAGE and read[0] > mark:
            state.add(Event(kind="pulls-read", reason=read[0]))

    def _note_rejection(self, pull: Pull, name: str) -> None:
        if pull.branch in self.pulls or self._is_intruder(pull):
            return
        try:
            spans = spans_of(read_change(self.workspace, name).record)
        except RefusedError:
            spans = Marker.read(pull.body).all_sources(self.workspace.state) or self._kept(pull)
        reason = f"pull request {pull.number} was closed"
        self.workspace.state.add(
            Event(kind="rejected", change=name, sources=spans, pull=pull.number, reason=reason)
        )

    def _kept(self, pull: Pull) -> tuple[Span, ...]:
        """With the branch deleted and the description rewritten, GitHub still keeps the commits."""
        repository, workspace = self.repository, self.workspace
        transport.fetch(repository.git, self.address, [STATE_BRANCH], pull=pull.number)
        if tip := repository.tip(f"refs/pull/{pull.number}/head"):
            head, fork = map(repository.snapshot, (tip, repository.fork_point(workspace.base, tip)))
            for path in head.changed_since(fork, workspace.layout.records_folder):
                with suppress(RefusedError):
                    if (record := read_record(head, path)).branch == pull.branch:
                        return spans_of(record)
        return ()


def _stamp(occasion: str) -> str:
    return f"<!-- wikigate said {short_hash(occasion)} -->"
