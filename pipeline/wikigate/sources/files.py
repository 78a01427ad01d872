"""Which files count as sources, and reading one from disk."""

import re
import stat
from pathlib import Path

from wikigate.errors import RefusedError
from wikigate.sources.guards import limits

_LITTER_FOLDERS = {
    "__macosx", "__pycache__", ".git", ".ipynb_checkpoints", ".obsidian", ".trash", ".trashes",
    ".spotlight-v100", ".fseventsd", "$recycle.bin", "@eadir",
}  # fmt: skip
_LITTER_NAME = re.compile(
    r"\.ds_store|\.git(?:keep|ignore|attributes)?|\.keep|\.localized|\.directory"
    r"|(?:eh)?thumbs\.db|desktop\.ini|icon\r"
    r"|(?:~\$|\._|\.~lock\.|\.#).*|#.*#|.*(?:~|\.sw[op]|\.tmp|\.crdownload|:zone\.identifier)"
)


def is_litter(path: str) -> bool:
    """Whether an operating system, editor or git left this file behind."""
    *folders, name = path.lower().split("/")
    return bool(_LITTER_NAME.fullmatch(name)) or not _LITTER_FOLDERS.isdisjoint(folders)


def is_utf8(path: str) -> bool:
    """A name in another encoding arrives with surrogates, which no page or record can hold."""
    return path == path.encode(errors="replace").decode()


def read_source(path: Path) -> bytes:
    try:
        status = path.lstat()
        if stat.S_ISLNK(status.st_mode):
            raise RefusedError("it is a symbolic link. Use the file it points to instead.")
        if stat.S_ISDIR(status.st_mode):
            raise RefusedError("it is a folder. Name a file, or copy it in with `wikigate add`.")
        if not stat.S_ISREG(status.st_mode):
            raise RefusedError("it is not a regular file. Save its content to a file first.")
        limits.FILE_BYTES.check(status.st_size)
        return path.read_bytes()
    except FileNotFoundError:
        raise RefusedError(f"{path}: the file was not found. Check the path.") from None
    except OSError as error:
        raise RefusedError(
            f"{path}: it cannot be opened ({error.strerror}). Check the path and its permissions."
        ) from None
    except RefusedError as error:
        raise RefusedError(f"{path}: {error}") from None
