"""Lint on a folder. While nothing has changed, it answers from the cache and loads no rule."""

import time
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from wikigate.checks.lint.policy import Policy
from wikigate.checks.lint.store import Store, WatchedFolder
from wikigate.contract.paths import CONTRACT_PATH
from wikigate.errors import RefusedError
from wikigate.finding import Finding
from wikigate.wiki.bare import bare_layout
from wikigate.wiki.layout import Layout
from wikigate.wiki.snapshot import FolderSnapshot, to_bytes

if TYPE_CHECKING:
    from wikigate.checks.lint.run import Row

# Listing a page can call for an index, which its parent folder's index must list in turn.
_MOST_ROUNDS = 20


class Place(NamedTuple):
    root: Path
    layout: Layout
    policy: Policy | None


class LintResult(NamedTuple):
    """Paths start at `root`. `waived` are the OKF rules that do not fit this kind of wiki."""

    root: Path
    rows: list["Row"]
    waived: list[str]

    @property
    def findings(self) -> list[Finding]:
        return [Finding(*row) for row in self.rows]


def locate(folder: Path) -> Place:
    """A repository's root, its wiki folder, or any bare bundle."""
    if not folder.is_dir():
        raise RefusedError(f"{folder} is not a folder. Name a repository or a wiki's folder.")
    folder = folder.resolve()
    for root in (folder, *folder.parents):
        if (root / CONTRACT_PATH).is_file():
            layout, policy = _settings(root)
            if folder in (root, root / layout.sources) or folder.is_relative_to(root / layout.wiki):
                return Place(root, layout, policy)
    return Place(folder, bare_layout(folder.name, FolderSnapshot(folder).exists), None)


def _settings(root: Path) -> tuple[Layout, Policy]:
    data, store = (root / CONTRACT_PATH).read_bytes(), Store(root)
    if kept := store.load("contract", data):
        return Layout(*kept[0]), Policy(*kept[1])

    from wikigate.checks.lint.rules import RULES
    from wikigate.contract.load import parse_contract

    contract = parse_contract(data, RULES)
    layout, policy = Layout.of(contract), Policy.of(contract)
    store.save("contract", data, ((layout.wiki, layout.sources), tuple(policy)))
    return layout, policy


def lint_place(place: Place, as_okf: bool = False) -> LintResult:
    """`as_okf` applies every rule at its default severity, whatever kind of wiki this is."""
    store, folder, started = Store(place.root), WatchedFolder(place.root), time.time_ns()
    now, key = started / 1e9, (place.layout, place.policy)
    if kept := store.load("findings", (key, as_okf)):
        (since, until), listings, probes, rows, waived = kept
        if since <= now < until and folder.is_as(listings, probes):
            return LintResult(place.root, rows, waived)

    from wikigate.checks.lint.context import Context
    from wikigate.checks.lint.incremental import IncrementalSurvey, unsettled_stamps
    from wikigate.checks.lint.run import rows_of, severities

    wiki = Context(folder, place.layout, place.policy)
    survey = IncrementalSurvey(wiki, folder, store.load("files", key) or {})
    if not survey.markdown and place.policy is None:
        raise RefusedError(f"{place.root} holds no pages. Name a repository or a wiki's folder.")
    levels = severities(survey, as_okf)
    rows = rows_of(survey, levels, now)
    waived = [] if place.policy else [rule for rule, level in levels.items() if level == "off"]
    unsettled = unsettled_stamps(folder, started)
    store.save("files", key, survey.memory(unsettled))
    if not unsettled:
        expiries = (facts.stale_after[1] for facts in survey.known.values() if facts.stale_after)
        span = now, min((expiry for expiry in expiries if expiry > now), default=float("inf"))
        store.save("findings", (key, as_okf), (span, folder.listings, folder.probes, rows, waived))
    return LintResult(place.root, rows, waived)


def fix(place: Place, as_okf: bool = False) -> list[str]:
    """Repairs until nothing mechanical is left, and returns the files that it wrote."""
    from wikigate.checks.lint.context import Context
    from wikigate.checks.lint.fixes import fixed_texts
    from wikigate.checks.lint.survey import Survey

    written: set[str] = set()
    for _ in range(_MOST_ROUNDS):
        survey = Survey(Context(FolderSnapshot(place.root), place.layout, place.policy))
        texts = fixed_texts(survey, lint_place(place, as_okf).findings)
        # A symbolic link may lead out of the wiki.
        texts = {path: text for path, text in texts.items() if not (place.root / path).is_symlink()}
        if not texts:
            break
        for path, text in texts.items():
            (place.root / path).write_bytes(to_bytes(text))
        written |= texts.keys()
    return sorted(written)
