"""The reserved files: indexes and the log. Lines are added in place, in the file's own style."""

import posixpath
import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate, chain, pairwise
from typing import NamedTuple
from urllib.parse import unquote

from wikigate.wiki.layout import Layout, name_key, relative_link
from wikigate.wiki.markup import escape, link, plain
from wikigate.wiki.page import HEADING, Page
from wikigate.wiki.references import WIKILINK, wikilink_target

ROOT_INDEX = '---\nokf_version: "0.2"\n---\n\n# Contents\n'
EMPTY_LOG = "# Log\n"
_LINK = r"\[((?:\\.|[^\]\\])*+)\]\((?:\./)?([^()\s]++)\)"
INDEX_ENTRY = re.compile(rf"([-*]) {_LINK}")
LOG_DAY = re.compile(
    r"(?P<opening>(?:#{1,4}|[-*]) [\[*]{0,3})(?P<day>\d{4}-\d\d-\d\d)"
    r"(?:[ T]\d\d:\d\d[\d:Z]*+)?(?P<closing>[\]*]{0,3})(?P<rest>.*)"
)
_LISTED = re.compile(
    rf"(?P<marker>[-*+] |\| *+)(?P<bold>\*\*)?(?:{WIKILINK.pattern}|{_LINK})(?:\*\*)?"
    r"(?P<separator> [-–—] |: )?"
)
_ENTRY_MARKS = ("-", "*", "+", "|")
_SURE_ENTRY = re.compile(r"[-*+] \[[^\[\]\\]*+\]\([\w/-][\w./-]*+\)")
_SAMPLED = 200
_LOG_ENTRY = re.compile(r"\*\*(\w+)\*\*: (?:\[((?:\\.|[^\]\\])*+)\]|(.*?)\.(?: |$))")
_HEADLINE = re.compile(r"(\W*+)(?:(\w+)( \| |: ))?\S")
_WIKILINK_NAME = re.compile(r"[^\[\]|#^\\<>`*$]+")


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


class _Lines(list[str]):
    """A file's lines, joined again with the line end that it uses."""

    def __init__(self, text: str) -> None:
        super().__init__(text.removesuffix("\n").split("\n"))
        self._end = "\r" if self[0].endswith("\r") else ""
        page = Page("", text, Layout("", ""))
        self.prose, self.end = page.prose, min(page.writable_end, len(self))

    def put(self, row: int, *lines: str) -> None:
        self[row:row] = [line + self._end for line in lines]

    def put_block(self, row: int, *lines: str) -> None:
        above = [""] if row and self[row - 1].strip() else []
        below = [""] if row < len(self) and self[row].strip() else []
        self.put(row, *above, *lines, *below)

    def text(self) -> str:
        return "\n".join(self) + "\n"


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
    prose = _Lines(index).prose
    targets = [found.target for found in _parsed(prose, chain(*_sections(prose).values()))]
    folders = sum(target.endswith(("/", "index.md", "/index")) for target in targets)
    return 2 * folders < len(targets)


def _wikilink(title: str, target: str, with_folder: bool, bar: str = "|") -> str:
    """A name that a wikilink cannot hold as text is left as a Markdown link."""
    name = unquote(target).removesuffix(".md")
    if not _WIKILINK_NAME.fullmatch(name):
        return link(title, target)
    name = name if with_folder else posixpath.basename(name)
    is_shown = name != title and _WIKILINK_NAME.fullmatch(title) and escape(title) == title
    return f"[[{name}{bar}{title}]]" if is_shown else f"[[{name}]]"


def _written(entry: Entry, like: _Listed | None, separator: str, names: set[str]) -> str:
    marker, bold = (like.form["marker"], like.form["bold"] or "") if like else ("* ", "")
    in_table, description = marker.startswith("|"), escape(entry.description)
    if like and like.is_wikilink:
        stem = posixpath.basename(unquote(entry.target)).removesuffix(".md")
        with_folder = "/" in like.target or name_key(stem) in names
        title = entry.title if "|" in like.form[3] else stem
        text = _wikilink(title, entry.target, with_folder, "\\|" if in_table else "|")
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
    lines = _Lines(index)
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


