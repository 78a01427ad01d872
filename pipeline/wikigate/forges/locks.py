"""Writers in one clone take turns, and each clears the git locks that a killed one left."""

import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import pygit2

from wikigate.errors import RefusedError

_TURN_SECONDS = 600
# git holds most locks for an instant.
_PATIENCE_SECONDS = 0.3
# A lock that was made later than this after a turn began is taken to be someone else's.
_OWN_LOCK_SECONDS = 60
# git holds the index's for as long as someone writes a commit message, so it gets less leeway.
_OWN_INDEX_LOCK_SECONDS = 3


def common_folder(git: pygit2.Repository) -> Path:
    """The .git folder that all of the repository's work trees share."""
    folder = Path(git.path)
    return folder.parents[1] if (folder / "commondir").exists() else folder


def own_file(git: pygit2.Repository, name: str) -> str:
    """A file that each work tree has for itself, such as the index, as `writing` takes it."""
    return Path(git.path, name).relative_to(common_folder(git)).as_posix()


@contextmanager
def writing(git: pygit2.Repository, *files: str) -> Iterator[None]:
    """`files` are the globs, under .git, of all that libgit2 may lock meanwhile.

    They are noted for the length of the turn, so a note that is found was left by a dead writer.
    """
    folder = common_folder(git)
    note = folder / "wikigate-writing"
    with _turn(folder / "wikigate-turn"):
        with suppress(FileNotFoundError):
            began = note.stat().st_mtime
            for lock in _lasting_locks(folder, note.read_text("utf-8", "replace").splitlines()):
                is_index = lock.name == "index.lock"
                leeway = _OWN_INDEX_LOCK_SECONDS if is_index else _OWN_LOCK_SECONDS
                if lock.stat().st_mtime <= began + leeway:
                    lock.unlink()
            note.unlink()
        if locks := _lasting_locks(folder, files):
            raise RefusedError(
                f"{locks[0]} exists, so another git command is at work here. Wait for it, or "
                "delete that file if none is running. Then run this again."
            )
        try:
            note.write_text("\n".join(files), "utf-8")
            yield
        finally:
            note.unlink(missing_ok=True)


@contextmanager
def _turn(file: Path) -> Iterator[None]:
    """SQLite's lock on an empty file works on every system, and ends with its process."""
    if not file.exists():
        file.touch()
        # A group may share the clone.
        file.chmod(file.parent.stat().st_mode & 0o666)
    with closing(sqlite3.connect(file, timeout=_TURN_SECONDS)) as connection:
        try:
            connection.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            raise RefusedError(
                f"Could not lock {file}: {error}. Wait for the other wikigate that works here, or "
                "delete that file if none is running. Then run this again."
            ) from None
        yield


def _lasting_locks(folder: Path, files: Sequence[str]) -> list[Path]:
    locks = [lock for file in files for lock in folder.glob(f"{file}.lock")]
    if locks:
        time.sleep(_PATIENCE_SECONDS)
    return [lock for lock in locks if lock.exists()]
