"""Ways of pointing at something that a CommonMark parser reports as plain text or as HTML."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from wikigate.wiki.claims import FOOTNOTE
from wikigate.wiki.markup import PARSER, plain
from wikigate.wiki.page import Page
from wikigate.wiki.structure import Link

WIKILINK = re.compile(r"\[\[([^\[\]\n]{1,300})\]\](?!\()")
_CODE_OR_MATH = re.compile(
    r"\\[^|]|``.{1,500}?``|`[^`]{1,2000}`|<!--.{0,500}?-->|\$\$.{1,2000}?\$\$"
    r"|\$(?=\S)[^$]{1,500}(?<=\S)\$(?!\d)"
)
_NUMBERS = re.compile(r"[\d\s.,-]*,[\d\s.,-]*|\s*-?\d{1,3}\s*|\s*")
_CHARACTER_CLASS = re.compile(r"(?:a-z|A-Z|0-9)++[\W_]*+")
_FILE_LIKE = re.compile(r"/|\.[A-Za-z]{2}|^#")
_REFERENCE = re.compile(r"(?<![\w\]])\[([^\[\]^]{1,200})\]\[([^\[\]^]{0,200})\](?![(\[\]])")
_LINE_CITATION = re.compile(r"\^\[([^\[\]]{1,500})\](?!\()")
_CITED_FILE = re.compile(r"(\S.*\.[A-Za-z]\w{0,4})(?:(?::|#L)(\d{1,9})(?:-L?(\d{1,9}))?)?")
_HTML_LINK = re.compile(r"""<(?:a|img)\s[^<>]{0,500}?(?<![\w-])(?:href|src)=["']([^"'<>]+)["']""")
_HTML_ANCHOR = re.compile(r"""<\w[^<>]{0,500}?\s(?:id|name)=["']?([^"'<>\s]+)""")
_NAMED_ANCHOR = re.compile(
    r"\{:? ?#([\w.:-]{1,200})[^{}]{0,50}\}|(?:^|\s)(\^[\w-]{1,80})\s*$", re.M
)


class FileCitation(NamedTuple):
    """`^[file.md:21-26]`. `last_line` is 0 where it names the whole file."""

    row: int
    name: str
    last_line: int


def _spoken(page: Page, mark: str) -> Iterator[tuple[int, str]]:
    """The lines that hold `mark`, without code, comments and mathematics."""
    in_formula = False
    for row, line in page.prose.items() if mark in page.text else ():
        if line.count("$$") == 1 and "$$" in (line.lstrip()[:2], line[-2:]):
            in_formula = not in_formula
        elif not line:
            in_formula = False
        elif mark in line and not in_formula:
            yield row, _CODE_OR_MATH.sub("\0", line)


def formulas(page: Page) -> set[Link]:
    """What the parser takes for a link in mathematics, such as `$f[x](y)$`."""
    doubted = {
        link
        for link in (page.local_links if "$" in page.text else ())
        if not _FILE_LIKE.search(link.target) and f"]({link.target}" in page.prose.get(link.row, "")
    }
    spoken = dict(_spoken(page, "](")) if doubted else {}
    return {link for link in doubted if f"]({link.target}" not in spoken.get(link.row, "")}


def wikilink_target(inside: str) -> str:
    """In a table, the bar before the shown text is escaped."""
    return inside.partition("|")[0].removesuffix("\\").strip()


def wikilinks(page: Page) -> list[Link]:
    return [
        Link(row, target)
        for row, line in _spoken(page, "[[")
        for target in map(wikilink_target, WIKILINK.findall(line))
        if "\0" not in target and not _NUMBERS.fullmatch(target)
    ]


def footnote_marks(page: Page) -> list[tuple[int, str]]:
    """Each use of a footnote by row and label. A definition is no use, nor is `[^a-z]`."""
    defining = {row: label for label, row in page.footnotes.items()} if "[^" in page.text else {}
    return [
        (row, label)
        for row, line in _spoken(page, "[^")
        for label in FOOTNOTE.findall(line)
        if defining.get(row) != label.casefold() and not _CHARACTER_CLASS.fullmatch(label)
    ]


def undefined_references(page: Page) -> list[Link]:
    """`[text][label]` with no `[label]: target`. Pairs such as [1][2] and [i][j] are not links."""
    used = [
        Link(row, label or text)
        for row, line in _spoken(page, "][")
        for text, label in _REFERENCE.findall(line)
        if (len(text) > 1 or len(label) > 2) and not re.fullmatch(r"[\d\s,–-]+", text)
    ]
    defined = PARSER.reference_definitions(page.body) if used else {}
    known = {tuple(label.casefold().split()) for label in defined}
    return [use for use in used if tuple(use.target.casefold().split()) not in known]


def file_citations(page: Page) -> list[FileCitation]:
    return [
        FileCitation(row, found[1], int(found[3] or found[2] or 0))
        for row, line in _spoken(page, "^[")
        for inside in _LINE_CITATION.findall(line)
        for part in inside.split(",")
        if (found := _CITED_FILE.fullmatch(part.strip())) and "://" not in part
        if found[2] or " " not in found[1]
    ]


def html_links(page: Page) -> list[Link]:
    return [
        Link(row, html.unescape(target))
        for row, markup in page.html
        for target in _HTML_LINK.findall(markup)
    ]


def anchors(page: Page) -> list[str]:
    """What `#name` can lead to: headings as written and as GitHub names them, ids and blocks."""
    names, seen = [], dict[str, int]()
    for heading in page.heading_texts:
        text = plain(WIKILINK.sub(lambda found: found[1].rpartition("|")[2], heading))
        slug = re.sub(r"[^\w\- ]", "", text.lower()).replace(" ", "-")
        seen[slug] = seen.get(slug, -1) + 1
        names += [text, heading, f"{slug}-{seen[slug]}" if seen[slug] else slug]
    names += [name for _, markup in page.html for name in _HTML_ANCHOR.findall(markup)]
    return names + ["".join(found) for found in _NAMED_ANCHOR.findall(page.body)]
