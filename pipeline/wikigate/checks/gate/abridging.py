"""Indexes and logs grow with the wiki. The gate reads only the entries that a change can bear on.

The others are blanked on both sides, so rows keep their numbers and old faults still cancel out.
"""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property

from wikigate.wiki.layout import RESERVED_FILES, Layout
from wikigate.wiki.page import Page
from wikigate.wiki.snapshot import GitSnapshot, read_text, to_bytes
from wikigate.wiki.targets import is_vault

_TEXT = r"[^\[\]\\\n]++|\\[^\n]"
# An entry whose links name their files letter for letter. No other line depends on it.
_PLAIN_ENTRY = rf"[-*] (?:{_TEXT}|\[(?!\^)(?:{_TEXT})++\]\([\w./-]++(?<=\.md)\))++"
_PLAIN_ENTRIES = re.compile(rf"\n({_PLAIN_ENTRY})(?=\n)")
_ROUTINE_LINE = re.compile(rf"{_PLAIN_ENTRY}|#++ [^\[\n]*+|\r?")
_FILE_NAME = re.compile(r"[/(]([\w.-]++)(?<=\.md)\)")
SHORTEST_ABRIDGED = 20_000
# Past this, looking for each name costs more than reading everything.
_MOST_NAMES = 500


class Abridgement:
    def __init__(self, base: GitSnapshot, head: GitSnapshot, paths: list[str], layout: Layout):
        self._sides, self._paths, self._layout = (base, head), paths, layout
        self._texts: dict[str, list[bytes]] = {}

    def sides(self) -> list[GitSnapshot]:
        return [_Side(whole, self, number) for number, whole in enumerate(self._sides)]

    def texts(self, path: str) -> list[bytes]:
        """Before and after; empty if the file is to be read whole."""
        if path not in self._texts:
            self._texts[path] = self._abridged(path) if self._is_listing(path) else []
        return self._texts[path]

    def _is_listing(self, path: str) -> bool:
        return posixpath.basename(path) in RESERVED_FILES and self._layout.is_markdown(path)

    def _pages(self, path: str) -> list[Page]:
        return [Page(path, read_text(side, path) or "", self._layout) for side in self._sides]

    @cached_property
    def _changed_lines(self) -> set[str]:
        found: set[str] = set()
        for old, new in map(self._pages, filter(self._is_listing, self._paths)):
            found.update(
                line for line, _ in Counter(old.lines).items() ^ Counter(new.lines).items()
            )
        return found

    @cached_property
    def _names(self) -> set[str]:
        """Of the files whose entries matter; empty if that cannot be told."""
        lines, head = self._changed_lines, self._sides[1]
        # In a vault, a link finds its file by a loose likeness of name.
        is_loose = is_vault(head, self._layout) and not all(map(head.exists, self._paths))
        if is_loose or not all(map(_ROUTINE_LINE.fullmatch, lines)):
            return set()
        names = {posixpath.basename(path) for path in self._paths if path.endswith(".md")}
        names |= {*_FILE_NAME.findall("\n".join(lines)), *RESERVED_FILES}
        return names if len(names) <= _MOST_NAMES else set()

    def _abridged(self, path: str) -> list[bytes]:
        old, new = self._pages(path)
        if len(old.text) < SHORTEST_ABRIDGED or not self._names:
            return []
        if old.may_hold_verbatim or new.may_hold_verbatim or old.frontmatter != new.frontmatter:
            return []
        # Findings about a list as a whole are placed at its start.
        entries = _PLAIN_ENTRIES.findall(old.text)
        idle = set(entries).difference(entries[:2], self._changed_lines)
        idle.difference_update(_lines_holding(self._names, old.text), old.lines[: old.body_start])
        return [
            to_bytes("\n".join(["" if line in idle else line for line in page.lines]))
            for page in (old, new)
        ]


def _lines_holding(parts: Iterable[str], text: str) -> Iterator[str]:
    for part in parts:
        end = 0
        while (at := text.find(part, end)) >= 0 and (end := text.find("\n", at)) >= 0:
            yield text[text.rfind("\n", 0, at) + 1 : end]


class _Side(GitSnapshot):
    def __init__(self, whole: GitSnapshot, abridgement: Abridgement, number: int) -> None:
        super().__init__(whole.tree)
        self._folders, self._abridgement, self._number = whole._folders, abridgement, number

    def read(self, path: str) -> bytes | None:
        texts = self._abridgement.texts(path)
        return texts[self._number] if texts else super().read(path)
