"""The frontmatter of reorganised pages: what may go, and what may come."""

import json
from collections.abc import Iterator
from typing import Any

from wikigate.changes.descriptions import neutral_description
from wikigate.checks.claims import check_label
from wikigate.checks.gate.diff import Diff, error
from wikigate.finding import Finding
from wikigate.phrases import clipped
from wikigate.wiki.frontmatter import comments
from wikigate.wiki.page import SUCCESSOR_KEY, Page

Value = tuple[str, str]
_NAMES = ("title", "aliases")
_SOURCE_TITLE = "sources.title"


def _values(page: Page) -> Iterator[tuple[str, Any]]:
    yield "title", page.title
    yield from (("# comment", text) for text in comments(page).values())
    for key in page.fields.keys() - {"title"}:
        for value in page.values(key):
            if key == "sources" and isinstance(value, dict):
                # Two pages may know one source under different labels and titles.
                yield _SOURCE_TITLE, value.get("title")
                value = {k: v for k, v in value.items() if k not in ("id", "title")}
            yield str(key), value


def _keyed(key: str, value: Any) -> Value:
    return "title" if key in _NAMES else key, json.dumps(value, sort_keys=True, default=str)


def field_findings(diff: Diff, olds: list[Page], news: list[Page]) -> Iterator[Finding]:
    before, after = ({_keyed(*v) for p in pages for v in _values(p)} for pages in (olds, news))
    broken = [
        sorted(p.frontmatter for p in pages if p.frontmatter_mistake) for pages in (olds, news)
    ]
    if broken[0] != broken[1]:
        yield error("text-lost", [*news, *olds][0].path, "the frontmatter was altered. Restore it.")
    for page in olds:
        for key, value in _values(page):
            if _keyed(key, value) not in after and not _may_go(diff, key, value, news):
                message = f"the frontmatter's `{key}` was removed or altered. Restore it."
                yield error("text-lost", page.path, message)
    for page in news:
        vouched = [
            v
            for old in olds
            if old.path == page.path or len(news) == 1
            for v in old.values("verified")
        ]
        keys = {key for old in olds for key in old.fields}
        empty = (key for key in page.fields.keys() - keys if not page.values(key))
        for key, value in [*_values(page), *((str(key), None) for key in empty)]:
            is_known = value in vouched if key == "verified" else _keyed(key, value) in before
            if not is_known and key in _NAMES:
                yield from _name_findings(diff, page, str(value))
            elif not is_known and not _may_come(diff, page, key, value):
                message = f"the frontmatter's `{key}` is new. A reorganisation only moves things."
                yield error("uncited", page.path, message)


def _may_go(diff: Diff, key: str, value: Any, news: list[Page]) -> bool:
    if key == "type":
        return not diff.contract.type_named(str(value))
    if key == _SOURCE_TITLE:
        return True
    return key == "status" and value != "deprecated" and any(page.is_retired for page in news)


def _may_come(diff: Diff, page: Page, key: str, value: Any) -> bool:
    contract = diff.contract
    kind = contract.type_named(page.field("type"))
    if key == SUCCESSOR_KEY or key in contract.relations:
        path = diff.layout.resolve(page.path, str(value)) or ""
        return diff.layout.is_page(path) and diff.head.exists(path)
    written = {"type": kind, "status": "deprecated", "description": neutral_description(page.title)}
    if key == "generated":
        stamp = {"by": diff.records[0].generator, "at": diff.records[0].created}
        return bool(value == stamp) and not diff.base.exists(page.path)
    defaults = contract.page_types[kind].defaults if kind else {}
    return value is not None and value in (written.get(key), defaults.get(key))


def _name_findings(diff: Diff, page: Page, name: str) -> Iterator[Finding]:
    """A person chose the title, so it need not be a source's. It must still be only a name."""
    shown = f"the title “{clipped(name, 80)}”"
    cited = sorted({cited.evidence for claim in page.claims for cited in claim.citations})
    sources = [found.lines for found in map(diff.after.evidence, cited) if found]
    alone = check_label(name, [name], "title")
    if name != page.title:
        yield error("label", page.path, f"the alias “{clipped(name, 80)}” is new. Remove it.")
    elif alone.status == "unsupported":
        yield error("label", page.path, f"{shown} is not a name. {alone.reasons[0]}. Reword it.")
    elif sources and all(check_label(name, s, "title").status != "supported" for s in sources):
        yield Finding(
            "label", "warning", page.path, 1, f"{shown} is in none of the page's sources."
        )
