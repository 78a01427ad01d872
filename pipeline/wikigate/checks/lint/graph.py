"""Rules that compare files with each other: indexes, orphans and duplicate names."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

from wikigate.checks.lint.rules import Problem
from wikigate.checks.lint.survey import Survey
from wikigate.wiki.targets import folded

Placed = tuple[str, Problem]
_FEWEST_PAGES = 3


def listing_problems(paths: Iterable[str], survey: Survey) -> Iterator[Placed]:
    """A folder needs no index of its own where one further up lists its pages."""
    unindexed, root = defaultdict(list), survey.layout.in_wiki("index.md")
    for path in paths:
        folder, _, name = path.rpartition("/")
        if name == "log.md" or path == root or survey.is_listed(path):
            continue
        above = [index for index in survey.indexes_above(path) if index != path]
        if above and (name == "index.md" or above[0].rpartition("/")[0] == folder):
            yield (
                path,
                ("not-in-index", 0, f"{above[0]} does not list this page. Add a line for it."),
            )
        elif name != "index.md":
            unindexed[folder].append(path)

    @cache
    def folders_listed_by(index: str) -> set[str]:
        return set(map(posixpath.dirname, survey.listed_by(index)))

    for folder, pages in unindexed.items():
        above = survey.indexes_above(pages[0])
        lister = next((index for index in above if folder in folders_listed_by(index)), "")
        if lister:
            message = f"{lister} does not list this page. Add a line for it."
            yield from ((path, ("not-in-index", 0, message)) for path in pages)
        else:
            message = f"{folder or 'the wiki'} has pages and no index.md. Add one."
            yield pages[0], ("missing-index", 0, message)


def slug_problems(survey: Survey) -> Iterator[Placed]:
    first: dict[str, str] = {}
    for path in survey.markdown:
        key = folded(path).replace("_", "-").replace(" ", "-")
        if first.setdefault(key, path) != path:
            message = f"{first[key]} has almost the same file name. Merge them, or rename one."
            yield path, ("duplicate-slug", 0, message)


def whole_wiki_problems(survey: Survey) -> Iterator[Placed]:
    survey.load(survey.markdown)
    yield from _orphans(survey)
    yield from _shared_names(survey)
    yield from _uncited_pages(survey)
    for index, stale in stale_entries(survey).items():
        for row, path, _ in stale:
            message = f"{path} now has another description. Copy it here."
            yield index, ("stale-index", row, message)


def _orphans(survey: Survey) -> Iterator[Placed]:
    linked = {
        target
        for path in survey.markdown
        if not f"/{path}".endswith("/log.md")
        for found in survey.targets(path)
        for target in found
        if target != path
    }
    for path in survey.pages if len(survey.markdown) > 1 else ():
        if path not in linked:
            yield path, ("orphan", 0, "no page or index links here. Link to it, or retire it.")


def _shared_names(survey: Survey) -> Iterator[Placed]:
    named = [(path, survey.known[path]) for path in survey.pages]
    named = [(path, facts) for path, facts in named if facts.names and not facts.may_share_names]
    owners: dict[str, str] = {}
    for path, facts in named:
        if (owner := owners.setdefault(facts.names[0], path)) != path:
            message = f"{owner} has the same title. Merge them, or tell them apart."
            yield path, ("duplicate-title", 0, message)
    for path, facts in named:
        for alias in dict.fromkeys(facts.names[1:]):
            if alias != facts.names[0] and (owner := owners.setdefault(alias, path)) != path:
                message = f"the alias “{alias}” also names {owner}. Keep it on one page."
                yield path, ("duplicate-alias", 0, message)


def _uncited_pages(survey: Survey) -> Iterator[Placed]:
    cited = sum(survey.known[path].names_origin is True for path in survey.pages)
    uncited = [path for path in survey.pages if survey.known[path].names_origin is False]
    for path in uncited if cited >= max(_FEWEST_PAGES, 3 * len(uncited)) else ():
        yield path, ("uncited-page", 0, "unlike most pages, this one names no source. Add one.")


def stale_entries(survey: Survey) -> dict[str, list[tuple[int, str, str]]]:
    """By index, each one's row, page and text, where the habit is to repeat descriptions.

    An index too short to show a habit is taken to have the wiki's.
    """
    sizes, stale = {}, {}
    for index in (path for path in survey.markdown if survey.known[path].entries):
        compared = [
            (entry, facts.description)
            for entry in survey.known[index].entries
            if (facts := survey.known.get(entry[1])) and facts.description
        ]
        sizes[index] = len(compared)
        stale[index] = [entry for entry, description in compared if entry[2] != description]
    is_habit = 2 * sum(map(len, stale.values())) <= sum(sizes.values())
    return {
        index: entries
        for index, entries in stale.items()
        if 2 * len(entries) <= sizes[index] or (is_habit and sizes[index] < _FEWEST_PAGES)
    }
