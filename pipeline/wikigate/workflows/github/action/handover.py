"""What the planning job gives the publishing job. It holds files, never git objects or code."""

from base64 import b64encode
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

import pygit2
from pydantic import Base64Bytes, Field

from wikigate.contract.forms import Form
from wikigate.errors import RefusedError
from wikigate.forges.state import Event
from wikigate.settings.credentials import concealed
from wikigate.workflows.github.commands import Answer
from wikigate.workflows.proposing.result import Failure
from wikigate.workflows.standing.branches import Change
from wikigate.workflows.standing.workspace import Workspace

_MOST_BYTES = 1_000_000_000


class Step(Form):
    """One commit, as the wiki's files that differ from a commit of the base branch."""

    base: Annotated[str, Field(pattern=r"^[0-9a-f]{40}$")]
    author: str
    verb: Annotated[str, Field(pattern=r"^[A-Za-z ]{1,30}$")]
    files: dict[str, Base64Bytes | None]


class Branch(Form):
    """`follows` is the commit on GitHub that the steps continue, if there is one."""

    name: Annotated[str, Field(pattern=r"^[^\s/#@]{1,200}$")]
    follows: str
    steps: Annotated[tuple[Step, ...], Field(min_length=1)]


class Reading(Form):
    """What a parser made of one version of a source."""

    path: str
    blob: str
    lines: tuple[str, ...] = ()
    reader: str = ""
    refusal: str = ""


class Handover(Form):
    has_judge: bool = True
    judged: dict[str, str] = Field(default_factory=dict)
    branches: tuple[Branch, ...] = ()
    readings: tuple[Reading, ...] = ()
    events: tuple[Event, ...] = ()
    answers: dict[int, Answer] = Field(default_factory=dict)
    failures: tuple[Failure, ...] = ()

    def save(self, folder: Path, index: int) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        # Renamed once whole: the artifact is uploaded even after a kill or on a full disk.
        draft = folder / f"draft-{index:03}"
        draft.write_bytes(concealed(self.model_dump_json()).encode())
        draft.replace(folder / f"handover-{index:03}.json")

    @classmethod
    def load(cls, file: Path) -> "Handover":
        try:
            if file.is_symlink() or file.stat().st_size > _MOST_BYTES:
                raise ValueError
            return cls.model_validate_json(file.read_bytes())
        except ValueError:
            raise RefusedError(
                f"{file.name} is not a handover that this wikigate can read. "
                "Use the same version of the Action in both jobs."
            ) from None


def handover_files(folder: Path) -> list[Path]:
    return sorted(folder.rglob("handover-*.json"))


def branch_of(workspace: Workspace, change: Change) -> Branch:
    repository, steps = workspace.repository, []
    commit = repository.git[change.tip].peel(pygit2.Commit)
    while commit.id != change.pushed and not repository.contains(workspace.base, commit.id):
        base, tree = (
            repository.fork_point(workspace.base, commit.id),
            repository.snapshot(commit.id),
        )
        paths = tree.changed_since(repository.snapshot(base), workspace.layout.wiki)
        files = {
            path: None if (data := tree.read(path)) is None else b64encode(data) for path in paths
        }
        verb = commit.message.removesuffix(f" {change.record.name}")
        steps.append(Step(base=str(base), author=commit.author.name, verb=verb, files=files))
        commit = commit.parents[0]
    return Branch(name=change.record.name, follows=str(change.pushed or ""), steps=(*steps[::-1],))


def readings_of(workspace: Workspace, changes: Iterable[Change]) -> Iterator[Reading]:
    """The gate will ask for the sources of whatever evidence the changes write."""
    layout, seen = workspace.layout, set()
    for change in changes:
        head, fork = map(workspace.repository.snapshot, (change.tip, change.fork))
        for path in map(layout.source_of, head.changed_since(fork, layout.evidence_folder)):
            blob = head.version(path)
            if not blob or (path, blob) in seen:
                continue
            seen.add((path, blob))
            try:
                found = workspace.reader.from_tree(head, path)
            except RefusedError as refusal:
                yield Reading(path=path, blob=blob, refusal=str(refusal))
            else:
                yield Reading(path=path, blob=blob, lines=found.lines, reader=found.reader)
