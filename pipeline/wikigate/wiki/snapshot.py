"""A read-only view of files: a git tree, a folder, or either with edits laid over it."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    import pygit2

# New content by path; None deletes the file.
Edits = Mapping[str, bytes | None]

_REGULAR_FILE_MODES = (0o100644, 0o100755)
_FOLDER_MODE = b"40000"
_TREE_ENTRY = re.compile(rb"(\d+) ([^\0]+)\0(.{20})", re.DOTALL)


class Snapshot(Protocol):
    def read(self, path: str) -> bytes | None: ...

    def exists(self, path: str) -> bool:
        """True for files and folders."""

    def files(self, folder: str) -> dict[str, str]:
        """Every file below the folder, with a version that changes when its content does."""

    def version(self, folder: str) -> str | None:
        """One value for the folder's whole content, where that is known without listing it."""


def read_text(snapshot: Snapshot, path: str) -> str | None:
    """Bytes that are not UTF-8 survive a round trip through `to_bytes`."""
    data = snapshot.read(path)
    return None if data is None else data.decode("utf-8", "surrogateescape")


def to_bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


class GitSnapshot:
    def __init__(self, tree: "pygit2.Tree") -> None:
        self.tree = tree
        self._folders: dict[str, pygit2.Tree | None] = {"": tree}

    def _folder(self, path: str) -> "pygit2.Tree | None":
        # libgit2 does not cache large trees, and would parse one again for every file in it.
        if path not in self._folders:
            self._folders[path] = _as_tree(self._entry(path))
        return self._folders[path]

    def _entry(self, path: str) -> "pygit2.Object | None":
        if not path:
            return self.tree
        parent, _, name = path.rpartition("/")
        folder = self._folder(parent)
        return folder[name] if folder and name and "\0" not in name and name in folder else None

    def read(self, path: str) -> bytes | None:
        entry = self._entry(path)
        return entry.read_raw() if entry is not None and entry.type_str == "blob" else None

    def exists(self, path: str) -> bool:
        return self._entry(path) is not None

    def is_regular_file(self, path: str) -> bool:
        entry = self._entry(path)
        return entry is not None and entry.filemode in _REGULAR_FILE_MODES

    def version(self, folder: str) -> str | None:
        """For a file, this is its blob id."""
        entry = self._entry(folder)
        return None if entry is None else str(entry.id)

    def files(self, folder: str) -> dict[str, str]:
        return self._files_among(folder, _entries(self._folder(folder)), self.files)

    def changed_since(self, older: "GitSnapshot", folder: str = "") -> list[str]:
        """Paths of files added, removed or altered. Equal folders are not opened."""
        if self.version(folder) == older.version(folder):
            return []
        before, after = (set(_entries(side._folder(folder))) for side in (older, self))
        below = cache(lambda inner: dict.fromkeys(self.changed_since(older, inner), ""))
        return sorted(self._files_among(folder, before ^ after, below))

    @staticmethod
    def _files_among(
        folder: str,
        entries: Iterable[tuple[bytes, bytes, bytes]],
        below: Callable[[str], dict[str, str]],
    ) -> dict[str, str]:
        found, prefix = dict[str, str](), f"{folder}/" if folder else ""
        for mode, name, blob in entries:
            path = prefix + name.decode("utf-8", "surrogateescape")
            if mode.endswith(_FOLDER_MODE):
                found |= below(path)
            else:
                found[path] = blob.hex()
        return found


def _as_tree(entry: "pygit2.Object | None") -> "pygit2.Tree | None":
    return entry if entry is not None and entry.type_str == "tree" else None  # type: ignore[return-value]


def _entries(tree: "pygit2.Tree | None") -> list[tuple[bytes, bytes, bytes]]:
    """The mode, name and id of each. pygit2's objects for them cost several times as much."""
    return _TREE_ENTRY.findall(tree.read_raw()) if tree is not None else []


class FolderSnapshot:
    """Paths are joined as strings, since pathlib would cost more than reading a page does."""

    def __init__(self, root: Path) -> None:
        self.root, self._prefix = root, f"{root}/"

    def read(self, path: str) -> bytes | None:
        # Unlike Path's tests, these are False for names too long or odd for the file system.
        if not os.path.isfile(self._prefix + path):  # noqa: PTH113
            return None
        with open(self._prefix + path, "rb", buffering=0) as file:  # noqa: PTH123
            return file.read()

    def exists(self, path: str) -> bool:
        return os.path.exists(self._prefix + path)  # noqa: PTH110

    def version(self, folder: str) -> str | None:
        return None

    def stamp(self, path: str) -> str | None:
        """The version that `files` gives: size, time of writing, time of any change."""
        try:
            status = os.stat(self._prefix + path)  # noqa: PTH116
        except (OSError, ValueError):
            return None
        return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"

    def files(self, folder: str) -> dict[str, str]:
        found, waiting = {}, [f"{folder}/" if folder else ""]
        for parent in waiting:
            with suppress(OSError), os.scandir(self._prefix + parent) as entries:
                for entry in entries:
                    path = parent + entry.name
                    if entry.is_dir():
                        waiting += (
                            [] if entry.name == ".git" or entry.is_symlink() else [f"{path}/"]
                        )
                    else:
                        found[path] = self.stamp(path) or ""
        return found
