"""Takes in a handover, which a hostile source may have had a hand in. Only readings are trusted."""

import logging

from wikigate.changes.record import BRANCH_PREFIX
from wikigate.errors import RefusedError, WikigateError
from wikigate.forges.git import LOCAL, REMOTE, WORKER, Commit, Repository
from wikigate.forges.state import Event
from wikigate.sources.evidence import Evidence, blob_id
from wikigate.workflows.github.action.handover import Branch, Handover, Reading, Step
from wikigate.workflows.github.commands import AMENDMENTS
from wikigate.workflows.github.deciding import written_claims
from wikigate.workflows.github.desk import NOT_PUSHED, Desk
from wikigate.workflows.github.session import PostponedError, Session
from wikigate.workflows.proposing.branching import require_passed
from wikigate.workflows.proposing.result import Failure
from wikigate.workflows.reviewing.rebuilding import Rebuild
from wikigate.workflows.standing.branches import read_change
from wikigate.workflows.standing.ledger import Ledger
from wikigate.workflows.standing.workspace import Reader, Workspace

progress = logging.getLogger(__name__)


class SealedReader(Reader):
    """Runs no parser: it knows only what the planning job read."""

    def __init__(self, repository: Repository) -> None:
        super().__init__(repository)
        self._readings: dict[tuple[str, str], Reading] = {}

    def learn(self, readings: tuple[Reading, ...]) -> None:
        self._readings |= {(reading.path, reading.blob): reading for reading in readings}

    def from_bytes(self, path: str, data: bytes) -> Evidence:
        reading = self._readings.get((path, blob_id(data)))
        if reading is None:
            raise PostponedError
        if not reading.lines:
            raise RefusedError(reading.refusal)
        return self.trust(Evidence(reading.lines, reading.reader).at(path, reading.blob))


def receive(session: Session, desk: Desk, handover: Handover) -> list[Failure]:
    """What is acceptable becomes local branches, events and answers."""
    workspace, failures, taken = session.workspace, [], set()
    ledger = Ledger(workspace)
    known = [change.branch for change in ledger.changes.open]
    commands = [c for c in desk.waiting(*AMENDMENTS, "retry") if c.comment.id in handover.answers]
    for branch in handover.branches:
        name = BRANCH_PREFIX + branch.name
        people = {c.comment.author for c in commands if c.branch == name and c.verb != "retry"}
        try:
            if branch.follows or name not in known:
                taken |= {name} if _take(ledger, branch, people) else set()
        except (WikigateError, PostponedError, ValueError) as error:
            reason = str(error) or "its source was not read."
            failures.append(Failure(name, f"{name} was not accepted from planning: {reason}", 1))
    session.judged |= handover.judged
    for command in commands:
        answer = handover.answers[command.comment.id]
        is_lost = answer.is_done and command.verb != "retry" and command.branch not in taken
        desk.answers[command.comment.id] = NOT_PUSHED if is_lost else answer
    workspace.state.add(
        *(
            Event(kind=event.kind, sources=event.sources, reason=event.reason)
            for event in handover.events
            if event.kind in ("failed", "unreadable") and len(event.sources) == 1
            if ledger.blobs.get(event.sources[0].path) == event.sources[0].blob
        )
    )
    return failures


def is_overtaken(workspace: Workspace, branch: Branch) -> bool:
    pushed = workspace.repository.tip(REMOTE + BRANCH_PREFIX + branch.name)
    return str(pushed or "") != branch.follows


def _take(ledger: Ledger, branch: Branch, people: set[str]) -> bool:
    """False if events have overtaken it. `people` are those who asked for an amendment."""
    workspace, name = ledger.workspace, BRANCH_PREFIX + branch.name
    repository = workspace.repository
    pushed = repository.tip(REMOTE + name)
    if is_overtaken(workspace, branch) or branch.name in ledger.changes.closed_names:
        progress.info("%s moved on GitHub meanwhile, and was left as it is there", name)
        return False
    old = read_change(workspace, branch.name) if pushed else None
    tip = pushed
    for step in branch.steps:
        if step.author not in {WORKER, *people}:
            raise RefusedError("it has a commit in the name of someone who asked for none.")
        tip = _commit(workspace, branch.name, step, tip)
    repository.move(LOCAL + name, tip, None)
    is_taken = False
    try:
        new = read_change(workspace, branch.name)
        if old and not people:
            before, after = (written_claims(Rebuild(workspace, c).record) for c in (old, new))
            if before != after:
                raise RefusedError("it changes claims, which nobody asked for.")
        states = {ledger.state_of(entry.path, entry.blob).state for entry in new.record.sources}
        is_taken = bool(old) or not states & {"open", "ingested"}
    finally:
        if not is_taken:
            repository.move(LOCAL + name, None, tip)
    return is_taken


def _commit(workspace: Workspace, name: str, step: Step, tip: Commit | None) -> Commit:
    """The commit is made here, on top of `tip`, so it can only be a fast-forward."""
    repository, layout = workspace.repository, workspace.layout
    base = repository.resolve(step.base)
    fork = repository.fork_point(workspace.base, tip) if tip else base
    if not (repository.contains(workspace.base, base) and repository.contains(base, fork)):
        raise RefusedError(f"it does not build on {workspace.branch}.")
    for path in step.files:
        if not layout.is_in_wiki(path) or "\\" in path:
            raise RefusedError(f"it writes {path}, outside {layout.wiki}/.")
    before, head = repository.snapshot(base), repository.snapshot(tip or base)
    brought = head.changed_since(repository.snapshot(fork), layout.sources)
    tree = repository.edited(before, {path: head.read(path) for path in brought} | step.files)
    require_passed(workspace.gate(before, tree), "it")
    parents = [base] if tip is None else [tip] if fork == base else [tip, base]
    return repository.commit(tree, parents, f"{step.verb} {name}", step.author)
