"""A folder as it was when it was opened for reading."""

import os
import time
from contextlib import suppress
from pathlib import Path

from wikigate.checks.lint.store import is_settled
from wikigate.wiki.layout import short_hash
from wikigate.wiki.snapshot import FolderSnapshot


class ReadFolder(FolderSnapshot):
    """Lists each folder once, and reads nothing that a path or a link puts outside the root."""

    def __init__(self, root: Path) -> None:
        super().__init__(root)
        self._listings: dict[str, dict[str, str]] = {}
        self._versions: dict[str, str] = {}
        self._inside: dict[str, bool] = {}

    def files(self, folder: str) -> dict[str, str]:
        if folder not in self._listings:
            now = time.time_ns()
            files = self._listings[folder] = super().files(folder)
            # A file that was written just now may change again without a new stamp, so its version
            # is not repeated. The first digits of the time spare the others that test.
            lately, since = (f":{moment // 10**10}" for moment in (now, now - 10**10))
            for path, stamp in files.items():
                if (lately in stamp or since in stamp) and not is_settled(stamp, now):
                    files[path] = f"{stamp} as of {now}"
        return dict(self._listings[folder])

    def version(self, folder: str) -> str:
        if folder not in self._versions:
            files = self.files(folder)
            self._versions[folder] = short_hash("\0".join([*files, *files.values()]), length=32)
        return self._versions[folder]

    def read(self, path: str) -> bytes | None:
        with suppress(OSError, ValueError):
            is_link = os.path.islink(f"{self.root}/{path}")  # noqa: PTH114
            if self._is_inside(path if is_link else path.rpartition("/")[0]):
                return super().read(path)
        return None

    def _is_inside(self, path: str) -> bool:
        if path not in self._inside:
            self._inside[path] = Path(os.path.realpath(f"{self.root}/{path}")).is_relative_to(
                self.root
            )
        return self._inside[path]
