"""What the last build made from what, so that the next makes only the files that differ."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from wikigate.checks.lint.caching.store import Store, code_stamp
from wikigate.wiki.layout import short_hash

# A path in the site with its content, or with the digest of what the destination has already.
File = tuple[str, bytes | str]
# Whether the destination has a file with this path and digest.
Holds = Callable[[str, str], bool]
# By name: the key, and the digest of each file.
Parts = dict[str, tuple[str, dict[str, str]]]
_LIBRARIES = ("jinja2", "nh3", "selectolax")


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def key_of(*inputs: object) -> str:
    """Of values that always print alike, which sets do not."""
    return short_hash(inputs, length=24)


class Memory:
    """A site is made in named parts, each from inputs that a key stands for.

    `earlier` and `notes` hold whatever else the last build and this one want the next to know.
    """

    def __init__(self, store: Store, frame: object, holds: Holds) -> None:
        """`frame` stands for the inputs that all parts share."""
        self._store, self._holds = store, holds
        self._key = frame, code_stamp(("reading/site",), _LIBRARIES)
        stored: tuple[Parts, dict[str, Any]] = store.load("site", self._key) or ({}, {})
        self._made, self.earlier = stored
        self._parts: Parts = {}
        self.notes: dict[str, Any] = {}

    def kept(self, name: str, key: str) -> Iterable[File]:
        """The part's files, if the destination holds them as they would be made; else none."""
        known, digests = self._made.get(name, ("", {}))
        if known != key or not all(map(self._holds, digests, digests.values())):
            return ()
        self._parts[name] = key, digests
        files: Iterable[File] = digests.items()
        return files

    def made(self, name: str, key: str, files: Iterable[tuple[str, bytes]]) -> Iterator[File]:
        digests = {}
        for path, data in files:
            digests[path] = digest_of(data)
            yield path, data
        self._parts[name] = key, digests

    def part(self, name: str, key: str, files: Iterator[tuple[str, bytes]]) -> Iterable[File]:
        """`files` is a generator, which runs only if it must."""
        return self.kept(name, key) or self.made(name, key, files)

    def save(self) -> None:
        if (self._parts, self.notes) != (self._made, self.earlier):
            self._store.save("site", self._key, (self._parts, self.notes))
