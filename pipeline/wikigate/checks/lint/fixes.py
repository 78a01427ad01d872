"""Repairs that need no judgement. They add or correct lines and never remove one."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher

from wikigate.checks.lint.graph import stale_entries
from wikigate.checks.lint.survey import Survey
from wikigate.finding import Finding
from wikigate.wiki.body import BodyEdit
from wikigate.wiki.frontmatter import with_field
from wikigate.wiki.layout import relative_link
from wikigate.wiki.listings.indexes import (
    ROOT_INDEX,
    Entry,
    folder_heading,
    with_entry_described,
    with_index_entries,
)
from wikigate.wiki.listings.log import newest_first
from wikigate.wiki.markup import escape, link
from wikigate.wiki.page import Page
from wikigate.wiki.references import footnote_marks
from wikigate.wiki.targets import folded

_LEAST_LIKENESS = 0.6


def fixed_texts(survey: Survey, findings: Sequence[Finding]) -> dict[str, str]:
    """The new text of each file that one round of repairs changes."""
    found: dict[str, set[str]] = defaultdict(set)
    for finding in findings:
        found[finding.rule].add(finding.path)
    pages = {page.path: page for page in (_described(survey) if found["stale-index"] else ())}
    # Those that go by row come before those that add rows.
    for rule, repair in _REPAIRS.items():
        for path in sorted(found[rule]):
            if page := pages.get(path) or survey.wiki.page(path):
                pages[path] = Page(path, repair(page, survey), survey.layout)
    changed = {
        path: page.text
        for path, page in pages.items()
        if (old := survey.wiki.page(path)) and page.text != old.text
    }
    # A link that was just corrected may be the missing entry, so listing waits for the next round.
    return changed or _listed(survey, found["not-in-index"], found["missing-index"])


def _respelt(page: Page, survey: Survey) -> str:
    """A link that differs from a file only in letter case, or in how an accent is encoded."""
    lines, finder = list(page.lines), survey.finder
    for row, target in page.links:
        path = survey.layout.resolve(page.path, target)
        if path and not finder.exists(path) and (spelt := finder.spellings.get(folded(path))):
            old, new = target.partition("#")[0], relative_link(page.path, spelt)
            for end in ")# ":
                lines[row] = lines[row].replace(f"]({old}{end}", f"]({new}{end}")
    return "\n".join(lines)


def _described(survey: Survey) -> Iterator[Page]:
    """Only an entry that is an older wording of the description. Any other may be a person's."""
    survey.load(survey.markdown)
    for index, stale in stale_entries(survey).items():
        if page := stale and survey.wiki.page(index):
            lines = list(page.lines)
            for row, path, written in stale:
                description = survey.facts(path).description
                likeness = SequenceMatcher(None, written.split(), description.split()).ratio()
                if likeness >= _LEAST_LIKENESS and description not in written:
                    lines[row] = with_entry_described(lines[row], description)
            yield Page(index, "\n".join(lines), survey.layout)


def _typed(page: Page, survey: Survey) -> str:
    """Where the contract keeps just one type in the page's folder."""
    types = survey.wiki.policy.types.values() if survey.wiki.policy else ()
    here = posixpath.dirname(page.path)
    names = [name for name, _, folder, _ in types if survey.layout.in_wiki(folder) == here]
    return with_field(page, "type", names[0]).text if len(names) == 1 else page.text


def _with_footnotes(page: Page, survey: Survey) -> str:
    """A definition for each label that `sources` explains."""
    edit = BodyEdit(page)
    wanted = {label.casefold() for _, label in footnote_marks(page)} - page.footnotes.keys()
    for entry in page.sources:
        label, resource = str(entry.get("id")), " ".join(str(entry.get("resource", "")).split())
        if label.casefold() in wanted and resource:
            wanted.remove(label.casefold())
            title = " ".join(str(entry.get("title", resource)).split())
            target = survey.finder.of_field(page.path, resource)
            text = link(title, relative_link(page.path, target[0])) if target else escape(title)
            edit.add_footnote(f"[^{label}]: {text}")
    return edit.result().text


_REPAIRS: dict[str, Callable[[Page, Survey], str]] = {
    "broken-link": _respelt,
    "missing-type": _typed,
    "undefined-footnote": _with_footnotes,
    "log-order": lambda page, _: newest_first(page),
}
REPAIRED_RULES = {*_REPAIRS, "stale-index", "not-in-index", "missing-index"}


def _listed(survey: Survey, unlisted: set[str], unindexed: set[str]) -> dict[str, str]:
    entries: dict[str, list[Entry]] = defaultdict(list)
    folders = set(map(posixpath.dirname, unindexed))
    for path in survey.markdown:
        if path in unlisted:
            index = next(index for index in survey.indexes_above(path) if index != path)
        elif posixpath.dirname(path) in folders and survey.layout.is_page(path):
            index = posixpath.join(posixpath.dirname(path), "index.md")
        else:
            continue
        if page := survey.wiki.page(path):
            entries[index].append(Entry.of(page, index))
    texts = {}
    for index, added in entries.items():
        old, heading = survey.wiki.page(index), escape(folder_heading(posixpath.dirname(index)))
        new = ROOT_INDEX if index == survey.layout.in_wiki("index.md") else f"# {heading}\n"
        text = with_index_entries(old.text if old else new, added)
        # One that is there and cannot be read must stay.
        if text != old.text if old else index not in survey.files:
            texts[index] = text
    return texts
