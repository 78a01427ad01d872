"""Copies files and folders into the sources folder; run again, only what is new or changed."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from wikigate.errors import RefusedError
from wikigate.sources.evidence import blob_id
from wikigate.sources.files import read_source
from wikigate.workflows.proposing.naming import (
    files_under,
    free_places,
    in_repository,
    refuse_secrets,
)
from wikigate.workflows.standing.workspace import Workspace


@dataclass
class AddResult:
    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)


def add(workspace: Workspace, paths: Sequence[Path]) -> AddResult:
    # Where each copy came from and what it held. Without it, nothing uncommitted is replaced.
    memory = workspace.repository.common_folder / "wikigate-added.json"
    origins: dict[str, list[str]] = {}
    with suppress(FileNotFoundError, ValueError):
        origins = json.loads(memory.read_bytes())
    result = AddResult()
    for path in (
        path.parent.resolve() / path.name if path.name not in ("", "..") else path.resolve()
        for path in paths
    ):
        for file in list(files_under(path)):
            try:
                _copy(workspace, file, file.relative_to(path.parent).as_posix(), origins, result)
            except RefusedError as refusal:
                result.refused.append(str(refusal))
    memory.write_text(json.dumps(origins))
    return result


def _copy(
    workspace: Workspace, file: Path, inner: str, origins: dict[str, list[str]], result: AddResult
) -> None:
    layout, inside = workspace.layout, in_repository(workspace, file) or ""
    data = read_source(file)
    if layout.is_source(inside):
        result.unchanged.append(inside)
        return
    if layout.is_in_wiki(inside):
        raise RefusedError(f"{inside} is part of the wiki, which is not evidence. Add its source.")
    refuse_secrets(str(file), data)
    for place in free_places(layout.sources, file, inner, data):
        target = workspace.repository.root / place
        held = blob_id(target.read_bytes()) if target.is_file() else None
        # With no memory of it, only a folder's layout suggests that this is the same document.
        origin, copied = origins.get(place, [str(file) if "/" in inner else "", ""])
        is_recoverable = held in (copied, workspace.snapshot.version(place))
        if held == blob_id(data):
            result.unchanged.append(place)
        elif not target.is_symlink() and (
            not target.exists() or (origin == str(file) and is_recoverable)
        ):
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(data)
            (result.updated if held else result.added).append(place)
        else:
            continue
        origins.setdefault(place, [str(file), ""])[1] = blob_id(data)
        return
    raise RefusedError(f"{file}: another file has its place under {layout.sources}/. Rename it.")
