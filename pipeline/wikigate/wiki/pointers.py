"""Every place in a page that names another file, found by position so that it can be rewritten."""

import posixpath
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import yaml

from wikigate.wiki.claims import without_code
from wikigate.wiki.frontmatter import to_yaml
from wikigate.wiki.layout import Layout, relative_link
from wikigate.wiki.page import Page
from wikigate.wiki.references import WIKILINK, formulas, wikilink_target
from wikigate.wiki.snapshot import Snapshot
from wikigate.wiki.structure import Link
from wikigate.wiki.targets import Targets, anchor_keys, file_key, is_anchor_among, names_of

_TARGET = re.compile(
    r"\]\([ \t]*(?:<([^<>]{1,2000})>|((?:[^()\s<]|\([^()\s]{0,200}\)){1,2000}))"
    r"""|^ {0,3}\[(?!\^)[^\]]{1,200}\]:[ \t]*(?:<([^<>]+)>|(\S+))(?=\s*$|\s+["'(])"""
    r"""|<\w[^<>]{0,500}?\s(?:href|src)=["']([^"'<>]+)"""
    rf"|{WIKILINK.pattern}"
)
_WIKILINK_GROUP = 6


@dataclass(frozen=True)
class Pointer:
    """`written` is the link's target, or all that stands inside a wikilink's brackets."""

    written: str
    path: str
    anchor: str
    is_wikilink: bool = False
    in_table: bool = False

    @property
    def shown(self) -> str:
        """What a wikilink displays."""
        return self.written.rpartition("|")[2]

    def finds_anchor_in(self, page: Page) -> bool:
        return is_anchor_among(anchor_keys(page), self.anchor.partition("#")[2], self.is_wikilink)


# What to write instead.
Rewrite = Callable[[Pointer], str]


