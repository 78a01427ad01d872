"""Lint's cache on disk. Whatever is absent, damaged or from other code is worked out again."""

import marshal
import os
import sys
import zlib
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from wikigate.wiki.layout import short_hash
from wikigate.wiki.snapshot import FolderSnapshot

_LIBRARIES = ("pyromark", "yaml", "snowballstemmer")
_RULE_FOLDERS = ("checks", "contract", "sources", "wiki")


def _code_stamp() -> str:
    """Changes with any edit to the rules or their libraries, released or not."""
    package = FolderSnapshot(Path(__file__).parents[2])
    files = (item for folder in _RULE_FOLDERS for item in package.files(folder).items())
    specs = filter(None, map(find_spec, _LIBRARIES))
    libraries = (Path(spec.origin).stat().st_ctime_ns for spec in specs if spec.origin)
    code = sorted(item for item in files if item[0].endswith(".py"))
    return short_hash(sys.version, code, *libraries, length=32)


class Store:
    def __init__(self, root: Path) -> None:
        self._stem = user_cache_path("wikigate") / f"lint-{short_hash(root, length=16)}"
        self._code = _code_stamp()

    def _seal(self, key: object, data: bytes) -> bytes:
        return short_hash(self._code, key, zlib.crc32(data), length=32).encode()

    def load(self, kind: str, key: object) -> Any:
        try:
            stored = self._stem.with_suffix(f".{kind}").read_bytes()
        except OSError:
            return None
        seal, _, data = stored.partition(b"\n")
        return marshal.loads(data) if seal == self._seal(key, data) else None

    def save(self, kind: str, key: object, value: Any) -> None:
        data, draft = marshal.dumps(value), self._stem.with_suffix(f".{kind}-{os.getpid()}")
        with suppress(OSError):
            draft.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            try:
                draft.write_bytes(self._seal(key, data) + b"\n" + data)
                draft.replace(self._stem.with_suffix(f".{kind}"))
            finally:
                draft.unlink(missing_ok=True)


class WatchedFolder(FolderSnapshot):
    """Notes the state of all that is looked at, so that a later run can tell if any has changed."""

    def __init__(self, root: Path) -> None:
        super().__init__(root)
        self.listings: dict[str, dict[str, str]] = {}
        self.probes: dict[str, str | None] = {}

    def files(self, folder: str) -> dict[str, str]:
        if folder not in self.listings:
            self.listings[folder] = super().files(folder)
        return self.listings[folder]

    def probe(self, path: str) -> str | None:
        if path not in self.probes:
            listed = (files[path] for files in self.listings.values() if path in files)
            if stamp := next(listed, None):
                return stamp
            self.probes[path] = self.stamp(path)
        return self.probes[path]

    def read(self, path: str) -> bytes | None:
        return super().read(path) if self.probe(path) else None

    def exists(self, path: str) -> bool:
        return self.probe(path) is not None

    def is_as(self, listings: dict[str, dict[str, str]], probes: dict[str, str | None]) -> bool:
        return all(self.files(folder) == files for folder, files in listings.items()) and all(
            self.probe(path) == stamp for path, stamp in probes.items()
        )


def is_settled(stamp: str | None, started: int) -> bool:
    """A second write within one tick of the file system's clock would leave the stamp as it is."""
    if not stamp:
        return True
    _, written, changed = stamp.split(":")
    tick = 2_000_000_000 if written.endswith("0" * 7) and changed.endswith("0" * 7) else 20_000_000
    return int(changed) + tick < started and abs(int(written) - started) > tick
