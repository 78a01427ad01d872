"""What indexes and the log share: their lines, and the two ways to write a link."""

import posixpath
import re
from urllib.parse import unquote

from wikigate.wiki.layout import Layout
from wikigate.wiki.markup import escape, link
from wikigate.wiki.page import Page

LINK = r"\[((?:\\.|[^\]\\])*+)\]\((?:\./)?([^()\s]++)\)"
_WIKILINK_NAME = re.compile(r"[^\[\]|#^\\<>`*$]+")


class Lines(list[str]):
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


def wikilink(title: str, target: str, with_folder: bool, bar: str = "|") -> str:
    """A name that a wikilink cannot hold as text is left as a Markdown link."""
    name = unquote(target).removesuffix(".md")
    if not _WIKILINK_NAME.fullmatch(name):
        return link(title, target)
    name = name if with_folder else posixpath.basename(name)
    is_shown = name != title and _WIKILINK_NAME.fullmatch(title) and escape(title) == title
    return f"[[{name}{bar}{title}]]" if is_shown else f"[[{name}]]"
