"""Which source a path on the command line means, and where a file from outside will live."""

import logging
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from wikigate.errors import RefusedError
from wikigate.forges.worktree import is_edited
from wikigate.phrases import listed
from wikigate.sources.evidence import blob_id
from wikigate.sources.files import is_litter, is_utf8, read_source
from wikigate.sources.scanning import secrets_in_file
from wikigate.wiki.markup import one_line
from wikigate.workflows.standing.ledger import Ledger
from wikigate.workflows.standing.workspace import Workspace

progress = logging.getLogger(__name__)


@dataclass(frozen=True)
class NamedSource:
    """`data` is set when the base branch lacks the file, which then travels with its change."""

    path: str
    blob: str
    data: bytes | None = None


def files_under(path: Path) -> Iterator[Path]:
    if not path.is_dir() or path.is_symlink():
        yield path
        return
    for file in sorted(path.rglob("*")):
        if (file.is_symlink() or not file.is_dir()) and not is_litter(
            file.relative_to(path).as_posix()
        ):
            yield file


def in_repository(workspace: Workspace, file: Path) -> str | None:
    """The path from the repository's root. The file itself is not followed if it is a link."""
    resolved = Path(os.path.normpath(file.parent.resolve() / file.name))
    root = workspace.repository.root
    return resolved.relative_to(root).as_posix() if resolved.is_relative_to(root) else None


def source_matcher(workspace: Workspace, wanted: str) -> Callable[[str], bool]:
    """A source goes by its path from here, the root or its folder, or as it was named outside."""
    inside = in_repository(workspace, Path(wanted))
    is_outside = not workspace.layout.is_source(inside or "") and Path(wanted).is_file()
    endings = (f"/{wanted}", *([f"/{Path(wanted).name}"] if is_outside else []))
    return lambda source: source in (wanted, inside) or source.endswith(endings)


def refuse_secrets(name: str, data: bytes) -> None:
    if kinds := secrets_in_file(name, data):
        raise RefusedError(
            f"{name} holds a secret ({listed(kinds)}), and a push cannot be undone. "
            "Remove the secret from the file, then try again."
        )


def free_places(sources: str, file: Path, inner: str, data: bytes) -> list[str]:
    """Paths that a file from outside could take, best first. Equal names never share one."""
    inner = one_line(inner)
    parent = one_line(file.resolve().parent.name).strip(".") or "outside"
    return [f"{sources}/{folder}{inner}" for folder in ("", f"{parent}/", f"{blob_id(data)[:8]}/")]


class Namer:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._workspace = ledger, ledger.workspace
        entries = (entry for change in ledger.changes.open for entry in change.record.sources)
        known = {**{entry.path: entry.blob for entry in entries}, **ledger.blobs}
        self._taken = {path.casefold(): blob for path, blob in known.items()}
        self._by_content = {blob: path for path, blob in ledger.blobs.items()}

    def expand(self, names: Sequence[Path]) -> list[tuple[Path, str]]:
        """Each file that the names stand for, with the name it would have among the sources."""
        found: dict[Path, str] = {}
        for name in names:
            inside = in_repository(self._workspace, name)
            known = [path for path in self._ledger.blobs if path.startswith(f"{inside}/")]
            found |= {self._workspace.repository.root / path: path for path in known}
            for file in files_under(name) if name.exists() or not known else ():
                found.setdefault(file.absolute(), file.relative_to(name.parent).as_posix())
        return list(found.items())

    def identify(self, file: Path, inner: str) -> NamedSource:
        workspace, ledger, layout = self._workspace, self._ledger, self._workspace.layout
        path = in_repository(workspace, file) or ""
        if path in ledger.blobs:
            if is_edited(workspace.repository, workspace.snapshot, path):
                raise RefusedError(
                    f"{path} differs from its version on {workspace.branch}, and a change never "
                    f"alters a source. Commit it to {workspace.branch} first, or restore it."
                )
            return NamedSource(path, ledger.blobs[path])
        if path in ledger.history.evidenced and not os.path.lexists(file):
            return NamedSource(path, "")
        if layout.is_in_wiki(path):
            raise RefusedError(
                f"{path} is part of the wiki, which is not evidence. Name its source."
            )
        if not is_utf8(inner):
            raise RefusedError(f"{one_line(inner)} has a name that is not UTF-8. Rename it.")
        data = read_source(file)
        blob = blob_id(data)
        if not layout.is_source(path):
            if blob in self._by_content:
                return NamedSource(self._by_content[blob], blob)
            places = free_places(layout.sources, file, inner, data)
            path = next((place for place in places if self._is_free(place, blob)), places[-1])
            self._taken[path.casefold()] = blob
            if path != places[0]:
                progress.warning(
                    "%s is another file, so this one becomes %s. To correct a source instead, "
                    "copy the new version over it and commit that.",
                    places[0],
                    path,
                )
        refuse_secrets(path, data)
        if path == in_repository(workspace, file):
            # As git itself would store it, line ends converted.
            git = workspace.repository.git
            data = git[git.create_blob_fromworkdir(path)].read_raw()
            blob = blob_id(data)
        return NamedSource(path, blob, data)

    def _is_free(self, path: str, blob: str) -> bool:
        file = self._workspace.repository.root / path
        is_same = file.is_file() and blob_id(file.read_bytes()) == blob
        return self._taken.get(path.casefold(), blob) == blob and (
            is_same or not os.path.lexists(file)
        )
