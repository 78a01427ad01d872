"""Rules on the form of index.md and log.md."""

import re
from collections.abc import Iterator
from itertools import pairwise

from wikigate.checks.lint.fields import instant, row_of, shown
from wikigate.checks.lint.rules import Problem
from wikigate.wiki.listings.log import LOG_DAY
from wikigate.wiki.page import Page

_VERSIONS = ("0.1", "0.2")
_HEADING = re.compile(r"^\ufeff? {0,3}(?:#{1,6}[ \t]|(?:=+|-+)\s*$)", re.MULTILINE)


def reserved_problems(page: Page) -> Iterator[Problem]:
    is_root_index = page.path == page.layout.in_wiki("index.md")
    is_log = page.path.endswith("log.md")
    if page.frontmatter_mistake:
        row, problem = page.frontmatter_mistake
        yield "frontmatter", row, f"the frontmatter cannot be read: {problem}. Correct the YAML."
    if is_root_index and page.fields.get("okf_version", _VERSIONS[0]) not in _VERSIONS:
        message = f'{shown(page.fields["okf_version"])} is no OKF version. Use "0.1" or "0.2".'
        yield "okf-version", row_of(page, "okf_version"), message
    if is_log:
        yield from _log_problems(page)
        return
    if page.fields.keys() - ({"okf_version"} if is_root_index else set()):
        allowed = "only `okf_version`" if is_root_index else "nothing"
        message = f"OKF allows {allowed} in this index's frontmatter. Move the rest to a page."
        yield "reserved-file", 0, message
    if page.links and not _HEADING.search(page.body):
        yield "index-form", page.links[0].row, "this index has no heading. Put one above the list."


def _log_problems(page: Page) -> Iterator[Problem]:
    days = []
    for row, line in page.prose.items():
        found = LOG_DAY.match(line) if line.startswith("#") else None
        if found and instant(found["day"]) is not None:
            days.append((row, found["day"]))
        elif found or line.startswith("## "):
            yield "log-date", row, f"{shown(line)} gives no date. Write it as `## 2026-03-04`."
    if not days and page.field("type").casefold() not in ("", "log"):
        yield "reserved-file", 0, "log.md is reserved for the log. Give this page another name."
    misplaced = (row for (_, above), (row, day) in pairwise(days) if day > above)
    if row := next(misplaced, 0):
        yield "log-order", row, "OKF logs are newest first, and this one is not. Reorder it."
