"""A wiki's folder on disk, from which no path or symbolic link leads to other files."""

import os
import posixpath
import time
from contextlib import suppress
from pathlib import Path

from wikigate.wiki.layout import Layout, short_hash
from wikigate.wiki.snapshot import FolderSnapshot

# Marks a folder to which `wikigate site` has written.
SITE_MANIFEST = ".wikigate-site.json"
_TEN_SECONDS = 10**10


class ConfinedFolder(FolderSnapshot):
    """Reads only what lies under `root`, which is a real path, or among the `layout`'s sources.

    A link in the wiki may lead to another of its pages or evidence files, and any other link to
    a file that is not hidden.
    """

    def __init__(self, root: Path, layout: Layout | None = None) -> None:
        super().__init__(root)
        self._layout = layout
        self._resolved: dict[str, str | None] = {}

    def files(self, folder: str) -> dict[str, str]:
        """Less a site's copies of pictures, which would pass for the wiki's own."""
        files, mark = super().files(folder) if self.holds(folder) else {}, f"/{SITE_MANIFEST}"
        copies = tuple([p.removesuffix(mark) + "/wiki/" for p in files if p.endswith(mark)])
        if not copies:
            return files
        return {p: v for p, v in files.items() if p.endswith(".md") or not p.startswith(copies)}

    def read(self, path: str) -> bytes | None:
        with suppress(OSError, ValueError):
            if self._is_readable(path):
                return super().read(path)
        return None

    def holds(self, path: str) -> bool:
        return self._real(path) is not None

    def _is_readable(self, path: str) -> bool:
        folder, layout = path.rpartition("/")[0], self._layout
        if self._real(folder) == folder and not os.path.islink(f"{self.root}/{path}"):  # noqa: PTH114
            return True
        if (real := self._real(path)) is None:
            return False
        if layout is None or not layout.is_in_wiki(path):
            return "/." not in f"/{real.removeprefix('../')}"
        # The wiki's folder may itself be a link.
        inner = posixpath.relpath(f"/{real}", f"/{self._real(layout.wiki) or layout.wiki}")
        target = layout.in_wiki(inner)
        is_own = target == path or layout.is_markdown(target) or layout.is_evidence(target)
        return is_own and not real.startswith("../")

    def _real(self, path: str) -> str | None:
        """Where the path leads, from the root; None if that is out of bounds."""
        if path not in self._resolved:
            real = Path(os.path.relpath(os.path.realpath(f"{self.root}/{path}"), self.root))
            inner = "/".join(real.parts)
            is_source = self._layout and self._layout.is_source(f"{inner}/")
            self._resolved[path] = inner if real.parts[:1] != ("..",) or is_source else None
        return self._resolved[path]


class WatchedFolder(ConfinedFolder):
    """Looks at each thing once and notes its version, so that a later run can tell what changed."""

    def __init__(self, root: Path, layout: Layout) -> None:
        super().__init__(root, layout)
        self.listings: dict[str, dict[str, str]] = {}
        self.probes: dict[str, str | None] = {}
        self._versions: dict[str, str] = {}

    def files(self, folder: str) -> dict[str, str]:
        if folder not in self.listings:
            now = time.time_ns()
            files = self.listings[folder] = super().files(folder)
            # The first digits of the time spare most files the exact test.
            before, during, after = (f":{now // _TEN_SECONDS + step}" for step in (-1, 0, 1))
            for path, stamp in files.items():
                if before in stamp or during in stamp or after in stamp:
                    files[path] = version_of(stamp, now)
        return dict(self.listings[folder])

    def version(self, folder: str) -> str:
        if folder not in self._versions:
            files = self.files(folder)
            self._versions[folder] = short_hash("\0".join([*files, *files.values()]), length=32)
        return self._versions[folder]

    def probe(self, path: str) -> str | None:
        """The version of one file or folder."""
        for files in self.listings.values():
            if version := files.get(path):
                return version
        if path not in self.probes:
            now, stamp = time.time_ns(), self.stamp(path)
            self.probes[path] = stamp and version_of(stamp, now)
        return self.probes[path]

    def read(self, path: str) -> bytes | None:
        return super().read(path) if self.probe(path) else None

    def exists(self, path: str) -> bool:
        return self.probe(path) is not None

    def is_as(self, listings: dict[str, dict[str, str]], probes: dict[str, str | None]) -> bool:
        return all(self.files(folder) == files for folder, files in listings.items()) and all(
            self.probe(path) == version for path, version in probes.items()
        )


def version_of(stamp: str, now: int) -> str:
    """A second write within one tick of the file system's clock would leave the stamp as it is.

    So a file that was written just now gets a version that never comes again.
    """
    _, written, changed = stamp.split(":")
    tick = 2_000_000_000 if written.endswith("0" * 7) and changed.endswith("0" * 7) else 20_000_000
    is_settled = int(changed) + tick < now and abs(int(written) - now) > tick
    return stamp if is_settled else f"{stamp} as of {now}"
