"""Every place in a page that names another file, found by position so that it can be rewritten."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import yaml

from wikigate.wiki.claims import without_code
from wikigate.wiki.frontmatter import to_yaml
from wikigate.wiki.layout import Layout, relative_link, slugify
from wikigate.wiki.page import Page
from wikigate.wiki.references import WIKILINK, wikilink_target
from wikigate.wiki.snapshot import Snapshot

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


# What to write instead.
Rewrite = Callable[[Pointer], str]


class Pointers:
    """Names are resolved against one snapshot."""

    def __init__(self, snapshot: Snapshot, layout: Layout) -> None:
        self._snapshot, self._layout = snapshot, layout

    @cached_property
    def markdown(self) -> list[str]:
        return sorted(filter(self._layout.is_markdown, self._snapshot.files(self._layout.wiki)))

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in self.markdown:
            found[_name(path)].append(path)
        return found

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
        for row in page.prose.keys() | markup:
            lines[row] = self._in_line(lines[row], page.path, rewrite)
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
        is_bare = "/" not in wikilink_target(pointer.written)
        if is_bare and set(self._by_name.get(_name(path), ())) <= {path, pointer.path}:
            if _name(path) == _name(pointer.path) and anchor == pointer.anchor:
                return pointer.written
            name = posixpath.basename(name)
        return name + anchor + ("\\|" if pointer.in_table else "|") + pointer.shown

    def _in_line(self, line: str, page: str, rewrite: Rewrite) -> str:
        pieces, position = [], 0
        for found in _TARGET.finditer(without_code(line)) if "]" in line or "<" in line else ():
            start, end = found.span(found.lastindex or 0)
            if found.lastindex == _WIKILINK_GROUP:
                pointer = self._wikilink(line[start:end], page, line.lstrip().startswith("|"))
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
        if pointer and (
            self._snapshot.exists(pointer.path) or self._layout.is_source(pointer.path)
        ):
            return rewrite(pointer)
        return value

    def _link(self, written: str, page: str) -> Pointer | None:
        path = self._layout.resolve(page, re.sub(r"\\(\W|_)", r"\1", written))
        if path is None:
            return None
        if not self._snapshot.exists(path) and self._snapshot.exists(f"{path}.md"):
            path += ".md"
        return Pointer(written, path, "".join(re.split(r"([?#])", written, maxsplit=1)[1:]))

    def _wikilink(self, written: str, page: str, in_table: bool) -> Pointer | None:
        """Of several pages with the name, it means the one beside it, or else the topmost."""
        name, mark, anchor = wikilink_target(written).partition("#")
        folder = posixpath.dirname(name).strip("./").casefold()
        paths = [
            path
            for path in (self._by_name.get(_name(name), ()) if name else [page])
            if not folder or f"/{posixpath.dirname(path)}".casefold().endswith(f"/{folder}")
        ]
        here = posixpath.dirname(page)
        paths.sort(key=lambda path: (posixpath.dirname(path) != here, path.count("/")))
        return Pointer(written, paths[0], mark + anchor, True, in_table) if paths else None


def _name(path: str) -> str:
    return slugify(posixpath.basename(path).removesuffix(".md"))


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
