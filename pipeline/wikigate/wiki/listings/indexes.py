"""Indexes: an entry for each page, placed and worded as the others are."""

import posixpath
import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate, chain, pairwise
from typing import NamedTuple
from urllib.parse import unquote

from wikigate.wiki.layout import name_key, relative_link
from wikigate.wiki.listings.lines import LINK, Lines, wikilink
from wikigate.wiki.markup import escape, link, plain
from wikigate.wiki.page import HEADING, Page
from wikigate.wiki.references import WIKILINK, wikilink_target

ROOT_INDEX = '---\nokf_version: "0.2"\n---\n\n# Contents\n'
INDEX_ENTRY = re.compile(rf"([-*]) {LINK}")
_LISTED = re.compile(
    rf"(?P<marker>[-*+] |\| *+)(?P<bold>\*\*)?(?:{WIKILINK.pattern}|{LINK})(?:\*\*)?"
    r"(?P<separator> [-–—] |: )?"
)
_ENTRY_MARKS = ("-", "*", "+", "|")
_SURE_ENTRY = re.compile(r"[-*+] \[[^\[\]\\]*+\]\([\w/-][\w./-]*+\)")
_SAMPLED = 200


class Entry(NamedTuple):
    """`groups` are headings that it could stand under, the best first."""

    title: str
    target: str
    description: str
    groups: tuple[str, ...] = ()

    @classmethod
    def of(cls, page: Page, index: str) -> "Entry":
        folder, name = posixpath.split(page.path)
        target = relative_link(index, page.path)
        if name == "index.md":
            return cls(folder_heading(folder), target, "")
        below = [] if folder == posixpath.dirname(index) else [folder_heading(folder)]
        groups = tuple(filter(None, [*below, page.field("type")]))
        return cls(page.title, target, page.field("description"), groups)


class _Listed(NamedTuple):
    row: int
    title: str
    target: str
    form: re.Match[str]

    @property
    def is_wikilink(self) -> bool:
        return bool(self.form[3])


def folder_heading(folder: str) -> str:
    return folder.rpartition("/")[2].replace("-", " ").capitalize()


def _sections(prose: dict[int, str]) -> dict[str, list[int]]:
    """The rows of the entries under each heading."""
    sections, heading = defaultdict(list), ""
    for row, line in prose.items():
        if line.startswith(_ENTRY_MARKS) and "[" in line:
            # A link to another site or to a heading is no entry, and only a parse can tell.
            is_sure = _SURE_ENTRY.match(line)
            if is_sure or _listed(prose, row):
                sections[heading].append(row)
        elif found := HEADING.match(line):
            heading = found[2]
    return sections


def _listed(prose: dict[int, str], row: int) -> _Listed | None:
    if not (found := _LISTED.match(prose[row])):
        return None
    title = found[3].rpartition("|")[2] if found[3] else found[4]
    target = wikilink_target(found[3]) if found[3] else unquote(found[5])
    is_page = "://" not in target and not target.startswith("#")
    return _Listed(row, title.casefold(), target, found) if is_page else None


def _parsed(prose: dict[int, str], rows: Iterable[int]) -> list[_Listed]:
    return [found for row in rows if (found := _listed(prose, row))]


