"""A folder as it was when it was opened for reading."""

import os
import posixpath
import time
from contextlib import suppress
from pathlib import Path

from wikigate.checks.lint.store import is_settled
from wikigate.wiki.layout import Layout, short_hash
from wikigate.wiki.snapshot import FolderSnapshot


class ReadFolder(FolderSnapshot):
    """Lists each folder once, and reads nothing that a path or a link puts outside the root.

    Given a `layout`, a link in the wiki may lead only to another of its pages or evidence files.
    """

    def __init__(self, root: Path, layout: Layout | None = None) -> None:
        super().__init__(root)
        self._layout = layout
        self._listings: dict[str, dict[str, str]] = {}
        self._versions: dict[str, str] = {}
        self._resolved: dict[str, str | None] = {}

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
            if self._is_readable(path):
                return super().read(path)
        return None

    def has_links(self, folder: str) -> bool:
        waiting = [f"{self.root}/{folder}"]
        for parent in waiting:
            with suppress(OSError), os.scandir(parent) as entries:
                for entry in entries:
                    if entry.is_symlink():
                        return True
                    if entry.is_dir() and entry.name != ".git":
                        waiting.append(entry.path)
        return self._real(folder) != folder

    def _is_readable(self, path: str) -> bool:
        folder, layout = path.rpartition("/")[0], self._layout
        is_link = os.path.islink(f"{self.root}/{path}")  # noqa: PTH114
        if not is_link and self._real(folder) == folder:
            return True
        real = self._real(path)
        if real is None or layout is None or not layout.is_in_wiki(path):
            return real is not None
        # The wiki's folder may itself be a link.
        inner = posixpath.relpath(f"/{real}", f"/{self._real(layout.wiki) or layout.wiki}")
        target = layout.in_wiki(inner)
        return layout.is_markdown(target) or layout.is_evidence(target)

    def _real(self, path: str) -> str | None:
        """Where the path leads, from the root; None if that is outside it."""
        if path not in self._resolved:
            real = Path(os.path.realpath(f"{self.root}/{path}"))
            is_inside = real.is_relative_to(self.root)
            self._resolved[path] = (
                "/".join(real.parts[len(self.root.parts) :]) if is_inside else None
            )
        return self._resolved[path]
