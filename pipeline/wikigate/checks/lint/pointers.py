"""Everything on a page that points at another file, in one shape."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Literal

from wikigate.checks.lint.fields import row_of
from wikigate.wiki import references
from wikigate.wiki.page import SUCCESSOR_KEY, Page
from wikigate.wiki.structure import Link

Kind = Literal["link", "wikilink", "field", "citation"]
# The row, the kind, the target, and its anchor or last cited line. A link's target is a path from
# the snapshot's root; the others are as written, since they have several possible meanings.
Pointer = tuple[int, Kind, str, str]

# `resource` may also be an address, a table's name or a phrase such as "all queries in project X".
_FILE_PATH = re.compile(
    r"(?:\.{0,2}/[^:]*|[^\s:./]+/[^\s:]*)\.[A-Za-z]\w{0,4}|[^\s:/]+\.(?:md|pdf|txt|sql|py)"
)
_PATH_FIELDS = ("resource", "sources", "computation", "executor", "attester", SUCCESSOR_KEY)
_PLACEHOLDERS = ("{{", "{%", "${")


def pointers_of(page: Page, relations: tuple[str, ...]) -> list[Pointer]:
    text, links = page.text, page.local_links
    if formulas := references.formulas(page):
        links = [link for link in links if link not in formulas]
    # A search for one character is far quicker than for two, and mostly settles it.
    if "<" in text and ("<a " in text or "<img " in text):
        links = links + references.html_links(page)
    found: list[Pointer] = []
    for row, target in links:
        path = page.layout.resolve(page.path, target)
        if path is not None and not target.startswith(_PLACEHOLDERS):
            found.append((row, "link", path, target.partition("#")[2]))
    if "[[" in text:
        for row, target in [*_property_wikilinks(page), *references.wikilinks(page)]:
            name, _, anchor = target.partition("#")
            found.append((row, "wikilink", name.strip(), anchor))
    if "^" in text and "^[" in text:
        cited = references.file_citations(page)
        found += [(row, "citation", name, str(last)) for row, name, last in cited]
    for key in _PATH_FIELDS + relations:
        for value in page.values(key) if key in page.fields else ():
            if pointer := _field_pointer(page, key, value):
                found.append(pointer)
    return found


def _field_pointer(page: Page, key: str, value: object) -> Pointer | None:
    if isinstance(value, dict):
        value = value.get("resource")
    if not isinstance(value, str) or "//" in value or len(value) > 1000:
        return None
    path = value.partition("#")[0]
    return (row_of(page, key, value), "field", path, "") if _FILE_PATH.fullmatch(path) else None


def _property_wikilinks(page: Page) -> Iterator[Link]:
    for row, line in enumerate(page.lines[: page.body_start]):
        for inside in references.WIKILINK.findall(line) if '"[[' in line or "'[[" in line else ():
            yield Link(row, references.wikilink_target(inside))


def attributions(
    page: Page, marks: list[tuple[int, str]], pointers: list[Pointer]
) -> list[tuple[int, list[Pointer]]]:
    """For each line that rests only on files of the repository, those files.

    Without footnotes, the page's `sources` stand for all of it.
    """
    by_row = defaultdict(list)
    for pointer in pointers:
        by_row[pointer[0]].append(pointer)
    entries = [(entry, _field_pointer(page, "sources", entry)) for entry in page.sources]
    if not marks:
        whole = [pointer for _, pointer in entries if pointer]
        return [(whole[0][0], whole)] if whole and len(whole) == len(entries) else []
    origins = {label: by_row[row] for label, row in page.footnotes.items()}
    origins |= {str(e.get("id")).casefold(): [found] if found else [] for e, found in entries}
    cited_rows, rests_on = {claim.row for claim in page.claims}, defaultdict(list)
    for row, label in marks:
        if row not in cited_rows:
            rests_on[row].append(origins.get(label.casefold(), []))
    return [
        (row, [pointer for origin in found for pointer in origin])
        for row, found in rests_on.items()
        if all(found)
    ]