def _days(prose: dict[int, str]) -> dict[int, re.Match[str]]:
    """The dated headings of a log; or, if it has none, its dated list items."""
    dated = {row: found for row, line in prose.items() if (found := LOG_DAY.match(line))}
    return {row: found for row, found in dated.items() if found[0][0] == "#"} or dated


def with_log_entry(log: str, day: str, entry: str) -> str:
    lines = _Lines(log)
    days = _days(lines.prose)
    dates = [found["day"] for found in days.values()]
    rises = sum((above < below) - (above > below) for above, below in pairwise(dates))
    like = next(iter(days.values()), None)
    headline = _HEADLINE.match(like["rest"]) if like else None
    # With one entry to go by, `## [date] kind | title` belongs to logs that are appended to.
    is_oldest_first = rises > 0 or (rises == 0 and bool(like and like["closing"] == "]"))
    if is_oldest_first:
        row = lines.end
    else:
        row = next((row for row, found in days.items() if found["day"] <= day), lines.end)
    dated = f"{like['opening']}{day}{like['closing']}" if like else f"## {day}"
    if like and like["opening"][0] != "#":
        last = max(days) + 1
        while lines.prose.get(last, "").startswith((" ", "\t")):
            last += 1
        lines.put(
            last if row == lines.end else row, dated + (headline[1] if headline else " ") + entry
        )
        return lines.text()
    bullet = next((line[0] for line in lines.prose.values() if line[:2] in ("* ", "- ")), "*")
    same_day = max(days) if days and is_oldest_first else row
    if headline:
        lines.put_block(row, dated + _headline(headline, entry), "", f"{bullet} {entry}")
    elif lines.prose.get(same_day) != dated:
        lines.put_block(row, dated, "", f"{bullet} {entry}")
    else:
        _join_day(lines, same_day, entry, bullet, at_end=is_oldest_first)
    return lines.text()


def _join_day(lines: _Lines, heading: int, entry: str, bullet: str, at_end: bool) -> None:
    filled = [row for row in range(heading + 1, lines.end) if lines[row].strip()]
    if not filled:
        lines.put_block(lines.end, f"{bullet} {entry}")
        return
    neighbour = filled[-1 if at_end else 0]
    if lines[neighbour].startswith(("* ", "- ")):
        lines.put(neighbour + at_end, f"{lines[neighbour][0]} {entry}")
    else:
        lines.put_block(neighbour + at_end, f"{bullet} {entry}")


def _headline(like: re.Match[str], entry: str) -> str:
    """What follows the date in a heading, such as ` ingest | Renewal memo`."""
    found = _LOG_ENTRY.match(WIKILINK.sub(lambda name: f"[{name[1].rpartition('|')[2]}]", entry))
    kind, title = (found[1], found[2] or found[3] or "") if found else ("Update", "Wiki")
    kind = kind if (like[2] or "").istitle() else kind.lower()
    return like[1] + (f"{kind}{like[3]}" if like[2] else "") + title


def in_style_of(log: str, entry: str) -> str:
    """The entry with wikilinks, for a log that mostly uses them."""
    if len(WIKILINK.findall(log)) <= log.count("]("):
        return entry
    return re.sub(
        rf"(?<!\\){_LINK}", lambda found: _wikilink(plain(found[1]), found[2], True), entry
    )


def newest_first(log: Page) -> str:
    """Its dated sections in order. One with any other section among them is left as it is."""
    days = {row: found for row, found in _days(log.prose).items() if found[0][0] == "#"}
    level = min((found["opening"].count("#") for found in days.values()), default=0)
    others = (h for h in log.headings if h.level <= level and h.row not in days)
    if not days or any(heading.row > min(days) for heading in others):
        return log.text
    lines = _Lines(log.text)
    if lines.end < len(lines):
        return log.text
    bounds = sorted(pairwise([*days, len(lines)]), key=lambda b: days[b[0]]["day"], reverse=True)
    sections = ("\n".join(lines[start:end]).rstrip("\r\n") + log.line_end for start, end in bounds)
    return "\n".join([*lines[: min(days)], f"\n{log.line_end}\n".join(sections)]) + "\n"