def _sample(rows: list[int]) -> list[int]:
    """Enough of a long index to show its habits, evenly spaced and ending with the last."""
    return rows[:: -1 - len(rows) // _SAMPLED][::-1]


def described_entries(index: Page) -> Iterator[tuple[int, str, str]]:
    """The row, path and description of each entry of the form `* [Title](path) - description`."""
    for row, line in index.prose.items():
        found = INDEX_ENTRY.match(line)
        path = (
            found
            and line.startswith(" - ", found.end())
            and index.layout.resolve(index.path, found[3])
        )
        if found and path:
            yield row, path, plain(line[found.end() + 3 :])


def with_entry_described(line: str, description: str) -> str:
    found = INDEX_ENTRY.match(line)
    return f"{found[0]} - {escape(description)}" + "\r" * line.endswith("\r") if found else line


def lists_pages(index: str) -> bool:
    """Whether most entries lead straight to pages, rather than to the indexes of folders."""
    prose = Lines(index).prose
    targets = [found.target for found in _parsed(prose, chain(*_sections(prose).values()))]
    folders = sum(target.endswith(("/", "index.md", "/index")) for target in targets)
    return 2 * folders < len(targets)


def _written(entry: Entry, like: _Listed | None, separator: str, names: set[str]) -> str:
    marker, bold = (like.form["marker"], like.form["bold"] or "") if like else ("* ", "")
    in_table, description = marker.startswith("|"), escape(entry.description)
    if like and like.is_wikilink:
        stem = posixpath.basename(unquote(entry.target)).removesuffix(".md")
        with_folder = "/" in like.target or name_key(stem) in names
        title = entry.title if "|" in like.form[3] else stem
        text = wikilink(title, entry.target, with_folder, "\\|" if in_table else "|")
    else:
        text = link(entry.title, entry.target)
    if like and in_table:
        columns = len(re.findall(r"(?<!\\)\|", like.form.string.rstrip("| ")))
        return f"| {' | '.join([bold + text + bold, description, *[''] * columns][:columns])} |"
    return f"{marker}{bold}{text}{bold}" + (separator + description if description else "")


def _group_key(name: str) -> str:
    """Equal for a type, its folder and their heading: entity, entities, Entities."""
    return re.sub(r"(?:ies|y|es|is|e|s)$", "", name_key(name).partition(" ")[0])


def with_index_entries(index: str, entries: Iterable[Entry]) -> str:
    """Adds those whose target is not listed: under a fitting heading, in order if the rest are."""
    lines = Lines(index)
    prose, sections = lines.prose, _sections(lines.prose)
    rows = sorted(chain(*sections.values()))
    typical = _parsed(prose, _sample(rows))
    separator = _separator(typical)
    wikilinks = _parsed(prose, (row for row in rows if "[[" in prose[row])) if "[[" in index else []
    names = {name_key(found.target) for found in wikilinks if found.is_wikilink}
    added = _by_heading(_unlisted(list(entries), prose, rows), sections)
    inserts: dict[int, list[str]] = defaultdict(list)
    for heading, new in added.items():
        if section := sections.get(heading):
            for row, entry in _placed(new, section, prose):
                inserts[row].append(_written(entry, _listed(prose, section[-1]), separator, names))
        else:
            like = next((e for e in reversed(typical) if e.form["marker"][0] != "|"), None)
            block = [_written(entry, like, separator, names) for entry in new]
            lines.put_block(lines.end, *([f"## {escape(heading)}", ""] if heading else []), *block)
    for row in sorted(inserts, reverse=True):
        lines.put(row, *inserts[row])
    return lines.text() if added else index


def _separator(listed: list[_Listed]) -> str:
    used = Counter(found.form["separator"] for found in listed if found.is_wikilink)
    used.update(found.form["separator"] for found in listed if found.form["separator"] != ": ")
    return next((separator for separator, _ in used.most_common() if separator), " - ")


def _unlisted(entries: list[Entry], prose: dict[int, str], rows: list[int]) -> list[Entry]:
    names = [unquote(entry.target).removesuffix(".md") for entry in entries]
    if len(names) == 1:
        rows = [row for row in rows if names[0] in prose[row] or "%" in prose[row]]
    known = {found.target.removesuffix(".md") for found in _parsed(prose, rows)}
    return [entry for entry, name in zip(entries, names, strict=True) if name not in known]


def _by_heading(entries: list[Entry], sections: dict[str, list[int]]) -> dict[str, list[Entry]]:
    by_group = {_group_key(heading): heading for heading in reversed(sections)}
    last = max(sections, key=lambda heading: sections[heading][-1], default="")
    found = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: escape(entry.title).casefold()):
        fitting = (by_group[key] for key in map(_group_key, entry.groups) if key in by_group)
        other = entry.groups[0].capitalize() if entry.groups and len(sections) > 1 else last
        found[next(fitting, other)].append(entry)
    return found


def _placed(
    new: list[Entry], rows: list[int], prose: dict[int, str]
) -> Iterator[tuple[int, Entry]]:
    end = rows[-1] + 1
    # Past what belongs to the last entry.
    while prose.get(end, "").startswith((" ", "\t")):
        end += 1
    sample = _parsed(prose, _sample(rows))
    titles = [found.title for found in sample]
    descents = sum(above > below for above, below in pairwise(titles))
    highest = list(accumulate(titles, max)) if 4 * descents < len(titles) else []
    for entry in new:
        title = escape(entry.title).casefold()
        passed = bisect_right(highest, title)
        start = bisect_right(rows, sample[passed - 1].row) if passed else 0
        later = (_listed(prose, row) for row in rows[start:] if passed < len(highest))
        yield next((found.row for found in later if found and found.title > title), end), entry


def with_index_entry(index: str, title: str, target: str, description: str) -> str:
    return with_index_entries(index, [Entry(title, target, description)])


def with_index_description(index: str, target: str, old: str, new: str) -> str:
    """Only an entry that still repeats the page's old description follows the new one."""
    return index.replace(f"]({target}) - {escape(old)}", f"]({target}) - {escape(new)}")
