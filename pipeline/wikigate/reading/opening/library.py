"""Opens wikis for reading: a folder, a git ref or a git URL."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, NamedTuple

from wikigate.checks.lint.place import Place, locate, locate_among, settings_in
from wikigate.checks.lint.rules import RULES
from wikigate.contract.paths import CONTRACT_PATH
from wikigate.errors import RefusedError, UsageError
from wikigate.wiki.cache import Cache
from wikigate.wiki.catalog import Catalog
from wikigate.wiki.layout import Layout
from wikigate.wiki.snapshot import GitSnapshot, Snapshot

if TYPE_CHECKING:
    import pygit2

    from wikigate.contract.model import Contract
    from wikigate.sources.evidence import Evidence

_SPECIFICATION = r"(?s)(?:([\w.-]+)=)?(.*?)(?:#([^#:]*)(?::([^#]*))?)?"
_URL = r"(?:https?|ssh|git|file)://|[\w.-]+@[\w.-]+:"


class Address(NamedTuple):
    """Where a wiki is. With no `ref`, a folder's files are read as they are on disk."""

    name: str
    location: str
    ref: str | None = None
    folder: str = ""

    @classmethod
    def parse(cls, specification: str | os.PathLike[str], start: Path = Path()) -> "Address":
        """`[NAME=]LOCATION[#REF[:FOLDER]]`. A folder that exists is taken as it is spelled."""
        text = os.fspath(specification)
        found = re.fullmatch(_SPECIFICATION, text)
        name, location, ref, folder = "", text, None, ""
        if found and not os.path.isdir(start / text):  # noqa: PTH112
            name, location, ref, folder = found[1], found[2], found[3], found[4] or ""
        if re.match(_URL, location):
            ref = ref or ""
        else:
            location = os.path.realpath(start / os.path.expanduser(location))  # noqa: PTH111
        name = name or PurePosixPath(location, folder).name.removesuffix(".git") or "wiki"
        return cls(name, location, None if ref is None else ref or "HEAD", folder)

    @property
    def is_url(self) -> bool:
        return bool(re.match(_URL, self.location))


@dataclass(frozen=True)
class OpenWiki:
    """A wiki as it stood when it was opened. Paths start at the snapshot's root.

    `home` is that root's folder, or the URL: it is the same for every ref of one wiki.
    `commit` is the id that was read, and is empty for files on disk.
    """

    name: str
    snapshot: Snapshot
    layout: Layout
    catalog: Catalog
    home: str
    commit: str = ""
    _evidence: dict[str, "Evidence"] = field(default_factory=dict, init=False, compare=False)

    def text(self, path: str) -> str | None:
        """For showing: bytes that are not UTF-8 become replacement characters."""
        data = self.snapshot.read(path)
        return None if data is None else data.decode("utf-8-sig", "replace")

    def evidence(self, path: str) -> "Evidence":
        """Evidence that is not there has no lines."""
        from wikigate.sources.evidence import Evidence

        if path not in self._evidence:
            text = self.text(path) if self.layout.is_evidence(path) else None
            self._evidence[path] = Evidence(()) if text is None else Evidence.parse(text)
        return self._evidence[path]

    @cached_property
    def contract(self) -> "Contract | None":
        """None for a bare bundle. Loaded on first use, since that is slow."""
        from wikigate.contract.load import parse_contract

        data = self.snapshot.read(CONTRACT_PATH)
        return None if data is None else parse_contract(data, known_rules=RULES)

    @cached_property
    def place(self) -> Place:
        settings = settings_in(self.snapshot, self.home)
        return Place(self.home, self.snapshot, self.layout, settings[1] if settings else None)


def open_wiki(
    specification: str | os.PathLike[str] | Address = ".", start: Path = Path(), fetch: bool = True
) -> OpenWiki:
    """Opens `[NAME=]LOCATION[#REF[:FOLDER]]`, where a relative LOCATION begins at `start`.

    - `docs/wiki`: a folder. A repository's root and its wiki's folder open the same wiki.
    - `.#main`, `#wikigate/memo-1a2b`: a ref of the repository around that folder.
    - `ops=https://example.com/ops.git#v2:wiki`: a URL, with a name, a ref and a subfolder.

    A URL is fetched into the cache; with `fetch=False`, only if it is not there yet.
    """
    address = (
        specification if isinstance(specification, Address) else Address.parse(specification, start)
    )
    if not address.is_url and not os.path.isdir(address.location):  # noqa: PTH112
        raise RefusedError(f"{address.location} is not a folder. Name a wiki's folder or git URL.")
    if address.ref is None:
        place = locate(Path(address.location))
        return _opened(address.name, place, place.home)
    return _open_commit(address, address.ref, fetch)


def addresses_of(specifications: Iterable[str | os.PathLike[str]], start: Path) -> list[Address]:
    """Several wikis, each with a name of its own. None at all means the one at `start`."""
    addresses = [Address.parse(one, start) for one in list(specifications) or ["."]]
    names = [address.name for address in addresses]
    if repeated := next((name for name in names if names.count(name) > 1), None):
        raise UsageError(f"Two wikis are called {repeated}. Name them, as NAME=LOCATION.")
    return addresses


def _opened(name: str, place: Place, cache: str, commit: str = "") -> OpenWiki:
    catalog = Catalog(place.snapshot, place.layout, Cache(cache))
    return OpenWiki(name, place.snapshot, place.layout, catalog, place.home, commit)


def _open_commit(address: Address, ref: str, fetch: bool) -> OpenWiki:
    from wikigate.reading.opening import repositories
    from wikigate.settings.credentials import without_login

    inner = Path(address.folder.strip("/"))
    if address.is_url:
        git, commit = repositories.mirror(address.location, ref, fetch)
        home = without_login(address.location).rstrip("/")
    else:
        git = repositories.local_repository(Path(address.location))
        commit = repositories.commit_at(git, ref, address.location)
        top = Path(git.workdir or git.path).resolve()
        home = str(top)
        if git.workdir and Path(address.location).is_relative_to(top):
            inner = Path(address.location).relative_to(top) / inner

    def at(folder: Path) -> tuple[Snapshot, str]:
        path = folder.as_posix()
        if path == ".":
            return GitSnapshot(commit.tree), home
        if path not in commit.tree or commit.tree[path].type_str != "tree":
            raise RefusedError(f"{home} has no folder {path} at {ref}. Check the name.")
        tree: pygit2.Tree = commit.tree[path]  # type: ignore[assignment]
        return GitSnapshot(tree), f"{home}/{path}"

    place = locate_among([at(folder) for folder in (inner, *inner.parents)])
    # At the top of a repository, this is the index that the planner uses.
    cache = f"{Path(git.path)}{place.home.removeprefix(home)}"
    return _opened(address.name, place, cache, str(commit.id))
