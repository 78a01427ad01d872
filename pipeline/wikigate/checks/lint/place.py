"""Which wiki a folder means: a repository's root, its wiki's folder, or a bare bundle."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from wikigate.checks.lint.caching.store import Store
from wikigate.checks.lint.folders import ConfinedFolder, WatchedFolder
from wikigate.checks.lint.policy import Policy
from wikigate.checks.lint.rules import RULES
from wikigate.contract.paths import CONTRACT_PATH
from wikigate.errors import RefusedError
from wikigate.wiki.bare import bare_layout
from wikigate.wiki.layout import Layout
from wikigate.wiki.snapshot import GitSnapshot, Snapshot


class Place(NamedTuple):
    """`home` is the folder or the URL of the snapshot's root. A bare bundle has no `policy`."""

    home: str
    snapshot: Snapshot
    layout: Layout
    policy: Policy | None

    @property
    def store(self) -> Store:
        """A folder and the commits of its repository give their files different versions."""
        return Store(f"{type(self.snapshot).__name__} {self.home}")


def locate(folder: Path) -> Place:
    """As its files are now."""
    if not folder.is_dir():
        raise RefusedError(f"{folder} is not a folder. Name a repository or a wiki's folder.")
    folder = folder.resolve()
    place = locate_among([(ConfinedFolder(root), str(root)) for root in (folder, *folder.parents)])
    watched = WatchedFolder(Path(place.home), place.layout)
    if not watched.holds(place.layout.wiki):
        link = Path(place.home, place.layout.wiki)
        raise RefusedError(f"{link} is a link that leads out of {place.home}. Name it directly.")
    return place._replace(snapshot=watched)


def locate_among(roots: Sequence[tuple[Snapshot, str]]) -> Place:
    """`roots` are the folder that was named, then each of those around it, with their homes."""
    snapshot, named = roots[0]
    for around, home in roots:
        if settings := settings_in(around, home):
            layout, inner = settings[0], Path(named.removeprefix(home).lstrip("/\\"))
            if inner in (Path(), Path(layout.sources)) or inner.is_relative_to(layout.wiki):
                return Place(home, around, *settings)

    def exists(path: str) -> bool:
        return snapshot.exists(path.rstrip("/") if isinstance(snapshot, GitSnapshot) else path)

    return Place(named, snapshot, bare_layout(Path(named).name, exists), None)


def settings_in(snapshot: Snapshot, home: str) -> tuple[Layout, Policy] | None:
    """What its contract says. This is cached, since loading a contract is slow."""
    if (data := snapshot.read(CONTRACT_PATH)) is None:
        if isinstance(snapshot, ConfinedFolder) and Path(home, CONTRACT_PATH).is_symlink():
            raise RefusedError(
                f"{Path(home, CONTRACT_PATH)} is a link to a file that is missing, hidden or "
                "outside the repository. Put the contract itself there."
            )
        return None
    store = Store(home)
    if kept := store.load("contract", data):
        return Layout(*kept[0]), Policy(*kept[1])

    from wikigate.contract.load import parse_contract

    contract = parse_contract(data, RULES)
    layout, policy = Layout.of(contract), Policy.of(contract)
    store.save("contract", data, ((layout.wiki, layout.sources), tuple(policy)))
    return layout, policy
