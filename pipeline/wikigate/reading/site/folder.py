"""Writes a site to a folder. Only files that an earlier build wrote are replaced or deleted."""

import json
import os
import pickle
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryFile

from wikigate.checks.lint.folders import SITE_MANIFEST as MANIFEST
from wikigate.checks.lint.saving import replace_file
from wikigate.errors import RefusedError
from wikigate.reading.site.memory import File, digest_of
from wikigate.wiki.targets import folded

# By path, the hashes of what a build put there. An interrupted build leaves two.
Manifest = dict[str, list[str]]


class SiteFolder:
    def __init__(self, folder: Path) -> None:
        if os.path.lexists(folder) and not folder.is_dir():
            raise RefusedError(f"{folder} is not a folder. Name another with --out.")
        self._folder = folder.resolve()
        self._written = _read_manifest(self._folder)
        # A page renamed only in letter case is the same file on macOS and Windows.
        self._ours = {(folded(path), one) for path, known in self._written.items() for one in known}
        self._present = cache(self._digest_at)
        self._is_inside = cache(self._lies_inside)

    def holds(self, path: str, digest: str) -> bool:
        return self._present(path) == digest

    def write(self, files: Iterable[File]) -> tuple[int, list[str]]:
        """Returns how many files the site has, and those that left it but stay, being edited."""
        # Nothing is written until all of it can be, and a large site does not fit in memory.
        with TemporaryFile() as waiting:
            wanted, changed = {}, set()
            for path, content in files:
                wanted[path] = content if isinstance(content, str) else digest_of(content)
                if not self.holds(path, wanted[path]):
                    self._require_replaceable(path)
                    changed.add(path)
                    pickle.dump((path, content), waiting)
            waiting.seek(0)
            contents = (pickle.load(waiting) for _ in changed)
            return len(wanted), self._replace(wanted, changed, contents)

    def _require_replaceable(self, path: str) -> None:
        if (present := self._present(path)) is not None and (
            folded(path),
            present,
        ) not in self._ours:
            raise RefusedError(
                f"{self._folder / path} is in the way, and wikigate did not write it. "
                "Move it, or name another folder with --out."
            )

    def _replace(
        self, wanted: dict[str, str], changed: set[str], contents: Iterator[tuple[str, bytes]]
    ) -> list[str]:
        folder, written, present = self._folder, self._written, self._present
        # A file that was there first stays its owner's, even with the same content.
        ours = {path: [new] for path, new in wanted.items() if path in written or path in changed}
        if ours == written and not changed:
            return []
        folder.mkdir(parents=True, exist_ok=True)
        _write_manifest(folder, written | {p: [*written.get(p, ()), *ours[p]] for p in changed})
        obsolete = sorted(path for path in written.keys() - wanted if present(path) is not None)
        edited = [path for path in obsolete if present(path) not in written[path]]
        spellings = {folded(path): path for path in wanted} if obsolete else {}
        for path in set(obsolete).difference(edited):
            renamed = spellings.get(folded(path), "")
            if renamed and present(renamed) and (folder / path).samefile(folder / renamed):
                (folder / path).rename(folder / renamed)
                ours[renamed] = [wanted[renamed]]
            else:
                _delete(folder, path)
        for parent in {path.rpartition("/")[0] for path in changed}:
            (folder / parent).mkdir(parents=True, exist_ok=True)
        for path, data in contents:
            replace_file(folder / path, data)
        _write_manifest(folder, ours)
        return edited

    def _lies_inside(self, parent: str) -> bool:
        folder = self._folder / parent
        return folder.resolve() == folder and folder.is_relative_to(self._folder)

    def _digest_at(self, path: str) -> str | None:
        """None where there is nothing. Empty for a folder, a link or a path that leads outside."""
        file = os.path.join(self._folder, path)  # noqa: PTH118
        if not self._is_inside(os.path.dirname(path)) or os.path.islink(file):  # noqa: PTH114, PTH120
            return ""
        try:
            with open(file, "rb", buffering=0) as opened:  # noqa: PTH123
                return digest_of(opened.read())
        except FileNotFoundError:
            return None
        except (OSError, ValueError):
            return ""


def _delete(folder: Path, path: str) -> None:
    (folder / path).unlink()
    with suppress(OSError):
        for parent in Path(path).parents[:-1]:
            (folder / parent).rmdir()


def _read_manifest(folder: Path) -> Manifest:
    if not os.path.lexists(folder / MANIFEST):
        return {}
    with suppress(OSError, ValueError, TypeError, AttributeError):
        listed = json.loads((folder / MANIFEST).read_bytes())
        return {path: [*filter(None, hashes)] for path, hashes in listed.items()}
    raise RefusedError(f"{folder / MANIFEST} is damaged. Delete the old site, or use --out.")


def _write_manifest(folder: Path, manifest: Manifest) -> None:
    replace_file(folder / MANIFEST, json.dumps(manifest, sort_keys=True).encode())
