"""Edits to a page's frontmatter that leave its comments, order and other keys as they are."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

import yaml

from wikigate.wiki.page import Page

_NEEDS_NO_QUOTES = re.compile(r"(?:[^\W\d_]|\.\./)[\w ./%()'’-]*(?<! )")
_NOT_TEXT_UNQUOTED = {"y", "n", "yes", "no", "on", "off", "true", "false", "null"}


def to_yaml(value: Any, in_flow: bool = False) -> str:
    """On one line, and read back as the same text by every YAML reader."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{k}: {to_yaml(v, True)}" for k, v in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(to_yaml(item, True) for item in value) + "]"
    bare = _NEEDS_NO_QUOTES.fullmatch(value if in_flow else value.replace(",", ""))
    if bare and value[0] != "," and value.lower() not in _NOT_TEXT_UNQUOTED:
        return str(value)
    return json.dumps(value, ensure_ascii=False).replace("\uffff", r"\uffff")


def _field_lines(key: str, value: Any) -> list[str]:
    if isinstance(value, list) and value and isinstance(value[0], Mapping):
        return [f"{key}:", *(f"  - {to_yaml(item)}" for item in value)]
    return [f"{key}: {to_yaml(value)}"]


def new_frontmatter(fields: Mapping[str, Any]) -> str:
    lines = [line for key, value in fields.items() if value for line in _field_lines(key, value)]
    return "\n".join(["---", *lines, "---", ""])


def with_field(page: Page, key: str, value: Any) -> Page:
    """Sets the key, or removes it if the value is empty."""
    if page.fields.get(key) == (value or None):
        return page
    lines = _field_lines(key, value) if value else []
    nodes = _nodes(page, key)
    if nodes is None:
        return _spliced(page, key, page.body_start - 1, page.body_start - 1, lines)
    return _spliced(page, key, nodes[0].start_mark.line + 1, _end_row(nodes[1]), lines)


def with_items(page: Page, key: str, items: Sequence[Any]) -> Page:
    """Appends to a list."""
    nodes = _nodes(page, key)
    if not items:
        return page
    if nodes and isinstance(nodes[1], yaml.SequenceNode) and not nodes[1].flow_style:
        indent, end = " " * nodes[1].start_mark.column, _end_row(nodes[1])
        return _spliced(page, key, end, end, [f"{indent}- {to_yaml(item)}" for item in items])
    if nodes and isinstance(nodes[1], yaml.SequenceNode) and nodes[1].value:
        mark = nodes[1].value[-1].end_mark
        row, added = mark.line + 1, "".join(f", {to_yaml(item, True)}" for item in items)
        line = page.lines[row].removesuffix("\r")
        return _spliced(
            page, key, row, row + 1, [line[: mark.column] + added + line[mark.column :]]
        )
    return with_field(page, key, [*page.values(key), *items])


def with_item_replaced(page: Page, key: str, old: Any, new: Any) -> Page:
    """Replaces one item of a list, or removes it if `new` is None."""
    items, nodes = page.values(key), _nodes(page, key)
    position, replacement = items.index(old), [] if new is None else [new]
    changed = [*items[:position], *replacement, *items[position + 1 :]]
    if changed and nodes and isinstance(nodes[1], yaml.SequenceNode) and not nodes[1].flow_style:
        indent, node = " " * nodes[1].start_mark.column, nodes[1].value[position]
        lines = [f"{indent}- {to_yaml(item)}" for item in replacement]
        return _spliced(page, key, node.start_mark.line + 1, _end_row(node), lines)
    return with_field(page, key, changed)


def comments(page: Page) -> dict[int, str]:
    """The frontmatter's comments by row, those at the end of a line too."""
    if "#" not in page.frontmatter or page.frontmatter_mistake:
        return {}
    lines, ends = page.frontmatter.split("\n"), dict[int, int]()
    tokens: Any = yaml.scan(page.frontmatter, yaml.CBaseLoader)
    for token in tokens:
        start, end = token.start_mark, token.end_mark
        if isinstance(token, yaml.ScalarToken):
            ends |= dict.fromkeys(range(start.line, end.line), len(page.frontmatter))
            ends[end.line] = end.column
    found = (line[ends.get(row, 0) :].partition("#") for row, line in enumerate(lines))
    return {row: sign + rest.rstrip() for row, (_, sign, rest) in enumerate(found, 1) if sign}


def _nodes(page: Page, key: str) -> tuple[yaml.Node, yaml.Node] | None:
    if not page.fields:
        return None
    root: Any = yaml.compose(page.frontmatter, yaml.CBaseLoader)
    return next((pair for pair in root.value if pair[0].value == key), None)


def _end_row(node: yaml.Node) -> int:
    """The row after a value. A block's own end mark lies past any comments that follow it."""
    if isinstance(node, yaml.CollectionNode) and not node.flow_style:
        last = node.value[-1]
        return _end_row(last[1] if isinstance(last, tuple) else last)
    return int(node.end_mark.line) + 1 + (node.end_mark.column > 0)


def _spliced(page: Page, key: str, start: int, end: int, lines: list[str]) -> Page:
    """Frontmatter that is absent, broken or too unusual to edit safely is left as it is."""
    if not page.body_start or page.frontmatter_mistake:
        return page
    displaced = (text for row, text in comments(page).items() if start <= row < end)
    kept = [text for text in displaced if not any(line.rstrip().endswith(text) for line in lines)]
    ended = [line + page.line_end for line in [*kept, *lines]]
    text = "\n".join([*page.lines[:start], *ended, *page.lines[end:]])
    edited = Page(page.path, text, page.layout)
    others_kept = {**edited.fields, key: None} == {**page.fields, key: None}
    return edited if others_kept and edited.body_start and not edited.frontmatter_mistake else page