class Pointers:
    """Names are resolved against one snapshot, as lint resolves them.

    A wikilink that names nothing there is looked up in `later`, where its page may have come to be.
    """

    def __init__(self, snapshot: Snapshot, layout: Layout, later: "Pointers | None" = None) -> None:
        self._snapshot, self._layout, self._later = snapshot, layout, later

    @cached_property
    def _files(self) -> dict[str, str]:
        return self._snapshot.files(self._layout.wiki)

    @cached_property
    def markdown(self) -> list[str]:
        return sorted(filter(self._layout.is_markdown, self._files))

    @cached_property
    def _targets(self) -> Targets:
        snapshot, layout, files = self._snapshot, self._layout, self._files

        def names() -> Iterator[tuple[str, tuple[str, ...]]]:
            for path in sorted(filter(layout.is_page, files)):
                if page := Page.read(snapshot, path, layout):
                    yield path, names_of(page)

        return Targets(snapshot, layout, files, names)

    def found(self, page: Page) -> list[Pointer]:
        pointers: list[Pointer] = []

        def note(pointer: Pointer) -> str:
            pointers.append(pointer)
            return pointer.written

        self.rewritten(page, note)
        return pointers

    def rewritten(self, page: Page, rewrite: Rewrite) -> Page:
        """Every row keeps its number, and code is left alone."""
        lines = list(page.lines)
        markup = {row for row, _ in page.html} if "<" in page.text else set()
        skipped = formulas(page)

        def in_row(row: int, pointer: Pointer) -> str:
            return pointer.written if Link(row, pointer.written) in skipped else rewrite(pointer)

        for row in {row for row, line in page.prose.items() if "]" in line or "<" in line} | markup:
            lines[row] = self._in_line(lines[row], page.path, partial(in_row, row))
        for key, node in reversed(list(_scalars(page))):
            value = self._in_value(key, node.value, page.path, rewrite)
            row, start, end = node.start_mark.line + 1, node.start_mark, node.end_mark
            if value != node.value and start.line == end.line:
                line = lines[row]
                lines[row] = line[: start.column] + to_yaml(value, True) + line[end.column :]
        return Page(page.path, "\n".join(lines), page.layout)

    def spelled(self, pointer: Pointer, page: str, path: str, anchor: str) -> str:
        """The pointer as it must be written on `page` to lead to `path`."""
        if not pointer.is_wikilink:
            if path == page and anchor:
                return anchor
            return relative_link(page, path) + "/" * pointer.written.endswith("/") + anchor
        name = path.removeprefix(self._layout.in_wiki("")).removesuffix(".md")
        written = wikilink_target(pointer.written).partition("#")[0]
        namesakes = self._targets.by_file_key.get(file_key(path), ())
        rivals = set(filter(self._layout.is_markdown, namesakes)) - {path, pointer.path}
        if "/" not in written and not rivals:
            if file_key(path) == file_key(written or pointer.path) and anchor == pointer.anchor:
                return pointer.written
            name = posixpath.basename(name)
        # A bare link to a section shows an address, so it has no words that a label must keep.
        is_address = "|" not in pointer.written and anchor and anchor == pointer.anchor
        if is_address or pointer.shown == name + anchor:
            return name + anchor
        return name + anchor + ("\\|" if pointer.in_table else "|") + pointer.shown

    def _in_line(self, line: str, page: str, rewrite: Rewrite) -> str:
        pieces, position = [], 0
        for found in _TARGET.finditer(without_code(line)):
            start, end = found.span(found.lastindex or 0)
            if found.lastindex == _WIKILINK_GROUP:
                pointer = self.wikilink(line[start:end], page, line.lstrip().startswith("|"))
            else:
                pointer = self._link(line[start:end], page)
            if pointer:
                pieces += [line[position:start], rewrite(pointer)]
                position = end
        return "".join(pieces) + line[position:]

    def _in_value(self, key: str, value: str, page: str, rewrite: Rewrite) -> str:
        if WIKILINK.fullmatch(value):
            return self._in_line(value, page, rewrite)
        is_path = key == "resource" or value.partition("#")[0].endswith(".md")
        pointer = self._link(value, page) if is_path and value and key != "title" else None
        if pointer and (found := self._targets.of_field(page, value)):
            return rewrite(replace(pointer, path=found[0]))
        return rewrite(pointer) if pointer and self._layout.is_source(pointer.path) else value

    def _link(self, written: str, page: str) -> Pointer | None:
        path = self._layout.resolve(page, re.sub(r"\\(\W|_)", r"\1", written))
        if path is None:
            return None
        # A link to a folder stays one.
        if not self._snapshot.exists(path):
            path = _topmost(self._targets.of_link(page, path)) or path
        return Pointer(written, path, "".join(re.split(r"([?#])", written, maxsplit=1)[1:]))

    def wikilink(self, written: str, page: str, in_table: bool = False) -> Pointer | None:
        name, mark, anchor = wikilink_target(written).partition("#")
        if path := _topmost(self._targets.of_wikilink(page, name.strip())):
            return Pointer(written, path, mark + anchor, True, in_table)
        return self._later.wikilink(written, page, in_table) if self._later else None


def _topmost(paths: list[str]) -> str | None:
    return min(paths, key=lambda path: path.count("/"), default=None)


def _scalars(page: Page) -> Iterator[tuple[str, Any]]:
    """The frontmatter's values in the order written, each once, with its nearest key."""
    waiting: list[tuple[str, Any]] = []
    if page.fields:
        waiting.append(("", yaml.compose(page.frontmatter, yaml.CBaseLoader)))
    seen = set()
    while waiting:
        key, node = waiting.pop()
        if id(node) in seen:
            continue
        seen.add(id(node))
        if isinstance(node, yaml.MappingNode):
            waiting += [(str(name.value), value) for name, value in reversed(node.value)]
        elif isinstance(node, yaml.SequenceNode):
            waiting += [(key, item) for item in reversed(node.value)]
        else:
            yield key, node
