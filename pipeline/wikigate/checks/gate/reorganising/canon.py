"""Pages in a form that is the same wherever they lie, and whatever their footnotes are called."""

import posixpath
import re
from collections import defaultdict

from wikigate.checks.gate.diff import Diff
from wikigate.checks.gate.reorganising.lineage import Lineage
from wikigate.wiki.blocks import NAMING_LINE, blocks_of, with_labels, without_links_to
from wikigate.wiki.layout import relative_link, short_hash
from wikigate.wiki.markup import plain
from wikigate.wiki.page import Page
from wikigate.wiki.pointers import Pointer, Pointers

# Stands for a link's text where that is the title of the page that it leads to.
TITLE = "title"
_MARKUP = re.compile(r"(?<!\\)(?:<|~~)")


class Canon:
    def __init__(self, diff: Diff, lineage: Lineage) -> None:
        self._diff, self._lineage = diff, lineage
        self.after = Pointers(diff.head, diff.layout)
        self.before = Pointers(diff.base, diff.layout, later=self.after)
        self._titles = defaultdict(set)
        for page in [*lineage.old.values(), *lineage.new.values()]:
            self._titles[lineage.family(page.path)].add(page.title)

    def target(self, path: str) -> str:
        root = posixpath.join(self._diff.layout.wiki, "index.md")
        return "/" + relative_link(root, self._lineage.family(path))

    def of(self, page: Page, pointers: Pointers) -> Page:
        """Row for row. Anchors into pages are left out, and checked with the links."""
        own = self.target(page.path)
        page = pointers.rewritten(page, self._spelled)
        lines = list(page.lines)
        for row in (row for row, line in page.prose.items() if "[" in line):
            lines[row] = self._untitled(without_links_to(lines[row], own), page)
        page = Page(page.path, "\n".join(lines), page.layout)
        notes = (block for block in blocks_of(page) if block.kind == "definition")
        labels = {
            b.label[1:]: short_hash(b.text.partition("]:")[2].strip())
            for b in notes
            if b.label[0] == "^"
        }
        return with_labels(page, labels)

    def _spelled(self, pointer: Pointer) -> str:
        anchor = "" if self._diff.layout.is_markdown(pointer.path) else pointer.anchor
        return self.target(pointer.path) + anchor + self._label(pointer) * pointer.is_wikilink

    def _label(self, pointer: Pointer) -> str:
        """The address of a section is the same under any name of its page."""
        is_bare = pointer.anchor and "|" not in pointer.written
        shown = pointer if is_bare else None
        if not is_bare and "#" in pointer.shown:
            shown = self.before.wikilink(pointer.shown, pointer.path)
        if shown and self.target(shown.path) == self.target(pointer.path):
            return f"|{self.target(shown.path)}{shown.anchor}"
        return f"|{pointer.shown}"

    def _untitled(self, line: str, page: Page) -> str:
        found = NAMING_LINE.match(line)
        path = page.layout.resolve(page.path, found[3]) if found else None
        if not (found and path and page.layout.is_page(path)) or _MARKUP.search(found[2]):
            return line
        named = self._diff.after.page(path)
        if plain(found[2]) not in self._titles[path] | ({named.title} if named else set()):
            return line
        return f"{found[1]}[{TITLE}]({found[3]}){line[found.end() :]}"
